package fit

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/draws"
	"samptest/internal/fit/chip"
	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/model/modeltest"
	"samptest/internal/rng"
	"samptest/internal/stats/statstest"
	"samptest/internal/updates"
)

const torus16 = "{beta: 1, graph: {torus: [16, 16]}, J: {normal: [0, 0.4], seed: 1}}"

func sweeps(m *model.Ising, spins *draws.Spins) *updates.Trace {
	return updates.New(m, spins, updates.ByColour(m), nil)
}

func sample(k *kernel.Kernel, chains, length int, seed rng.Seed) *draws.Spins {
	return k.Sample(kernel.Schedule{Chains: chains, Draws: length, Warmup: 200}, seed)
}

// At the maximum, each term's residuals balance the weak prior. They are summed here from the definition.
func TestTheFittedModelSolvesTheScoreEquations(t *testing.T) {
	for i := range 20 {
		seed := rng.Seed(i)
		m := modeltest.Random(seed.Rand(), 2+i, 0.25)
		spins := gibbs(m, 3, 333, seed)
		r := Fit(snapshots(m.Map(math.Abs, math.Abs), spins))
		slope, graph := make([]float64, len(r.point)), m.Graph()
		for sample := range spins.Samples() {
			for site := range m.Sites() {
				field := r.Model.H[site]
				for _, link := range graph.Links(site) {
					field += r.Model.J[link.Edge] * float64(spins.At(sample, int(link.Site)))
				}
				residual := float64(spins.At(sample, site)) - math.Tanh(r.Model.Beta*field)
				slope[site] += residual
				for _, link := range graph.Links(site) {
					slope[m.Sites()+int(link.Edge)] += residual * float64(spins.At(sample, int(link.Site)))
				}
			}
		}
		for term, sum := range slope {
			if off := (sum - priorPrecision*(r.point[term]-r.terms.centre[term])) * math.Sqrt(r.nominal[term]); math.Abs(off) > 0.05 {
				t.Errorf("model %d: term %d is %.3f standard errors from the maximum", i, term, off)
			}
		}
	}
}

func TestIntervalsOfTermsCover(t *testing.T) {
	const dense = "{beta: 2, graph: {complete: 12}, J: {normal: [0, 0.1], seed: 1}, h: {normal: [0, 0.1], seed: 1}}"
	for _, c := range []struct {
		name, model   string
		read          func(*model.Ising, *draws.Spins) *updates.Trace
		stay          float64
		chains, draws int
	}{
		{"snapshots", glass, snapshots, 0, 1, 3000},
		{"sticky snapshots", glass, snapshots, 0.9, 8, 2000},
		{"dense snapshots", dense, snapshots, 0, 32, 100},
		{"sweeps", glass, sweeps, 0, 4, 500},
		{"dense sweeps", dense, sweeps, 0, 4, 500},
	} {
		m := modeltest.Parse(t, c.model)
		var biases, couplings coverage
		for i := range 10 * *effort {
			seed := rng.Seed(i).Named(c.name)
			device := chip.New(m, chip.Spreads{Bias: 0.05, Coupling: 0.05}, seed.Rand())
			r := Fit(c.read(m, sample(kernel.Sticky(device.Program(m), c.stay), c.chains, c.draws, seed)))
			for site, e := range r.H {
				biases.add(e, m.H[site]+device.Bias[site])
			}
			for edge, e := range r.J {
				couplings.add(e, m.J[edge]+device.Coupling[edge])
			}
		}
		biases.hold(t, c.name+", h")
		couplings.hold(t, c.name+", J")
	}
}

