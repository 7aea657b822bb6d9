package factor_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"samptest/internal/checks"
	"samptest/internal/checks/cause"
	"samptest/internal/checks/factor"
	"samptest/internal/checks/factor/residual"
	"samptest/internal/checks/ising"
	"samptest/internal/checks/ising/balance"
	"samptest/internal/checks/sweep"
	"samptest/internal/draws"
	graphs "samptest/internal/factor"
	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/model/modeltest"
	"samptest/internal/rng"
	"samptest/internal/updates"
	"samptest/internal/verdict"
)

func torus() *model.Discrete { return modeltest.RandomTorus(rng.Seed(1).Rand(), 6, 3, 0.6) }

// changed returns the torus with some of its tables changed.
func changed(change func(table []float64), factors ...int) *model.Discrete {
	d := torus()
	for i, f := range d.Factors {
		if len(factors) == 0 || slices.Contains(factors, i) {
			change(f.Table)
		}
	}
	return d
}

func transpose(t []float64) { t[1], t[3], t[2], t[6], t[5], t[7] = t[3], t[1], t[6], t[2], t[7], t[5] }

func TestCausesAreNamed(t *testing.T) {
	d := torus()
	sample := func(wrong *model.Discrete, clamped ...bool) *draws.States {
		return gibbs(wrong, 16, 1000, 2, clamped...)
	}
	with := func(f model.Factor) *model.Discrete { return d.WithFactors(append(slices.Clone(d.Factors), f)) }
	stuck := make([]bool, d.Sites())
	stuck[3], stuck[9] = true, true
	for _, c := range []struct {
		states *draws.States
		kind   checks.CauseKind
		detail string
	}{
		{sample(d.WithBeta(0.66)), cause.Temperature, ""},
		{sample(changed(func(t []float64) { t[5] += 1.5 }, 20)), factor.WrongFactor, "(10, 11)"},
		{sample(with(model.Factor{Sites: []int32{7}, Weight: 1, Table: []float64{0, 1, 0}})), factor.WrongFactor, "site 7 alone"},
		{sample(changed(transpose, 20)), factor.Transposed, "(10, 11)"},
		{sample(changed(transpose)), factor.Transposed, "every table"},
		{sample(changed(func(t []float64) { copy(t[6:], slices.Repeat([]float64{math.Inf(-1)}, 3)) })), factor.NeverDrawn, "2 is never drawn at any site"},
		{sample(with(model.Factor{Sites: []int32{7}, Weight: 1, Table: []float64{math.Inf(-1), 0, 0}})), factor.NeverDrawn, "0 is never drawn at site 7"},
		{sample(d, stuck...), factor.Stuck, "sites 3 and 9"},
	} {
		r := target(d, factor.Options{Local: true}).Check(c.states, 0.01)
		if r.Verdict != verdict.Fail || !r.Certain || r.Causes[0].Kind != c.kind || !strings.Contains(r.Causes[0].Detail, c.detail) {
			t.Errorf("want %s %q, got %v (%s, certain %v) with %+v", c.kind, c.detail, r.Verdict, r.Doubt, r.Certain, r.Causes)
		} else if f := r.Causes[0].Factor; c.kind == cause.Temperature && !(f.Low < 1.1 && 1.1 < f.High && f.Low > 1.05) {
			t.Errorf("β is 1.1 times the claim, and was put at %+v", f)
		}
	}
	if r := target(d, factor.Options{}).Check(sample(d), 0.01); r.Verdict != verdict.Pass {
		t.Errorf("correct draws got %v: %+v", r.Verdict, r.Finding)
	}
}

func TestSharedRandomNumbersAreSeenWithoutAnyImbalance(t *testing.T) {
	d, uniform := &model.Discrete{Beta: 1, States: slices.Repeat([]int{4}, 30)}, 0.0
	states := byHand(d, 8, 300, 1, func(values []uint8, site int, random *rand.Rand) {
		if site%2 == 0 {
			uniform = random.Float64()
		}
		values[site] = uint8(4 * uniform)
	})
	local := steps(d)
	if r := local.Check(states, 0.01); r.Verdict != verdict.Fail || r.Causes[0].Kind != cause.Crosstalk {
		t.Errorf("got %v with %+v", r.Verdict, r.Causes)
	}
	if r := checks.Judge(local.MeasureSweeps(states, updates.BySite(d.Skeleton())), 0.01); r.Worst().ID[:9] != "crosstalk" || r.Verdict != verdict.Fail {
		t.Errorf("as sweeps, got %+v", r.Worst())
	}
}

const equalPair = `{beta: 1, states: 3, factors: [{sites: [0], table: [1, 0, 0]},
	{sites: [0, 1], table: [[0, -.inf, -.inf], [-.inf, 0, -.inf], [-.inf, -.inf, 0]]}]}`

