package exact_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/exact"
	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/model/modeltest"
	"samptest/internal/rng"
)

// answers lists log Z, the mean energy, the mean spins and the correlations.
func answers(s *exact.Solution) []float64 {
	return append(append([]float64{s.LogZ, s.MeanEnergy}, s.MeanSpin...), s.Correlation...)
}

func bruteForce(m *model.Ising) *exact.Solution {
	s := &exact.Solution{MeanSpin: make([]float64, m.Sites()), Correlation: make([]float64, len(m.Edges))}
	law, spins := modeltest.Law(m), make([]int8, m.Sites())
	likeliest := floats.MaxIdx(law)
	for state, p := range law {
		model.Unpack(state, spins)
		s.MeanEnergy += p * m.Energy(spins)
		if state == likeliest {
			s.LogZ = -m.Energy(spins) - math.Log(p)
		}
		for site, spin := range spins {
			s.MeanSpin[site] += p * float64(spin)
		}
		for e, edge := range m.Edges {
			s.Correlation[e] += p * float64(spins[edge.A]*spins[edge.B])
		}
	}
	return s
}

func eliminated(m *model.Ising) *exact.Solution { return modeltest.Must(exact.NewPlan(m)).Solve(m) }

func TestBothMethodsAgreeWithTheDefinition(t *testing.T) {
	random, methods, worst := rng.Seed(2).Rand(), map[string]bool{}, 0.0
	for range 400 {
		m := modeltest.Random(random, 1+random.IntN(12), []float64{0, 0.3, 1, 4, 30}[random.IntN(5)])
		want, chosen := answers(bruteForce(m)), modeltest.Must(exact.Solve(m))
		methods[chosen.Method] = true
		for _, got := range []*exact.Solution{chosen, eliminated(m)} {
			if worst = max(worst, floats.Distance(answers(got), want, math.Inf(1))); !(worst < 1e-10) {
				t.Fatalf("%s is off by %g on %+v", got.Method, worst, m)
			}
		}
	}
	t.Logf("largest difference %g", worst)
	if len(methods) != 2 {
		t.Errorf("Solve chose only %v", methods)
	}
}

func TestRingMatchesItsClosedForm(t *testing.T) {
	const sites, coupling, bias = 20_000, 0.8, 0.3
	root := math.Sqrt(math.Pow(math.Sinh(bias), 2) + math.Exp(-4*coupling))
	wantLogZ, wantMean := sites*(coupling+math.Log(math.Cosh(bias)+root)), math.Sinh(bias)/root
	m := shuffled(modeltest.Parse(t, fmt.Sprintf("{beta: 1, graph: {ring: %d}, J: %g, h: %g}", sites, coupling, bias)), 1)
	logZ, rounding := modeltest.Must(exact.NewPlan(m)).LogZ(m)
	if off := math.Abs(logZ - wantLogZ); off > rounding || rounding > 1e-8 {
		t.Errorf("log Z is off by %g, with an allowance of %g", off, rounding)
	}
	for site, mean := range modeltest.Must(exact.Solve(m)).MeanSpin {
		if !(math.Abs(mean-wantMean) < 1e-12) {
			t.Fatalf("site %d has mean %v, want %v", site, mean, wantMean)
		}
	}
}

// An odd antiferromagnetic ring has 2n ground states, each with one edge unsatisfied.
func TestTiedGroundStatesCountAtAnyBeta(t *testing.T) {
	for _, sites := range []int{5, 101} {
		for _, beta := range []float64{50, 1e6, 1e20, 1e100} {
			m := modeltest.Parse(t, fmt.Sprintf("{beta: %g, graph: {ring: %d}, J: -1}", beta, sites))
			s := modeltest.Must(exact.Solve(m))
			for e, got := range s.Correlation {
				if !(math.Abs(got-(2/float64(sites)-1)) < 1e-13 && math.Abs(s.MeanSpin[e]) < 1e-13) {
					t.Fatalf("%s at β = %g: correlation %v, mean %v", s.Method, beta, got, s.MeanSpin[e])
				}
			}
		}
	}
}

