// Package checks is the judge. It turns a Measurement of some draws into a verdict, and knows
// nothing of what was drawn.
//
// Every test is a sum of terms that have mean zero under the claim. A kind of target, such as
// checks/ising, supplies the terms, makes families of tests of them with checks/terms, and has
// checks/chains say how its chains mix. Judge then divides α among the families, finds which of
// them may count on such chains, and decides. docs/method.md explains each step.
package checks

import (
	"math"

	"samptest/internal/checks/chains"
	"samptest/internal/checks/terms"
)

// Measurement is all that a target tells the judge about one set of draws.
type Measurement struct {
	chains.Shape
	// Claim is the most that a pass needs of the chains. No family may need more.
	Claim    Need
	Families []Family
	// Findings are reasons not to pass that only the target can see.
	Findings []Finding

	// The rest is for families that need something of the chains.

	Mixing      chains.Mixing
	Independent bool // the draws show no correlation, so they have nothing to relax from
	Crossing    bool // the chains are known to move among all modes that matter
	LightMiss   bool // a miss of the families that need mixing may come from negligible modes
	// Modes is why the weights of the modes allow no pass, if they do not. Unlike Findings, it does
	// not keep any family from failing the draws. Grounds says, in a sentence, why they do allow one.
	Modes   Finding
	Grounds string
	// Later measures the later half of each chain. If it is nil, no half is looked at.
	Later func() *Measurement
}

// Slowest is how many draws a rare event may last.
func (m *Measurement) Slowest() float64 {
	if m.Independent {
		return 1
	}
	return m.Mixing.Slowest
}

// Count counts the listed states of the draws, thinned until they are independent. The floor is the
// least inflation that the target knows of.
func (m *Measurement) Count(law []float64, states []int32, floor float64) *terms.Counts {
	stride := 1
	if !m.Independent {
		stride = terms.IndependentStride(law, states, m.Draws, max(m.Mixing.Slowest, floor))
	}
	return terms.NewCounts(law, states, m.Draws, stride)
}

// Need is what must be true of the chains for a p-value to be valid.
type Need int

// The needs, each of which includes those before.
const (
	// Nothing is needed by a test that is valid by proof, for any chains that the claim allows.
	Nothing Need = iota
	// Settled chains have forgotten their start, within whatever mode they are in.
	Settled
	// Mixed chains also move among the modes, and so give each its weight.
	Mixed
)

// Family is a set of tests with one p-value.
type Family struct {
	ID, Name string
	Weight   Weight
	Needs    Need
	terms.Evidence
	// Relaxation says whether chains that still relax from their start could give this evidence.
	Relaxation Relaxation
}

// NewFamily is one whose relaxation is not weighed.
func NewFamily(id, name string, weight Weight, needs Need, e terms.Evidence) Family {
	return Family{ID: id, Name: name, Weight: weight, Needs: needs, Evidence: e}
}

// lost reports a family that ran and gave no p-value. It neither fails the draws nor lets them pass.
func (f Family) lost() bool { return !f.Skipped && math.IsNaN(f.P) }

// Independence is the family that tests a claim of independent draws, in the order given and across
// chains of the length in which they came.
func Independence(w *chains.Watched, length int) Family {
	e := terms.Evidence{P: w.IndependenceP(length), Tests: 1, Detail: "correlation between draws"}
	return Family{ID: "independence", Name: "independence", Weight: Omnibus, Evidence: e}
}

// Weight is a family's part of α. The families that run divide α in proportion to their weights.
type Weight float64

// The weights go by how much a family gains from α; docs/method.md has the measurement.
const (
	// Gross is for a test whose p-value is either about 1 or tiny, and so needs next to nothing.
	Gross Weight = 0.01
	// Omnibus is for a test of many things at once.
	Omnibus Weight = 1
	// Directed is for a few sums that each aim at a common fault.
	Directed Weight = 2
	// Optimal is for likelihood-ratio tests of the common faults, which nothing else can beat.
	Optimal Weight = 8
)

// Relaxation compares a family's imbalance with what a correct chain shows while it relaxes.
type Relaxation int

// The outcomes of that comparison.
const (
	Unweighed Relaxation = iota // the target cannot tell
	Within
	Beyond
	FarBeyond // even with the noise of the estimate taken off, so that drift is no excuse
)
