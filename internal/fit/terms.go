package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"samptest/internal/lists"
	"samptest/internal/parallel"
	"samptest/internal/updates"
)

// MaxProducts limits the pairs of terms that share a site. The fit keeps a number for each.
const MaxProducts = 100_000_000

// MaxDegree limits the neighbours of a site whose own updates are fitted, since the information
// of each such site is inverted. A site with more is a hub.
const MaxDegree = 2048

// withoutHubs takes the hubs as clamped. Their couplings still show in their neighbours' updates.
func withoutHubs(t *updates.Trace) (rest *updates.Trace, hubs []int32) {
	hubs = slices.DeleteFunc(slices.Clone(t.Free), func(site int32) bool { return len(t.Graph.Links(int(site))) <= MaxDegree })
	return t.Clamping(hubs), hubs
}

// terms is the pseudo-likelihood of all biases and then all couplings, each times β.
//
// A coupling enters the regressions of both its sites. An end is one term in one site's
// regression, and the information matrix is the sum of a small block for each site's ends.
type terms struct {
	*updates.Trace
	centre, precision []float64 // of each term's prior

	termOf               []int32   // by end
	firstEnd, firstEntry []int     // by free site, and one more
	blocks               []float64 // upper triangles, packed
	byEnd                []float64 // room for a product
	// At the point last evaluated: the slope by term and by end, and the height by free site.
	evaluated, slope, scores, heights []float64
}

// newTerms returns nil for a model past MaxProducts.
func newTerms(t *updates.Trace, beta float64) *terms {
	p := &terms{Trace: t, firstEnd: []int{0}, firstEntry: []int{0}, centre: slices.Concat(t.Model.H, t.Model.J)}
	for i, site := range t.Free {
		links := t.Graph.Links(int(site))
		p.termOf = append(p.termOf, site)
		for _, link := range links {
			p.termOf = append(p.termOf, int32(t.Model.Sites())+link.Edge)
		}
		p.firstEnd, p.firstEntry = append(p.firstEnd, len(p.termOf)), append(p.firstEntry, p.firstEntry[i]+(len(links)+1)*(len(links)+2)/2)
	}
	if p.firstEntry[len(t.Free)] > MaxProducts {
		return nil
	}
	floats.Scale(beta, p.centre)
	p.precision = slices.Repeat([]float64{priorPrecision}, len(p.centre))
	p.blocks, p.byEnd = make([]float64, p.firstEntry[len(t.Free)]), make([]float64, len(p.termOf))
	p.slope, p.scores, p.heights = make([]float64, len(p.centre)), make([]float64, len(p.termOf)), make([]float64, len(t.Free))
	return p
}

func (p *terms) ends(i int) []int32 { return p.termOf[p.firstEnd[i]:p.firstEnd[i+1]] }

func (p *terms) block(i int) blas64.SymmetricPacked {
	return blas64.SymmetricPacked{Uplo: blas.Upper, N: len(p.ends(i)), Data: p.blocks[p.firstEntry[i]:p.firstEntry[i+1]]}
}

// pick copies the i-th free site's terms out of all terms.
func (p *terms) pick(s *site, i int, all []float64) []float64 {
	s.terms = s.terms[:0]
	for _, term := range p.ends(i) {
		s.terms = append(s.terms, all[term])
	}
	return s.terms
}

// gather adds what each end holds to its term.
func (p *terms) gather(byTerm, byEnd []float64) {
	for end, term := range p.termOf {
		byTerm[term] += byEnd[end]
	}
}

func (p *terms) evaluate(point []float64) float64 {
	whole := []int{0, p.Samples()}
	parallel.ForWith(len(p.Free), newSite, func(s *site, i int) {
		s.load(p.Trace, p.Free[i], whole)
		s.Fields(s.fields, p.pick(s, i, point))
		p.heights[i] = s.respond()
		s.Sums(p.scores[p.firstEnd[i]:p.firstEnd[i+1]], s.residuals, 0, s.Len())
		s.matrix = lists.Resize(s.matrix, s.Size()*s.Size())
		s.Gram(s.matrix, s.weights)
		packed, size := p.block(i).Data, s.Size()
		for row := range size {
			packed = packed[copy(packed, s.matrix[row*size+row:(row+1)*size]):]
		}
	})
	height := floats.Sum(p.heights)
	for term, value := range point {
		p.slope[term] = p.precision[term] * (p.centre[term] - value)
		height += p.slope[term] * (value - p.centre[term]) / 2
	}
	p.gather(p.slope, p.scores)
	p.evaluated = append(p.evaluated[:0], point...)
	return height
}

func (p *terms) newton() (step []float64, standardErrors, reach float64) {
	diagonal := p.diagonal(p.precision)
	step = p.solve(p.slope, p.precision)
	for term, move := range step {
		standardErrors = max(standardErrors, math.Abs(move)*math.Sqrt(diagonal[term]))
	}
	for i := range p.Free {
		squares := 0.0
		for _, term := range p.ends(i) {
			squares += step[term] * step[term]
		}
		reach = max(reach, 2*math.Sqrt(squares))
	}
	return step, standardErrors, reach
}

// diagonal is that of the information plus a prior's precision.
func (p *terms) diagonal(precision []float64) []float64 {
	diagonal := slices.Clone(precision)
	for i := range p.Free {
		ends, packed := p.ends(i), p.block(i).Data
		for k, term := range ends {
			diagonal[term], packed = diagonal[term]+packed[0], packed[len(ends)-k:]
		}
	}
	return diagonal
}

// addProduct adds the information times x to sum.
func (p *terms) addProduct(sum, x []float64) {
	const sitesInJob = 256
	parallel.ForWith((len(p.Free)+sitesInJob-1)/sitesInJob, newSite, func(s *site, job int) {
		for i := job * sitesInJob; i < min((job+1)*sitesInJob, len(p.Free)); i++ {
			block := p.block(i)
			blas64.Spmv(1, block, blas64.Vector{N: block.N, Inc: 1, Data: p.pick(s, i, x)},
				0, blas64.Vector{N: block.N, Inc: 1, Data: p.byEnd[p.firstEnd[i]:p.firstEnd[i+1]]})
		}
	})
	p.gather(sum, p.byEnd)
}

// solve finds x in (information + precision)·x = b, by conjugate gradients scaled by the diagonal.
func (p *terms) solve(b, precision []float64) []float64 {
	const mostSteps, closeEnough = 1000, 1e-3 // in standard errors
	diagonal, left := p.diagonal(precision), slices.Clone(b)
	x, direction := make([]float64, len(b)), make([]float64, len(b))
	scaled, product, before := make([]float64, len(b)), make([]float64, len(b)), math.Inf(1)
	for range mostSteps {
		floats.DivTo(scaled, left, diagonal)
		size, worst := floats.Dot(left, scaled), 0.0
		for term := range left {
			worst = max(worst, left[term]*scaled[term])
		}
		if !(worst > closeEnough*closeEnough) {
			break
		}
		floats.AddScaledTo(direction, scaled, size/before, direction)
		p.addProduct(floats.MulTo(product, precision, direction), direction)
		length := size / floats.Dot(direction, product)
		floats.AddScaled(x, length, direction)
		floats.AddScaled(left, -length, product)
		before = size
	}
	return x
}
