package compare

import (
	"cmp"
	"math"
	"slices"

	"samptest/internal/checks/terms"
	"samptest/internal/lists"
	"samptest/internal/parallel"
	"samptest/internal/tails"
)

// tally counts the tests of each kind, and keeps the largest differences, whose p is their own.
type tally struct {
	tests   [kinds]int
	largest [kinds][]Difference
}

const mostOfAKind = 50

func (t *tally) addReady(d Difference) {
	t.tests[d.Kind]++
	t.largest[d.Kind] = append(t.largest[d.Kind], d)
}

func (t *tally) merge(other *tally) {
	for kind := range kinds {
		all := append(t.largest[kind], other.largest[kind]...) //nolint:gocritic // it is stored there below
		slices.SortStableFunc(all, func(a, b Difference) int { return cmp.Compare(a.P, b.P) })
		t.tests[kind], t.largest[kind] = t.tests[kind]+other.tests[kind], all[:min(mostOfAKind, len(all))]
	}
}

// divisor is that of α for one test of a kind.
func (t *tally) divisor(kind Kind) (divisor float64) {
	for _, tests := range t.tests {
		divisor += float64(min(tests, 1) * t.tests[kind])
	}
	return divisor
}

// pairing cuts both sides into equally many batches.
type pairing struct {
	batches *terms.Batches // of one pair each
	samples [2]int
	bounds  [2][]int // of each side's batches
}

// newPairing makes batches that are long beside the correlation of either side. It returns nil
// where that leaves too few.
func (c *Comparison) newPairing(ess float64) *pairing {
	const fewest = 4
	if !(ess >= fewest*terms.Limit.BatchLength) {
		return nil
	}
	p := &pairing{batches: terms.NewBatches(1, int(min(ess/terms.Limit.BatchLength, terms.MostBatches)), 1)}
	for side, s := range c.Sides {
		p.samples[side] = s.Chains * s.Draws
		p.bounds[side] = lists.Bounds(p.samples[side], p.batches.Count())
	}
	return p
}

func (p *pairing) span(side, batch int) (from, to int) {
	return p.bounds[side][batch], p.bounds[side][batch+1]
}

// run does so many jobs, in groups whose results do not depend on the threads.
func (p *pairing) run(found *tally, jobs, group int, job func(t *tester, i int)) *terms.Pool {
	const mostGroups = 64
	group = max(group, jobs/mostGroups)
	pool := terms.NewPool(p.batches, 1)
	for _, t := range parallel.Map((jobs+group-1)/group, func(g int) *tester {
		t := p.newTester()
		for i := g * group; i < min((g+1)*group, jobs); i++ {
			job(t, i)
		}
		t.buffers = [2][]float64{}
		return t
	}) {
		found.merge(&t.found)
		pool.Merge(t.pool)
	}
	return pool
}

// tester runs tests on one thread.
type tester struct {
	*pairing
	found   tally
	pool    *terms.Pool
	changes []float64 // what each pair of batches adds to the difference of the means
	buffers [2][]float64
	equal   [2][terms.MostBatches]float64 // draws in which two variables are
}

func (p *pairing) newTester() *tester {
	return &tester{pairing: p, pool: terms.NewPool(p.batches, 1), changes: make([]float64, p.batches.Count())}
}

// moments are the central ones of a function of a draw, over both sides together.
type moments struct{ second, third, fourth float64 }

// feature is a function of a draw.
type feature struct {
	kind Kind
	name func() string
	sum  func(side, batch int) float64
	tau  float64 // how long a rare event may last, as a share of a side: 1 / ESS

	rough moments        // enough to weigh it in the pool
	exact func() moments // where rough is not, and is dear
	shown *[2]float64    // in place of its means, in the report
}

// test holds the difference of a feature's means against the spread of the batches. Rare events
// can leave that spread small by chance, so a large difference must also stand against the
// feature's own variance and skew.
func (t *tester) test(f feature) {
	const worthALook = 1.5
	if !(f.rough.second > 0) {
		return
	}
	var means [2]float64
	for batch := range t.changes {
		t.changes[batch] = 0
		for side, sign := range [...]float64{Old: -1, New: 1} {
			from, to := t.span(side, batch)
			sum := f.sum(side, batch)
			means[side] += sum / float64(t.samples[side])
			t.changes[batch] += sign * sum / float64((to-from)*len(t.changes))
		}
	}
	difference, variance := t.batches.Spread(t.changes)
	s := t.score(f.rough, f.tau, difference, variance)
	t.pool.Add(s, t.changes)
	if t.found.tests[f.kind]++; f.exact != nil {
		if difference*difference <= worthALook*worthALook*variance || !t.mayBeKept(f.kind, difference/math.Sqrt(variance)) {
			return
		}
		s = t.score(f.exact(), f.tau, difference, variance)
	}
	if z := s.Z(1); t.mayBeKept(f.kind, z) {
		d := Difference{f.kind, f.name(), *cmp.Or(f.shown, &means), z, tails.TwoSided(z, t.batches.DF())}
		kept := t.found.largest[f.kind]
		at, _ := slices.BinarySearchFunc(kept, d, func(a, b Difference) int { return cmp.Compare(math.Abs(b.Z), math.Abs(a.Z)) })
		t.found.largest[f.kind] = slices.Insert(kept, at, d)[:min(len(kept)+1, mostOfATester)]
	}
}

const mostOfATester = 10

func (t *tester) mayBeKept(kind Kind, z float64) bool {
	kept := t.found.largest[kind]
	return len(kept) < mostOfATester || math.Abs(z) > math.Abs(kept[len(kept)-1].Z)
}

// score gives the difference the cumulants that it has if the laws agree.
func (t *tester) score(m moments, tau, difference, variance float64) terms.Score {
	weights := [2]float64{1 / float64(t.samples[Old]), 1 / float64(t.samples[New])}
	s := terms.Score{
		Sum: difference, Variance: m.second * (weights[Old] + weights[New]),
		ThirdCumulant: m.third * (weights[New]*weights[New] - weights[Old]*weights[Old]),
		Jump:          math.Sqrt(m.fourth/m.second) * max(weights[Old], weights[New]),
	}
	s.Inflation = variance / s.Variance
	return s.Lasting(s.Variance, tau*float64(min(t.samples[Old], t.samples[New])))
}

// testValues tests a feature that is given for each draw.
func (t *tester) testValues(f feature, values [2][]float64) {
	f.rough, f.sum = momentsOf(values), func(side, batch int) (sum float64) {
		from, to := t.span(side, batch)
		for _, x := range values[side][from:to] {
			sum += x
		}
		return sum
	}
	t.test(f)
}

// filled returns buffers with a value for each draw. They are valid until the next call.
func (t *tester) filled(fill func(side int, values []float64)) [2][]float64 {
	for side, samples := range t.samples {
		t.buffers[side] = lists.Resize(t.buffers[side], samples)
		fill(side, t.buffers[side])
	}
	return t.buffers
}

func momentsOf(values [2][]float64) (m moments) {
	count, first, shift := float64(len(values[Old])+len(values[New])), values[Old][0], 0.0
	for _, side := range values {
		for _, x := range side {
			shift += x - first // which leaves a constant exactly so
		}
	}
	for _, side := range values {
		for _, x := range side {
			m.add(x-first-shift/count, 1/count)
		}
	}
	return m
}

func (m *moments) add(deviation, share float64) {
	square := deviation * deviation
	m.second, m.third, m.fourth = m.second+share*square, m.third+share*square*deviation, m.fourth+share*square*square
}
