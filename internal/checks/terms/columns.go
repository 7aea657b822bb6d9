package terms

import "samptest/internal/kernel/vector"

// Columns scores several series side by side, from their sums in each batch in fixed point. A dense
// model has millions of series. A thread reuses one.
type Columns struct {
	batches    *Batches
	scales     []vector.Scale
	deviations vector.Deviations
}

// NewColumns prepares for series that are cut into the batches.
func NewColumns(b *Batches) *Columns {
	c := &Columns{batches: b, scales: make([]vector.Scale, b.Count())}
	for batch := range c.scales {
		from, to := b.Span(batch)
		if c.scales[batch].Share = float64(to-from) / float64(b.Samples()); b.follows(batch) {
			c.scales[batch].Follows = 1
		}
	}
	return c
}

// SetUnits gives the unit of each column's sum in one batch.
func (c *Columns) SetUnits(batch int, units [vector.Columns]float64) { c.scales[batch].Units = units }

// Load takes every stride-th row as the sums of a batch.
func (c *Columns) Load(rows []vector.Fixed, stride int) {
	vector.Paths[0].Deviate(&c.deviations, rows, stride, c.scales)
}

// Single is Moments.Single for one column. It adds the score to a pool.
func (c *Columns) Single(column int, m Moments, step float64, pool *Pool) Score {
	d, count := &c.deviations, len(c.scales)
	s := m.score(d.Running[count-1][column], c.batches.variance(d.Squares[column], d.Neighbours[column]), step)
	if s.uneven() {
		sums := make([]float64, count)
		for batch := range sums {
			sums[batch] = d.Values[batch][column]
		}
		s.Oddest = oddest(sums)
	}
	if s = s.known(c.batches); s.Frequent(pool.floor) {
		scale, before := pool.scale(s), 0.0
		for k := range pool.count {
			upTo := d.Running[min(count, (k+1)*pool.joined)-1][column]
			pool.buffer[k*poolBuffer+pool.waiting], before = float32((upTo-before)*scale), upTo
		}
		pool.added()
	}
	return s
}
