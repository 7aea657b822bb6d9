package diagnose

import (
	"slices"

	"samptest/internal/factor"
	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/rng"
)

// Pilot says whether a run of Gibbs sampling is long enough for its chains to mix. It rests on chains
// of its own, since the run itself may have one chain, or one draw of each.
type Pilot struct {
	Mixed  bool
	Sweeps int // in the last span that it judged
}

const (
	// traceDraws are kept of each span, which is the fewest that can be judged.
	traceDraws = 64
	// mostColumns keeps a trace within about half a gigabyte.
	mostColumns = 1 << 20
	// leastWork is allowed to the pilot of any run: about ten seconds.
	leastWork = 1e10
)

// RunPilot takes a model without fixed clamps. It judges spans that grow, until the chains mix within
// one or it is as long as the schedule. It returns nil for a model that is too large to judge.
func RunPilot(m *model.Model, schedule kernel.Schedule, seed rng.Seed) *Pilot {
	system, err := systemOf(m, seed.Named("clamps"))
	if err != nil || system.Columns() > mostColumns {
		return nil
	}
	rung, pairs := system.At(1), kernel.Watched(system)
	sweeps := float64(schedule.Warmup + schedule.Draws)
	sweeps = min(sweeps, max(leastWork/rung.Work(), sweeps*float64(schedule.Chains)/kernel.Lanes))
	chains := startPilot(system, rung, seed)
	for spacing, widest := 1, 1+int(sweeps-1)/traceDraws; ; spacing = min(4*spacing, widest) {
		trace := kernel.Record(system, kernel.Spaced{Chains: chains, Sweeps: spacing}, traceDraws)
		if mixed := trace.Memory(pairs) <= kernel.MostMemory; mixed || spacing == widest {
			return &Pilot{mixed, spacing * traceDraws}
		}
	}
}

// systemOf gives all chains the same clamps, at random values, since they could not agree otherwise.
func systemOf(m *model.Model, seed rng.Seed) (kernel.System, error) {
	if len(m.Clamps) > 0 {
		start, err := factor.RandomStart(m.Discrete())
		values, fixed := make([]uint8, m.Sites()), *m
		if err == nil {
			err = start(values, seed.Rand())
		}
		if err != nil {
			return nil, err
		}
		fixed.Clamps = slices.Clone(m.Clamps)
		for i, clamp := range m.Clamps {
			fixed.Clamps[i].Value = int(values[clamp.Site])
		}
		m, _ = fixed.Conditioned()
	}
	if m.Ising != nil {
		return kernel.NewSpins(m.Ising), nil
	}
	return factor.NewSystem(m.Discrete())
}

// startPilot quenches half of the chains. Random starts alone may all stay in a disordered mode of no
// weight, as they do below a first-order transition.
func startPilot(system kernel.System, rung kernel.Rung, seed rng.Seed) kernel.Chains {
	const colder, sweeps, quenchedLanes = 4, 16, 1<<(kernel.Lanes/2) - 1
	chains, quenched := rung.Start(seed), system.At(colder).Start(seed.Named("quench"))
	kernel.Advance(quenched, sweeps)
	state := chains.State()
	for column, word := range quenched.State() {
		state[column] = state[column]&^quenchedLanes | word&quenchedLanes
	}
	kernel.Advance(chains, sweeps)
	return chains
}
