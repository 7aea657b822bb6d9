package certify

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"samptest/internal/certify/measure"
	"samptest/internal/model/modeltest"
	"samptest/internal/rng"
	"samptest/internal/stats/statstest"
)

// Each method is tried alone, from warm models to frozen ones and from tiny errors to gross ones.
func TestMeasuredIntervalsCover(t *testing.T) {
	const alpha = 0.05
	type record struct{ runs, tv, site, edge int }
	records, runs := map[string]record{}, *intervals
	if testing.Short() {
		runs = 12
	}
	for i := range runs {
		random := rng.Seed(4).Index(i).Rand()
		m := modeltest.Random(random, 2+random.IntN(9), math.Pow(10, 1.8*random.Float64()-1))
		if random.IntN(4) == 0 {
			clear(m.H)
		}
		passes := oneOf(random, Passes{Bits: 2 + random.IntN(12)}, Passes{Noise: math.Pow(10, -3*random.Float64()), Seed: rng.Seed(i)},
			Passes{JMax: new(largest(m.J) * random.Float64())})
		c := New(m)
		problem := modeltest.Must(c.compile(passes).problem())
		method := []int{0, 1, 3}[i%3]
		problem.Methods, problem.Chains = problem.Methods[method:method+1], 32
		got, err := problem.Run(alpha, rng.Seed(i))
		if errors.Is(err, measure.ErrUnmixed) {
			continue
		}
		truthOn := oracle(m, passes.Apply(m))
		var site, edge float64
		for s := range m.Sites() {
			site = max(site, truthOn(1<<s))
		}
		for _, e := range m.Edges {
			edge = max(edge, truthOn(1<<e.A|1<<e.B))
		}
		misses := func(i measure.Interval, truth float64) int {
			if i.Low <= truth && truth <= i.High+oracleNoise {
				return 0
			}
			return 1
		}
		r := records[got.Method]
		records[got.Method] = record{
			r.runs + 1, r.tv + misses(got.TV, truthOn(1<<m.Sites()-1)), r.site + misses(got.Site.Interval, site), r.edge + misses(got.Edge.Interval, edge),
		}
	}
	for method, r := range records {
		t.Logf("%-20s misses: %+v", method, r)
		if most := max(r.tv, r.site, r.edge); statstest.TooMany(most, r.runs, alpha) {
			t.Errorf("%s misses too often: %+v", method, r)
		}
	}
	if len(records) != 3 {
		t.Errorf("only these mixed: %v", records)
	}
}

// On a large wide graph, biases on sites without edges have a TV that enumeration gives.
func TestMeasuredTVIsPreciseOnAWideGraph(t *testing.T) {
	m := modeltest.Parse(t, "{beta: 1, graph: {z1: [12, 12]}, J: {normal: [0, 0.15], seed: 1}}")
	free := modeltest.Parse(t, "{beta: 1, h: [0.6, -0.9, 1.4, 0.55]}")
	m.H = slices.Concat(m.H, free.H)
	passes := Passes{HMax: new(0.5)}
	got, truth := New(m).Certify(passes, Options{WarmupTV: 1, Alpha: 1e-4, Measure: true}).Measured, oracle(free, passes.Apply(free))(15)
	if got.TV.Low > truth || got.TV.High < truth || got.TV.High-got.TV.Low > 0.1*truth || got.Site.At != 146 {
		t.Errorf("got %+v; the TV is %v", got, truth)
	}
}

