package gradient

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/checks"
	"samptest/internal/checks/terms"
	"samptest/internal/tails"
	"samptest/internal/verdict"
)

// The kinds of cause, and from Unrelated on, of what is only seen. Temperature and Spread have the effective temperature as their Factor.
const (
	NotANumber   checks.CauseKind = "not_a_number"
	Temperature  checks.CauseKind = "temperature"   // the draws follow a power of the density
	SignReversed checks.CauseKind = "sign_reversed" // the gradients are those of −log π
	Heap         checks.CauseKind = "heap"          // draws pile up at the end of a variable's range
	Dependence   checks.CauseKind = "dependence"    // the draws were claimed to be independent
	Unrelated    checks.CauseKind = "unrelated"     // the gradients do not belong to these draws
	Spread       checks.CauseKind = "spread"        // one variable or axis is too wide or too narrow
	Location     checks.CauseKind = "location"      // or is shifted
	Shape        checks.CauseKind = "shape"         // or has the wrong skew or tails
)

// Explanation is a verdict with what the draws show.
type Explanation struct {
	*checks.Result
	Variables []Variable
	Seen      []checks.Cause // describes a fail that has no cause
}

// Variable is what the draws show of one variable.
type Variable struct {
	Name        string
	Temperature float64 // NaN where the gradient says nothing of it
	Z           float64 // of its worst test
}

// Judge gives the verdict. Identities that fail because of an edge say nothing of the sampler.
func (a *Analysis) Judge(alpha float64) *checks.Result {
	r := checks.Judge(&a.Measurement, alpha)
	if r.Verdict != verdict.Fail || plainCause(r) != nil {
		return r
	}
	evidence := a
	if r.Later {
		evidence = a.laterHalf()
	}
	name, found := evidence.findEdge()
	if !found {
		return r
	}
	a.Findings = append(a.Findings, checks.Finding{Doubt: Constrained, Voids: true, Advice: "The draws depart from the gradients, most of all in " + name +
		", but as they would at an edge: a jump in the density, or a bound that joins variables. If the target has no edge, the sampler is wrong. " +
		"Otherwise test it on a target without one, or on the unconstrained variables that it moves."})
	return checks.Judge(&a.Measurement, alpha)
}

// Check judges the draws, and explains the verdict.
func Check(d Draws, independent bool, alpha float64) *Explanation {
	a := Measure(d, independent)
	e := &Explanation{Result: a.Judge(alpha)}
	e.Traces = a.watched.Traces()
	if e.Later {
		a = a.laterHalf()
	}
	for i, name := range d.Names {
		tests := a.variables[i*aspects:][:aspects]
		e.Variables = append(e.Variables, Variable{name, tests[spread].temperature, tests[worstOf(tests)].z})
	}
	overall := a.overall()
	if !math.IsNaN(overall.temperature) {
		e.Scales = []checks.Scale{{Of: "temperature", Interval: a.interval(overall, alpha)}}
	}
	if e.Verdict == verdict.Fail {
		if e.Causes, e.Certain = a.findCauses(e.Result, overall); !e.Certain {
			e.Causes, e.Seen = nil, e.Causes
		}
		e.Suspects = a.suspects(alpha)
	}
	return e
}

// overall is the test of all variables that gives the temperature most precisely.
func (a *Analysis) overall() test {
	tests := a.temperatures
	if len(a.draws.X) == 1 {
		tests = a.variables // the test of the centre is the better one where the law has an edge
	}
	best := tests[0]
	for _, t := range tests {
		if math.IsNaN(best.temperature) || t.temperatureError < best.temperatureError {
			best = t
		}
	}
	return best
}

func (t test) size() float64 {
	if math.IsNaN(t.z) {
		return -1
	}
	return math.Abs(t.z)
}

func worstOf(tests []test) (worst int) {
	for i, t := range tests {
		if t.size() > tests[worst].size() {
			worst = i
		}
	}
	return worst
}

