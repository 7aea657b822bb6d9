package balance

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/checks/terms"
	"samptest/internal/lists"
)

// The directions in which all sites' residuals are summed.
const (
	AlongField = iota
	AlongCouplings
	AlongBiases
	AlongOne
	AlongCurve
	directions
)

// tally sums one site's residuals r = s − tanh ℓ against 1, each neighbour, and each direction.
type tally struct {
	neighbourhood
	batches *terms.Batches

	sums      [][]float64 // by batch: first of r, then of r·sⱼ for each link
	curveSums []float64
	cumulants []float64 // of r·sⱼ
	moments   [directions]terms.Moments
	unrest    float64 // the flips expected if the site were redrawn after every sample

	byPattern, cumulantByPattern [][256]float64
	pullBuffer, cumulantBuffer   []float64

	bins                    [2 * pullBins]struct{ count, pulls float64 } // by pull and then by spin
	lowestPull, binsPerUnit float64
}

func (t *tally) measure(site int) {
	// A group's table is summed once a batch, so it should be shorter than a batch.
	_, length := t.batches.Span(0)
	t.load(site, 0, t.spins.Words(), min(8, max(2, bits.Len(uint(length))-2)))
	groups := len(t.patterns)
	t.byPattern, t.cumulantByPattern = lists.Resize(t.byPattern, groups), lists.Resize(t.cumulantByPattern, groups)
	t.cumulants = lists.Resize(t.cumulants, len(t.couplings))
	if t.start(len(t.couplings)); t.tabulated() {
		t.countPatterns()
	} else {
		t.visitSamples()
	}
	for group := range groups {
		fold(&t.cumulantByPattern[group], len(t.group(group)), func(k int, sum float64) { t.cumulants[group*t.width+k] = sum })
	}
	t.finish()
}

// start makes room for the site that was described, and for the sums of so many links.
func (t *tally) start(links int) {
	t.sums = lists.Resize(t.sums, 1+links)
	for i := range t.sums {
		t.sums[i] = lists.Resize(t.sums[i], t.batches.Count())
	}
	t.curveSums = lists.Resize(t.curveSums, t.batches.Count())
	t.moments, t.unrest = [directions]terms.Moments{}, 0

	reach := floats.Norm(t.couplings, 1)
	t.lowestPull = max(-reach, -strongestField-t.bias)
	t.binsPerUnit = (pullBins - 1) / max(min(reach, strongestField-t.bias)-t.lowestPull, 1e-300)
}

func (t *tally) finish() {
	one := t.moments[AlongOne]
	t.moments[AlongBiases].Add(one.Variance, one.ThirdCumulant, one.Squares, t.bias)
}

// linkMoments are those of the residuals times a neighbour, which only turns their third cumulant.
func (t *tally) linkMoments(cumulant float64) terms.Moments {
	moments := t.moments[AlongOne]
	moments.ThirdCumulant = cumulant
	return moments
}

// countPatterns does the arithmetic once for each pattern of a site and its neighbours.
func (t *tally) countPatterns() {
	size := 2 << len(t.couplings)
	var residuals, curves, totals [256]float64
	for pattern := range size {
		spin, pull := t.cell(pattern)
		law := Respond(t.bias + pull)
		residuals[pattern] = law.Residual(spin, 1)
		curves[pattern] = residuals[pattern] * curve(law)
	}
	var counts [2][256]int32 // two, so that equal patterns in a row do not wait for each other
	for batch := range t.batches.Count() {
		from, to := t.batches.Span(batch)
		patterns := t.patterns[0][from:to]
		for ; len(patterns) >= 2; patterns = patterns[2:] {
			counts[0][patterns[0]]++
			counts[1][patterns[1]]++
		}
		for _, pattern := range patterns {
			counts[0][pattern]++
		}
		curveSum := 0.0
		for pattern := range size {
			count := float64(counts[0][pattern] + counts[1][pattern])
			counts[0][pattern], counts[1][pattern] = 0, 0
			totals[pattern] += count
			t.byPattern[0][pattern&(size/2-1)] += count * residuals[pattern]
			curveSum += count * curves[pattern]
		}
		t.closeBatch(batch, curveSum)
	}
	for pattern, count := range totals[:size] {
		spin, pull := t.cell(pattern)
		t.cumulantByPattern[0][pattern&(size/2-1)] += t.addMoments(count, spin, pull)
	}
}

