package balance

import (
	"math"
	"testing"

	"samptest/internal/checks/sites"
	"samptest/internal/kernel"
	"samptest/internal/model/modeltest"
)

// The products in fixed point must give what the sums site by site do.
func TestDenseModelsMeasureAsSparseOnesDo(t *testing.T) {
	for _, keys := range []string{"beta: 0.1, graph: {complete: 70}", "beta: 0.5, graph: {bipartite: [41, 90]}", "beta: 0.1, graph: {bipartite: [20, 400]}"} {
		m := modeltest.Parse(t, "{J: {normal: [0, 1], seed: 1}, h: {normal: [0, 0.5], seed: 1}, "+keys+"}")
		target, spins := Sites{Graph: m.Graph(), Skipped: make([]bool, m.Sites())}, kernel.Gibbs(m).Sample(kernel.Schedule{Chains: 3, Draws: 1701, Warmup: 20}, 1)
		got := New(m, target, spins, false)
		if got.dense == nil {
			t.Fatalf("%s is not taken for dense", keys)
		}
		want := &Balance{Model: m, motion: newMotion(m, spins)}
		want.Floor = got.Floor
		want.measure(target, spins, got.Batches)
		near := func(what string, got, want, size float64) {
			t.Helper()
			if !(math.Abs(got-want) <= 1e-4*size) {
				t.Fatalf("%s: %s is %g, want %g", keys, what, got, want)
			}
		}
		for test, s := range want.Locals() {
			near("a sum", got.Local(test).Sum, s.Sum, 1+math.Sqrt(s.Variance))
			near("an inflation", got.Local(test).Inflation, s.Inflation, 1+s.Inflation)
			near("a third cumulant", got.Local(test).ThirdCumulant, s.ThirdCumulant, s.Variance)
		}
		near("the pooled p-value", got.Pooled.P, want.Pooled.P, 1)
		for d, s := range want.Global {
			near("a direction's sum", got.Global[d].Sum, s.Sum, 1+math.Sqrt(s.Variance))
		}
		energies := got.dense.energies()
		for sample, energy := range spins.Energies(m) {
			near("an energy", energies[sample], energy, 1)
		}
		pairings := sites.NewPairings(target.Graph, target.Skipped)
		wantPairs := want.Crosstalk(pairings, target.Graph, spins).ByPair
		for pair, s := range got.Crosstalk(pairings, target.Graph, spins).ByPair {
			near("a pair's sum", s.Sum, wantPairs[pair].Sum, 1+math.Sqrt(s.Variance))
		}
	}
}
