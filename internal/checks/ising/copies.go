package ising

import (
	"samptest/internal/checks"
	"samptest/internal/checks/chains"
	"samptest/internal/draws"
)

// allowForCopies measures again, with the copies together, if chains.GatherCopies says so.
func (a *Analysis) allowForCopies() *Analysis {
	gathered, found := a.gatherCopies()
	if gathered != nil && len(a.Claimed.Clamped) == 0 { // one chain would mix the clamps
		a, gathered = a.measureLocally(gathered), nil
	}
	if found {
		a.Findings = append(a.Findings, checks.CopiesFinding(gathered != nil))
	}
	return a
}

func (a *Analysis) gatherCopies() (gathered *draws.Spins, found bool) {
	if a.Voided() {
		return nil, false // repeated chains have a finding of their own
	}
	m, spins := a.Model, a.Spins
	weights, prints := chains.PrintWeights(spins.Sites, a.seed), spins.NewSum()
	for _, site := range a.Claimed.Hidden {
		weights[site] = 0 // we drew these ourselves
	}
	for site, weight := range weights {
		prints.AddSpin(site, weight)
	}
	order, found := a.Watched.GatherCopies(prints.Totals(), func(sample int, visit func(change, logOdds float64)) {
		for site, weight := range weights {
			if a.clamped[site] {
				continue
			}
			spin, field := float64(spins.At(sample, site)), m.H[site]
			for _, link := range a.Graph.Links(site) {
				field += m.J[link.Edge] * float64(spins.At(sample, int(link.Site)))
			}
			visit(-2*spin*weight, -2*spin*m.Beta*field)
		}
	})
	if order == nil {
		return nil, found
	}
	return pick(spins, order, 1), true
}

// pick copies the listed samples into so many chains.
func pick(spins *draws.Spins, samples []int, chains int) *draws.Spins {
	picked := draws.NewSpins(chains, len(samples)/chains, spins.Sites)
	for site := range spins.Sites {
		for place, sample := range samples {
			if spins.At(sample, site) > 0 {
				picked.SetUp(place, site)
			}
		}
	}
	return picked
}