func TestPinnedSiteCostsNoDigits(t *testing.T) {
	m := modeltest.Parse(t, "{beta: 1, edges: [[0, 1], [1, 2]], J: 0.3, h: [0, 1e100, 0]}")
	want := []float64{math.Tanh(0.3), 1, math.Tanh(0.3)}
	for _, s := range []*exact.Solution{modeltest.Must(exact.Solve(m)), eliminated(m)} {
		if !floats.EqualApprox(s.MeanSpin, want, 1e-14) {
			t.Errorf("%s gives %v, want %v", s.Method, s.MeanSpin, want)
		}
	}
}

// shuffled renumbers the sites and reorders the edges.
func shuffled(m *model.Ising, seed rng.Seed) *model.Ising {
	random := seed.Rand()
	number := random.Perm(m.Sites())
	out := &model.Ising{Beta: m.Beta, H: make([]float64, m.Sites())}
	for site, h := range m.H {
		out.H[number[site]] = h
	}
	for _, e := range random.Perm(len(m.Edges)) {
		out.Edges = append(out.Edges, model.Edge{A: int32(number[m.Edges[e].A]), B: int32(number[m.Edges[e].B])})
		out.J = append(out.J, m.J[e])
	}
	return out
}

func named(tb testing.TB, graph string) *model.Ising {
	return modeltest.Parse(tb, "{beta: 1, graph: {"+graph+"}, J: {normal: [0, 1], seed: 1}, h: {normal: [0, 1], seed: 1}}")
}

// withBranches hangs a random tree of new sites on a model.
func withBranches(m *model.Ising, sites int, random *rand.Rand) *model.Ising {
	for range sites {
		m.Edges = append(m.Edges, model.Edge{A: random.Int32N(int32(m.Sites())), B: int32(m.Sites())})
		m.H, m.J = append(m.H, 0.1), append(m.J, 1)
	}
	return m
}

// withDiagonals adds both diagonals to each cell of a grid.
func withDiagonals(m *model.Ising, columns int32) *model.Ising {
	for site := range int32(m.Sites()) - columns {
		if (site+1)%columns != 0 {
			m.Edges = append(m.Edges, model.Edge{A: site, B: site + columns + 1}, model.Edge{A: site + 1, B: site + columns})
			m.J = append(m.J, 0.5, -0.5)
		}
	}
	return m
}

// An order may be wider than the treewidth in a few places, where that makes it cheaper.
func TestCheapOrderIsFoundUnderAnyNumbering(t *testing.T) {
	random := rng.Seed(3).Rand()
	for name, c := range map[string]struct {
		model *model.Ising
		width int
	}{
		"tree":            {withBranches(named(t, "complete: 1"), 9000, random), 1},
		"ring":            {named(t, "ring: 500"), 2},
		"grid":            {named(t, "grid: [12, 12]"), 12},
		"strip":           {named(t, "grid: [7, 100]"), 7},
		"grid with trees": {withBranches(named(t, "grid: [12, 14]"), 500, random), 12},
		"king's strip":    {withDiagonals(named(t, "grid: [8, 40]"), 40), 9},
		"torus":           {named(t, "torus: [5, 30]"), 10},
		"two layers":      {named(t, "bipartite: [6, 300]"), 6},
		"z1 strip":        {named(t, "z1: [3, 40]"), 12},
	} {
		want := modeltest.Must(exact.Solve(c.model)).LogZ
		for seed := range rng.Seed(3) {
			m := shuffled(c.model, seed)
			plan := modeltest.Must(exact.NewPlan(m))
			if got := plan.Solve(m).LogZ; plan.Entries() > float64(m.Sites()<<c.width) || !(math.Abs(got-want) < 1e-10) {
				t.Errorf("%s: %g entries and log Z %v, want width %d and %v", name, plan.Entries(), got, c.width, want)
			}
		}
	}
}

