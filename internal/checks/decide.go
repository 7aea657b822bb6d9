package checks

import "samptest/internal/verdict"

// facts are all that a verdict depends on.
type facts struct {
	// Whether the families reject at α: those that need nothing, those and the ones that need
	// settled chains, and all of them. Each implies the next.
	proofRejects, localRejects, anyRejects bool

	snapshots bool // each chain is one draw, independent of the others
	voided    bool // draws repeat, so the standard errors are wrong
	doubted   bool // some finding blocks the claim
	drifting  bool // there is a hint that the chains still relax
	crossing  bool // the chains are known to move among all modes that matter
	lightMiss bool // what the families that need mixing see may come from negligible modes
	unweighed bool // a heavy mode was never entered, or there is no evidence on the modes

	lasts        bool // a local rejection exceeds relaxation, and the later half leans the same way
	laterRejects bool // the later half alone rejects, beyond its own relaxation
	laterPasses  bool // the claim is local, relaxation accounts for all that objects, and the later half passes alone
}

// decision is a verdict with its grounds.
type decision struct {
	verdict verdict.Verdict
	counts  Need  // the families that need at most this may fail the sampler
	later   bool  // the later half of the chains is the evidence
	doubt   Doubt // of an inconclusive verdict that no finding accounts for
}

// decide gives the verdict. A fail needs a rejection by families whose needs are met, and a pass
// needs no doubt, no rejection, and evidence on the modes. So a fail always implies anyRejects,
// whose chance is at most α.
func decide(f facts) decision {
	if f.laterPasses && !f.proofRejects && !f.voided {
		return decision{verdict: verdict.Pass, counts: Settled, later: true}
	}
	d := decision{verdict: verdict.Inconclusive, counts: Settled}
	standing := !f.localRejects || f.lasts && !f.drifting
	switch {
	case f.voided:
		d.counts = Nothing
	case f.snapshots:
		d.counts = Mixed
	case standing && f.crossing && !f.doubted && !f.drifting:
		d.counts = Mixed
	case standing:
	case f.laterRejects && !f.proofRejects:
		d.later = true
	default:
		d.counts = Nothing
	}
	switch rejects := [...]bool{f.proofRejects, f.localRejects, f.anyRejects}; {
	case rejects[d.counts]:
		d.verdict = verdict.Fail
	case f.doubted:
	case f.localRejects && f.drifting:
		d.doubt = WarmingUp
	case f.localRejects:
		d.doubt = Fading
	case f.anyRejects && !f.lightMiss, f.unweighed:
		d.doubt = ModeWeights
	default:
		d.verdict = verdict.Pass
	}
	return d
}
