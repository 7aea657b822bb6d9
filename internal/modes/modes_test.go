package modes

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"samptest/internal/draws"
	"samptest/internal/exact"
	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/model/modeltest"
	"samptest/internal/modes/modestest"
	"samptest/internal/rng"
)

func exactDraws(t *testing.T, m *model.Ising, count int) *draws.Spins {
	t.Helper()
	sampler, err := exact.Sampler(m)
	if err != nil {
		t.Fatal(err)
	}
	return sampler.Sample(kernel.Schedule{Chains: count, Draws: 1}, 1)
}

func pOf(e Evidence) float64 {
	_, p := e.Worst()
	return p
}

func TestOneModeIsProvenOnlyWhereItHolds(t *testing.T) {
	for text, want := range map[string]bool{
		"{beta: 0.25, graph: {torus: [8, 8]}, J: 1}":                        true,
		"{beta: 0.45, graph: {torus: [8, 8]}, J: -1}":                       false,
		"{beta: 1, graph: {torus: [8, 8]}, J: 1, h: 5}":                     true,
		"{beta: 1, graph: {complete: 50}, J: 0.019}":                        true,
		"{beta: 1, graph: {complete: 50}, J: 0.022}":                        false,
		"{beta: 0.1, graph: {bipartite: [1, 50]}, J: 1}":                    true, // by the spectral radius alone
		"{beta: 50, edges: [[0, 1]], J: 1}":                                 false,
		"{beta: 0.1, sites: 5, edges: [[0, 1], [2, 3]], J: [1, 1e6], h: 0}": false,
	} {
		if got := ForSpins(kernel.NewSpins(modeltest.Parse(t, text)), 1).OneMode(); got != want {
			t.Errorf("%s: %v", text, got)
		}
	}
}

func TestAQuenchFailsAndExactDrawsDoNot(t *testing.T) {
	m := modestest.Lattice(8, 2, 3, 0.1, 1)
	w := ForSpins(kernel.NewSpins(m), 1).Sharing(10)
	if e := w.Weigh(modestest.Quench(m, 500, 100, 1)); e.Basis != Tempered || pOf(e) > 1e-6 {
		t.Errorf("a quench: %+v", e)
	}
	// At a true rate of 5%, more than 9 of 50 come once in 6,000 times.
	rejected, all := 0, exactDraws(t, m, 50*200)
	all.Chains, all.Draws = 1, all.Chains
	for run := range 50 {
		e := w.Weigh(all.Window(200*run, 200))
		if e.Basis != Tempered || e.Unvisited != nil || pOf(e) < 0.05 {
			rejected++
		}
	}
	if rejected > 9 {
		t.Errorf("%d of 50 exact runs were rejected", rejected)
	}
}

func TestWithoutAReferenceThereIsNoBasisButAQuenchStillFails(t *testing.T) {
	m := modeltest.Parse(t, "{beta: 4, graph: {grid: [6, 100]}, J: {normal: [0, 1], seed: 1}}")
	w := ForSpins(kernel.NewSpins(m), 1).Sharing(20)
	if e := w.Weigh(exactDraws(t, m, 256)); e.Basis != NoEvidence || pOf(e) < 1e-3 || e.Unvisited != nil {
		t.Errorf("exact draws: %+v", e)
	}
	e := w.Weigh(modestest.Quench(m, 256, 40, 1))
	if resumed, cycled := e.Tests[0], e.Tests[len(e.Tests)-1]; e.Basis != NoEvidence || resumed.P > 1e-4 || cycled.P > 1e-4 {
		t.Errorf("a quench: %+v", e.Tests)
	}
}

// The two modes of this ferromagnet differ by 160·h nats.
func ferromagnet(h float64) *model.Ising {
	return modestest.SK(40, 2, 0, 1).Map(func(float64) float64 { return h }, func(float64) float64 { return 0.05 })
}

func TestAMissedModeCountsOnlyIfItIsHeavy(t *testing.T) {
	for _, missed := range []float64{0.999, 0.5, 0.05, 0.003} {
		m := ferromagnet(math.Log(missed/(1-missed)) / 160)
		e := ForSpins(kernel.NewSpins(m), 1).Sharing(10).Weigh(modestest.Confined(m, make([]bool, 40), 16, 1000, 1))
		switch {
		case e.Basis != Mixed:
			t.Errorf("%v: basis %v", missed, e.Basis)
		case missed < Negligible:
			if e.Unvisited != nil || pOf(e) < 1e-3 {
				t.Errorf("%v: %+v", missed, e)
			}
		case e.Unvisited == nil:
			t.Errorf("a mode of weight %v was not named", missed)
		// At least 500 independent draws of ours weigh the mode.
		case math.Abs(e.Unvisited.Weight-missed) > 4*math.Sqrt(missed*(1-missed)/500) || !e.Unvisited.State[0]:
			t.Errorf("%v: %+v", missed, e.Unvisited)
		}
	}
}

func TestASmallModeShowsInALargeModel(t *testing.T) {
	m := modeltest.Parse(t, "{beta: 1, graph: {ring: 3000}, J: 0.1}")
	m.J[0], m.H[0] = 10, 0.25 // two sites that flip together, and are up in 62% of the draws
	wrong := m.Map(func(h float64) float64 { return -h }, func(j float64) float64 { return j })
	// Half of a reference holds at least 80 independent draws, so the gap of 0.24 is 4.3 standard errors.
	worst, p := ForSpins(kernel.NewSpins(m), 1).Sharing(10).Weigh(exactDraws(t, wrong, 2000)).Worst()
	if p > 0.01 || worst.Name != "a single site or pair" {
		t.Errorf("%+v", worst)
	}
}

