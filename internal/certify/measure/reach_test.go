package measure

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"samptest/internal/rng"
)

// The bound must lie between the one from the true norm and a third more.
func TestReachFollowsTheNorm(t *testing.T) {
	const sites = 120
	for trial := range 6 {
		random := rng.Seed(trial).Rand()
		w, shared := mat.NewSymDense(sites, nil), float64(trial%2)*-0.3
		var pairs []coupling
		for a := range sites {
			for b := range a {
				weight := 1e-4 * (shared + random.NormFloat64())
				w.SetSym(a, b, weight)
				pairs = append(pairs, coupling{int32(a), int32(b), weight})
			}
		}
		var eigen mat.EigenSym
		eigen.Factorize(w, false)
		values := eigen.Values(nil)
		want := sites * math.Max(-values[0], values[sites-1]) / 2
		if got := reachOf(sites, pairs, rng.Seed(trial)); got < want || got > want*4/3 {
			t.Errorf("trial %d: got %g, and the norm gives %g", trial, got, want)
		}
	}
	if got := reachOf(sites, []coupling{{0, 1, 0.25}, {1, 2, -0.5}}, 1); got != 0.75 {
		t.Errorf("two pairs reach %g", got)
	}
}
