package factor

import (
	"math"
	"slices"

	"samptest/internal/checks/factor/residual"
	weights "samptest/internal/checks/modes"
	"samptest/internal/checks/sites"
	"samptest/internal/checks/terms"
	"samptest/internal/draws"
	"samptest/internal/exact"
	graphs "samptest/internal/factor"
	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/modes"
)

// weighModes adds the evidence on the modes.
func (a *Analysis) weighModes() {
	source := weights.Source{Weigh: a.gatherEvidence, OneMode: a.oneMode}
	source.Values = func(columns []bool) []int { return a.weigher().system.Values(columns) }
	if l := a.listing(); l != nil {
		source.Covers = func() (bool, bool) { return sites.Covers(l.law, l.peaks, a.numbers, a.Draws, a.balance.Floor) }
	}
	if a.means != nil {
		source.Means, source.Errors, source.Step = a.means.each, a.means.errors, step
	}
	if states := a.balance.states; len(a.clamped) == 0 {
		source.Hops = func() bool { return a.weigher().usable(states) && a.weigher().Hops(a.weigher().bits(states)) }
	}
	weights.Add(&a.Measurement, source)
}

// gatherEvidence is told whether the other tests of the modes' weights object.
func (a *Analysis) gatherEvidence(objected bool) modes.Evidence {
	states := a.balance.states
	switch {
	case a.means == nil && a.oneMode():
		return modes.Evidence{Basis: modes.OneMode}
	case a.means != nil && (!objected || a.oneMode() || len(a.clamped) > 0 || a.listing() != nil && a.Crossing):
		return modes.Evidence{Basis: modes.Known}
	}
	w := a.weigher()
	switch {
	case !w.usable(states) && a.means != nil:
		return modes.Evidence{Basis: modes.Known}
	case !w.usable(states):
		return modes.Evidence{}
	case len(a.clamped) > 0:
		return modes.ByGroups(w.bits(states), a.groupsOf(states), a.weighClamped)
	case a.means == nil:
		return w.Weigh(w.bits(states))
	}
	e := w.Against(w.bits(states), modes.Exact{MeanEnergy: a.solution().MeanEnergy, Draws: a.drawExactly}, objected)
	e.Tests = nil // the energy has a test of its own
	return e
}

// weigher runs chains of our own. Its system is nil if none could be started.
type weigher struct {
	*modes.Weigher
	system *graphs.System
}

func (t *Target) weigherOf(d *model.Discrete) *weigher {
	system, err := graphs.NewSystem(d)
	if err != nil {
		return &weigher{}
	}
	return &weigher{modes.New(modes.System{System: system}, t.Seed.Named("modes")), system}
}

// usable also asks that the draws fit in memory as a bit for each value.
func (w *weigher) usable(states *draws.States) bool {
	return w.system != nil && w.system.Columns()*states.Samples() <= draws.MaxSpins
}

// bits turns draws into the system's columns. Of very many it keeps every so many of each chain,
// since our own chains could not match the precision of them all.
func (w *weigher) bits(states *draws.States) *draws.Spins {
	const usualBits = 3e8
	stride := min(1+w.system.Columns()*states.Samples()/usualBits, max(1, states.Draws/int(terms.Limit.LeastESS)))
	if stride == 1 {
		return w.system.Bits(states)
	}
	return w.system.Bits(residual.PickDraws(states, states.Draws/stride, stride))
}

func (t *Target) drawExactly() *draws.Spins {
	sampler, err := exact.NewFactorSampler(t.Model, math.Inf(1))
	if err != nil {
		return nil
	}
	system := t.weigher().system
	return system.Bits(sampler.Sample(kernel.Lanes, modes.ExactDraws(system.Columns()), t.Seed.Named("exact draws")))
}

// clampedAs returns the model that forbids all but the values that a chain is clamped to.
func (t *Target) clampedAs(states *draws.States, chain int) *model.Discrete {
	return t.clampedTo(func(site int32) uint8 { return states.Site(int(site))[chain*states.Draws] })
}

func (t *Target) clampedTo(value func(site int32) uint8) *model.Discrete {
	factors := slices.Clone(t.Model.Factors)
	for _, site := range t.clamped {
		factors = append(factors, t.Model.Only(site, value(site)))
	}
	return t.Model.WithFactors(factors)
}

// weighClamped weighs chains that are clamped alike against their own law.
func (t *Target) weighClamped(bits *draws.Spins, groups int) modes.Evidence {
	first := make([]bool, bits.Sites)
	for column := range first {
		first[column] = bits.At(0, column) > 0
	}
	values := t.weigher().system.Values(first)
	w := t.weigherOf(t.clampedTo(func(site int32) uint8 { return uint8(values[site]) }))
	if w.system == nil {
		return modes.Evidence{}
	}
	return w.Sharing(groups).Weigh(bits)
}
