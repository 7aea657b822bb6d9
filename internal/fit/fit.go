// Package fit estimates what a sampler really does, by maximum pseudo-likelihood: each site's
// spins are regressed on the neighbours that it saw. That needs no partition function, and no
// mixing between modes.
package fit

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/model"
	"samptest/internal/updates"
)

// Result is what the draws say of the device that made them.
type Result struct {
	Claimed *model.Ising // at β = Unit
	Beta    Temperature
	// Unit is the β at which the other estimates hold: the claimed one, or else the effective one.
	Unit float64

	// Model is the Ising model that fits best. It, H and J are nil past MaxProducts. A term that
	// the draws do not determine stays near the claimed one at the effective β.
	Model *model.Ising
	H, J  []Estimate
	// Hubs have over MaxDegree neighbours. Their biases, and couplings between them, are undetermined.
	Hubs []int32
	// Gain and Offset are nil unless the draws are sweeps.
	Gain, Offset []Estimate
	// SymmetryP tests that the two sites of each edge feel one coupling. It is 1 for snapshots.
	SymmetryP float64

	terms          *terms
	point, nominal []float64
}

// Fit estimates all that a trace can show. A model that claims no β has a β of 0.
func Fit(t *updates.Trace) *Result {
	r := &Result{Beta: BetaOfTrace(t), Unit: t.Model.Beta}
	if r.Unit == 0 {
		if r.Unit = r.Beta.finite(); r.Unit <= 0 {
			r.Unit = 1
		}
	}
	r.Claimed = t.Model.WithBeta(r.Unit)
	if t = t.Against(r.Claimed); t.Order != nil {
		r.Gain, r.Offset = gains(t, r.Beta.finite()/r.Unit)
	}
	t, r.Hubs = withoutHubs(t)
	if r.terms = newTerms(t, r.Beta.finite()); r.terms == nil {
		return r
	}
	r.point = slices.Clone(r.terms.centre)
	climb(r.terms, r.point)
	var estimates []Estimate
	r.nominal, estimates, r.SymmetryP = r.terms.variances(r.point)
	for term, e := range estimates {
		estimates[term] = e.over(r.Unit)
	}
	r.H, r.J = estimates[:t.Model.Sites()], estimates[t.Model.Sites():]
	r.Model = withTerms(r.Claimed, r.Unit, floats.ScaleTo(make([]float64, len(r.point)), 1/r.Unit, r.point))
	return r
}

// WorstSites lists the few free sites whose fitted fields differ most from the claimed ones, by
// the information that the difference carries. It needs a fitted model.
func (r *Result) WorstSites(most int) (sites []int32) {
	p, strays := r.terms, slices.Concat(r.Claimed.H, r.Claimed.J)
	floats.AddScaledTo(strays, r.point, -r.Unit, strays)
	p.addProduct(make([]float64, len(strays)), strays)
	sizes, ranks := make([]float64, len(p.Free)), make([]int, len(p.Free))
	for i := range sizes {
		for end, term := range p.ends(i) {
			sizes[i] -= strays[term] * p.byEnd[p.firstEnd[i]+end]
		}
	}
	floats.Argsort(sizes, ranks)
	for _, i := range ranks[:min(most, len(ranks))] {
		sites = append(sites, p.Free[i])
	}
	return sites
}

// withTerms returns a model of the same graph with other biases, followed by other couplings.
func withTerms(m *model.Ising, beta float64, terms []float64) *model.Ising {
	changed := m.WithBeta(beta)
	changed.H, changed.J = terms[:m.Sites():m.Sites()], terms[m.Sites():]
	return changed
}

func unknown(count int) []Estimate { return slices.Repeat([]Estimate{undetermined}, count) }
