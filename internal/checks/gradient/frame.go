package gradient

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"samptest/internal/draws"
)

// scale is a centre and a width that heavy tails do not disturb.
type scale struct{ centre, width float64 }

// scaleOf gives the mean and standard deviation of the normal law with the quartiles of sorted values.
func scaleOf(sorted []float64) scale {
	const quartiles = 1.349 // apart, in standard deviations
	n := len(sorted)
	return scale{sorted[n/2], (sorted[3*n/4] - sorted[n/4]) / quartiles}
}

// bounded maps x into (−1, 1), nearly linearly within two widths of the centre, and gives the
// derivative too. Test functions are made of this, so that they have a variance under any law.
func (s scale) bounded(x float64) (b, slope float64) {
	y := min(max((x-s.centre)/s.width, -1e100), 1e100)
	r := 1 / math.Sqrt(4+y*y)
	return y * r, 4 * r * r * r / s.width
}

// extent is what the pilot draws show of one variable. Test functions vanish outside low to high,
// which the support of any variable includes.
type extent struct {
	scale
	low, high           float64
	innerLow, innerHigh float64 // the taper rises from the outer ends to these
}

// extentOf takes the pilot's values of one of so many variables. It reports false if they are too
// few, or too coarsely rounded, to stand for a density.
func extentOf(x, g []float64, file draws.Precision, variables int) (extent, bool) {
	const fewest, clearance, fewestSteps = 8, 8, 64
	var sorted []float64
	single := true
	for i, value := range x {
		if finite(value) && finite(g[i]) {
			sorted, single = append(sorted, value), single && value == float64(float32(value))
		}
	}
	slices.Sort(sorted)
	if sorted = slices.Compact(sorted); len(sorted) < fewest {
		return extent{}, false
	}
	step := func(x float64) float64 {
		if single { // float32, though perhaps saved as float64
			return max(file.Step(x), 0x1p-23*math.Abs(x), 0x1p-126)
		}
		return max(file.Step(x), 0x1p-1000)
	}
	// Values pile up where they round to an end of the support. The ends keep clear of that, and lie
	// between two numbers of the file.
	first, last := sorted[0], sorted[len(sorted)-1]
	e := extent{scale: scaleOf(sorted), low: first + (clearance+0.5)*step(first), high: last - (clearance+0.5)*step(last)}
	inside := slices.DeleteFunc(sorted, func(x float64) bool { return x <= e.low || x >= e.high })
	if len(inside) < fewest || !(e.high-e.low >= fewestSteps*step(e.centre)) || !finite(e.high-e.low) {
		return extent{}, false
	}
	// The tapers of all variables multiply, so each must touch few draws.
	rank := max(2, len(inside)/max(20, variables))
	e.innerLow, e.innerHigh = inside[rank], inside[len(inside)-1-rank]
	return e, true
}

func finite(x float64) bool { return x-x == 0 }

// taper is 1 but near the ends, where it falls in a straight line to 0.
func (e extent) taper(x float64) (weight, slope float64) {
	switch {
	case x <= e.low || x >= e.high:
		return 0, 0
	case x < e.innerLow:
		return (x - e.low) / (e.innerLow - e.low), 1 / (e.innerLow - e.low)
	case x > e.innerHigh:
		return (e.high - x) / (e.high - e.innerHigh), -1 / (e.high - e.innerHigh)
	}
	return 1, 0
}

// axes are the principal directions of the pilot's correlations, narrowest first. A step size that
// is too long errs most along the narrowest.
type axes struct {
	project *mat.Dense // row k gives a draw's place on axis k
	move    *mat.Dense // row k is the step in the variables that moves it by 1 on axis k alone
	centres []float64  // of the variables
	scales  []scale    // of the places on each axis
	flat    bool       // the draws have no width along the first
}

// axesOf takes the pilot's draws by variable, and returns nil if their correlations overflow.
func axesOf(pilot [][]float64) *axes {
	const flat = 1e-10 // the variance that rounding to float32 or six digits leaves, with room to spare
	d, n := len(pilot), len(pilot[0])
	a := &axes{project: mat.NewDense(d, d, nil), move: mat.NewDense(d, d, nil)}
	standard, widths := mat.NewDense(d, n, nil), make([]float64, d)
	for i, values := range pilot {
		mean, sd := stat.MeanStdDev(values, nil)
		if a.centres, widths[i] = append(a.centres, mean), sd; !finite(sd) || sd == 0 {
			return nil
		}
		for j, x := range values {
			standard.Set(i, j, (x-mean)/sd)
		}
	}
	var correlation mat.SymDense
	correlation.SymOuterK(1/float64(n), standard)
	var eigen mat.EigenSym
	if !eigen.Factorize(&correlation, true) {
		return nil
	}
	var vectors, places mat.Dense
	eigen.VectorsTo(&vectors)
	places.Mul(vectors.T(), standard)
	for k := range d {
		for i, width := range widths {
			a.project.Set(k, i, vectors.At(i, k)/width)
			a.move.Set(k, i, vectors.At(i, k)*width)
		}
		a.scales = append(a.scales, scaleOf(slices.Sorted(slices.Values(places.RawRowView(k)))))
	}
	a.flat = eigen.Values(nil)[0] < flat
	return a
}

// leastNormal gives the one axis, near the kth, along which the draws are farthest from normal, by
// FastICA on their skew and kurtosis. Where a bound has many faces, that singles out one.
func (a *axes) leastNormal(x [][]float64, k int) *axes {
	const steps = 20
	d, n := len(x), len(x[0])
	centred := mat.NewDense(d, n, slices.Concat(x...))
	for i := range x {
		floats.AddConst(-stat.Mean(x[i], nil), centred.RawRowView(i))
	}
	var covariance mat.SymDense
	var root mat.Cholesky
	covariance.SymOuterK(1/float64(n), centred)
	solvable := root.Factorize(&covariance)
	project, move, places := mat.VecDenseCopyOf(a.project.RowView(k)), mat.NewVecDense(d, nil), mat.NewVecDense(n, nil)
	for step := 0; ; step++ {
		project.ScaleVec(1/math.Sqrt(mat.Inner(project, &covariance, project)), project)
		places.MulVec(centred.T(), project)
		y := places.RawVector().Data
		if step == steps || !solvable {
			move.MulVec(&covariance, project)
			slices.Sort(y)
			return &axes{project: mat.DenseCopyOf(project.T()), move: mat.DenseCopyOf(move.T()), centres: a.centres, scales: []scale{scaleOf(y)}}
		}
		var skew, kurtosis float64
		for _, y := range y {
			skew, kurtosis = skew+y*y*y, kurtosis+y*y*y*y-3
		}
		for j := range y {
			y[j] *= skew*y[j] + kurtosis/3*(y[j]*y[j]-3)
		}
		move.MulVec(centred, places)
		_ = root.SolveVecTo(project, move) // which only warns of a poor condition
	}
}
