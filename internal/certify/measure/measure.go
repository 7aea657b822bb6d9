// Package measure estimates, by sampling both, the total variation (TV) between two laws on spins,
// and the largest TV of their marginals. Chain k of one law is paired with chain k of the other, and
// mostly shares its random numbers. The pairs are independent, so the spread between them gives every interval.
package measure

import (
	"errors"
	"iter"

	"samptest/internal/kernel"
	"samptest/internal/model"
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
	// Mirrored says that each law gives a state and its mirror image the same chance. Every site is then
	// fair, and an edge can be off only in whether its spins differ.
	Mirrored bool
	Spins    [2]*kernel.Spins // the laws, where both are Ising models on just these sites
	Chains   int              // 0 gives small models more, which are cheap and find more modes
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
	mostRounds    = 8 // for each round of warm-up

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
		r := p.start(method, change, alpha, seed.Named(method.name).Index(method.thin))
		if r == nil {
			continue
		}
		most := r.roundsWithin(method.work - spent)
		if most < 1 {
			continue
		}
		patient := most
		if p.Change != nil {
			patient = min(most, r.roundsWithin(max(patientWork, patientWorkPerSite*float64(p.Sites))))
		}
		result, rounds := r.measure(patient, most, alpha)
		if spent += float64(rounds) * r.roundWork(); result != nil {
			result.Method = method.name
			return result, nil
		}
	}
	return nil, ErrUnmixed
}