func TestSweepsGiveGainsAndOffsets(t *testing.T) {
	m := modeltest.Parse(t, torus16)
	var gains, offsets coverage
	var gainSquares, offsetSquares float64
	for i := range *effort {
		seed := rng.Seed(i)
		device := chip.New(m, chip.Spreads{Gain: 0.1, Offset: 0.05}, seed.Rand())
		r := Fit(sweeps(m, sample(device.Program(m), 64, 1000, seed)))
		for site := range m.Sites() {
			gains.add(r.Gain[site], device.Gain[site])
			offsets.add(r.Offset[site], device.Offset[site])
			gain, offset := r.Gain[site].Value-device.Gain[site], r.Offset[site].Value-device.Offset[site]
			gainSquares, offsetSquares = gainSquares+gain*gain, offsetSquares+offset*offset
		}
		// The spread of 256 normal gains has a standard error of 0.1/√512.
		if spread := Spread(r.Gain, func(int) float64 { return 1 }); math.Abs(spread-0.1) > 4*0.1/math.Sqrt(512) {
			t.Errorf("the gains have spread %g", spread)
		}
	}
	gains.hold(t, "gains")
	offsets.hold(t, "offsets")
	rms := math.Sqrt(gainSquares / gains.runs)
	if t.Logf("rms errors: gains %.4f, offsets %.4f", rms, math.Sqrt(offsetSquares/gains.runs)); rms > 0.015 {
		t.Errorf("the gains are off by %g", rms)
	}
}

// worstError is the largest root-mean-square error of a site's chance of +1, over the states drawn.
func worstError(device, target *kernel.Kernel, spins *draws.Spins) (worst float64) {
	const states = 300
	squares, state := make([]float64, len(device.Gates)), make([]int8, spins.Sites)
	var got, want [2]float64
	for k := range states {
		for site := range state {
			state[site] = spins.At(k*spins.Samples()/states, site)
		}
		for g := range squares {
			device.Gates[g].Law(state, got[:])
			target.Gates[g].Law(state, want[:])
			squares[g] += (got[1] - want[1]) * (got[1] - want[1]) / states
			worst = max(worst, math.Sqrt(squares[g]))
		}
	}
	return worst
}

func TestCorrection(t *testing.T) {
	for _, c := range []struct {
		name          string
		read          func(*model.Ising, *draws.Spins) *updates.Trace
		beta, gain    float64
		errors        float64
		length        int
		mostRemaining float64 // as a share of the error before
	}{
		{"sweeps", sweeps, 1, 1, 0.05, 1000, 0.5},
		{"snapshots", snapshots, 1, 1, 0.05, 1000, 0.5},
		{"a chip that runs cold", sweeps, 0.5, 3, 0.05, 1000, 0.5},
		{"a cold model", sweeps, 3, 1, 0.05, 1000, 0.5},
		{"too few draws to see the errors", sweeps, 1, 1, 0.01, 10, 1.5},
	} {
		m, seed := modeltest.Parse(t, torus16).WithBeta(c.beta), rng.Seed(1).Named(c.name)
		device := chip.New(m, chip.Spreads{Bias: c.errors, Coupling: c.errors}, seed.Rand())
		for site := range device.Gain {
			device.Gain[site] = c.gain
		}
		spins := sample(device.Program(m), 64, c.length, seed)
		program, err := Fit(c.read(m, spins)).Correction(m)
		if err != nil {
			t.Fatal(err)
		}
		before := worstError(device.Program(m), kernel.Gibbs(m), spins)
		after := worstError(device.Program(program), kernel.Gibbs(m), sample(device.Program(program), 64, 5, seed))
		if t.Logf("%s: the worst error goes from %.4f to %.4f", c.name, before, after); after > c.mostRemaining*before {
			t.Errorf("%s: too much remains", c.name)
		}
	}
}

func TestTwoDrawsCorrectNextToNothing(t *testing.T) {
	m := modeltest.Parse(t, "{beta: 1, graph: {ring: 4}, J: [0.5, -0.4, 0.3, 0.6]}")
	for i := range 20 {
		program, err := Fit(snapshots(m, gibbs(m, 1, 2, rng.Seed(i)))).Correction(m)
		if err == nil && !floats.EqualApprox(program.J, m.J, 0.01) {
			t.Errorf("the couplings become %v", program.J)
		}
	}
}