func TestOneForbiddenDrawIsNamed(t *testing.T) {
	d := modeltest.ParseModel(t, equalPair).Discrete()
	states := independent(d, 4, 500, 1)
	states.Site(0)[1203], states.Site(1)[1203] = 2, 0
	disproof, found := errors.AsType[*factor.Disproof](target(d, factor.Options{}).Allows(states))
	if !found || disproof.Explain(1e-9).Verdict != verdict.Fail ||
		disproof.Detail != "draw 203 of chain 2 has probability zero, since the model forbids sites (0, 1) = (2, 0)" {
		t.Errorf("got %v", disproof)
	}
}

func TestLockedSitesPassOnlyByExactValues(t *testing.T) {
	d := modeltest.ParseModel(t, equalPair).Discrete()
	right, wrong := independent(d, 4, 500, 1), independent(d.WithBeta(0), 4, 500, 1)
	if r := target(d, factor.Options{Local: true}).Check(wrong, 0.01); r.Verdict != verdict.Inconclusive || r.Doubt != residual.Locked {
		t.Errorf("the local claim got %v (%s)", r.Verdict, r.Doubt)
	}
	whole := target(d, factor.Options{})
	if good, bad := whole.Check(right, 0.01).Verdict, whole.Check(wrong, 0.01).Verdict; good != verdict.Pass || bad != verdict.Fail {
		t.Errorf("right draws got %v, and wrong ones %v", good, bad)
	}
}

func TestAQuenchFails(t *testing.T) {
	d := modeltest.RandomTorus(rng.Seed(2).Rand(), 4, 3, 6)
	out := recorded{draws.NewStates(1500, 1, d.Sites())}
	schedule := kernel.Schedule{Chains: 1500, Draws: 1, Warmup: 30}
	modeltest.Must(0, modeltest.Must(graphs.NewGibbs(d, nil)).Stream(modeltest.Must(graphs.RandomStart(d)), schedule, 1, out))
	if r := target(d, factor.Options{}).Check(out.States, 0.01); r.Verdict != verdict.Fail {
		t.Errorf("got %v", r.Verdict)
	}
}

func TestChainsMayBeClampedDifferently(t *testing.T) {
	d, clamped := modeltest.RandomTorus(rng.Seed(3).Rand(), 4, 3, 0.8), make([]bool, 16)
	m := model.OfDiscrete(d)
	for _, site := range []int32{0, 1, 2, 3, 9} {
		clamped[site], m.Clamps = true, append(m.Clamps, model.Clamp{Site: site, Value: model.FromDraws})
	}
	whole := modeltest.Must(factor.New(m, factor.Options{}, 1))
	good, bad := whole.Check(gibbs(d, 24, 500, 1, clamped...), 0.01), whole.Check(gibbs(d.WithBeta(0.9), 24, 500, 1, clamped...), 0.01)
	if good.Verdict != verdict.Pass || good.Reference == "" || bad.Verdict != verdict.Fail {
		t.Errorf("right draws got %v (%s), and wrong ones %v", good.Verdict, good.Doubt, bad.Verdict)
	}
}

func TestHiddenSitesAreSummedOut(t *testing.T) {
	d := modeltest.RandomTorus(rng.Seed(4).Rand(), 4, 3, 1)
	m := modeltest.Must(model.OfDiscrete(d).WithRoles(nil, []int32{0, 1, 2, 5, 11, 12}))
	for beta, want := range map[float64]verdict.Verdict{1: verdict.Pass, 0.85: verdict.Fail} {
		states := independent(d.WithBeta(beta), 4, 1500, 1)
		for _, site := range m.Hidden {
			clear(states.Site(int(site)))
		}
		modeltest.Must(0, graphs.Complete(d, m.Hidden, states, 1))
		if r := modeltest.Must(factor.New(m, factor.Options{}, 1)).Check(states, 0.01); r.Verdict != want || len(r.Scales)+len(r.Suspects) > 0 {
			t.Errorf("at β = %g, got %v with %v", beta, r.Verdict, r.Scales)
		}
	}
}

func TestSweepsAreToldFromOtherCorrectChains(t *testing.T) {
	d := modeltest.RandomTorus(rng.Seed(5).Rand(), 4, 3, 0.7)
	local, byColour, bySite := steps(d), updates.ByColour(d.Skeleton()), updates.BySite(d.Skeleton())
	for _, c := range []struct {
		states *draws.States
		order  updates.Order
		kind   checks.CauseKind
	}{
		{gibbs(d, 4, 1500, 1), byColour, ""},
		{gibbs(d, 4, 1500, 1), bySite, sweep.OtherOrder},
		{gibbs(d.WithBeta(0.8), 4, 1500, 1), byColour, cause.Temperature},
		{metropolis(d, 4, 1500, 1, 1), bySite, sweep.NotSweeps},
	} {
		r := local.ExplainSweeps(c.states, c.order, checks.Judge(local.MeasureSweeps(c.states, c.order), 0.01))
		if c.kind == "" && r.Verdict != verdict.Pass || c.kind != "" && (len(r.Causes) != 1 || r.Causes[0].Kind != c.kind) {
			t.Errorf("want %q, got %v with %+v", c.kind, r.Verdict, r.Causes)
		}
	}
}

