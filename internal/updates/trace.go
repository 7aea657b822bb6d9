// Package updates presents spins as single-site updates: what a site became, and the other
// spins that it saw. Regressions and tests of a site's response are sums over those updates.
//
// In a trace of sweeps an update saw the new spins of earlier blocks and the old spins of the
// rest. A snapshot says nothing of order, so there each site is set against the rest of its draw.
package updates

import (
	"slices"

	"samptest/internal/draws"
	"samptest/internal/lists"
	"samptest/internal/model"
)

// Trace holds one update of each free site for each of its samples.
type Trace struct {
	Model *model.Ising
	Graph *model.Graph
	Free  []int32 // the sites that are not clamped, ascending
	Order Order   // nil for snapshots
	// Before and After are the states round each sweep. For snapshots both are the draws.
	Before, After *draws.Spins

	held []bool // by site
}

// New reads spins as sweeps in the given order, or as snapshots if that is nil. Sweeps have one
// sample fewer in each chain than there are draws.
func New(m *model.Ising, spins *draws.Spins, order Order, clamped []int32) *Trace {
	t := &Trace{Model: m, Graph: m.Graph(), Order: order, Before: spins, After: spins}
	if order != nil {
		t.Before, t.After = spins.Window(0, spins.Draws-1), spins.Window(1, spins.Draws-1)
	}
	t.held, t.Free = make([]bool, m.Sites()), lists.Indices(int32(m.Sites()))
	return t.Clamping(clamped)
}

// Clamping returns the same updates without those of some sites.
func (t *Trace) Clamping(sites []int32) *Trace {
	other := *t
	other.held = slices.Clone(t.held)
	for _, site := range sites {
		other.held[site] = true
	}
	other.Free = slices.DeleteFunc(slices.Clone(t.Free), func(site int32) bool { return other.held[site] })
	return &other
}

// Against returns the same updates under another model of the same graph.
func (t *Trace) Against(m *model.Ising) *Trace {
	other := *t
	other.Model = m
	return &other
}

// Samples is the number of updates of each site.
func (t *Trace) Samples() int { return t.After.Samples() }

// IsFree reports whether a site is updated.
func (t *Trace) IsFree(site int32) bool {
	return !t.held[site]
}

// An input of a site is another site's number, for the spin that the update saw. In a sweep it
// may also be the complement ^other, for the spin that it should not have seen: the old one from
// an earlier block, or the new one from a lower site of its own block. Both are in its past.

// Seen is the run of an input's spins at a site's updates.
func (t *Trace) Seen(site, input int32) []uint64 {
	other := max(input, ^input)
	if t.Order != nil && (t.Order[other] < t.Order[site]) == (input >= 0) {
		return t.After.Site(int(other))
	}
	return t.Before.Site(int(other))
}

// InputName names an input of a site for a user.
func (t *Trace) InputName(site, input int32) string {
	switch name := t.Model.Label(int(max(input, ^input))); {
	case input == site:
		return "its own last spin"
	case input >= 0:
		return "site " + name
	case t.Order[^input] < t.Order[site]:
		return "the old spin of site " + name
	default:
		return "the new spin of site " + name
	}
}

// Clashes lists the edges that couple two free sites of one block. Such a sweep is not Gibbs
// sampling, whatever its draws.
func (t *Trace) Clashes() (clashes []model.Edge) {
	if t.Order == nil {
		return nil
	}
	for e, edge := range t.Model.Edges {
		if t.Order[edge.A] == t.Order[edge.B] && t.Model.Beta*t.Model.J[e] != 0 && t.IsFree(edge.A) && t.IsFree(edge.B) {
			clashes = append(clashes, edge)
		}
	}
	return clashes
}

// Neighbours appends a site's neighbours to sites, in the order of its links.
func (t *Trace) Neighbours(sites []int32, site int32) []int32 {
	for _, link := range t.Graph.Links(int(site)) {
		sites = append(sites, link.Site)
	}
	return sites
}

// Terms appends a site's bias and then its couplings, each times beta: the coefficients of its field.
func (t *Trace) Terms(terms []float64, site int32, beta float64) []float64 {
	terms = append(terms, beta*t.Model.H[site])
	for _, link := range t.Graph.Links(int(site)) {
		terms = append(terms, beta*t.Model.J[link.Edge])
	}
	return terms
}
