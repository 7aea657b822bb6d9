// Package modes puts the evidence on a model's modes before the judge, for any kind of model.
package modes

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"samptest/internal/checks"
	"samptest/internal/checks/terms"
	"samptest/internal/modes"
)

// NoEvidence is the doubt of draws whose modes nobody was seen to cross between.
const NoEvidence checks.Doubt = "no_evidence_on_modes"

// Family is the family that Add appends, as it stands where it does not run.
func Family(whyNot string) checks.Family {
	return checks.Family{ID: "modes", Name: "weights of the modes", Weight: checks.Directed, Needs: checks.Mixed, Evidence: terms.Skip(whyNot)}
}

// Source is what a target knows of its draws' modes.
type Source struct {
	// Weigh is told whether the target's own tests of the modes' weights object.
	Weigh func(objected bool) modes.Evidence
	// Covers is sites.Covers, where the states can be listed. Hops is Weigher.Hops, where all chains
	// follow one law. Each is otherwise nil.
	Covers func() (covered, lightMiss bool)
	Hops   func() bool
	// OneMode reports a model that is proven to have one mode.
	OneMode func() bool
	// Means tests the known means, if there are any. Errors holds their misses, and Step is how far
	// apart the two values of a term lie.
	Means  terms.Evidence
	Errors []float64
	Step   float64
	// Values turns a state by columns into the value of each site.
	Values func(columns []bool) []int
}

// reach says whether a miss of the modes' weights can be blamed on the sampler's law. A correct chain
// may just not have reached a mode, however well mixed it looks. If only light modes can be missing,
// that is no reason not to pass.
func (s Source) reach(draws int, long bool) (crossing, lightMiss bool) {
	switch {
	case draws == 1:
		return true, false
	case s.Covers != nil:
		covered, lightMiss := s.Covers()
		return covered && long, lightMiss
	case s.OneMode():
		return long, false
	}
	misses := s.Means.Outliers(0.1, len(s.Errors))
	heavy := func(test int) bool { return math.Abs(s.Errors[test]) > s.Step*terms.Limit.LightMode }
	return false, len(misses) > 0 && !slices.ContainsFunc(misses, heavy)
}

// Add appends the family of tests on the modes to a measurement that has all its others, and sets
// what the evidence allows. It does no work where a local test or a doubt has settled the verdict.
// It returns the family's evidence.
func Add(m *checks.Measurement, source Source) terms.Evidence {
	const hopeless = 1e-12
	long := m.Mixing.Outlasted(m.Draws)
	m.Crossing, m.LightMiss = source.reach(m.Draws, long)
	unweighed := checks.Finding{Doubt: NoEvidence, Unmet: checks.Mixed, On: "the weights of the modes", Advice: noEvidenceAdvice}
	if r := checks.Judge(m, 0); r.LocalP <= hopeless || m.Draws > 1 && r.Doubt != checks.NoDoubt && r.Doubt != checks.ModeWeights {
		unweighed.Advice = "The local checks object, with p below 1e-12, so the modes were not weighed."
		family := Family("the draws cannot pass anyway")
		m.Families, m.Modes = append(m.Families, family), unweighed
		return family.Evidence
	}
	e := source.Weigh(objects(m.Families))
	family := Family(cmp.Or(needless[e.Basis], "too few draws"))
	if len(e.Tests) > 0 {
		worst, p := e.Worst()
		family.Evidence = terms.Evidence{P: p, Tests: len(e.Tests), Detail: worst.Name}
	}
	m.Families, m.Grounds = append(m.Families, family), grounds[e.Basis]
	switch {
	case e.Unvisited != nil:
		m.Modes = checks.Finding{Doubt: checks.ModeWeights, Unmet: checks.Mixed, On: "a mode that is never entered",
			Advice: unvisitedAdvice(e.Unvisited.Weight), Start: source.Values(e.Unvisited.State)}
	case e.Basis == modes.NoEvidence:
		m.Modes = unweighed
	}
	// This family allows for light modes itself, so they do not excuse what it sees.
	if !family.Skipped && family.P <= terms.Limit.DoubtLevel {
		m.LightMiss = false
	}
	// Chains that move between modes have no excuse, unless they may be stuck on a larger scale.
	if !m.Crossing && !m.LightMiss && long && source.Covers == nil && source.Hops != nil &&
		(m.Independent || e.Unvisited == nil) && objects(m.Families) {
		m.Crossing = source.Hops()
	}
	return family.Evidence
}

// objects reports whether a family that needs mixing might reject, at any usual level.
func objects(families []checks.Family) bool {
	return slices.ContainsFunc(families, func(f checks.Family) bool {
		return f.Needs == checks.Mixed && !f.Skipped && f.P <= terms.Limit.HintLevel
	})
}

var needless = map[modes.Basis]string{modes.OneMode: "one mode is proven", modes.Known: "exact values serve instead"}

var grounds = map[modes.Basis]string{
	modes.OneMode:      "The model is proven to have one mode.",
	modes.Mixed:        "The weights of the modes were held against samptest's own chains, which mixed from varied starts.",
	modes.Tempered:     "The weights of the modes were held against samptest's own parallel tempering, which mixed.",
	modes.OneHeavy:     "The weights of the modes were held against samptest's own chains, which mixed in all but modes of negligible weight.",
	modes.DrawsCrossed: "The weights of the modes rest on the chains themselves, which cross between modes that samptest's own cannot leave.",
}

const noEvidenceAdvice = "There is no evidence on the weights of the model's modes: it is too wide for exact values, and neither " +
	"these chains nor samptest's own were seen to cross between them. More draws of the same kind will not help. " +
	"Test the sampler on a smaller model or at a smaller β."

func unvisitedAdvice(weight float64) string {
	found := "samptest's own chains reached a mode that the draws seem to miss, and it may be much heavier than theirs."
	if share := fmt.Sprintf("%.0f%%", 100*weight); weight > 1-modes.Negligible {
		found = "A heavier mode exists: the draws never enter the states that hold over 99% of the weight."
	} else if weight > 0.6 {
		found = fmt.Sprintf("A heavier mode exists: the draws never enter states that hold about %s of the weight.", share)
	} else if !math.IsNaN(weight) {
		found = fmt.Sprintf("The draws never enter a mode that holds about %s of the weight.", share)
	}
	return found + " To start a chain there, take the state in the table \"start\" of the report that --format json gives. " +
		"The sampler must also move between the modes, as tempering or cluster moves do."
}
