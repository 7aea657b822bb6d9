package measure

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"samptest/internal/exact"
	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/model/modeltest"
	"samptest/internal/rng"
	"samptest/internal/stats/statstest"
)

var strips = flag.Int("strips", 2, "the number of long strips whose worst marginals are measured")

// strip is a narrow model with noisy couplings, long enough for a closer look. Even ones have no biases.
type strip struct {
	Problem
	site, edge []float64 // the true TV of each, by elimination
}

func newStrip(t *testing.T, number int, noise float64) strip {
	random := rng.Seed(1).Index(number).Rand()
	target := modeltest.Parse(t, fmt.Sprintf("{beta: 1, graph: {grid: [4, 2000]}, J: {normal: [0, 0.4], seed: %d}, h: {normal: [0, %g], seed: 1}}",
		number, 0.2*float64(number%2)))
	compiled := target.Map(func(h float64) float64 { return h }, func(j float64) float64 { return j + noise*random.NormFloat64() })
	laws := [2]*kernel.Spins{kernel.NewSpins(target), kernel.NewSpins(compiled)}
	s := strip{Problem: Problem{
		Sites: target.Sites(), Edges: target.Edges, Size: 1, Chains: kernel.Lanes, Mirrored: number%2 == 0, Spins: laws,
		Methods: Markov([2]kernel.System{laws[0], laws[1]}),
	}}
	s.site, s.edge = errorsOf(target, compiled)
	return s
}

func errorsOf(target, compiled *model.Ising) (site, edge []float64) {
	p, q := modeltest.Must(exact.Solve(target)), modeltest.Must(exact.Solve(compiled))
	for s := range p.MeanSpin {
		site = append(site, math.Abs(q.MeanSpin[s]-p.MeanSpin[s])/2)
	}
	for e, ends := range target.Edges {
		a, b, c := q.MeanSpin[ends.A]-p.MeanSpin[ends.A], q.MeanSpin[ends.B]-p.MeanSpin[ends.B], q.Correlation[e]-p.Correlation[e]
		edge = append(edge, (math.Abs(a+b+c)+math.Abs(a-b-c)+math.Abs(b-a-c)+math.Abs(c-a-b))/8)
	}
	return site, edge
}

// measured takes so few rounds that the intervals end too wide.
func (s strip) measured(alpha float64, seed rng.Seed) (*run, *Result) {
	const rounds = 2
	r := s.start(s.Methods[0], new(change), alpha, seed)
	result, _ := r.measure(rounds, rounds, alpha)
	return r, result
}

func (i Interval) misses(truth float64) bool {
	const rounding = 1e-9
	return truth < i.Low-rounding || truth > i.High+rounding
}

// At this level, any of the 44,000 upper limits misses for fewer than one seed in 9,000.
func TestEveryMarginalKeepsItsLimitsThroughACloserLook(t *testing.T) {
	for number := range 2 {
		s := newStrip(t, number, 0.08)
		r, _ := s.measured(1e-8, 1)
		intervals := r.marginals.intervals
		for e, ends := range s.Edges {
			intervals[s.Sites+e].raise(intervals[ends.A])
			intervals[s.Sites+e].raise(intervals[ends.B])
		}
		for index, truth := range slices.Concat(s.site, s.edge) {
			if intervals[index].misses(truth) {
				t.Fatalf("strip %d, marginal %d: %+v misses %v", number, index, intervals[index], truth)
			}
		}
	}
}

func TestCloserLooksCoverAndNarrow(t *testing.T) {
	const alpha = 0.05
	var sites, edges int
	var with, without float64
	for number := range *strips {
		seed := rng.Seed(2).Index(number)
		s := newStrip(t, number, 0.01*math.Pow(8, seed.Rand().Float64()))
		_, got := s.measured(alpha, seed)
		if got.Site.misses(slices.Max(s.site)) {
			sites++
		}
		if got.Edge.misses(slices.Max(s.edge)) {
			edges++
		}
		s.Spins = [2]*kernel.Spins{}
		_, plain := s.measured(alpha, seed)
		with, without = with+got.Edge.High-got.Edge.Low, without+plain.Edge.High-plain.Edge.Low
	}
	t.Logf("%d sites and %d edges were missed in %d; the edges' intervals are %.2f times as wide as without a look", sites, edges, *strips, with/without)
	if statstest.TooMany(max(sites, edges), *strips, alpha) || with >= without {
		t.Fail()
	}
}
