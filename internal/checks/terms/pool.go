package terms

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"samptest/internal/tails"
)

// Pool adds up the squares of many scores, to find small errors that are spread over many of them.
//
// It keeps only products of sums from different batches. Those have mean zero however the scores
// depend on each other, and their own sizes give the statistic's variance and third cumulant.
type Pool struct {
	batches       *Batches
	joined, count int // batches that count as one, and how many that leaves
	floor         float64
	scores        int
	products      []float64 // upper triangle, by pair of batches

	waiting int
	scratch []float32 // the products of those that wait
	buffer  []float32 // a row of standardised sums for each batch
}

const poolBuffer = 128

// NewPool prepares for scores whose inflation is at least the floor.
func NewPool(b *Batches, floor float64) *Pool {
	return NewLargePool(b, floor, 0)
}

// NewLargePool is for so many scores. Each costs the square of the number of batches, so very many
// are pooled over a quarter as many, which gives up a twentieth of the products.
func NewLargePool(b *Batches, floor float64, scores int) *Pool {
	const many, fewest = 1 << 18, MostBatches / 4
	p := &Pool{batches: b, joined: 1, floor: floor}
	if scores > many {
		p.joined = max(1, b.Count()/fewest)
	}
	p.count = (b.Count() + p.joined - 1) / p.joined
	p.products, p.buffer = make([]float64, p.count*p.count), make([]float32, p.count*poolBuffer)
	p.scratch = make([]float32, p.count*p.count)
	return p
}

// Add takes a score with its sum in each batch. It leaves out a score of rare events, which is
// too skewed for this test.
func (p *Pool) Add(s Score, sums []float64) {
	if !s.Frequent(p.floor) {
		return
	}
	scale := p.scale(s)
	for place := p.waiting; len(sums) > 0; place += poolBuffer {
		sum, joined := 0.0, min(p.joined, len(sums))
		for _, x := range sums[:joined] {
			sum += x
		}
		p.buffer[place], sums = float32(sum*scale), sums[joined:]
	}
	p.added()
}

func (p *Pool) scale(s Score) float64 { return 1 / math.Sqrt(s.Variance*p.floor) }

func (p *Pool) added() {
	p.scores++
	if p.waiting++; p.waiting == poolBuffer {
		p.flush()
	}
}

func (p *Pool) flush() {
	if p.waiting == 0 {
		return
	}
	n := p.count
	products := blas32.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: p.scratch}
	blas32.Syrk(blas.NoTrans, 1, blas32.General{Rows: n, Cols: p.waiting, Stride: poolBuffer, Data: p.buffer}, 0, products)
	for i, product := range products.Data {
		p.products[i] += float64(product)
	}
	p.waiting = 0
}

// Merge adds the scores of another pool on the same batches.
func (p *Pool) Merge(other *Pool) {
	other.flush()
	p.scores += other.scores
	floats.Add(p.products, other.products)
}

// Test gives the evidence of the scores together, which the detail names.
func (p *Pool) Test(detail string) Evidence {
	n := p.count
	if n < Limit.FewBatches {
		return Skip(NoBatches)
	}
	if p.scores == 0 {
		return Skip("too few events")
	}
	p.flush()
	apart := mat.NewDense(n, n, nil)
	for a := range n {
		for b := a + 1; b < n; b++ {
			if b > a+1 || !p.batches.follows(b*p.joined) {
				apart.Set(a, b, p.products[a*n+b])
				apart.Set(b, a, p.products[a*n+b])
			}
		}
	}
	var squared mat.Dense
	squared.Mul(apart, apart)
	variance := 2 * squared.Trace()
	thirdCumulant := 8 * floats.Dot(squared.RawMatrix().Data, apart.RawMatrix().Data)
	return Evidence{P: tails.Skewed(mat.Sum(apart), variance, thirdCumulant), Tests: 1, Detail: detail}
}