// A penalty this large leaves one value a chance of 1, up to rounding.
func TestPenaltiesThatPinSitesAreNoFault(t *testing.T) {
	d := torus()
	for site := range int32(12) {
		d.Factors = append(d.Factors, model.Factor{Sites: []int32{3 * site}, Weight: 200, Table: []float64{-1, -1, 0}})
	}
	if r := target(d, factor.Options{}).Check(gibbs(d, 4, 1500, 1), 0.01); r.Verdict != verdict.Pass {
		t.Errorf("got %v, with %+v at %+v", r.Verdict, r.Finding, r.Worst())
	}
}

// In the wrong order, an update sees old and new values together that the model forbids.
func TestImpossibleUpdatesFailASweep(t *testing.T) {
	d := changed(func(t []float64) { t[0], t[4] = math.Inf(-1), math.Inf(-1) }, 3, 20, 21, 30)
	r := checks.Judge(steps(d).MeasureSweeps(gibbs(d, 4, 1500, 1), updates.BySite(d.Skeleton())), 0.01)
	if r.Verdict != verdict.Fail || r.P > 1e-100 {
		t.Errorf("got %v, with p = %g", r.Verdict, r.P)
	}
	for _, o := range r.Outcomes {
		if math.IsNaN(o.P) {
			t.Errorf("%s has no p-value", o.Name)
		}
	}
}

// The true error comes from the two models' conditional laws, over the draws.
func TestToleranceHoldsTheTrueError(t *testing.T) {
	d, wrong := torus(), changed(func(t []float64) { t[5] += 0.8 }, 20)
	states, worst := gibbs(wrong, 16, 1000, 1), 0.0
	claimed, actual := modeltest.Must(graphs.Locals(d)), modeltest.Must(graphs.Locals(wrong))
	for _, site := range wrong.Factors[20].Sites {
		var a, b graphs.View
		a.Load(graphs.Trace{States: states}, &claimed[site], site, 0, states.Samples())
		b.Load(graphs.Trace{States: states}, &actual[site], site, 0, states.Samples())
		for value := range 3 {
			squares := 0.0
			for sample := range states.Samples() {
				squares += math.Pow(a.At(sample).Law[value]-b.At(sample).Law[value], 2)
			}
			worst = max(worst, math.Sqrt(squares/float64(states.Samples())))
		}
	}
	for _, order := range []updates.Order{nil, updates.ByColour(d.Skeleton())} {
		errs := steps(d).Errors(states, order)
		loose, tight := errs.Judge(2*worst, 0.01), errs.Judge(worst/3, 0.01)
		if w := loose.Worst; loose.Verdict != verdict.Pass || tight.Verdict != verdict.Fail || w.Low > worst || w.High < worst {
			t.Errorf("the error is %g; got %+v, %v and %v", worst, w, loose.Verdict, tight.Verdict)
		}
	}
}

func TestBothPathsMeasureSpinsAlike(t *testing.T) {
	random := rng.Seed(6).Rand()
	for _, clamped := range [][]int{nil, {1, 4}} {
		m := model.OfIsing(modeltest.Random(random, 9, 0.3))
		for _, site := range clamped {
			m.Clamps = append(m.Clamps, model.Clamp{Site: int32(site), Value: model.FromDraws})
		}
		for beta, want := range map[float64]verdict.Verdict{0.3: verdict.Pass, 0.36: verdict.Fail} {
			states := gibbs(m.Discrete().WithBeta(beta), 64, 200, 1, m.Clamped()...)
			fast := ising.New(m.Ising, ising.Options{Clamped: clamped}, 1).Measure(states.Spins())
			general := modeltest.Must(factor.New(m, factor.Options{}, 1)).Check(states, 0.01)
			a, b := fast.Balance.Scale(balance.AlongField, 0.01).Estimate, general.Scales[0].Estimate
			if checks.Judge(&fast.Measurement, 0.01).Verdict != want || general.Verdict != want || math.Abs(a-b) > 1e-4 {
				t.Errorf("at β = %g with clamps %v: factors on β of %v and %v, and %v", beta, clamped, a, b, general.Verdict)
			}
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	d := modeltest.RandomTorus(rng.Seed(1).Rand(), 64, 5, 1)
	states := gibbs(d, 64, 1000, 1)
	for b.Loop() {
		r := target(d, factor.Options{}).Check(states, 0.01)
		b.Log(r.Verdict, r.Doubt, r.P)
	}
}
