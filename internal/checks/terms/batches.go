package terms

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// MostBatches gives Student's t enough degrees of freedom while a batch stays long.
const MostBatches = 64

// Batches cuts samples, which lie chain after chain, into runs that are nearly independent:
// groups of whole chains where there are many, and otherwise equal parts of each chain.
type Batches struct {
	// Independent says that the samples themselves are, so that a known variance needs no inflation.
	Independent bool

	bounds   []int // batch b holds samples bounds[b] … bounds[b+1]−1
	perChain int
}

// NewBatches cuts no chain into parts shorter than the given length.
func NewBatches(chains, draws int, shortest float64) *Batches {
	b := &Batches{perChain: max(1, min(MostBatches/chains, int(float64(draws)/shortest)))}
	groups := min(chains, MostBatches)
	for group := range groups {
		first := group * chains / groups * draws
		for part := range b.perChain {
			b.bounds = append(b.bounds, first+part*draws/b.perChain)
		}
	}
	b.bounds = append(b.bounds, chains*draws)
	return b
}

// IndependentBatches cuts samples that are independent.
func IndependentBatches(samples int) *Batches {
	b := NewBatches(samples, 1, 1)
	b.Independent = true
	return b
}

// Count is the number of batches.
func (b *Batches) Count() int { return len(b.bounds) - 1 }

// Samples is the number of samples in all batches.
func (b *Batches) Samples() int { return b.bounds[b.Count()] }

// Span gives a batch's samples, from … to−1.
func (b *Batches) Span(batch int) (from, to int) { return b.bounds[batch], b.bounds[batch+1] }

// Bounds gives the first sample of each batch, and then the number of samples.
func (b *Batches) Bounds() []int { return b.bounds }

// follows reports whether a batch continues the chain of the one before.
func (b *Batches) follows(batch int) bool { return batch%b.perChain > 0 }

// DF is the degrees of freedom of a variance that the batches estimate.
func (b *Batches) DF() float64 { return float64(b.Count() - 1) }

// KnownDF is the degrees of freedom of a variance that is known if the samples are independent.
func (b *Batches) KnownDF() float64 {
	if b.Independent {
		return math.Inf(1)
	}
	return b.DF()
}

// Sums adds up a series in each batch.
func (b *Batches) Sums(series []float64) []float64 {
	sums := make([]float64, b.Count())
	for batch := range sums {
		sums[batch] = floats.Sum(series[b.bounds[batch]:b.bounds[batch+1]])
	}
	return sums
}

// Spread returns the total of the batches' sums and that total's variance, which includes any
// positive covariance between neighbouring batches of one chain.
func (b *Batches) Spread(sums []float64) (total, variance float64) {
	total = floats.Sum(sums)
	mean := total / float64(b.Samples())
	var squares, neighbours, previous float64
	part := 0
	for batch, sum := range sums {
		deviation := sum - mean*float64(b.bounds[batch+1]-b.bounds[batch])
		squares += deviation * deviation
		if part > 0 {
			neighbours += deviation * previous
		}
		if previous, part = deviation, part+1; part == b.perChain {
			part = 0
		}
	}
	return total, b.variance(squares, neighbours)
}

// variance takes the sums of the deviations' squares, and of their products with their neighbours.
func (b *Batches) variance(squares, neighbours float64) float64 {
	return (squares + 2*max(0, neighbours)) * float64(b.Count()) / max(1, b.DF())
}

// Subsample spreads at most so many samples over the batches. It returns them with batches of
// their own, in which each sample takes the given number of places.
func (b *Batches) Subsample(most, places int) (samples []int, batches *Batches) {
	batches = &Batches{bounds: []int{0}, perChain: 1}
	stride := max(1, float64(b.Samples())/float64(most))
	for position, batch := 0.0, 0; batch < b.Count(); batch++ {
		for ; int(position) < b.bounds[batch+1]; position += stride {
			samples = append(samples, int(position))
		}
		if len(samples)*places > batches.Samples() {
			batches.bounds = append(batches.bounds, len(samples)*places)
		}
	}
	return samples, batches
}