func TestWhatTheDrawsCannotShowIsUndetermined(t *testing.T) {
	m := modeltest.Parse(t, "{beta: 1, h: [0.2, 0.1, 30, 0, 0.3], edges: [[0, 1], [1, 2], [0, 3]], J: 0.5}")
	r := Fit(updates.New(m, gibbs(m, 4, 500, 1), updates.ByColour(m), []int32{3}))
	for name, c := range map[string]struct {
		estimate Estimate
		want     bool
	}{
		"an ordinary bias": {r.H[0], true}, "an ordinary coupling": {r.J[0], true}, "an ordinary gain": {r.Gain[0], true},
		"a coupling to a clamped site that varies": {r.J[2], true},
		"the bias of a clamped site":               {r.H[3], false}, "the bias of a frozen site": {r.H[2], false},
		"a coupling to a frozen site": {r.J[1], false}, "the gain of a lone site": {r.Gain[4], false},
	} {
		if c.estimate.Determined() != c.want {
			t.Errorf("%s: %+v", name, c.estimate)
		}
	}
}

func BenchmarkFitSweeps(b *testing.B) {
	m := modeltest.Parse(b, "{beta: 1, graph: {z1: [100, 100]}, J: {normal: [0, 0.05], seed: 1}, h: {normal: [0, 0.1], seed: 1}}")
	spins := gibbs(m, 1, 1000, 1)
	for b.Loop() {
		Fit(sweeps(m, spins))
	}
}

func BenchmarkFitSnapshots(b *testing.B) {
	m := modeltest.Parse(b, "{beta: 1, graph: {z1: [30, 30]}, J: {normal: [0, 0.25], seed: 1}, h: {normal: [0, 0.1], seed: 1}}")
	spins := gibbs(m, 10, 1000, 1)
	for b.Loop() {
		Fit(snapshots(m, spins))
	}
}

func TestOnlyUnequalGainsBreakSymmetry(t *testing.T) {
	const alpha = 0.05
	for _, c := range []struct {
		model  string
		length int
	}{
		{glass, 500},
		{"{beta: 3, graph: {torus: [6, 6]}, J: {normal: [0, 1], seed: 1}}", 500},
		{"{beta: 1, graph: {z1: [12, 12]}, J: {normal: [0, 0.2], seed: 1}}", 30},
	} {
		m, runs, alarms := modeltest.Parse(t, c.model), 5**effort, 0.0
		for i := range runs {
			if Fit(sweeps(m, gibbs(m, 4, c.length, rng.Seed(i)))).SymmetryP <= alpha {
				alarms++
			}
		}
		if t.Logf("%s: %.0f alarms in %d runs", c.model, alarms, runs); statstest.AtLeast(int(alarms), runs, alpha) < 1e-3 {
			t.Error("that is too many")
		}
	}
	m := modeltest.Parse(t, glass)
	device := chip.New(m, chip.Spreads{Gain: 0.05}, rng.Seed(1).Rand())
	if p := Fit(sweeps(m, sample(device.Program(m), 32, 1000, 1))).SymmetryP; p > 1e-6 {
		t.Errorf("unequal gains give p = %g", p)
	}
}

func TestAHubsCouplingsComeFromItsNeighbours(t *testing.T) {
	m := modeltest.Parse(t, fmt.Sprintf("{beta: 1, graph: {bipartite: [1, %d]}, J: {normal: [0, 0.02], seed: 1}}", MaxDegree+1))
	r := Fit(snapshots(m.Map(math.Abs, math.Abs), gibbs(m, 32, 50, 1)))
	if !slices.Equal(r.Hubs, []int32{0}) || r.H[0].Determined() {
		t.Errorf("hubs %v, the first with the bias %+v", r.Hubs, r.H[0])
	}
	missed := 0.0
	for e, j := range m.J {
		if !(r.J[e].P(j) > 0.05) {
			missed++
		}
	}
	if count := float64(len(m.J)); missed > 0.05*count+4*math.Sqrt(0.05*0.95*count) {
		t.Errorf("%v of %v intervals miss", missed, count)
	}
}
