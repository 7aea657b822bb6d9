package factor

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"samptest/internal/checks"
	"samptest/internal/checks/cause"
	"samptest/internal/checks/factor/residual"
	"samptest/internal/checks/sites"
	"samptest/internal/checks/terms"
	"samptest/internal/draws"
	graphs "samptest/internal/factor"
	"samptest/internal/fit"
	"samptest/internal/model"
	"samptest/internal/verdict"
)

// The causes that only a factor graph can have. The Detail of each is a clause for a report.
const (
	WrongFactor checks.CauseKind = "wrong_factor"
	Transposed  checks.CauseKind = "transposed_table"
	NeverDrawn  checks.CauseKind = "value_never_drawn"
	Stuck       checks.CauseKind = "stuck_site"
)

const (
	// unexplainedP is the evidence that an explanation must not leave.
	unexplainedP = 0.001
	// mostUpdates bounds the work of trying one explanation of the whole model.
	mostUpdates = 4e7
)

// Explanation is the judgement of some draws, with all that a report shows of them.
type Explanation struct {
	*checks.Result
	Reference string // how exact values were computed; empty without any
}

// Check judges draws and explains the verdict.
func (t *Target) Check(states *draws.States, alpha float64) *Explanation {
	a := t.Measure(states)
	return a.Explain(checks.Judge(&a.Measurement, alpha))
}

// Explain adds to a judgement what a report needs: traces, β, and for a fail, the causes.
//
// Hidden sites were drawn from the model, which pulls every estimate towards it. So none is given.
func (a *Analysis) Explain(r *checks.Result) *Explanation {
	e := &Explanation{r, a.Reference}
	if r.Traces = a.watched.Traces(); r.Later {
		a = a.laterHalf()
	}
	b := a.balance
	if energy := b.global[residual.AlongEnergy]; energy.Variance > 0 && b.cut.DF() > 0 && !a.hidden {
		r.Scales = []checks.Scale{{Of: "β", Interval: energy.Factor(b.Floor, b.cut.DF(), r.Alpha)}}
	}
	if r.Verdict != verdict.Fail {
		return e
	}
	r.Causes, r.Certain = a.causes(r)
	if !a.hidden && (!r.Certain || r.Causes[0].Kind == WrongFactor) {
		r.Suspects = a.suspects()
	}
	return e
}

// causes names a fault only if it is plain to see, or if the evidence against the sampler
// disappears once the fault is allowed for.
func (a *Analysis) causes(r *checks.Result) (causes []checks.Cause, certain bool) {
	b := a.balance
	if plain := cmp.Or(a.findStuck(), a.findNeverDrawn()); plain.Kind != "" {
		return []checks.Cause{plain}, true
	}
	if r.LocalP > 0.2 && !a.oneMode() && r.Worst().P < 1e-6 {
		return []checks.Cause{{Kind: cause.ModeWeights}}, true
	}
	imbalance := max(b.overall.Clearness(), b.values.Clearness(), b.each.Clearness())
	leak := slices.MaxFunc([]terms.Evidence{a.crosstalk.Each, a.crosstalk.Pooled}, func(p, q terms.Evidence) int { return cmp.Compare(p.Clearness(), q.Clearness()) })
	if leak.Clearness() > max(imbalance, terms.Limit.Telling) {
		return []checks.Cause{{Kind: cause.Crosstalk, Detail: leak.Detail}}, b.holds()
	}
	if a.hidden || imbalance < terms.Limit.Telling {
		return nil, false
	}
	some := a.Affordable(a.Samples())
	causes = slices.Concat(a.tryTransposingAll(some), a.tryTemperature(some, r.Alpha))
	if single := a.tryOneFactor(); len(causes) == 0 || len(single) > 0 && single[0].Kind == Transposed && causes[0].Kind == Transposed {
		causes = single
	} else if len(a.Model.Factors) > 1 {
		causes = append(causes, single...)
	}
	return causes, len(causes) == 1
}

func (b *balance) holds() bool {
	return !slices.ContainsFunc([]terms.Evidence{b.overall, b.values, b.each, b.pooled}, func(e terms.Evidence) bool { return e.Rejects(unexplainedP) })
}

// holdsUnder reports that some sites leave nothing to explain under another model.
func (b *balance) holdsUnder(d *model.Discrete, some []int32) bool {
	locals, err := graphs.LocalsOf(d, some)
	return err == nil && !math.IsInf(slices.Max(residual.EnergiesOf(forbidding(d), b.states)), 1) && b.newBalance(residual.NewLayout(d, locals, some)).holds()
}

// findStuck names the sites that have one value in all draws, though they should often change.
func (a *Analysis) findStuck() checks.Cause {
	stuck := slices.DeleteFunc(slices.Clone(a.frozen), func(site int) bool {
		for chain := range slices.Chunk(a.balance.states.Site(site), a.Draws) {
			if !isConstant(chain) {
				return true
			}
		}
		return false
	})
	if len(stuck) == 0 || len(stuck) == len(a.Drawn) {
		return checks.Cause{}
	}
	return checks.Cause{Kind: Stuck, Detail: "no chain ever changes " + sites.Name(stuck, a.Model.Label) +
		", though the model calls for many changes; if that is meant, say so with --clamp"}
}

