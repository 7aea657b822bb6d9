package factor

import (
	"sync"

	"samptest/internal/checks"
	"samptest/internal/checks/chains"
	"samptest/internal/checks/factor/residual"
	weights "samptest/internal/checks/modes"
	"samptest/internal/checks/sites"
	"samptest/internal/draws"
	graphs "samptest/internal/factor"
)

// Analysis is a measurement of draws, with the statistics behind it.
type Analysis struct {
	checks.Measurement
	*Target
	Reference string // how exact values were computed; empty without any

	watched   *chains.Watched
	balance   *balance
	crosstalk *sites.Crosstalk
	means     *means
	numbers   []int32 // by sample, where the states can be listed
	frozen    []int   // sites that never change in some chain, though they should
	laterHalf func() *Analysis
}

// Measure runs every family of tests that applies.
func (t *Target) Measure(states *draws.States) *Analysis {
	a := t.measureAllButModes(states).allowForCopies()
	if a.Claim == checks.Mixed {
		a.weighModes()
	}
	a.laterHalf = sync.OnceValue(func() *Analysis {
		half, enough := a.LaterHalf()
		if !enough {
			return a
		}
		later := t.measureAllButModes(residual.Tail(a.balance.states, half))
		if later.Claim == checks.Mixed {
			later.Families = append(later.Families, weights.Family("only the later half is judged"))
		}
		return later
	})
	a.Later = func() *checks.Measurement { return &a.laterHalf().Measurement }
	return a
}

func (t *Target) measureAllButModes(states *draws.States) *Analysis {
	energies := residual.EnergiesOf(t.Model, states)
	a, length := &Analysis{Target: t}, states.Draws
	if t.Claimed.Independent {
		states = inChains(states, states.Samples())
	}
	a.watched = t.watch(states, energies)
	if a.Independent = t.Claimed.Independent || a.watched.Independent() && !t.paceOfTerms(states).Sluggish(); states.Draws == 1 && !a.Independent && len(t.clamped) == 0 {
		states = inChains(states, 1)
		a.watched = t.watch(states, energies)
	}
	a.Shape, a.Claim = a.watched.Shape, t.claim()
	s := t.cutUp(states, a.Independent)
	a.balance, a.Mixing = s.newBalance(residual.NewLayout(t.Model, t.Locals, t.Drawn)), a.watched.Explore(s.Floor)
	a.crosstalk = t.Pairings.Test(t.Products(graphs.Trace{States: states}, s.cut.Span, s.cut.Count()), s.cut, s.Floor, t.Model.Label)
	a.Families = append(a.balance.families(a.watched.Whole[0]),
		checks.NewFamily("crosstalk_each", "crosstalk, each pair", checks.Omnibus, checks.Settled, a.crosstalk.Each),
		checks.NewFamily("crosstalk_pooled", "crosstalk, pooled", checks.Omnibus, checks.Settled, a.crosstalk.Pooled),
		checks.NewFamily("impossible", "impossible draws", checks.Gross, checks.Nothing, t.rise(a.watched.Whole[0]).Rise(a.Draws)))
	if t.Claimed.Independent {
		a.Families = append(a.Families, checks.Independence(a.watched, length))
	}
	if !t.Claimed.Local {
		a.Families = append(a.Families, a.globalFamilies()...)
	}
	a.Findings = a.findings()
	return a
}

func (t *Target) claim() checks.Need {
	if t.Claimed.Local {
		return checks.Settled
	}
	return checks.Mixed
}

// inChains reads the same samples as another number of chains.
func inChains(states *draws.States, chains int) *draws.States {
	recut := *states
	recut.Chains, recut.Draws = chains, states.Samples()/chains
	return &recut
}