func TestRefusalsNameTheWidth(t *testing.T) {
	for graph, want := range map[string]string{
		"complete: 40": "width 39,", "bipartite: [784, 30]": "width 30,", "grid: [100, 100]": "width 100,", "grid: [18, 500]": "width 18 and needs",
	} {
		if _, err := exact.Solve(named(t, graph)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", graph, err, want)
		}
	}
	if _, err := exact.SolveWithin(named(t, "grid: [16, 16]"), 1e6); err == nil {
		t.Error("a 16×16 grid was solved in a million operations")
	}
}

// Summing out a leaf only adds to the bias of its hub. Each leaf must cost its own small table,
// and not the large one of the core.
func TestLeavesOfAWideCoreAreCheap(t *testing.T) {
	const core, leaves = 16, 3000
	random := rng.Seed(8).Rand()
	m := modeltest.Parse(t, fmt.Sprintf("{beta: 1, graph: {complete: %d}, J: {normal: [0, 0.2], seed: 1}}", core))
	reduced, hubs := m.Map(func(h float64) float64 { return h }, func(j float64) float64 { return j }), []int32{}
	for leaf := range int32(leaves) {
		hub, h, j := random.Int32N(core), random.NormFloat64(), 0.1*random.NormFloat64()
		m.H, m.J, m.Edges, hubs = append(m.H, h), append(m.J, j), append(m.Edges, model.Edge{A: hub, B: core + leaf}), append(hubs, hub)
		reduced.H[hub] += math.Log(math.Cosh(h+j)/math.Cosh(h-j)) / 2
	}
	got, want := modeltest.Must(exact.SolveWithin(m, 3e7)).MeanSpin, bruteForce(reduced).MeanSpin
	for leaf, hub := range hubs {
		h, j, up := m.H[core+leaf], m.J[len(reduced.J)+leaf], (1+want[hub])/2
		want = append(want, up*math.Tanh(h+j)+(1-up)*math.Tanh(h-j))
	}
	if off := floats.Distance(got, want, math.Inf(1)); !(off < 1e-10) {
		t.Errorf("a mean is off by %g", off)
	}
}

// Given the core, the leaves are independent. No two need share all their neighbours, and the budget
// is a quarter of what a pass over the core's table for each of them would take.
func TestUnlikeLeavesOfAWideCoreAreCheap(t *testing.T) {
	const core, leaves, degree = 15, 400, 4
	random := rng.Seed(9).Rand()
	m := modeltest.Parse(t, fmt.Sprintf("{beta: 1, graph: {complete: %d}, J: {normal: [0, 0.2], seed: 1}}", core))
	law, first := modeltest.Law(m), len(m.Edges)
	for leaf := range int32(leaves) {
		m.H = append(m.H, random.NormFloat64())
		for _, hub := range random.Perm(core)[:degree] {
			m.J, m.Edges = append(m.J, 0.1*random.NormFloat64()), append(m.Edges, model.Edge{A: int32(hub), B: core + leaf})
		}
	}
	spin := func(state int, site int32) float64 { return float64(state>>site&1*2 - 1) }
	want, means := make([]float64, leaves*degree), make([]float64, leaves)
	for state := range law {
		for leaf := range means {
			field := m.H[core+leaf]
			for e := first + leaf*degree; e < first+(leaf+1)*degree; e++ {
				field += m.J[e] * spin(state, m.Edges[e].A)
			}
			law[state], means[leaf] = law[state]*math.Cosh(field), math.Tanh(field)
		}
		for e := range want {
			want[e] += law[state] * means[e/degree] * spin(state, m.Edges[first+e].A)
		}
	}
	floats.Scale(1/floats.Sum(law), want)
	got := modeltest.Must(exact.SolveWithin(m, leaves*12<<(core-1)/4)).Correlation[first:]
	if off := floats.Distance(got, want, math.Inf(1)); !(off < 1e-10) {
		t.Errorf("a correlation is off by %g", off)
	}
}