// findNeverDrawn looks for a value that is missing at all sites, or else at one, though the other
// sites called for it many times.
func (a *Analysis) findNeverDrawn() checks.Cause {
	b := a.balance
	never := func(s terms.Score, value int, some ...int32) bool {
		return -s.Sum > terms.Limit.FewEvents*b.Floor &&
			!slices.ContainsFunc(some, func(site int32) bool { return slices.Contains(b.states.Site(int(site)), uint8(value)) })
	}
	found := func(s terms.Score, value int, where string) checks.Cause {
		return checks.Cause{Kind: NeverDrawn, Detail: fmt.Sprintf("the value %d is never drawn at %s, where about %.0f draws of it were expected", value, where, -s.Sum)}
	}
	for value, s := range b.global[residual.Directions:] {
		if never(s, value, a.Drawn...) {
			return found(s, value, "any site")
		}
	}
	var missing []checks.Cause
	for k, site := range b.Sites {
		for value := range a.Model.States[site] {
			const clearZ = 5
			test := b.Firsts[k] + residual.Directions + value
			if b.each.Skipped || !(b.each.Z[test] < -clearZ) || slices.Contains(b.states.Site(int(site)), uint8(value)) {
				continue
			}
			if s, _ := b.score(test); never(s, value) {
				missing = append(missing, found(s, value, "site "+a.Model.Label(int(site))))
			}
			if len(missing) > 1 {
				missing[0].Detail += "; other values or sites are missing too"
				return missing[0]
			}
		}
	}
	return cmp.Or(missing...)
}

func (a *Analysis) tryTemperature(some []int32, alpha float64) []checks.Cause {
	likelihood, err := graphs.Likelihood(a.Model, graphs.Trace{States: a.balance.states}, some)
	if err != nil || a.Model.Beta == 0 {
		return nil
	}
	beta := fit.BetaOf(a.Model.Beta, likelihood, a.Chains, a.Draws)
	if low, high := beta.Interval(2 * unexplainedP); !beta.Determined() || low < a.Model.Beta && a.Model.Beta < high {
		return nil
	}
	kind, fitted := cause.Temperature, a.Model.WithBeta(beta.Value)
	if beta.Value < 0 {
		kind, fitted = cause.SignReversed, negated(a.Model.WithBeta(-beta.Value))
	}
	if !a.balance.holdsUnder(fitted, some) {
		return nil
	}
	return []checks.Cause{{Kind: kind, Factor: terms.OfBeta(beta, alpha).Over(a.Model.Beta)}}
}

// Affordable picks the sites on which to try an explanation of the whole model.
func (t *Target) Affordable(updates int) []int32 { return t.Spread(mostUpdates / updates) }

// negated reverses every term but the forbidden ones.
func negated(d *model.Discrete) *model.Discrete {
	factors := slices.Clone(d.Factors)
	for i, f := range factors {
		if !f.Forbids() {
			factors[i].Weight = -f.Weight
			continue
		}
		factors[i].Table = slices.Clone(f.Table)
		for entry, term := range f.Table {
			if !math.IsInf(term, -1) {
				factors[i].Table[entry] = -term
			}
		}
	}
	return d.WithFactors(factors)
}

// suspects gives the worst few tests of single entries, as probabilities.
func (a *Analysis) suspects() (suspects []checks.Suspect) {
	const most = 5
	b := a.balance
	if b.each.Skipped {
		return nil
	}
	for _, test := range b.each.Outliers(10*unexplainedP, 4*most) {
		site, own := b.SiteOf(test)
		where := b.NameOf(test)
		if len(suspects) == most || slices.ContainsFunc(suspects, func(s checks.Suspect) bool { return s.Where == where }) {
			continue
		}
		s, _ := b.score(test)
		suspect := checks.Suspect{Quantity: "weight", Where: where, Claimed: 1, Fitted: 1 + s.Sum/s.Variance, Z: b.each.Z[test]}
		if at := residual.PlaceOf(&b.Locals[site], own); at.Row >= 0 {
			if at.Part >= 0 && len(b.Locals[site].Parts[at.Part].Logs) > residual.MostCells {
				continue
			}
			seen := b.countOf(site, at)
			suspect.Quantity, suspect.Claimed, suspect.Fitted = "frequency", (seen-s.Sum)/float64(a.Samples()), seen/float64(a.Samples())
		}
		suspects = append(suspects, suspect)
	}
	return suspects
}

// countOf counts the draws in one of a site's cells.
func (b *balance) countOf(site int32, at residual.Place) (count float64) {
	scope := []int32{site}
	if at.Part >= 0 {
		scope = append(slices.Clone(b.Locals[site].Parts[at.Part].Others), site)
	}
	entries := make([]int32, b.states.Samples())
	b.states.Entries(b.Model, scope, 0, entries)
	for _, entry := range entries {
		if int(entry) == at.Row*b.Model.States[site]+at.Value {
			count++
		}
	}
	return count
}
