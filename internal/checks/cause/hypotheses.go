package cause

import (
	"math"

	"samptest/internal/checks"
	"samptest/internal/checks/ising/balance"
	"samptest/internal/model"
)

// hypothesis is a fault of the whole sampler with one unknown size.
type hypothesis struct {
	kind checks.CauseKind
	// claimed is the Factor of a correct sampler.
	claimed float64
	// oneSided marks a fault that cannot have a negative size.
	oneSided bool
	// exactAtOne marks a fault without a model whose direction is exact for the whole fault, and not
	// only to first order.
	exactAtOne bool
	// direction is how the fault moves the field of a site, for each unit of its size.
	direction func(s *state, site int) float64
	// apply gives the model that a sampler with the fault draws from, where there is one.
	apply func(m *model.Ising, factor float64) *model.Ising
	// along is the balance's direction for the same fault, which has seen every draw, or −1.
	along int
}

func same(x float64) float64 { return x }

func times(factor float64) func(float64) float64 {
	return func(x float64) float64 { return factor * x }
}

// hypotheses lists them. Of two that are the very same on a model, the earlier is named.
var hypotheses = []hypothesis{
	{
		kind: Temperature, claimed: 1, along: balance.AlongField,
		direction: func(s *state, site int) float64 { return s.fields[site] },
		apply:     func(m *model.Ising, f float64) *model.Ising { return m.Map(times(f), times(f)) },
	},
	{
		kind: CouplingsScaled, claimed: 1, along: balance.AlongCouplings,
		direction: func(s *state, site int) float64 { return s.fields[site] - s.model.Beta*s.model.H[site] },
		apply:     func(m *model.Ising, f float64) *model.Ising { return m.Map(same, times(f)) },
	},
	{
		kind: BiasesScaled, claimed: 1, along: balance.AlongBiases,
		direction: func(s *state, site int) float64 { return s.model.Beta * s.model.H[site] },
		apply:     func(m *model.Ising, f float64) *model.Ising { return m.Map(times(f), same) },
	},
	{
		kind: NegativeCouplings, claimed: 1, along: -1,
		direction: func(s *state, _ int) float64 {
			return s.sumLinks(func(coupling float64, other int32) float64 { return min(0, coupling) * s.spins[other] })
		},
		apply: func(m *model.Ising, f float64) *model.Ising {
			return m.Map(same, func(j float64) float64 { return max(0, j) + f*min(0, j) })
		},
	},
	{
		kind: BiasOffset, along: -1,
		direction: func(s *state, _ int) float64 { return s.model.Beta },
		apply: func(m *model.Ising, f float64) *model.Ising {
			return m.Map(func(h float64) float64 { return h + f }, same)
		},
	},
	zeroOne(1),   // a 0/1 spin in σ(2ℓ)
	zeroOne(0.5), // and in the energy, which gives σ(ℓ)
	{
		// Updating all sites from one snapshot gives Peretto's law, exp(βΣhs)·Π cosh ℓ.
		kind: UpdatedTogether, oneSided: true, exactAtOne: true, along: -1,
		direction: func(s *state, site int) float64 {
			return s.sumLinks(func(coupling float64, other int32) float64 {
				rest := s.fields[other] - coupling*s.spins[site]
				return logCoshRatio(rest+coupling, rest-coupling)/2 - coupling*s.spins[other]
			})
		},
	},
	{
		// To first order, flipping bits multiplies π(s) by 1 + ε·Σ (exp(−2sℓ) − 1).
		kind: ReadOutNoise, oneSided: true, along: -1,
		direction: func(s *state, site int) float64 {
			odds := func(x float64) float64 {
				law := balance.Respond(max(x, -2.5)) // rarer flips than that would swamp the fit
				return (1 - law.Mean()) / (1 + law.Mean())
			}
			return (odds(s.fields[site]) - odds(-s.fields[site]) + s.sumLinks(func(coupling float64, other int32) float64 {
				rest := s.fields[other] - coupling*s.spins[site]
				return odds(s.spins[other]*(rest+coupling)) - odds(s.spins[other]*(rest-coupling))
			})) / 2
		},
	},
}

// zeroOne is the fault by which neighbours enter the field as (s + 1)/2, and the field is scaled.
func zeroOne(scale float64) hypothesis {
	return hypothesis{
		kind: ZeroOneSpins, oneSided: true, along: -1,
		direction: func(s *state, site int) float64 {
			shift := s.sumLinks(func(coupling float64, other int32) float64 { return coupling * (1 - s.spins[other]) / 2 })
			return scale*(s.fields[site]+shift) - s.fields[site]
		},
		apply: func(m *model.Ising, f float64) *model.Ising {
			changed := m.Map(times(1-f+f*scale), times(1-f+f*scale/2))
			for e, edge := range m.Edges {
				changed.H[edge.A] += f * scale * m.J[e] / 2
				changed.H[edge.B] += f * scale * m.J[e] / 2
			}
			return changed
		},
	}
}

// logCoshRatio is log(cosh x / cosh y).
func logCoshRatio(x, y float64) float64 {
	return math.Abs(x) - math.Abs(y) + math.Log((1-balance.Respond(y).Unlikely)/(1-balance.Respond(x).Unlikely))
}

// state is one draw, with its claimed fields, and the links of one site.
type state struct {
	model         *model.Ising
	spins, fields []float64
	links         []model.Link
	couplings     []float64 // β·J, by link
}

// visit turns to a site. Its couplings lie far apart in a dense model, so they are fetched once.
func (s *state) visit(links []model.Link) {
	s.links, s.couplings = links, s.couplings[:0]
	for _, link := range links {
		s.couplings = append(s.couplings, s.model.Beta*s.model.J[link.Edge])
	}
}

// sumLinks adds up a term for each neighbour of the site.
func (s *state) sumLinks(term func(coupling float64, other int32) float64) (sum float64) {
	for k, link := range s.links {
		sum += term(s.couplings[k], link.Site)
	}
	return sum
}
