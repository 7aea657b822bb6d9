package measure

import (
	"math"
	"slices"

	"samptest/internal/draws"
	"samptest/internal/kernel"
	"samptest/internal/modes"
	"samptest/internal/parallel"
	"samptest/internal/rng"
)

// What a method may spend. Plain chains get enough for a large chip that mixes. Tempering gets less,
// since a model that needs it for long is likely not to mix at all.
const (
	plainWork     = 5e10
	temperingWork = 3e10
	pilotWork     = 3e9
)

// chains are running chains, as a kernel.Run is.
type chains interface {
	Next(count, thin int) *draws.Spins
	Work() float64
}

// Method is a way to sample the target and the compiled law.
type Method struct {
	name     string
	thin     int     // sweeps between draws
	slowness int     // about how many plain sweeps a draw costs
	work     float64 // the most that may be spent by its end, in nanoseconds as kernels count them
	// start takes a seed for each law. It reports false where the method is known not to serve.
	start func(count int, seeds [2]rng.Seed) (pair, bool)
}

// Markov runs plain chains, and then tempering.
func Markov(systems [2]kernel.System) []Method {
	return append(Sweeps("Gibbs sampling", func(law, count int, seed rng.Seed) *kernel.Run {
		return scouting(systems[law], kernel.StartSystem(systems[law], count, seed), seed)
	}), tempering(systems)...)
}

// scouting moves a few chains to where modes may hide. A mode can hold nearly all the weight, and
// still be one that neither random starts nor cooling reach. Chains in it then disagree with the rest.
func scouting(system kernel.System, run *kernel.Run, seed rng.Seed) *kernel.Run {
	scout := modes.New(modes.System{System: system}, seed)
	if spins, ok := system.(*kernel.Spins); ok {
		scout = modes.ForSpins(spins, seed)
	}
	scout.Seat(run.State())
	return run
}

const temperingName = "parallel tempering"

// Sweeps runs plain chains of law 0, the target, and of law 1: first briefly, and then for longer.
func Sweeps(name string, run func(law, count int, seed rng.Seed) *kernel.Run) []Method {
	start := func(count int, seeds [2]rng.Seed) (pair, bool) {
		return pair{run(0, count, seeds[0]), run(1, count, seeds[1])}, true
	}
	return []Method{{name, 4, 4, plainWork, start}, {name, 32, 32, plainWork, start}}
}

// tempering gives each law its own ladder, so they share no random numbers.
func tempering(systems [2]kernel.System) []Method {
	const name, slowness = temperingName, math.MaxInt32 // more chains would each repeat the pilot
	var pilots [2]*kernel.Tempering
	failed := false
	start := func(count int, seeds [2]rng.Seed) (laws pair, mixes bool) {
		for law, seed := range seeds {
			if pilots[law] == nil && !failed {
				t, err := kernel.Temper(systems[law], pilotWork, seed.Named("pilot").Index(law))
				pilots[law], failed = t, err != nil || !t.Mixed
			}
			if failed {
				return laws, false
			}
			laws[law] = scouting(systems[law], pilots[law].Start(count, seed.Index(law)), seed)
		}
		return laws, true
	}
	return []Method{{name, 1, slowness, temperingWork, start}, {name, 8, slowness, temperingWork, start}}
}

// WithExact adds exact draws, which need no mixing, and of which each takes so much work. They go
// first on a model of few sites, and otherwise before tempering.
func WithExact(methods []Method, sites int, work float64, sampler func(law int) (kernel.Sampler, error)) []Method {
	const slowness, fewSites = 64, 4096
	start := func(count int, seeds [2]rng.Seed) (laws pair, mixes bool) {
		parallel.For(len(laws), func(law int) {
			if s, err := sampler(law); err == nil {
				laws[law] = &independent{s, count, work, seeds[law]}
			}
		})
		return laws, laws[0] != nil && laws[1] != nil
	}
	at := slices.IndexFunc(methods, func(m Method) bool { return sites <= fewSites || m.name == temperingName })
	return slices.Insert(methods, at, Method{"exact sampling", 1, slowness, plainWork, start})
}

type independent struct {
	kernel.Sampler
	chains int
	work   float64 // of one draw
	seed   rng.Seed
}

func (s *independent) Next(count, _ int) *draws.Spins {
	s.seed = s.seed.Named("next")
	return s.Sample(kernel.Schedule{Chains: s.chains, Draws: count}, s.seed)
}

func (s *independent) Work() float64 { return s.work * float64(s.chains) }
