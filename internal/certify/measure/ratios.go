package measure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"samptest/internal/draws"
	"samptest/internal/parallel"
)

// ratios holds L, which is log π̃/π up to a constant c, at the draws of both laws.
//
// With t = (π̃ − π)/(π̃ + π) = tanh((L − c)/2), the even mixture of the laws has E t = 0, which gives c
// (Bennett's acceptance ratio), and E|t| = TV. Since t is bounded, that serves small and large TV alike.
type ratios struct {
	byChain [][]float64
	reach   float64 // bounds |L|
	shared  bool    // the two laws run on the same random numbers, so a pair of draws counts as one
}

func (r *ratios) add(change *change, spins [2]*draws.Spins) {
	if r.byChain == nil {
		r.byChain = make([][]float64, spins[0].Chains)
	}
	for _, sums := range parallel.Map(len(spins), func(law int) []float64 { return change.at(spins[law]) }) {
		for chain := range r.byChain {
			r.byChain[chain] = append(r.byChain[chain], sums[chain*stepDraws:][:stepDraws]...)
		}
	}
}

// tv returns the TV, and how far the chains disagree on t: above 1, they have not mixed.
func (r *ratios) tv(alpha, inflation float64) (tv Interval, apart float64) {
	const mostBetween = 0.05 // of the variance of t, the share that lies between chains
	c, chains, length := r.balance(), len(r.byChain), float64(len(r.byChain[0]))
	sizes, signed := make([]float64, chains), make([]float64, chains)
	var squares, slope, sizeSlope float64
	for chain, values := range r.byChain {
		for _, value := range values {
			t := math.Tanh((value - c) / 2)
			sizes[chain] += math.Abs(t) / length
			signed[chain] += t / length
			squares += t * t
			slope += 1 - t*t
			sizeSlope += math.Copysign(1-t*t, t)
		}
	}
	tv.Value = min(1, stat.Mean(sizes, nil))
	if between := stat.Variance(signed, nil); between > 0 {
		apart = between / (squares / (length * float64(chains))) / mostBetween
	}
	// The error of c moves the estimate too; this is the delta method.
	if slope > 0 {
		floats.AddScaled(sizes, -sizeSlope/slope, signed)
	}
	// An unseen state counts by its own t, and by moving c.
	independent := float64(chains) * length / inflation
	if r.shared {
		independent /= 2
	}
	margin, span := newMargin(alpha/2, chains, independent), math.Tanh((r.reach+math.Abs(c))/2)
	half := margin.of(stat.StdErr(stat.StdDev(sizes, nil), float64(chains)), span) + r.sway(c, margin.unseen*span, slope)
	tv.Low, tv.High = max(0, tv.Value-half), min(1, tv.Value+half)
	return tv, apart
}

// sway is the most that the mean of |t| moves when c moves by enough to shift the mean of t. It is
// the whole shift where the draws share one t, and next to nothing where t is spread about 0.
func (r *ratios) sway(c, shift, slope float64) float64 {
	if slope == 0 {
		return shift
	}
	var up, down float64
	count := float64(len(r.byChain) * len(r.byChain[0]))
	for _, values := range r.byChain {
		for _, value := range values {
			t := math.Tanh((value - c) / 2)
			move := shift * count * (1 - t*t) / slope
			up, down = up+math.Abs(t+move)-math.Abs(t), down+math.Abs(t-move)-math.Abs(t)
		}
	}
	return max(up, down) / count
}

// balance solves Σt = 0 for c, by Newton's method within a bracket.
func (r *ratios) balance() float64 {
	const tolerance = 1e-6
	values := slices.Concat(r.byChain...)
	low, high := floats.Min(values), floats.Max(values)
	c := max(low, min(high, stat.Mean(values, nil)))
	for {
		var sum, size, slope float64
		for _, value := range values {
			t := math.Tanh((value - c) / 2)
			sum, size, slope = sum+t, size+math.Abs(t), slope+(1-t*t)/2
		}
		if sum > 0 {
			low = c
		} else {
			high = c
		}
		next := c + sum/slope
		if !(low < next && next < high) {
			next = (low + high) / 2
		}
		if math.Abs(sum) <= tolerance*size || next == low || next == high {
			return c
		}
		c = next
	}
}