func (a *Analysis) interval(t test, alpha float64) terms.Interval {
	return terms.Around(t.temperature, tails.CriticalT(alpha, min(a.df, terms.MostBatches-1))*t.temperatureError)
}

// plainCause is that of a fail which does not rest on the identities.
func plainCause(r *checks.Result) []checks.Cause {
	for _, o := range r.Outcomes {
		switch {
		case o.Verdict != verdict.Fail:
		case o.ID == "support":
			return []checks.Cause{{Kind: NotANumber, Detail: o.Detail}}
		case o.ID == "heaps":
			return []checks.Cause{{Kind: Heap, Detail: o.Detail}}
		case o.ID == "independence":
			return []checks.Cause{{Kind: Dependence}}
		}
	}
	return nil
}

func (a *Analysis) findCauses(r *checks.Result, overall test) (causes []checks.Cause, certain bool) {
	if causes = plainCause(r); causes != nil {
		return causes, true
	}
	singles := slices.Concat(a.variables, a.alongAxes)
	worst := worstOf(singles)
	if temperature := a.interval(overall, r.Alpha); temperature.Low > 1 || temperature.High < 1 {
		const faint = 0.05
		switch clearOfZero := 2*temperature.Low > temperature.High; {
		case !clearOfZero && temperature.Low < faint && temperature.High > -faint && temperature.High < 0.5:
			return []checks.Cause{{Kind: Unrelated}}, false
		case temperature.High < 0:
			return []checks.Cause{{Kind: SignReversed}}, a.fitsAt(-1)
		case a.fitsAt(temperature.Estimate):
			causes = []checks.Cause{{Kind: Temperature, Factor: temperature}}
			// An error in one variable of a few also moves the whole, but shows more in that variable.
			if len(a.draws.X) == 1 || overall.size()*overall.size() > singles[worst].size()*singles[worst].size()+terms.Limit.Lead {
				return causes, overall.size()*overall.size() >= terms.Limit.Telling
			}
		}
	}
	if t := singles[worst]; t.size() > tails.Critical(r.Alpha, len(singles)) {
		c := checks.Cause{Kind: Shape, Detail: a.nameTest(worst)}
		switch aspect := a.aspectOf(worst); {
		case aspect == centre:
			c.Kind = Location
		case aspect == spread && !math.IsNaN(t.temperature):
			c.Kind, c.Factor = Spread, a.interval(t, r.Alpha)
		}
		causes = append(causes, c)
	}
	return causes, false
}

// fitsAt reports whether the draws pass as those of the density to the power 1/temperature.
func (a *Analysis) fitsAt(temperature float64) bool {
	d := a.draws
	d.G = nil
	for _, g := range a.draws.G {
		d.G = append(d.G, floats.ScaleTo(make([]float64, len(g)), 1/temperature, g))
	}
	return checks.Judge(&measure(d, false).Measurement, terms.Limit.Confirmation).LocalP > terms.Limit.Confirmation
}

// nameTest and aspectOf number the tests of the variables first, and then those of the axes.
func (a *Analysis) nameTest(i int) string {
	if i < len(a.variables) {
		return a.nameVariableTest(i)
	}
	return a.nameAxisTest(i - len(a.variables))
}

func (a *Analysis) aspectOf(i int) int {
	if i < len(a.variables) {
		return i % aspects
	}
	return (i - len(a.variables)) % 2
}

// suspects lists the variables whose spread is most clearly wrong.
func (a *Analysis) suspects(alpha float64) (suspects []checks.Suspect) {
	const most = 5
	for i, name := range a.draws.Names {
		if t := a.variables[i*aspects+spread]; t.size() > tails.Critical(alpha, len(a.variables)) && !math.IsNaN(t.temperature) {
			suspects = append(suspects, checks.Suspect{Quantity: "temperature", Where: name, Claimed: 1, Fitted: t.temperature, Z: -t.z})
		}
	}
	slices.SortStableFunc(suspects, func(a, b checks.Suspect) int { return cmp.Compare(math.Abs(b.Z), math.Abs(a.Z)) })
	return suspects[:min(most, len(suspects))]
}
