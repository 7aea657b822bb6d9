package measure

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/rng"
)

// coupling is a weight on the product of two spins.
type coupling struct {
	a, b   int32
	weight float64
}

// reachOf bounds the size of a sum over pairs at any state. That is at most the sum of the weights'
// sizes, and also at most n‖W‖/2 for their symmetric matrix W, which is far less on a dense graph.
//
// For x of standard normal entries, ‖Wᵏx‖ ≥ ‖W‖ᵏ·|z|, where z is x's part along the top eigenvector
// and so standard normal too. That bounds ‖W‖, except with the chance that |z| is tiny.
func reachOf(sites int, pairs []coupling, seed rng.Seed) (reach float64) {
	const (
		powers, tiny = 128, 1e-12
		saturated    = 8 // a larger bound leaves t its whole range
	)
	for _, p := range pairs {
		reach += math.Abs(p.weight)
	}
	random, x, image := seed.Rand(), make([]float64, sites), make([]float64, sites)
	for site := range x {
		x[site] = random.NormFloat64()
	}
	length, half := floats.Norm(x, 2), float64(sites)/2
	logLength := math.Log(length)
	for range powers {
		clear(image)
		for _, p := range pairs {
			image[p.a] += p.weight * x[p.b]
			image[p.b] += p.weight * x[p.a]
		}
		floats.ScaleTo(x, 1/length, image)
		// This length is at most ‖W‖, so it soon shows where there is nothing to gain.
		if length = floats.Norm(x, 2); !(0 < length && half*length < min(reach, saturated)) {
			return reach
		}
		logLength += math.Log(length)
	}
	return min(reach, half*math.Exp((logLength-math.Log(tiny))/powers))
}
