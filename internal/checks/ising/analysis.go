package ising

import (
	"slices"
	"sync"

	"samptest/internal/checks"
	"samptest/internal/checks/chains"
	"samptest/internal/checks/ising/balance"
	weights "samptest/internal/checks/modes"
	"samptest/internal/checks/sites"
	"samptest/internal/checks/terms"
	"samptest/internal/draws"
	"samptest/internal/model"
)

// Analysis is a measurement of spins, with the statistics behind it.
type Analysis struct {
	checks.Measurement
	*Target
	Spins     *draws.Spins
	Watched   *chains.Watched
	Balance   *balance.Balance
	Crosstalk *sites.Crosstalk
	Means     *Means         // nil unless the claim weighs modes
	Continued terms.Evidence // of the family that continues the draws with our own kernels
	Frozen    []int          // sites that never change in some chain, though they should

	// LaterHalf is the analysis behind the measurement's Later.
	LaterHalf func() *Analysis
	states    []int32 // by sample, where the states can be listed
}

// Measure runs every family of tests that applies.
func (t *Target) Measure(spins *draws.Spins) *Analysis {
	a := t.measureLocally(spins).allowForCopies()
	a.complete()
	return a
}

// MeasureUnder measures spins against another claim. If the local families reject that at the level,
// it leaves out the others, whose exact values can be dear.
func (t *Target) MeasureUnder(m *model.Ising, options Options, spins *draws.Spins, level float64) *Analysis {
	graph := t.Graph
	if !slices.Equal(m.Edges, t.Model.Edges) {
		graph = m.Graph()
	}
	a := newTarget(m, graph, options, t.seed).measureLocally(spins)
	if checks.Judge(&a.Measurement, level).LocalP > level {
		a.findReference()
		a.complete()
	}
	return a
}

// complete adds the families that weigh the modes, and the look at the later half.
func (a *Analysis) complete() {
	if a.addGlobalFamilies(); a.Claim == checks.Mixed {
		a.weighModes()
	}
	a.LaterHalf = sync.OnceValue(func() *Analysis {
		half, enough := a.Shape.LaterHalf()
		if !enough {
			return a
		}
		later := a.measureLocally(a.Spins.Tail(half))
		if later.addGlobalFamilies(); later.Claim == checks.Mixed {
			later.Families = append(later.Families, weights.Family("only the later half is judged"))
		}
		return later
	})
	a.Later = func() *checks.Measurement { return &a.LaterHalf().Measurement }
}

func (t *Target) measureLocally(spins *draws.Spins) *Analysis {
	length := spins.Draws
	if t.Claimed.Independent {
		spins = inChains(spins, spins.Samples())
	}
	a := &Analysis{Target: t, Spins: spins, Watched: t.watch(spins), Continued: terms.Skip("")}
	if a.Independent = t.Claimed.Independent || a.looksIndependent(); spins.Draws == 1 && !a.Independent {
		a.Spins = inChains(spins, 1)
		a.Watched = t.watch(a.Spins)
	}
	a.Shape, a.Claim = a.Watched.Shape, checks.Mixed
	if t.Claimed.Local {
		a.Claim = checks.Settled
	}
	a.Balance = a.BalanceUnder(t.Model, a.Spins)
	if a.Independent && a.Balance.Sluggish() {
		// What never changes shows no correlation either.
		a.Independent = false
		a.Balance = a.BalanceUnder(t.Model, a.Spins)
	}
	if a.Balance.ByEdges {
		a.watchEdges()
	}
	a.Mixing, a.Crosstalk = a.Watched.Explore(a.Balance.Floor), a.Balance.Crosstalk(t.pairings, t.Graph, a.Spins)
	a.Families, a.Findings = a.localFamilies(), a.findings()
	if t.Claimed.Independent {
		a.Families = append(a.Families, checks.Independence(a.Watched, length))
	}
	return a
}

// BalanceUnder measures draws like these against a model on the same graph.
func (a *Analysis) BalanceUnder(m *model.Ising, spins *draws.Spins) *balance.Balance {
	return balance.New(m, balance.Sites{Graph: a.Graph, Skipped: a.clamped, Hidden: a.Claimed.Hidden}, spins, a.Independent)
}

// inChains reads the same samples as another number of chains.
func inChains(spins *draws.Spins, chains int) *draws.Spins {
	recut := *spins
	recut.Chains, recut.Draws = chains, spins.Samples()/chains
	return &recut
}

// localFamilies hold within any one mode, and need no exact values.
func (a *Analysis) localFamilies() []checks.Family {
	b := a.Balance
	overall := checks.NewFamily("balance_overall", "balance, overall", checks.Directed, checks.Settled, b.Overall)
	each := checks.NewFamily("balance_each", "balance, each site and edge", checks.Omnibus, checks.Settled, b.Each)
	pooled := checks.NewFamily("balance_pooled", "balance, pooled", checks.Omnibus, checks.Settled, b.Pooled)
	if a.Draws > 1 {
		_, steps := a.Watched.Whole[0].Steps(a.Shape)
		overall.Relaxation, each.Relaxation, pooled.Relaxation = b.Relaxation(a.Spins, steps)
	}
	return []checks.Family{
		overall, each, pooled,
		checks.NewFamily("crosstalk_each", "crosstalk, each pair", checks.Omnibus, checks.Settled, a.Crosstalk.Each),
		checks.NewFamily("crosstalk_pooled", "crosstalk, pooled", checks.Omnibus, checks.Settled, a.Crosstalk.Pooled),
		checks.NewFamily("impossible", "impossible draws", checks.Gross, checks.Nothing, a.Impossible()),
	}
}

// addGlobalFamilies adds those that hold the draws against known values.
func (a *Analysis) addGlobalFamilies() {
	if !a.weighsModes() {
		return
	}
	a.Means = a.newMeans()
	statistics, collisions, tv := tooManySites(mostEnumerated), tooManySites(mostEnumerated), tooManySites(mostSimulated)
	if a.law != nil {
		a.states = a.Spins.States()
		counts := a.Count(a.law, a.states, a.Balance.Floor)
		if statistics, collisions = a.testStatistics(), counts.Collisions(); a.Model.Sites() <= mostSimulated {
			tv = counts.TV(a.nulls.For(a.law, counts.Total(), a.seed))
		}
	}
	a.Families = append(a.Families,
		checks.NewFamily("means_each", "known means, each", checks.Omnibus, checks.Mixed, a.Means.Each),
		checks.NewFamily("means_pooled", "known means, pooled", checks.Omnibus, checks.Mixed, a.Means.pooled),
		checks.NewFamily("means_overall", "known means, overall", checks.Optimal, checks.Mixed, statistics),
		checks.NewFamily("collisions", "distribution, collisions", checks.Omnibus, checks.Mixed, collisions),
		checks.NewFamily("tv", "distribution, total variation", checks.Omnibus, checks.Mixed, tv),
	)
}
