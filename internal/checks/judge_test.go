package checks

import (
	"math"
	"testing"

	"samptest/internal/checks/chains"
	"samptest/internal/checks/terms"
	"samptest/internal/rng"
	"samptest/internal/verdict"
)

func snapshots(claim Need, ps ...float64) *Measurement {
	m := &Measurement{Shape: chains.Shape{Chains: 1000, Draws: 1}, Claim: claim}
	for i, p := range ps {
		m.Families = append(m.Families, Family{Weight: Weight(1 + i), Needs: claim, Evidence: terms.Evidence{P: p}})
	}
	return m
}

// Simes's rule is exact for independent p-values, and so it is for equal ones.
func TestTheJudgeSpendsExactlyAlpha(t *testing.T) {
	const runs = 20000
	random := rng.Seed(1).Rand()
	for name, draw := range map[string]func() *Measurement{
		"independent": func() *Measurement {
			return snapshots(Mixed, random.Float64(), random.Float64(), random.Float64(), random.Float64())
		},
		"equal": func() *Measurement {
			p := random.Float64()
			return snapshots(Mixed, p, p, p)
		},
	} {
		for _, alpha := range []float64{0.05, 0.2} {
			fails := 0.0
			for range runs {
				if Judge(draw(), alpha).Verdict == verdict.Fail {
					fails++
				}
			}
			if math.Abs(fails-alpha*runs) > 4*math.Sqrt(alpha*(1-alpha)*runs) {
				t.Errorf("%s p-values fail %g of runs at α = %g", name, fails/runs, alpha)
			}
		}
	}
}

func TestProofsAreCombinedWithoutAssumptions(t *testing.T) {
	// The shares are 1/3 and 2/3.
	if simes, bonferroni := Judge(snapshots(Mixed, 0.01, 0.01), 0.01).P, Judge(snapshots(Nothing, 0.01, 0.01), 0.01).P; math.Abs(simes-0.01)+math.Abs(bonferroni-0.015) > 1e-15 {
		t.Errorf("got %g and %g", simes, bonferroni)
	}
}

func TestASkippedFamilyLeavesItsShareToTheOthers(t *testing.T) {
	m := snapshots(Mixed, 0.009, 0)
	m.Families[1].Evidence = terms.Skip("no reference")
	if r := Judge(m, 0.01); r.Verdict != verdict.Fail || r.P != 0.009 || r.Outcomes[1].Verdict != verdict.None {
		t.Errorf("got %+v", r)
	}
}

func TestAFamilyWithoutAPValueHidesNoFailAndAllowsNoPass(t *testing.T) {
	for _, claim := range []Need{Nothing, Settled, Mixed} {
		if r := Judge(snapshots(claim, math.NaN(), 1e-9), 0.01); r.Verdict != verdict.Fail {
			t.Errorf("beside a rejection, got %+v", r)
		}
		if r := Judge(snapshots(claim, math.NaN(), 0.5), 0.01); r.Verdict != verdict.Inconclusive || r.Doubt != NotComputed {
			t.Errorf("without one, got %+v", r)
		}
	}
}

func TestADoubtBlocksOnlyTheClaimsThatNeedAsMuch(t *testing.T) {
	for _, row := range []struct {
		claim, unmet Need
		want         verdict.Verdict
		localHolds   bool
	}{
		{Mixed, Mixed, verdict.Inconclusive, true},
		{Mixed, Settled, verdict.Inconclusive, false},
		{Settled, Mixed, verdict.Pass, false},
		{Settled, Settled, verdict.Inconclusive, false},
		{Nothing, Settled, verdict.Pass, false},
	} {
		m := snapshots(row.claim, 0.5)
		m.Findings = []Finding{{Doubt: "its_own", Unmet: row.unmet}}
		if r := Judge(m, 0.01); r.Verdict != row.want || r.LocalHolds != row.localHolds {
			t.Errorf("%+v: got %v, and LocalHolds is %v", row, r.Verdict, r.LocalHolds)
		}
	}
}
