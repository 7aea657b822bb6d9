package ising

import (
	"slices"

	"samptest/internal/checks/ising/balance"
	weights "samptest/internal/checks/modes"
	"samptest/internal/checks/sites"
	"samptest/internal/draws"
	"samptest/internal/exact"
	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/modes"
)

// weighModes adds the evidence on the modes.
func (a *Analysis) weighModes() {
	source := weights.Source{Weigh: a.gatherEvidence, OneMode: a.OneMode, Values: spinValues}
	if a.law != nil {
		source.Covers = func() (bool, bool) { return sites.Covers(a.law, a.peaks(), a.states, a.Draws, a.Balance.Floor) }
	}
	if a.weighsModes() {
		source.Means, source.Errors, source.Step = a.Means.Each, a.Means.Errors, balance.Flip
		source.Hops = func() bool { return a.weigher().Hops(a.Spins) }
	}
	a.Continued = weights.Add(&a.Measurement, source)
}

func spinValues(state []bool) []int {
	values := slices.Repeat([]int{-1}, len(state))
	for site, up := range state {
		if up {
			values[site] = 1
		}
	}
	return values
}

// gatherEvidence is told whether the other tests of the modes' weights object.
func (a *Analysis) gatherEvidence(objected bool) modes.Evidence {
	switch {
	case a.solution == nil && a.OneMode():
		return modes.Evidence{Basis: modes.OneMode}
	case len(a.Claimed.Clamped) > 0:
		return modes.ByGroups(a.Spins, a.groupsOf(a.Spins), a.weighClamped)
	case a.solution == nil:
		return a.weigher().Weigh(a.Spins)
	case a.OneMode(), a.law != nil && (a.Crossing || !objected):
		return modes.Evidence{Basis: modes.Known}
	}
	e := a.weigher().Against(a.Spins, modes.Exact{MeanEnergy: a.solution.MeanEnergy, Draws: a.exactDraws}, objected)
	if a.law != nil {
		e.Tests = nil // the energy has a test of its own
	}
	return e
}

func (t *Target) drawExactly() *draws.Spins {
	sampler, err := exact.Sampler(t.Model)
	if err != nil {
		return nil
	}
	return sampler.Sample(kernel.Schedule{Chains: kernel.Lanes, Draws: modes.ExactDraws(t.Model.Sites())}, t.seed.Named("exact draws"))
}

// weighClamped weighs chains that are clamped alike against the law of their free sites.
func (t *Target) weighClamped(spins *draws.Spins, groups int) modes.Evidence {
	clamped := model.OfIsing(t.Model)
	for _, site := range t.Claimed.Clamped {
		clamped.Clamps = append(clamped.Clamps, model.Clamp{Site: int32(site), Value: int(spins.At(0, site)+1) / 2})
	}
	given, free := clamped.Conditioned()
	columns := make([]int, len(free))
	for column, site := range free {
		columns[column] = int(site)
	}
	e := modes.ForSpins(kernel.NewSpins(given.Ising), t.seed.Named("modes")).Sharing(groups).Weigh(spins.Reorder(columns))
	if e.Unvisited != nil {
		state := make([]bool, spins.Sites)
		for site := range state {
			state[site] = spins.At(0, site) > 0
		}
		for column, site := range free {
			state[site] = e.Unvisited.State[column]
		}
		e.Unvisited.State = state
	}
	return e
}
