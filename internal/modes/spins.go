package modes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/rng"
)

// ForSpins returns the Weigher of an Ising model.
func ForSpins(spins *kernel.Spins, seed rng.Seed) *Weigher {
	m := spins.Ising
	return New(System{
		System:  spins,
		OneMode: func() bool { return MeetsDobrushin(m, make([]bool, m.Sites())) },
		Jump:    func() Move { return spins.Clusters() },
		Guesses: func() [][]bool { return guesses(m, seed.Named("guesses")) },
	}, seed)
}

// MeetsDobrushin tests Dobrushin's condition, under which single-site updates mix quickly: the
// matrix of the most that one spin can change the law of another has a spectral radius below 1.
// Any positive vector that the matrix shrinks in every entry proves that. The proof holds for any values
// of the clamped sites.
func MeetsDobrushin(m *model.Ising, clamped []bool) bool {
	// Every coupling must count for less than a certain copy, which tanh would round it to.
	const iterations, most = 16, 0.999
	reach := make([]float64, m.Sites())
	for e, edge := range m.Edges {
		reach[edge.A] += math.Abs(m.J[e])
		reach[edge.B] += math.Abs(m.J[e])
	}
	influence := func(on int32, j float64) float64 {
		weakest := max(0, math.Abs(m.H[on])-(reach[on]-j)) // of the field from all else
		return (math.Tanh(m.Beta*(weakest+j)) - math.Tanh(m.Beta*(weakest-j))) / 2
	}
	var influences [][2]float64
	least := 0.0 // of the spectral radius, which is at least the mean row sum of any smaller symmetric matrix
	for e, edge := range m.Edges {
		var both [2]float64
		if !clamped[edge.A] && !clamped[edge.B] {
			both = [2]float64{influence(edge.A, math.Abs(m.J[e])), influence(edge.B, math.Abs(m.J[e]))}
		}
		if influences, least = append(influences, both), least+2*min(both[0], both[1])/float64(m.Sites()); least >= 1 {
			return false
		}
	}
	vector, image := slices.Repeat([]float64{1}, m.Sites()), make([]float64, m.Sites())
	for range iterations {
		clear(image)
		for e, edge := range m.Edges {
			image[edge.A] += influences[e][0] * vector[edge.B]
			image[edge.B] += influences[e][1] * vector[edge.A]
		}
		shrunk := 0
		for site, entry := range image {
			if entry < most*vector[site] {
				shrunk++
			}
		}
		if shrunk == 0 || shrunk == len(image) {
			return shrunk == len(image)
		}
		floats.Add(vector, image)
	}
	return false
}

// guesses returns all spins up, the signs of the couplings' leading eigenvector, and their mirror
// images. A planted mode stands out in that vector, whatever its signs.
func guesses(m *model.Ising, seed rng.Seed) (states [][]bool) {
	const mostIterations, mostProducts = 100, 1e7
	random := seed.Rand()
	vector, image := make([]float64, m.Sites()), make([]float64, m.Sites())
	for site := range vector {
		vector[site] = random.NormFloat64()
	}
	for range min(mostIterations, mostProducts/(1+len(m.Edges))) {
		clear(image)
		for e, edge := range m.Edges {
			image[edge.A] += m.J[e] * vector[edge.B]
			image[edge.B] += m.J[e] * vector[edge.A]
		}
		// Keeping the old vector in the sum favours the most positive eigenvalue over the most negative.
		if length := floats.Norm(image, 2); length > 0 {
			floats.AddScaled(vector, floats.Norm(vector, 2)/length, image)
		}
	}
	for _, up := range []bool{true, false} {
		signs := make([]bool, m.Sites())
		for site, entry := range vector {
			signs[site] = entry > 0 == up
		}
		states = append(states, slices.Repeat([]bool{up}, m.Sites()), signs)
	}
	return states
}
