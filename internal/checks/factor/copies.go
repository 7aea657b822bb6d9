package factor

import (
	"samptest/internal/checks"
	"samptest/internal/checks/chains"
	"samptest/internal/draws"
	graphs "samptest/internal/factor"
	"samptest/internal/lists"
)

// allowForCopies measures again, with the copies together, if chains.GatherCopies says so.
func (a *Analysis) allowForCopies() *Analysis {
	gathered, found := a.gatherCopies()
	if gathered != nil && len(a.clamped) == 0 { // one chain would mix the clamps
		a, gathered = a.measureAllButModes(gathered), nil
	}
	if found {
		a.Findings = append(a.Findings, checks.CopiesFinding(gathered != nil))
	}
	return a
}

func (a *Analysis) gatherCopies() (gathered *draws.States, found bool) {
	if a.Voided() {
		return nil, false // repeated chains have a finding of their own
	}
	states := a.balance.states
	weights, prints := chains.PrintWeights(states.Sites, a.Seed), make([]float64, states.Samples())
	for _, sites := range [][]int32{a.Drawn, a.clamped} {
		for _, site := range sites {
			for sample, value := range states.Site(int(site)) {
				prints[sample] += weights[site] * float64(value)
			}
		}
	}
	var local graphs.Conditional
	var rows []int
	var logs, law [256]float64
	order, found := a.watched.GatherCopies(prints, func(sample int, visit func(change, logOdds float64)) {
		for _, site := range a.Drawn {
			local.Load(&a.Locals[site])
			own := int(states.Site(int(site))[sample])
			rows = lists.Resize(rows, len(local.Parts))
			for k := range rows {
				rows[k] = rowAt(&local.Parts[k], states, sample)
			}
			local.Law(rows, logs[:], law[:])
			for value, log := range logs[:local.States] {
				if value != own && law[own] > 0 {
					visit(weights[site]*float64(value-own), log-logs[own])
				}
			}
		}
	})
	if order == nil {
		return nil, found
	}
	gathered = draws.NewStates(1, len(order), states.Sites)
	for site := range states.Sites {
		from, to := states.Site(site), gathered.Site(site)
		for place, sample := range order {
			to[place] = from[sample]
		}
	}
	return gathered, true
}
