package checks

import (
	"math"
	"slices"

	"samptest/internal/checks/terms"
	"samptest/internal/verdict"
)

// Judge gives the verdict on a measurement. A correct sampler fails with a chance of at most alpha.
func Judge(m *Measurement, alpha float64) *Result {
	finding := m.finding(m.Claim)
	f := m.facts(finding, alpha)
	d := decide(f)
	r := &Result{Shape: m.Shape, Alpha: alpha, Claim: m.Claim, Verdict: d.verdict, Finding: finding, Mixing: m.Mixing.Rows, Later: d.later}
	if d.later {
		if m = m.Later(); d.verdict == verdict.Pass {
			r.Finding = Finding{}
		}
	}
	r.P, _ = m.combine(d.counts, alpha)
	r.LocalP, _ = m.combine(Settled, alpha)
	r.Outcomes = m.outcomes(d.counts, alpha)
	r.LocalHolds = r.Claim == Mixed && !f.localRejects && m.finding(Settled).Doubt == NoDoubt

	if d.verdict == verdict.Inconclusive && f.localRejects && f.drifting && finding.Doubt == TooFew {
		d.doubt = WarmingUp // which is why they are too few
	}
	switch d.doubt {
	case WarmingUp:
		r.Finding = Finding{Doubt: WarmingUp, On: m.Mixing.Drift.On, MoreDraws: max(2, finding.MoreDraws)}
	case Fading:
		r.Finding = Finding{Doubt: Fading, MoreDraws: 4}
	case ModeWeights:
		r.Finding = Finding{Doubt: ModeWeights, On: r.Worst().Detail, MoreDraws: 10}
		if m.Modes.Start != nil || !f.anyRejects || f.lightMiss {
			r.Finding = m.Modes
		}
	case NoDoubt:
		if d.verdict == verdict.Pass {
			r.Grounds = m.Grounds
		} else if r.Doubt == NoDoubt && m.Modes.Start != nil && !f.localRejects {
			r.Finding = m.Modes
		}
	}
	return r
}

func (m *Measurement) facts(finding Finding, alpha float64) facts {
	f := facts{
		proofRejects: m.rejects(Nothing, alpha),
		localRejects: m.rejects(Settled, alpha),
		anyRejects:   m.rejects(Mixed, alpha),
		snapshots:    m.Draws == 1,
		voided:       m.Voided(),
		doubted:      finding.Doubt != NoDoubt,
		drifting:     m.Mixing.Drift.Hinted,
		crossing:     m.Crossing,
		lightMiss:    m.LightMiss,
		unweighed:    m.Modes.Doubt != NoDoubt,
	}
	if m.Claim == Settled && m.Later != nil && m.onlyWarmsUp(f, finding, alpha) {
		f.laterPasses = !m.Later().rejects(Settled, alpha) && m.Later().finding(Settled).Doubt == NoDoubt
	}
	if !f.localRejects || f.snapshots || f.voided {
		return f
	}
	// The later half costs a second measurement, so it is looked at only where it can decide.
	beyond := m.beyondRelaxation(alpha)
	if f.lasts = beyond && (m.Independent || m.farBeyondRelaxation()); f.lasts && !f.drifting {
		return f
	}
	later := m
	if m.Later != nil {
		later = m.Later()
	}
	f.lasts = beyond && m.persistsIn(later, alpha)
	f.laterRejects = m.Later != nil && later.rejects(Settled, alpha) &&
		(!later.Mixing.Drift.Hinted && later.beyondRelaxation(alpha) || later.farBeyondRelaxation())
	return f
}

// onlyWarmsUp reports chains that drift, with nothing against them that relaxation does not account for.
func (m *Measurement) onlyWarmsUp(f facts, finding Finding, alpha float64) bool {
	if !f.drifting || m.farBeyondRelaxation() || f.localRejects && m.beyondRelaxation(alpha) {
		return false
	}
	return finding.Doubt == WarmingUp || f.localRejects && !f.doubted
}

// share is a family's part of α.
func (m *Measurement) share(f Family) float64 {
	var total Weight
	for _, other := range m.Families {
		if !other.Skipped {
			total += other.Weight
		}
	}
	return float64(f.Weight / total)
}

// combine gives one p-value over the families that need at most so much, and reports which of
// them join in a rejection at alpha. Proofs alone are combined by Bonferroni's rule, which
// assumes nothing, so that they stay proofs.
func (m *Measurement) combine(most Need, alpha float64) (p float64, objects func(Family) bool) {
	counts := func(f Family) bool { return !f.Skipped && !f.lost() && f.Needs <= most }
	var tests []terms.Weighted
	p = 1
	for _, f := range m.Families {
		if counts(f) {
			tests, p = append(tests, terms.Weighted{P: f.P, Share: m.share(f)}), min(p, f.P/m.share(f))
		}
	}
	if min(most, m.Claim) == Nothing {
		return p, func(f Family) bool { return counts(f) && f.P/m.share(f) <= alpha }
	}
	p, joining := terms.Simes(tests, alpha)
	return p, func(f Family) bool { return counts(f) && f.P <= joining }
}

func (m *Measurement) rejects(most Need, alpha float64) bool {
	p, _ := m.combine(most, alpha)
	return p <= alpha
}

// beyondRelaxation reports that relaxation does not account for a local rejection. It shows first
// in the families that weigh it, so a rejection by others alone is beyond it too.
func (m *Measurement) beyondRelaxation(alpha float64) bool {
	_, objects := m.combine(Settled, alpha)
	most := Unweighed
	for _, f := range m.Families {
		if objects(f) {
			most = max(most, f.Relaxation)
		}
	}
	return most != Within
}

func (m *Measurement) farBeyondRelaxation() bool {
	return slices.ContainsFunc(m.Families, func(f Family) bool { return f.Relaxation == FarBeyond })
}

// persistsIn reports whether the later half leans the same way in a local family that objects.
func (m *Measurement) persistsIn(later *Measurement, alpha float64) bool {
	_, objects := m.combine(Settled, alpha)
	for i, f := range m.Families {
		switch again := later.Families[i]; {
		case !objects(f) || again.Skipped:
		case f.Z == nil && again.P < later.share(again):
			return true
		case f.Z != nil && again.Z[f.Worst]*math.Copysign(1, f.Z[f.Worst]) > terms.Limit.Persistence:
			return true
		}
	}
	return false
}

func (m *Measurement) outcomes(counts Need, alpha float64) (outcomes []Outcome) {
	_, fails := m.combine(counts, alpha)
	_, objects := m.combine(Mixed, alpha)
	for _, f := range m.Families {
		o := Outcome{ID: f.ID, Name: f.Name, Tests: f.Tests, P: min(1, f.P/m.share(f)), Detail: f.Detail}
		switch {
		case f.Skipped:
			o.P = math.NaN()
		case f.lost():
			o.Verdict = verdict.Inconclusive
		case fails(f):
			o.Verdict = verdict.Fail
		case !objects(f):
			o.Verdict = verdict.Pass
		case !m.LightMiss:
			o.Verdict = verdict.Inconclusive
		case f.Needs == Mixed:
			o.P, o.Detail = math.NaN(), "a mode under 1% is entered too seldom"
		case m.rejects(Settled, alpha):
			o.Verdict = verdict.Inconclusive
		default:
			o.Verdict = verdict.Pass
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}