// Cutting the work makes this model as dear as a large dense one.
func TestAGlanceIsLongerOnlyWhereAnnealingIsBrief(t *testing.T) {
	settles := func(m *model.Ising, shares int) bool {
		return ForSpins(kernel.NewSpins(m), 1).Sharing(shares).glance() != nil
	}
	slow := modestest.SK(400, 0.85, 0, 1)
	if settles(slow, 1) || !settles(slow, 6) {
		t.Error("a model that mixes within tens of sweeps")
	}
	if twoModes, _ := modestest.Planted(modestest.SK(400, 0.5, 0, 1), 1, 3); settles(twoModes, 6) {
		t.Error("a model with two modes")
	}
}

// blind is a ferromagnet whose chains always start, and stay, with all spins down.
type blind struct{ *kernel.Spins }

type blindRung struct{ kernel.Rung }

func (b blind) At(float64) kernel.Rung { return blindRung{b.Spins.At(1)} }

func (r blindRung) Start(seed rng.Seed) kernel.Chains {
	chains := r.Rung.Start(seed)
	clear(chains.State())
	return chains
}

func TestDrawsThatKnowAModeWhichWeMissedDoNotFail(t *testing.T) {
	m := ferromagnet(0)
	w := New(System{System: blind{kernel.NewSpins(m)}}, 1)
	w.budget.resume, w.budget.cycle = 1e7, 0
	w.survey().powers = []float64{1, 1}            // its rungs are all at the model's own β
	e := w.Weigh(modestest.Quench(m, 500, 100, 1)) // which is exact, by symmetry
	if w.survey().basis != Mixed || e.Basis != NoEvidence || pOf(e) < 1e-3 {
		t.Errorf("our basis was %v, and then: %+v", w.survey().basis, e)
	}
}

func TestChainsThatCrossAreEvidenceButRestartsAreNot(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a second")
	}
	m := modestest.Lattice(10, 2, 3, 0.1, 1)
	tempering, err := kernel.Temper(kernel.NewSpins(m), 1e9, 1)
	if err != nil {
		t.Fatal(err)
	}
	w, restarts := ForSpins(kernel.NewSpins(m), 1).Sharing(200), exactDraws(t, m, 8*512)
	restarts.Chains, restarts.Draws = 8, 512
	crossing := tempering.Sample(kernel.Schedule{Chains: 8, Draws: 1024}, 1)
	confined := modestest.Confined(m, modeAt(kernel.Trace{Spins: crossing}, 0, 0).State, 8, 512, 1)
	bases := []Basis{w.Weigh(crossing).Basis, w.Weigh(restarts).Basis, w.Weigh(confined).Basis}
	if !slices.Equal(bases, []Basis{DrawsCrossed, NoEvidence, NoEvidence}) {
		t.Errorf("bases %v", bases)
	}
}

func TestScoutsInLightModesAreDismissed(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a second")
	}
	m, patterns := modestest.Planted(modestest.SK(200, 3, 0, 1), 1, 1.2, 1, 1, 1, 1)
	w := ForSpins(kernel.NewSpins(m), 1).Sharing(5)
	heavy := modestest.Confined(m, patterns[0], 32, 64, 1)
	for site := range heavy.Sites { // every other chain goes to the mirror image
		for chain := 0; chain < heavy.Chains; chain += 2 {
			heavy.Site(site)[chain] ^= math.MaxUint64
		}
	}
	if e := w.Weigh(heavy); e.Basis != OneHeavy || e.Unvisited != nil || pOf(e) < 1e-3 {
		t.Errorf("the heavy modes: %+v", e)
	}
	if e := w.Weigh(modestest.Confined(m, patterns[1], 32, 64, 1)); e.Unvisited == nil {
		t.Errorf("a light mode: %+v", e)
	}
}

func TestEachGroupOfChainsIsWeighedAlone(t *testing.T) {
	spins := modestest.Confined(ferromagnet(0), make([]bool, 40), 3, 70, 1)
	var sizes []int
	e := ByGroups(spins, []int{0, 1, 0}, func(part *draws.Spins, groups int) Evidence {
		sizes = append(sizes, part.Chains, groups)
		return Evidence{Basis: []Basis{Tempered, Mixed}[len(sizes)/4], Tests: []Test{{P: 0.01, Weight: 1}}}
	})
	if !slices.Equal(sizes, []int{2, 2, 1, 2}) || e.Basis != Tempered || pOf(e) != 0.02 {
		t.Errorf("parts %v gave %+v", sizes, e)
	}
}

func TestTheSeedFixesTheEvidence(t *testing.T) {
	m := modestest.Regular(60, 3, 2, 0.1, 1)
	spins := modestest.Quench(m, 100, 40, 1)
	if a, b := ForSpins(kernel.NewSpins(m), 1).Sharing(50).Weigh(spins), ForSpins(kernel.NewSpins(m), 1).Sharing(50).Weigh(spins); !reflect.DeepEqual(a, b) || len(a.Tests) == 0 {
		t.Errorf("%+v and %+v", a, b)
	}
}
