package gradient

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"samptest/internal/checks/terms"
)

// stein holds, for each draw, the two parts of a term of Stein's identity: the divergence of a test
// function, and its product with the gradient. Their sum has mean zero.
type stein struct {
	divergence, product []float64
	size                []float64 // of the function, along its variable or axis
	// jump is the size of a term at the end of a variable's range, where no draw need have come.
	jump float64
}

func newStein(draws int) *stein {
	return &stein{divergence: make([]float64, draws), product: make([]float64, draws), size: make([]float64, draws)}
}

func (s *stein) add(other *stein) {
	floats.Add(s.divergence, other.divergence)
	floats.Add(s.product, other.product)
	s.jump = max(s.jump, other.jump)
}

// The aspects of a variable's law that its test functions aim at.
const (
	centre = iota
	spread
	skew
	tailWeight
	aspects
)

var aspectNames = [aspects]string{"centre", "spread", "skew", "tails"}

// variableTerms fills in the terms of one variable. Its test functions are polynomials of the
// bounded value, times a parabola that vanishes at both ends. Near an end the parabola falls as fast
// as the gradient of a power law rises, so the terms stay bounded there.
func (e extent) variableTerms(x, g []float64, into *[aspects]*stein) {
	const meanSquare, meanFourth = 0.157, 0.33 // make the polynomials nearly orthogonal for a normal law
	for j, value := range x {
		var height, rise, b, slope, pull float64
		if e.low < value && value < e.high {
			below, above := value-e.low, e.high-value
			height, rise = below*(above/(e.high-e.low)), (above-below)/(e.high-e.low)
			b, slope = e.bounded(value)
			pull = height * g[j]
		}
		polynomials := [aspects]float64{1, b, b*b - meanSquare, b * (b*b - meanFourth)}
		derivatives := [aspects]float64{0, 1, 2 * b, 3*b*b - meanFourth}
		for i, s := range into {
			s.divergence[j], s.product[j] = rise*polynomials[i]+height*slope*derivatives[i], pull*polynomials[i]
			s.size[j] = height * polynomials[i]
		}
	}
	for i, jump := range [aspects]float64{1, 1, 1 - meanSquare, 1 - meanFourth} {
		into[i].jump = jump
	}
}

// axisTerms visits the terms for the centre and the spread along each axis. Every test function is
// multiplied by all the variables' tapers. One taper for each variable would also be valid, but
// would spoil the cancellation between the large gradients of correlated variables.
func (a *axes) axisTerms(extents []extent, x, g [][]float64, visit func(axis int, places []float64, centre, spread *stein)) {
	d, n := len(x), len(x[0])
	weights := make([]float64, n)
	floats.AddConst(1, weights)
	for i, e := range extents {
		for j, value := range x[i] {
			weight, _ := e.taper(value)
			weights[j] *= weight
		}
	}
	centred, gradients, slopes := mat.NewDense(d, n, nil), mat.NewDense(d, n, nil), mat.NewDense(d, n, nil)
	for i, e := range extents {
		for j, value := range x[i] {
			if weight, slope := e.taper(value); weights[j] > 0 {
				centred.Set(i, j, value-a.centres[i])
				gradients.Set(i, j, weights[j]*g[i][j])
				slopes.Set(i, j, weights[j]/weight*slope)
			}
		}
	}
	var places, pulls, rises mat.Dense
	places.Mul(a.project, centred)
	pulls.Mul(a.move, gradients)
	rises.Mul(a.move, slopes)

	first, second := newStein(n), newStein(n)
	for k, s := range a.scales {
		first.jump = 0
		for i, e := range extents {
			first.jump = max(first.jump, s.width*math.Abs(a.move.At(k, i))/min(e.innerLow-e.low, e.high-e.innerHigh))
		}
		second.jump = first.jump
		for j, place := range places.RawRowView(k) {
			b, slope := s.bounded(place)
			rise, pull := s.width*rises.At(k, j), s.width*pulls.At(k, j)
			first.divergence[j], first.product[j] = rise, pull
			second.divergence[j], second.product[j] = rise*b+weights[j]*s.width*slope, pull*b
			first.size[j], second.size[j] = weights[j]*s.width, weights[j]*s.width*b
		}
		visit(k, places.RawRowView(k), first, second)
	}
}

// test is what the terms of one test function show.
type test struct {
	z float64 // NaN if the terms are all zero, or overflow
	// temperature is the T for which the terms fit the law π^(1/T), with its standard error. Both are
	// NaN where the divergence is too near zero to divide by.
	temperature, temperatureError float64

	score terms.Score
	sums  []float64 // by batch
}

var untested = test{z: math.NaN(), temperature: math.NaN(), temperatureError: math.NaN()}

// test measures the terms in standard errors, on chains whose longest correlation time is tau.
//
// The claim gives no variance, so the terms' own is used. That is too small in just the runs that
// lack a rare large term, whose absence also moves the sum. So the variance is raised as in
// Bernstein's inequality, by the sum times the size of the terms that would bring it back.
func (s *stein) test(b *terms.Batches, tau float64) test {
	t := untested
	n, divergences, products := float64(b.Samples()), b.Sums(s.divergence), b.Sums(s.product)
	t.sums = floats.AddTo(make([]float64, b.Count()), divergences, products)
	sum, variance := b.Spread(t.sums)
	var squares, opposedSquares, opposedCubes float64
	for j, divergence := range s.divergence {
		term := divergence + s.product[j]
		squares += (term - sum/n) * (term - sum/n)
		opposed := max(0, -math.Copysign(1, sum)*term)
		opposedSquares, opposedCubes = opposedSquares+opposed*opposed, opposedCubes+opposed*opposed*opposed
	}
	if variance = max(variance, squares); b.Independent {
		variance = squares
	}
	jump := s.jump
	if opposedSquares > 0 {
		jump = max(jump, opposedCubes/opposedSquares)
	}
	if squares > 0 {
		tau = max(tau, variance/squares)
	}
	t.z = sum / math.Sqrt(variance+2*jump*tau*math.Abs(sum)/3)
	if !finite(t.z) {
		t.z = math.NaN()
		return t
	}
	t.score = terms.Score{Sum: sum, Variance: variance, Jump: jump * math.Sqrt(tau)}

	const distinct = 10 // standard errors
	if divergence, noise := b.Spread(divergences); divergence*divergence > distinct*distinct*noise {
		t.temperature = -floats.Sum(products) / divergence
		_, noise = b.Spread(floats.AddScaledTo(divergences, products, t.temperature, divergences))
		t.temperatureError = math.Sqrt(noise) / math.Abs(divergence)
	}
	return t
}
