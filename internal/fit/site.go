package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/lists"
	"samptest/internal/updates"
)

// priorPrecision is that of a weak normal prior, of standard deviation 2, on each term of a
// field. It decides only what the draws leave open, such as the bias of a site that never moves.
const priorPrecision = 0.25

// determined reports whether the draws, more than the prior, made a variance as small as it is.
func determined(variance, priorPrecision float64) bool { return variance*priorPrecision < 0.25 }

// site is a thread's room for the regression of one site.
type site struct {
	updates.Cells
	inputs                     []int32
	terms, fields              []float64
	residuals, weights, matrix []float64
}

func newSite() *site { return &site{} }

func (s *site) load(t *updates.Trace, site int32, batches []int) {
	s.inputs = t.Neighbours(s.inputs[:0], site)
	s.LoadBatches(t, site, s.inputs, batches)
	s.fields, s.residuals, s.weights = lists.Resize(s.fields, s.Len()), lists.Resize(s.residuals, s.Len()), lists.Resize(s.weights, s.Len())
}

// respond turns the cells' fields into residuals and variances, and returns the log-likelihood.
func (s *site) respond() (height float64) {
	likely := 1.0 // a running product spares most logarithms
	counts, sums := s.Count[:len(s.fields)], s.Sum[:len(s.fields)]
	residuals, weights := s.residuals[:len(s.fields)], s.weights[:len(s.fields)]
	for i, field := range s.fields {
		law := updates.Respond(field)
		residuals[i], weights[i] = law.Residual(sums[i], counts[i]), counts[i]*law.Variance()
		height += (sums[i] - counts[i]*law.Likely) * field
		if counts[i] > 1 {
			height += counts[i] * math.Log1p(-law.Unlikely)
		} else if likely *= 1 - law.Unlikely; likely < 1e-200 {
			height, likely = height+math.Log(likely), 1
		}
	}
	return height + math.Log(likely)
}

// concave is a function to maximise.
type concave interface {
	// evaluate returns the height at a point, and keeps the derivatives there.
	evaluate(point []float64) float64
	// newton returns Newton's step from the point last evaluated, its largest part in standard
	// errors, and about the most that it changes a field.
	newton() (step []float64, standardErrors, reach float64)
}

// climb moves a point to the maximum by Newton's method, halving the steps that go downhill.
func climb(f concave, point []float64) {
	const (
		mostEvaluations = 100
		longestReach    = 4
		// A step leaves an error of about its length times its reach.
		closeEnough = 0.05
	)
	height, trial := f.evaluate(point), make([]float64, len(point))
	step, length, reach := f.newton()
	share := min(1, longestReach/reach)
	for range mostEvaluations {
		if sum := floats.Sum(step); math.IsNaN(sum) || math.IsInf(sum, 0) {
			return // terms near the limit of 1e100 overflow
		}
		for k := range trial {
			trial[k] = point[k] + share*step[k]
		}
		if length*reach < closeEnough {
			copy(point, trial)
			return
		}
		if next := f.evaluate(trial); next >= height {
			copy(point, trial)
			height = next
			step, length, reach = f.newton()
			share = min(1, longestReach/reach)
		} else if share /= 2; share*length < closeEnough*closeEnough {
			f.evaluate(point)
			return
		}
	}
}
