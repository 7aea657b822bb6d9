package checks

import (
	"slices"

	"samptest/internal/checks/chains"
	"samptest/internal/checks/terms"
)

// Doubt is a reason why draws can neither pass nor fail, by its name in reports. A target may
// add its own.
type Doubt string

// The doubts that any chains can raise.
const (
	NoDoubt     Doubt = ""
	Duplicated  Doubt = "duplicated"     // chains repeat each other
	Periodic    Doubt = "periodic"       // a chain repeats itself
	Copies      Doubt = "copies"         // rows in no order repeat far more than the claim allows
	Frozen      Doubt = "frozen"         // values change far less than the claim says that they can
	WarmingUp   Doubt = "warming_up"     // chains still relax from their start
	NotMixed    Doubt = "not_mixed"      // chains stay in different modes
	TooFew      Doubt = "too_few_draws"  // the effective sample size is too small
	Uneven      Doubt = "uneven"         // some chains or stretches are out of balance, and others not
	Fading      Doubt = "fading"         // an imbalance does not last into the later half
	ModeWeights Doubt = "valley_weights" // the local tests hold, but the weights of the modes are off
	Constant    Doubt = "constant"       // every draw is the same, which shows nothing
	Undecided   Doubt = "undecided"      // the error may lie on either side of a tolerance
	NotComputed Doubt = "not_computed"   // the arithmetic of a family broke down
)

// precedence puts each doubt before those that it can bring about. Any other comes last.
var precedence = []Doubt{Duplicated, Periodic, Copies, Interleaved, Frozen, WarmingUp, NotMixed, TooFew, Uneven}

// Finding is a doubt as it arose.
type Finding struct {
	Doubt Doubt
	// Unmet is the need that the doubt puts in question. It blocks every claim that needs as much.
	Unmet     Need
	On        string  // the quantity or the chains concerned
	MoreDraws float64 // about how many times the draws would settle the doubt; 0 if none would
	Advice    string  // full sentences, for a doubt of the target's own
	Start     []int   // by site, a state in a mode that the draws never enter
	// Voids marks a doubt under which the standard errors are wrong, so that only proofs count.
	Voids bool
}

// FindRepeat gives the finding of a chain that repeats itself or another, as chains.FindRepeat sees it.
func FindRepeat(states []float64, length int, bitsPerDraw float64) []Finding {
	switch r := chains.FindRepeat(states, length, bitsPerDraw); {
	case r == nil:
		return nil
	case r.Periodic():
		return []Finding{{Doubt: Periodic, On: r.String(), Voids: true}}
	default:
		return []Finding{{Doubt: Duplicated, On: r.String(), Voids: true}}
	}
}

// CopiesFinding is for draws whose copies chains.GatherCopies found. They never pass, since a
// sampler that knows only those states gives the same.
func CopiesFinding(voids bool) Finding {
	return Finding{Doubt: Copies, Voids: voids, Advice: "The same rows come back far more often than the model allows, in no order. " +
		"If the draws were resampled, save them with their weights, or in the order that resampling left, with copies together. If not, the sampler reaches too few states."}
}

// Voided reports a finding under which the standard errors are wrong.
func (m *Measurement) Voided() bool {
	return slices.ContainsFunc(m.Findings, func(f Finding) bool { return f.Voids })
}

// finding is the first doubt that blocks a claim with the given need, if there is one.
func (m *Measurement) finding(claim Need) Finding {
	findings := append(m.mixingFindings(), m.Findings...)
	for _, f := range m.Families {
		if f.lost() {
			findings = append(findings, Finding{Doubt: NotComputed, Unmet: f.Needs, On: f.Name,
				Advice: `The check "` + f.Name + `" could not be computed on these draws, so they cannot pass.`})
		}
	}
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Unmet > claim })
	if len(findings) == 0 {
		return Finding{}
	}
	rank := func(f Finding) int {
		if i := slices.Index(precedence, f.Doubt); i >= 0 {
			return i
		}
		return len(precedence)
	}
	return slices.MinFunc(findings, func(a, b Finding) int { return rank(a) - rank(b) })
}

func (m *Measurement) mixingFindings() (findings []Finding) {
	mixing, drift := &m.Mixing, &m.Mixing.Drift
	add := func(doubt Doubt, on string, moreDraws float64) {
		findings = append(findings, Finding{Doubt: doubt, Unmet: Mixed, On: on, MoreDraws: moreDraws})
	}
	// Draws that are too few anyway cannot pass, so their drift needs no caution.
	if drift.Clear || mixing.Short && drift.Hinted && drift.P < terms.Limit.DoubtLevel {
		add(WarmingUp, drift.On, 2)
	}
	if mixing.ApartOn != "" {
		add(NotMixed, mixing.ApartOn, 10)
	}
	if mixing.Short {
		more := terms.Limit.AmpleESS / mixing.ShortESS
		add(TooFew, mixing.ShortOn, more)
		// Half chains this far apart have not met, so their ESS is no guide to the draws needed.
		apart := slices.IndexFunc(mixing.Rows, func(row chains.Row) bool { return row.RHat > terms.Limit.ApartRHat })
		if apart >= 0 && float64(m.Draws) >= terms.Limit.LeastESS {
			add(NotMixed, mixing.Rows[apart].Observable, more)
		}
	}
	return findings
}
