package fit

import (
	"math"

	"samptest/internal/stats"

	"gonum.org/v1/gonum/floats"
)

// Likelihood gives the slope and the negative curvature, in β, of each sample's log
// pseudo-likelihood. Samples go chain by chain. It is concave for any model whose log π is linear in β.
type Likelihood func(beta float64) (score, information []float64)

// Temperature is the β that fits draws best.
type Temperature struct {
	// Estimate is infinite if no site ever went against its field, and NaN if no field was felt.
	Estimate
	// Bound is, for an infinite estimate, the β nearest 0 that the draws allow at 95%.
	Bound float64
	// Drift is the change of β from the start of the run to its end, along a straight line.
	Drift Estimate
	// Stretches holds β in equal parts of the run, in order.
	Stretches []Estimate
}

// Interval holds the true β with chance 1 − alpha.
func (t Temperature) Interval(alpha float64) (low, high float64) {
	if math.IsInf(t.Value, 0) {
		return min(t.Bound, t.Value), max(t.Bound, t.Value)
	}
	return t.Estimate.Interval(alpha)
}

// finite is a β that describes the draws even where the best one is infinite or undefined.
func (t Temperature) finite() float64 {
	if math.IsInf(t.Value, 0) || math.IsNaN(t.Value) {
		return t.Bound
	}
	return t.Value
}

// BetaOf maximises a likelihood of chains × draws samples. Any start will do, and a near one saves passes.
func BetaOf(start float64, likelihood Likelihood, chains, draws int) Temperature {
	beta, score, information := maximise(start, likelihood)
	if math.IsInf(beta, 0) {
		return Temperature{Estimate: Estimate{beta, math.NaN(), 0}, Bound: leastBeta(likelihood, beta), Drift: undetermined}
	}
	if math.IsNaN(beta) {
		return Temperature{Estimate: undetermined, Drift: undetermined}
	}
	r := run{chains, draws, score, information}
	return Temperature{Estimate: r.along(beta, func(int) float64 { return 1 }), Drift: r.drift(), Stretches: r.stretches(beta)}
}

// maximise takes Newton steps inside a bracket, and returns the scores at the maximum.
func maximise(beta float64, likelihood Likelihood) (best float64, score, information []float64) {
	const (
		mostSteps  = 500
		closeStep  = 1e-3 // of β; the error after such a step is of the order of its square
		closeScore = 1e-3 // in standard errors
	)
	low, high, before := math.Inf(-1), math.Inf(1), 0.0
	for range mostSteps {
		score, information = likelihood(beta)
		slope, curvature := floats.Sum(score), floats.Sum(information)
		step, flat := slope/curvature, slope*slope <= closeScore*closeScore*curvature
		switch {
		case curvature == 0 && beta == 0:
			return math.NaN(), nil, nil
		case flat && curvature < before/2: // the slope fades only because the information does
			return math.Copysign(math.Inf(1), beta), nil, nil
		case flat && before > 0 || math.Abs(step) <= closeStep*math.Abs(beta) || slope == 0 && curvature > 0:
			floats.AddScaled(score, -step, information)
			return beta + step, score, information
		case slope > 0:
			low = beta
		default:
			high = beta
		}
		// From 0 the steps approach the maximum from one side, so 0 is the safe place to go back to.
		switch next := beta + step; {
		case low < 0 && high > 0 && !(next*beta > 0) && beta != 0:
			beta = 0
		case next > low && next < high:
			beta = next
		default:
			beta = (low + high) / 2
		}
		before = curvature
	}
	return beta, score, information
}

// leastBeta finds where a score test would begin to accept, on the way to an infinite maximum.
func leastBeta(likelihood Likelihood, towards float64) float64 {
	const critical = 3.84 // χ² of one degree of freedom, at 95%
	rejects := func(beta float64) (bool, float64) {
		score, information := likelihood(beta)
		slope, curvature := floats.Sum(score), floats.Sum(information)
		return slope*slope > critical*pairedEnds*curvature, slope / curvature
	}
	rejected, beta := 0.0, 0.0
	for goOn, step := rejects(beta); goOn; goOn, step = rejects(beta) {
		rejected, beta = beta, beta+math.Copysign(step, towards)
	}
	rejected, _ = stats.Bisect(rejected, beta, 8, func(beta float64) bool {
		goOn, _ := rejects(beta)
		return goOn
	})
	return rejected
}
