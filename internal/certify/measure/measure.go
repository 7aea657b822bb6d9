// Package measure estimates, by sampling both, the total variation (TV) between two laws on spins,
// and the largest TV of their marginals. Chain k of one law shares its random numbers with chain k
// of the other. These pairs are independent, so the spread between them gives every interval.
package measure

import (
	"cmp"
	"errors"
	"iter"
	"math"

	"samptest/internal/draws"
	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/parallel"
	"samptest/internal/rng"
)

// Problem is two laws to compare. Draws may have further sites after the ones that count.
type Problem struct {
	Sites int
	Edges []model.Edge // the pairs whose marginals are measured
	// Change lists the products of spins in log π̃/π, and their weights. Without it only the
	// marginals are measured.
	Change  iter.Seq2[[]int32, float64]
	Size    int      // the terms of an Ising model, or about the nanoseconds that a sweep of 32 chains takes
	Methods []Method // tried in turn, until one mixes
	Chains  int      // 0 gives small models more, which are cheap and find more modes
}

// Interval is an estimate, and limits that hold the truth at confidence 1 − α.
type Interval struct{ Value, Low, High float64 }

// Worst is the largest TV of any site, or of any edge.
type Worst struct {
	Interval
	At int // where the largest was seen
}

// Result is a measurement.
type Result struct {
	TV            Interval // without a Change, from the worst marginal up to 1, and no value
	Site, Edge    Worst
	Method        string
	Chains, Draws int // of each law; Draws is of one chain
}

// How a measurement runs.
const (
	stepDraws     = 64 // so that one word holds a site's draws in one chain
	stepsPerRound = 4
	mostRounds    = 8 // after one of warm-up, which is then never under an eighth of the run

	// A run seeks the finer TV, and narrow marginals, only until it has spent the patient work.
	fineTV, enoughTV                = 0.03, 0.05 // half the interval's width, over the TV
	patientWork, patientWorkPerSite = 2e9, 2e5

	smallTV     = 0.2
	enoughWorst = 0.015
	mostChains  = 1024
	usualSize   = 1 << 23 // the size of a model, times its chains, times the sweeps for a draw
)

// ErrUnmixed says that no method mixed.
var ErrUnmixed = errors.New("the chains did not mix in the time allowed, so any figure could be wrong")

var errHugeChange = errors.New("β times the changes is too large: rounding would hide the likelihood ratio")

// Run measures the problem.
func (p Problem) Run(alpha float64, seed rng.Seed) (*Result, error) {
	const mostChange = 1e9
	change := newChange(p.Sites, p.Change, seed.Named("reach"))
	if change.total > mostChange {
		return nil, errHugeChange
	}
	spent := 0.0
	for _, method := range p.Methods {
		if spent >= method.work {
			continue
		}
		r := &run{Problem: p, change: change, thin: method.thin, ratios: ratios{reach: change.reach}}
		count := cmp.Or(p.Chains, min(mostChains, max(1, usualSize/p.Size/method.slowness/kernel.Lanes)*kernel.Lanes))
		var mixes bool
		if r.laws, mixes = method.start(count, seed.Named(method.name).Index(method.thin)); !mixes {
			continue
		}
		round := (r.laws[0].Work() + r.laws[1].Work()) * float64(r.thin*stepDraws*stepsPerRound)
		most := int(min(mostRounds, (method.work-spent)/round-1))
		if most < 1 {
			continue
		}
		r.tally = newTally(p, count)
		patient := most
		if p.Change != nil {
			patient = int(min(float64(most), max(patientWork, patientWorkPerSite*float64(p.Sites))/round-1))
		}
		result, rounds := r.measure(patient, most, alpha)
		if spent += float64(rounds) * round; result != nil {
			result.Method = method.name
			return result, nil
		}
	}
	return nil, ErrUnmixed
}

// run is one try, with one method.
type run struct {
	Problem
	change *change
	laws   [2]chains
	thin   int
	tally  *tally
	ratios ratios
}

// measure warms up, and then takes rounds until the result is precise enough. It returns nil if the
// chains have not mixed, and the rounds that it spent.
func (r *run) measure(patient, most int, alpha float64) (result *Result, spent int) {
	task := parallel.Begin((1 + most) * stepsPerRound)
	defer task.End()
	for range stepsPerRound {
		r.next(1, stepDraws*r.thin)
		task.Add(1)
	}
	needsRatios := r.Change != nil
	tv := Interval{math.NaN(), 0, 1}
	for round := 1; ; round++ {
		for range stepsPerRound {
			spins := r.next(stepDraws, r.thin)
			if r.tally.add(spins); needsRatios {
				r.ratios.add(r.change, spins)
			}
			task.Add(1)
		}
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
			return nil, 1 + round
		}
		if apart > 1 || needsRatios && round < most {
			continue
		}
		site, edge := r.tally.worst(alpha, inflation)
		// No marginal is further off than the whole, so where that is small they are not worth much work.
		enough := enoughWorst
		if tv.High < smallTV {
			enough = max(enough, tv.Value/2)
		}
		if round >= patient || max(site.High-site.Low, edge.High-edge.Low) <= enough {
			if r.Change == nil {
				tv.Low = max(site.Low, edge.Low)
			}
			return &Result{
				TV: tv, Site: site, Edge: edge, Chains: r.tally.chains, Draws: r.tally.draws,
			}, 1 + round
		}
	}
}

func (r *run) next(count, thin int) (spins [2]*draws.Spins) {
	parallel.For(len(spins), func(law int) { spins[law] = r.laws[law].Next(count, thin) })
	return spins
}