// About a fifth of these graphs have siblings that are joined.
func TestCoresWithLeavesAgreeWithTheDefinition(t *testing.T) {
	random := rng.Seed(10).Rand()
	for range 100 {
		core := 6 + random.IntN(3)
		m := modeltest.Parse(t, fmt.Sprintf("{beta: 1, graph: {complete: %d}, J: {normal: [0, 0.5], seed: %d}}", core, random.Int32()))
		for leaf := core; leaf < 13; leaf++ {
			for _, site := range random.Perm(core + random.IntN(leaf-core+1))[:1+random.IntN(3)] {
				m.J, m.Edges = append(m.J, random.NormFloat64()), append(m.Edges, model.Edge{A: int32(site), B: int32(leaf)})
			}
			m.H = append(m.H, random.NormFloat64())
		}
		got, want := modeltest.Must(exact.NewPlan(m)).Solve(m), bruteForce(m)
		if off := max(math.Abs(got.LogZ-want.LogZ), floats.Distance(got.Correlation, want.Correlation, math.Inf(1))); !(off < 1e-10) {
			t.Fatalf("%+v: off by %g", m, off)
		}
	}
}

func TestMarginalAgreesWithTheDefinition(t *testing.T) {
	random := rng.Seed(5).Rand()
	for range 100 {
		m := withBranches(modeltest.Random(random, 1+random.IntN(6), 1), random.IntN(8), random)
		var sites []int32
		for _, site := range random.Perm(m.Sites())[:1+random.IntN(min(5, m.Sites()))] {
			sites = append(sites, int32(site))
		}
		want := make([]float64, 1<<len(sites))
		for state, p := range modeltest.Law(m) {
			pattern := 0
			for k, site := range sites {
				pattern |= state >> site & 1 << k
			}
			want[pattern] += p
		}
		if got, rounding := modeltest.Must(exact.NewMarginal(m, sites, 1e9)).Law(m); exact.TV(got, want) > rounding || rounding > 1e-10 {
			t.Fatalf("sites %v of %+v: got %v ± %g, want %v", sites, m, got, rounding, want)
		}
	}
}

// The allowance is √(states/draws)/2 for the mean TV, plus McDiarmid's margin at a chance of 1e-9.
func TestExactDrawsFollowTheLaw(t *testing.T) {
	const count = 7 * 30_001
	random := rng.Seed(4).Rand()
	for _, m := range []*model.Ising{named(t, "complete: 11").WithBeta(0.3), modeltest.Random(random, 7, 1), named(t, "ring: 9")} {
		spins := modeltest.Must(exact.Sampler(m)).Sample(kernel.Schedule{Chains: 7, Draws: count / 7}, 5)
		seen := make([]float64, 1<<m.Sites())
		for _, state := range spins.States() {
			seen[state] += 1.0 / count
		}
		allowed := math.Sqrt(float64(len(seen))/count)/2 + math.Sqrt(math.Log(1e9)/(2*count))
		if tv := exact.TV(seen, modeltest.Law(m)); tv > allowed {
			t.Errorf("%d sites: TV %g, allowed %g", m.Sites(), tv, allowed)
		}
		if tv := exact.TV(seen, modeltest.Law(m.WithBeta(0.8*m.Beta))); tv <= allowed {
			t.Errorf("%d sites: the draws also fit a β 20%% lower", m.Sites())
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, graph := range []string{"ring: 1000000", "grid: [16, 16]", "grid: [8, 10000]", "complete: 22"} {
		b.Run(graph, func(b *testing.B) {
			m := named(b, graph)
			for b.Loop() {
				modeltest.Must(exact.Solve(m))
			}
		})
	}
}