// addMoments takes so many samples with one spin and pull, and returns their third cumulant.
func (t *tally) addMoments(count, spin, pull float64) (cumulant float64) {
	law := Respond(t.bias + pull)
	r, variance := law.Residual(spin, 1), count*law.Variance()
	cumulant, square := variance*skewness(law), count*r*r
	t.moments[AlongOne].Add(variance, cumulant, square, 1)
	t.moments[AlongField].Add(variance, cumulant, square, t.bias+pull)
	t.moments[AlongCouplings].Add(variance, cumulant, square, pull)
	t.moments[AlongCurve].Add(variance, cumulant, square, curve(law))
	t.unrest += count * math.Abs(r) / 2
	return cumulant
}

// Moments need far fewer digits than sums do, so they come from a histogram of the pull.
const pullBins = 128

// visitSamples serves a site with too many neighbours to count their patterns.
func (t *tally) visitSamples() {
	for batch := range t.batches.Count() {
		from, to := t.batches.Span(batch)
		t.pullBuffer, t.cumulantBuffer = lists.Resize(t.pullBuffer, to-from), lists.Resize(t.cumulantBuffer, to-from)
		t.pulls(from, t.pullBuffer)
		residuals, cumulants := t.pullBuffer, t.cumulantBuffer[:len(t.pullBuffer)]
		curveSum, _ := t.respond(from, residuals, cumulants)
		for group, patterns := range t.patterns {
			byPattern, cumulantByPattern := &t.byPattern[group], &t.cumulantByPattern[group]
			for i, pattern := range patterns[from:][:len(residuals)] {
				byPattern[pattern] += residuals[i]
				cumulantByPattern[pattern] += cumulants[i]
			}
		}
		t.closeBatch(batch, curveSum)
	}
	t.addBins()
}

// respond turns the pulls from a sample on into residuals, in place, and gives their third
// cumulants. It counts the pulls in the bins, and returns the residuals' sums along the curve and the pull.
func (t *tally) respond(from int, pulls, cumulants []float64) (curveSum, pullSum float64) {
	bias, own, low, binsPerUnit := t.bias, t.own, t.lowestPull, t.binsPerUnit
	for i, pull := range pulls {
		up := int(own[(from+i)>>6] >> ((from + i) & 63) & 1)
		law := Respond(bias + pull)
		r := law.Residual(float64(2*up-1), 1)
		curveSum, pullSum = curveSum+r*curve(law), pullSum+r*pull
		pulls[i], cumulants[i] = r, law.Variance()*skewness(law)
		bin := &t.bins[2*min(max(int((pull-low)*binsPerUnit), 0), pullBins-1)+up]
		bin.count++
		bin.pulls += pull
	}
	return curveSum, pullSum
}

// addBins empties the bins into the moments.
func (t *tally) addBins() {
	for i, bin := range t.bins {
		if bin.count > 0 {
			t.addMoments(bin.count, float64(i%2*2-1), bin.pulls/bin.count)
		}
	}
	clear(t.bins[:])
}

func (t *tally) closeBatch(batch int, curveSum float64) {
	t.curveSums[batch] = curveSum
	for group := range t.patterns {
		sums := t.sums[1+group*t.width:]
		t.sums[0][batch] = fold(&t.byPattern[group], len(t.group(group)), func(k int, sum float64) { sums[k][batch] = sum })
	}
}

// fold empties a table by pattern of so many spins. It reports the table's sum weighted by each
// spin, and returns the plain sum.
func fold(table *[256]float64, spins int, report func(k int, sum float64)) float64 {
	for k := spins - 1; k >= 0; k-- {
		down, up := table[:1<<k], table[1<<k:][:1<<k]
		sum := 0.0
		for i, x := range up {
			sum += x - down[i]
			down[i], up[i] = down[i]+x, 0
		}
		report(k, sum)
	}
	total := table[0]
	table[0] = 0
	return total
}