// The law of a Curie–Weiss model, and so the TV between two, depends only on the number of spins up.
// A tiny change to every coupling is the worst case for the allowance for unseen states.
func TestTinyErrorsOfADenseModelAreMeasured(t *testing.T) {
	const sites, alpha = 120, 0.05
	runs, misses := 2+*intervals/10, 0
	for i := range runs {
		random := rng.Seed(6).Index(i).Rand()
		j, h := (0.2+0.8*random.Float64())/sites, 0.1*float64(random.IntN(2))
		lower := j * (1 - math.Pow(10, -2-4*random.Float64()))
		lawAt := func(j float64) (law []float64) {
			for up := range sites + 1 {
				sum := float64(2*up - sites)
				law = append(law, math.Exp(combin.LogGeneralizedBinomial(sites, float64(up))+j*sum*sum/2+h*sum))
			}
			return floats.ScaleTo(law, 1/floats.Sum(law), law)
		}
		truth := floats.Distance(lawAt(j), lawAt(lower), 1) / 2
		m := modeltest.Parse(t, fmt.Sprintf("{beta: 1, graph: {complete: %d}, J: %v, h: %v}", sites, j, h))
		problem := modeltest.Must(New(m).compile(Passes{JMax: &lower}).problem())
		problem.Chains = 32
		got := modeltest.Must(problem.Run(alpha, rng.Seed(i)))
		if got.TV.Low > truth || got.TV.High < truth {
			misses++
		}
		if got.TV.High > 1.05*got.TV.Value || got.Edge.High > got.TV.High {
			t.Errorf("J = %g, h = %g: got %+v; the TV is %g", j, h, got, truth)
		}
	}
	if t.Logf("%d misses in %d", misses, runs); statstest.TooMany(misses, runs, alpha) {
		t.Error("that is too many")
	}
}

// Gibbs chains never flip the hub, but the graph is narrow.
func TestNarrowFactorGraphsGetExactDraws(t *testing.T) {
	var factors []string
	for leaf := 1; leaf < 13; leaf++ {
		factors = append(factors, fmt.Sprintf("{sites: [0, %d, %d], weight: %g}", leaf, leaf+1, 2+0.1*float64(leaf)))
	}
	m := modeltest.ParseModel(t, "{beta: 1, sites: 14, factors: ["+strings.Join(factors, ", ")+"]}")
	c := modeltest.Must(NewCertifier(m, NewSource(m))).Certify(Passes{JMax: new(1.0)}, Options{WarmupTV: 1, Alpha: 1e-4, Measure: true})
	least, most := c.Interval()
	if got := c.Measured; got == nil || got.Method != "exact sampling" || got.TV.Low > most || got.TV.High < least || most-least > 1e-6 {
		t.Errorf("got %+v; the TV is from %v to %v", got, least, most)
	}
}

// Chains on a cold ferromagnet stay in the mode where they start, which says nothing of its weight.
func TestFrozenChainsMeasureNothing(t *testing.T) {
	m := modeltest.Parse(t, "{beta: 1, graph: {complete: 40}, J: 0.2, h: 0.02}")
	problem := modeltest.Must(New(m).compile(Passes{HMax: new(0.0)}).problem())
	problem.Chains = 32
	all := problem.Methods
	problem.Methods = all[:2]
	if got, err := problem.Run(0.01, 1); !errors.Is(err, measure.ErrUnmixed) {
		t.Errorf("plain chains gave %+v", got)
	}
	problem.Methods = all
	got, truth := modeltest.Must(problem.Run(1e-4, 1)), math.Tanh(40*0.02)/2
	if got.Method != "parallel tempering" || got.TV.Low > truth || got.TV.High < truth || got.Site.Low > truth || got.Site.High < truth {
		t.Errorf("got %+v; the TV is %v", got, truth)
	}
}

// A few spins with strong biases lead many others. Chains from random starts all follow the leaders
// up, though with their biases capped the state with all spins down outweighs that by e⁴⁸.
func TestAModeThatRandomStartsMissIsNotOverlooked(t *testing.T) {
	m := modeltest.Parse(t, "{beta: 1, graph: {bipartite: [12, 80]}, J: 0.3, h: -1.5}")
	copy(m.H, repeated(14, 12))
	problem := modeltest.Must(New(m).compile(Passes{HMax: new(8.0)}).problem())
	problem.Chains = 32
	for _, method := range []measure.Method{problem.Methods[1], problem.Methods[3]} { // Gibbs, and tempering
		problem.Methods = []measure.Method{method}
		if got, err := problem.Run(0.01, 1); err == nil && got.TV.High < 0.99 {
			t.Errorf("got %+v, and the TV is nearly 1", got)
		}
	}
}
