package factor

import (
	"gonum.org/v1/gonum/floats/scalar"

	"samptest/internal/checks/sites"
	"samptest/internal/draws"
	graphs "samptest/internal/factor"
)

// Renewals is the changes of value that count as progress, of so many seen and expected. A sampler
// that relabels whole clusters changes every site while the factors' terms stand still, and then
// the terms set the pace.
func (t *Target) Renewals(states *draws.States, changes, expected float64) float64 {
	if p := t.paceOfTerms(states); p.Sluggish() && p.Lag() > 2*(expected+1)/(changes+1) {
		return expected * p.Moves / p.ExpectedMoves
	}
	return changes
}

// paceOfTerms counts, at a spread of sites and steps, how often the term of a site's factor changes
// by the next draw, and how often redrawing that site alone would change it.
func (t *Target) paceOfTerms(states *draws.States) (p sites.Pace) {
	const mostSites, mostSteps = 256, 128
	steps := states.Samples() - states.Chains
	var l graphs.Conditional
	for _, site := range t.Spread(mostSites) {
		if l.Load(&t.Locals[site]); len(l.Parts) == 0 {
			continue
		}
		rows, logs, law := make([]int, len(l.Parts)), make([]float64, l.States), make([]float64, l.States)
		for step := 0; step < steps; step += 1 + steps/mostSteps {
			sample := step + step/(states.Draws-1)
			for k := range rows {
				rows[k] = rowAt(&l.Parts[k], states, sample)
			}
			l.Law(rows, logs, law)
			values := states.Site(int(site))[sample:]
			for k, row := range rows {
				part := &l.Parts[k]
				term := func(row, value int) float64 { return part.Tops[row] + part.Logs[row*l.States+value] }
				now := term(row, int(values[0]))
				for value, chance := range law {
					if differs(term(row, value), now) {
						p.ExpectedMoves += chance
					}
				}
				if differs(term(rowAt(part, states, sample+1), int(values[1])), now) {
					p.Moves++
				}
			}
		}
	}
	return p
}

func rowAt(p *graphs.Part, states *draws.States, sample int) (row int) {
	for i, other := range p.Others {
		row += p.Strides[i] * int(states.Site(int(other))[sample])
	}
	return row
}

// differs allows for the rounding of a term that was split into its row's top and the rest.
func differs(a, b float64) bool { return !scalar.EqualWithinAbsOrRel(a, b, 1e-9, 1e-9) }
