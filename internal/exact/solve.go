// Package exact computes what a sampler can only estimate: a model's law and moments,
// independent draws from it, and the transition matrix of a kernel.
package exact

import (
	"math"
	"slices"

	"samptest/internal/model"
)

// What the methods cost, in arithmetic operations of about a nanosecond each.
const (
	operationsPerState = 25  // of an enumeration
	operationsPerEntry = 60  // of an elimination's tables
	operationsPerPass  = 12  // of an entry, for each further child that adds to its table
	operationsPerSite  = 500 // of an elimination, however narrow
)

// The methods that solve a model.
const (
	Listing     = "enumeration"
	Elimination = "variable elimination"
)

// Solution holds a model's exact answers.
type Solution struct {
	LogZ        float64
	MeanEnergy  float64   // includes β
	MeanSpin    []float64 // by site
	Correlation []float64 // E[s_A·s_B], by edge; Solve leaves NaN on a zero coupling that would take too long
	Method      string    // Listing or Elimination
	Width       int       // of the elimination; 0 for enumeration
	Rounding    float64   // bounds the error of LogZ, and in TV that of any marginal
}

// Solve computes the exact answers by the cheaper of enumeration and variable elimination.
func Solve(m *model.Ising) (*Solution, error) { return SolveWithin(m, math.Inf(1)) }

// SolveWithin is Solve, but refuses at once a model that takes more than about so many
// arithmetic operations.
func SolveWithin(m *model.Ising, operations float64) (*Solution, error) {
	plan, err := planOrList(m, operations)
	if slices.Contains(m.J, 0) {
		cost := operations
		if plan != nil {
			cost = plan.operations()
		} else if err == nil {
			cost = math.Ldexp(operationsPerState, m.Sites())
		}
		if s, sparseError := solveSparse(m, cost); sparseError == nil || err != nil {
			return s, sparseError
		}
	}
	if err != nil {
		return nil, err
	}
	if plan != nil {
		return plan.Solve(m), nil
	}
	all, err := Enumerate(m)
	if err != nil {
		return nil, err
	}
	s := &Solution{LogZ: all.LogZ, Method: Listing, Rounding: all.Rounding + 4*Epsilon*(m.Beta*strength(m)+float64(len(all.Law)))}
	s.MeanSpin, s.Correlation = all.moments(m)
	return s.finish(m), nil
}

// planOrList returns a plan, or nil where enumeration is cheaper.
func planOrList(m *model.Ising, operations float64) (*Plan, error) {
	listing := math.Ldexp(operationsPerState, m.Sites())
	if m.Sites() > MaxEnumerated || listing > operations {
		return planWithin(m, operations)
	}
	if plan, err := planWithin(m, listing); err == nil {
		return plan, nil
	}
	return nil, nil
}

// finish undoes any rounding past ±1, and adds the mean energy.
func (s *Solution) finish(m *model.Ising) *Solution {
	var energy compensated
	addTerms := func(weights, means []float64) {
		for i, weight := range weights {
			if means[i] = max(-1, min(1, means[i])); weight != 0 {
				energy.add(-m.Beta * weight * means[i])
			}
		}
	}
	addTerms(m.H, s.MeanSpin)
	addTerms(m.J, s.Correlation)
	s.MeanEnergy = energy.total()
	return s
}
