package ising

import (
	"slices"
	"testing"

	"samptest/internal/checks"
	"samptest/internal/draws"
	"samptest/internal/kernel"
	"samptest/internal/rng"
	"samptest/internal/verdict"
)

func TestResampledDraws(t *testing.T) {
	const count, torus = 2000, "graph: {torus: [4, 12]}, J: 0.25, beta: "
	target, runs := New(parse(t, torus+"1"), Options{}, 1), 3**effort
	for _, c := range []struct {
		name, beta   string
		pool, chains int // no pool leaves the draws as they are
		together     bool
		want         verdict.Verdict
	}{
		{"exact", "1", 0, count, false, verdict.Pass},
		{"shuffled", "1", count, count, false, verdict.Inconclusive},
		{"shuffled into chains", "1", count, 4, false, verdict.Inconclusive},
		{"collapsed", "1", 10, count, false, verdict.Fail},
		{"not shuffled", "1", count, count, true, verdict.Pass},
		{"hot and shuffled", "0.7", count, count, false, verdict.Fail},
		{"too cold", "5", 0, count, false, verdict.Fail},
	} {
		sampler, wrong := equilibrium(parse(t, torus+c.beta)), 0
		for run := range runs {
			seed := testSeed.Named(c.name).Index(run)
			spins := sampler.Sample(kernel.Schedule{Chains: count, Draws: 1}, seed)
			if c.pool > 0 {
				spins = resample(spins, c.pool, c.chains, c.together, seed)
			}
			if r := judge(target, spins, alpha); r.Verdict != c.want || (r.Doubt == checks.Copies) != (c.pool > 0 && !c.together) {
				t.Logf("%s: %s (%s)", c.name, r.Verdict, r.Doubt)
				wrong++
			}
		}
		wantAtMost(t, c.name+" has another verdict", wrong, runs, 0.03)
	}
}

// resample picks as many draws, with replacement, from the first few.
func resample(spins *draws.Spins, pool, chains int, together bool, seed rng.Seed) *draws.Spins {
	random, picks := seed.Named("picks").Rand(), make([]int, spins.Samples())
	for i := range picks {
		picks[i] = random.IntN(pool)
	}
	if together {
		slices.Sort(picks)
	}
	return pick(spins, picks, chains)
}
