package stepwise

import (
	"fmt"
	"math"

	"samptest/internal/checks/factor/residual"
	"samptest/internal/checks/tolerance"
	"samptest/internal/draws"
	graphs "samptest/internal/factor"
	"samptest/internal/fit"
	"samptest/internal/lists"
	"samptest/internal/parallel"
	"samptest/internal/updates"
)

const (
	// mostInversion limits the work of inverting the features' products, for all values of all
	// sites: about half a minute.
	mostInversion = 1e10
	// levels is the number of ranges of the claimed probability that get a feature of their own.
	levels = 8
	// noiseBatches leaves the noise well estimated while a batch stays long.
	noiseBatches = 32
)

// FitsTolerance refuses a model whose sites' errors would take too long to measure.
func (t Target) FitsTolerance() error {
	work, rows := 0.0, 0
	for _, site := range t.Drawn {
		l := &t.Locals[site]
		work, rows = work+float64(l.States)*math.Pow(float64(featuresOf(l)), 3), max(rows, featuresOf(l)-levels-1)
	}
	if work > mostInversion {
		return fmt.Errorf("the tables of one site have up to %d rows together, and measuring the error in each would take "+
			"%.0f times the limit; test a model with fewer states or sites", rows, math.Ceil(work/mostInversion))
	}
	return nil
}

func featuresOf(l *graphs.Local) int {
	features := levels + 1
	for _, p := range l.Parts {
		features += p.Count
	}
	return features
}

// Errors measures the error of the probability of each value of each drawn site, in sweeps or, if
// the order is nil, in snapshots. No draw may be forbidden.
//
// A small change Δ of a value's log odds moves its probability p by w·Δ, where w = p(1 − p). So w,
// and w in each row of each of the site's tables, span the wrong entries. Indicators of ranges of
// p add a wrong temperature, noise and values that are cut off.
func (t Target) Errors(states *draws.States, order updates.Order) tolerance.Errors {
	trace := graphs.Trace{States: states, Blocks: order}
	e := tolerance.Errors{Shape: residual.ShapeOf(states), Label: t.Model.Label, Findings: t.Repeats(states)}
	bounds := lists.Bounds(trace.Updates(), noiseBatches)
	e.Beta = func() fit.Temperature {
		likelihood, err := graphs.Likelihood(t.Model, trace, t.Drawn)
		if err != nil { // the tables overflow at β = 1
			return fit.Temperature{Estimate: fit.Estimate{Value: math.NaN()}}
		}
		return fit.BetaOf(t.Model.Beta, likelihood, states.Chains, trace.Updates()/states.Chains)
	}
	meters := make([]metered, len(t.Drawn))
	parallel.ForWith(len(t.Drawn), func() *meter { return &meter{bounds: bounds} }, func(m *meter, k int) {
		m.Load(trace, &t.Locals[t.Drawn[k]], t.Drawn[k], 0, trace.Updates())
		meters[k] = m.measure()
	})
	// A sampler that moves a share of the sites that a sweep would move repeats its residuals.
	var expected, changes float64
	var locked []int
	for k, m := range meters {
		expected, changes = expected+m.unrest*float64(states.Draws-1)/float64(states.Draws), changes+float64(residual.ChangesOf(states, t.Drawn[k]))
		if !m.movable {
			locked = append(locked, int(t.Drawn[k]))
		}
	}
	e.Pace.Moves, e.Pace.ExpectedMoves = changes, expected
	inflation := min(2*expected/(t.Renewals(states, changes, expected)+1)-1, float64(states.Draws))
	for k, m := range meters {
		for value, p := range m.projections {
			if order != nil {
				p = p.Uncorrelated()
			} else {
				p = p.Inflated(inflation, m.meanSquares[value])
			}
			e.Projections, e.Sites = append(e.Projections, p), append(e.Sites, t.Drawn[k])
		}
	}
	if e.Findings = append(e.Findings, t.LockedFinding(locked)...); order == nil && states.Draws > 1 {
		e.Later = func() tolerance.Errors { return t.Errors(residual.Tail(states, states.Draws/2), nil) }
	}
	return e
}
