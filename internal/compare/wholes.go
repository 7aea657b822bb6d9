package compare

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/diagnose"
	"samptest/internal/draws"
)

// whole is a function of all of a draw. It gathers a difference that is spread over many variables.
type whole struct {
	kind   Kind
	name   string
	values [2][]float64
}

func wholesOf(variables []*variable) (wholes []whole) {
	if len(variables) == 1 {
		return nil
	}
	average := func(name string, count int, add func(side, i int, sums []float64)) {
		w := whole{kind: Whole, name: name}
		for side := 0; side < len(w.values) && count > 0; side++ {
			w.values[side] = make([]float64, len(variables[0].binOf[side]))
			for i := range count {
				add(side, i, w.values[side])
			}
			floats.Scale(1/float64(count), w.values[side])
		}
		if count > 0 {
			wholes = append(wholes, w)
		}
	}
	average("mean score of all variables", len(variables), func(side, i int, sums []float64) {
		for draw, score := range variables[i].scores.values[side] {
			sums[draw] += float64(score)
		}
	})
	spread := slices.DeleteFunc(slices.Clone(variables), func(v *variable) bool { return v.distances.values[Old] == nil })
	average("spread of all variables", len(spread), func(side, i int, sums []float64) {
		for draw, distance := range spread[i].distances.values[side] {
			sums[draw] += float64(distance)
		}
	})
	average("dependence of neighbouring columns", len(variables)-1, func(side, i int, sums []float64) {
		for draw, score := range variables[i].scores.values[side] {
			sums[draw] += float64(score * variables[i+1].scores.values[side][draw])
		}
	})
	states := slices.DeleteFunc(slices.Clone(variables), func(v *variable) bool { return v.states[Old] == nil })
	average("share of neighbouring columns that are equal", len(states)-1, func(side, i int, sums []float64) {
		next := states[i+1].states[side]
		for draw, state := range states[i].states[side] {
			equal := 0 // so that the loop has no branch to mispredict
			if state == next[draw] {
				equal = 1
			}
			sums[draw] += float64(equal)
		}
	})
	return wholes
}

// testWholes judges each on its own mixing, since an energy often mixes where the variables, caught
// in one of several like modes, do not. It returns the least ESS among those that it tested.
func (c *Comparison) testWholes(wholes []whole, found *tally) (slowest float64) {
	slowest = math.Inf(1)
	for _, w := range wholes {
		ess, finite := math.Inf(1), [2]bool{}
		for side, s := range c.Sides {
			d := diagnose.Diagnose(draws.NewSeries(s.Chains, s.Draws, w.values[side]), nil, c.Alpha)
			ess, finite[side] = min(ess, leastESS(d)), d.Worst() != diagnose.NotFinite
			// A constant may only be stuck, unless the variables move.
			if !(Side{Diagnosis: d}).Mixed() || !s.Mixed() && (d.Worst() != diagnose.Healthy || s.Worst() >= diagnose.Periodic) {
				ess = 0
			}
		}
		if finite[Old] && !finite[New] {
			found.addReady(Difference{NotFinite, "draws that the model forbids", [2]float64{math.NaN(), math.NaN()}, math.NaN(), 0})
		}
		if p := c.newPairing(ess); p != nil {
			t := p.newTester()
			t.testValues(feature{kind: w.kind, name: func() string { return w.name }, tau: 1 / ess}, w.values)
			found.merge(&t.found)
			slowest = min(slowest, ess)
		}
	}
	return slowest
}
