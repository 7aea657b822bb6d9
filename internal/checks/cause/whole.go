package cause

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/checks"
	"samptest/internal/checks/terms"
	"samptest/internal/lists"
	"samptest/internal/model"
	"samptest/internal/parallel"
	"samptest/internal/tails"
)

// fitWholeSampler fits each hypothesis to a subsample, and confirms the best, with any that rival it.
func (a *explainer) fitWholeSampler() (candidates []candidate) {
	if !a.telling() {
		return nil
	}
	c, directions := a.newCells()
	fits := parallel.Map(len(hypotheses), func(h int) cellFit {
		if hypotheses[h].apply == nil {
			return c.fitAlong(directions[h], math.NaN(), 0)
		}
		curvature := 0.0
		if along := hypotheses[h].along; along >= 0 {
			curvature = a.Balance.Global[along].Variance
		}
		return c.fitAlong(directions[h], a.Balance.SlopeTowards(hypotheses[h].apply(a.Model, hypotheses[h].claimed+1)), curvature)
	})
	order := lists.Order(len(fits), func(g, h int) int { return cmp.Compare(fits[h].evidence, fits[g].evidence) })
	best, leading := fits[order[0]].evidence, 0.0
	for _, h := range order {
		hypothesis, f := hypotheses[h], fits[h]
		if f.evidence < leading-terms.Limit.Lead {
			break // the rest could not rival it
		}
		if f.evidence < max(best, terms.Limit.Telling/2)*3/4 || hypothesis.oneSided && f.step < 0 || repeatsEarlier(directions[:h+1]) {
			continue
		}
		if c.needsAnother(directions, h, f.step) {
			continue
		}
		found := candidate{Cause: checks.Cause{Kind: hypothesis.kind}}
		found.Factor = terms.Around(hypothesis.claimed+f.step, tails.CriticalT(a.result.Alpha, c.groups.DF())*f.standardError)
		if hypothesis.apply == nil {
			// A fault that is known only to first order has more look-alikes.
			if !hypothesis.exactAtOne && f.evidence < 2*terms.Limit.Telling || !c.holds(a.Analysis, directions[h], f.step) {
				continue
			}
			found.firm = hypothesis.exactAtOne && found.Factor.Low < 1 && 1 < found.Factor.High
		} else {
			information := f.curvature / c.share * float64(a.witnesses.Samples()) / float64(a.Samples())
			if found.Factor, found.confirmation = a.confirmFactor(hypothesis, found.Factor, information); !found.firm {
				continue
			}
		}
		// Any fault that scrambles the draws looks like a β of about 0, so the model must still show.
		if found.Kind == Temperature && a.hardlyShows(found.Factor) {
			continue
		}
		if found.Kind == Temperature && found.Factor.High < 0 {
			found.Kind = SignReversed
		}
		candidates, leading = append(candidates, found), max(leading, f.evidence)
	}
	return candidates
}

// hardlyShows reports a factor whose distance from 0 is no telling evidence.
func (a *explainer) hardlyShows(factor terms.Interval) bool {
	z := factor.Estimate / (factor.High - factor.Estimate) * tails.Critical(a.result.Alpha, 1)
	return z*z < terms.Limit.Telling
}

// bothEnds is the most by which the pseudo-likelihood overstates evidence, since it counts each
// coupling from both of its sites.
const bothEnds = 2

// confirmFactor refines a factor on the witnesses, given the information that they hold, and
// confirms it there.
func (a *explainer) confirmFactor(h hypothesis, factor terms.Interval, information float64) (terms.Interval, confirmation) {
	const mostSteps = 3
	margin := factor.High - factor.Estimate
	for steps := 1; ; steps++ {
		again := a.MeasureUnder(h.apply(a.Model, factor.Estimate), a.Claimed, a.witnesses, terms.Limit.Confirmation)
		b := again.Balance
		step := b.SlopeTowards(h.apply(a.Model, factor.Estimate+1)) / information
		// Only the fitted model shows how correlated the residuals are, and so the true interval.
		if size := math.Abs(factor.Estimate); h.along >= 0 && size > margin {
			scale := b.Scale(h.along, a.result.Alpha)
			step, margin = factor.Estimate*(scale.Estimate-1), size*(scale.High-scale.Estimate)
		}
		factor = terms.Around(factor.Estimate+step, margin)
		settled := step*step*information < bothEnds*b.Floor
		if c := confirmationOf(again); c.firm || settled || steps == mostSteps {
			return factor, c
		}
	}
}

// parameterOf is the bias or coupling of a term of the model.
func parameterOf(m *model.Ising, term int) *float64 {
	if term < m.Sites() {
		return &m.H[term]
	}
	return &m.J[term-m.Sites()]
}

// repeatsEarlier reports whether the last direction is a multiple of another, as the couplings'
// is of the field's in a model without biases.
func repeatsEarlier(directions [][]float64) bool {
	last := directions[len(directions)-1]
	return slices.ContainsFunc(directions[:len(directions)-1], func(earlier []float64) bool {
		across := floats.Dot(earlier, last)
		return across*across > (1-1e-9)*floats.Dot(earlier, earlier)*floats.Dot(last, last)
	})
}
