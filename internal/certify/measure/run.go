package measure

import (
	"cmp"
	"math"

	"samptest/internal/draws"
	"samptest/internal/kernel"
	"samptest/internal/parallel"
	"samptest/internal/rng"
)

// run is one try, with one method.
type run struct {
	Problem
	change    *change
	laws      pair
	seed      rng.Seed
	chains    int
	thin      int
	warmup    int // in rounds
	tally     *tally
	ratios    ratios
	marginals marginals
}

// start returns nil where the method does not serve.
func (p Problem) start(method Method, change *change, alpha float64, seed rng.Seed) *run {
	const moreOften = 4
	r := &run{Problem: p, change: change, seed: seed, thin: method.thin, ratios: ratios{reach: change.reach, shared: true}}
	r.chains = cmp.Or(p.Chains, min(mostChains, max(1, usualSize/p.Size/method.slowness/kernel.Lanes)*kernel.Lanes))
	seeds := [2]rng.Seed{seed, seed}
	// A tiny TV needs many draws. Shared random numbers would halve them, and only help the marginals,
	// which such a TV bounds better.
	if change.hiddenBy(newMargin(alpha/2, r.chains, float64(r.chains*stepDraws*stepsPerRound)), fineTV) {
		r.thin, r.ratios.shared, seeds[1] = max(1, r.thin/moreOften), false, seed.Named("compiled")
	}
	var mixes bool
	if r.laws, mixes = method.start(r.chains, seeds); !mixes {
		return nil
	}
	r.warmup = method.thin / r.thin
	return r
}

func (r *run) roundWork() float64 { return r.laws.work() * float64(r.thin*stepDraws*stepsPerRound) }

// roundsWithin is the number of rounds that some work allows after the warm-up.
func (r *run) roundsWithin(work float64) int {
	return int(min(float64(mostRounds*r.warmup), work/r.roundWork()-float64(r.warmup)))
}

// measure warms up, and then takes rounds until the result is precise enough. It returns nil if the
// chains have not mixed, and the rounds that it spent.
func (r *run) measure(patient, most int, alpha float64) (result *Result, spent int) {
	task := parallel.Begin((r.warmup + most) * stepsPerRound)
	defer task.End()
	r.tally = newTally(r.Problem, r.chains)
	for range r.warmup * stepsPerRound {
		r.laws.next(1, stepDraws*r.thin)
		task.Add(1)
	}
	needsRatios := r.Change != nil
	tv := Interval{math.NaN(), 0, 1}
	for round := 1; ; round++ {
		r.takeRound(needsRatios, task)
		apart, inflation := r.tally.disagreement()
		if needsRatios {
			ratiosApart, goal := 0.0, fineTV
			if round >= patient {
				goal = enoughTV
			}
			tv, ratiosApart = r.ratios.tv(alpha, inflation)
			needsRatios = ratiosApart > 1 || tv.High-tv.Low > 2*goal*tv.Value
			apart = max(apart, ratiosApart)
		}
		// The disagreement falls no faster than one over the length of the run.
		if apart*float64(round) > float64(most) {
			return nil, r.warmup + round
		}
		if apart > 1 || needsRatios && round < most {
			continue
		}
		if site, edge, done := r.worst(tv, alpha, inflation, round, patient); done {
			if r.Change == nil {
				tv.Low = max(site.Low, edge.Low)
			}
			return &Result{
				TV: tv, Site: site, Edge: edge, Chains: r.tally.chains, Draws: r.tally.draws,
			}, r.warmup + round
		}
	}
}

func (r *run) takeRound(needsRatios bool, task *parallel.Task) {
	// Marginals alone are cheap to count, and most of them forget their past within a sweep or two.
	thin := r.thin
	if !needsRatios {
		thin = max(1, thin/2)
	}
	for range stepsPerRound {
		for range r.thin / thin {
			spins := r.laws.next(stepDraws, thin)
			if r.tally.add(spins); needsRatios {
				r.ratios.add(r.change, spins)
			}
		}
		task.Add(1)
	}
}

// worst returns the worst marginals, and whether they are narrow enough or have had their rounds.
func (r *run) worst(tv Interval, alpha, inflation float64, round, patient int) (site, edge Worst, done bool) {
	// No marginal is further off than the whole, so where that is small they are not worth much work.
	enough := enoughWorst
	if tv.High < smallTV {
		enough = max(enough, tv.Value/2)
	}
	looks := float64(len(r.looks()))
	if looks > 0 {
		alpha /= 2 // and they share the other half
	}
	r.marginals.estimate(r.tally, alpha, inflation)
	site, edge = r.marginals.worst(tv.High)
	if narrow := max(site.High-site.Low, edge.High-edge.Low) <= enough; narrow || round < patient {
		return site, edge, narrow
	}
	if looks > 0 {
		r.lookCloser(float64(max(1, patient))*r.roundWork()/4, alpha/looks, enough)
		site, edge = r.marginals.worst(tv.High)
	}
	return site, edge, true
}

// pair is the chains of the target, and those of the compiled law.
type pair [2]chains

func (p pair) work() float64 { return p[0].Work() + p[1].Work() }

func (p pair) next(count, thin int) (spins [2]*draws.Spins) {
	parallel.For(len(spins), func(law int) { spins[law] = p[law].Next(count, thin) })
	return spins
}
