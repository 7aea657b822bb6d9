package stepwise

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/checks/factor/residual"
	"samptest/internal/checks/tolerance"
	graphs "samptest/internal/factor"
	"samptest/internal/kernel/vector"
	"samptest/internal/lists"
)

// metered is what one site shows.
type metered struct {
	projections []tolerance.Projection // by value; of two values, only the first
	meanSquares []float64
	unrest      float64
	movable     bool
}

// meter is a thread's room for one site. It measures all values at once, each in a lane of its own.
//
// The features are the levels, then w, and then w in each row of each part. So w alone is like a
// part with one row.
type meter struct {
	graphs.View
	metered
	bounds []int

	size, lanes  int
	starts, rows []int     // for w and then each part: its first feature times the lanes, and its row
	gram         []float64 // by feature, feature and lane
	sums         []float64 // by batch, feature and lane
	x            []float64 // by lane
	oneGram      []float64
}

func (m *meter) measure() metered {
	values := m.States
	if m.lanes = (values + 3) &^ 3; values == 2 {
		values, m.lanes = 1, 1
	}
	m.metered, m.size = metered{meanSquares: make([]float64, values)}, featuresOf(m.Local)
	m.starts = append(m.starts[:0], levels*m.lanes, (levels+1)*m.lanes)
	for k := range m.Parts {
		m.starts = append(m.starts, m.starts[k+1]+m.Parts[k].Count*m.lanes)
	}
	batches := len(m.bounds) - 1
	m.gram, m.sums, m.x = lists.Zeroed(m.gram, m.size*m.size*m.lanes), lists.Zeroed(m.sums, batches*m.size*m.lanes), lists.Zeroed(m.x, m.lanes)
	m.Walk(m.bounds, m.addSums, m.addProducts)
	for value := range values {
		m.oneGram = m.lane(m.oneGram, m.gram, value)
		sums := slices.Collect(slices.Chunk(m.lane(nil, m.sums, value), m.size))
		m.projections = append(m.projections, tolerance.Project(m.oneGram, sums, m.bounds))
	}
	return m.metered
}

// lane copies out one value's numbers.
func (m *meter) lane(one, all []float64, value int) []float64 {
	one = lists.Resize(one, len(all)/m.lanes)
	for k := range one {
		one[k] = all[k*m.lanes+value]
	}
	return one
}

func levelOf(chance float64) int { return min(levels-1, int(chance*levels)) }

// addToFeatures adds x at w and at each part's row, from the given one of those on.
func (m *meter) addToFeatures(numbers []float64, from int) {
	vector.Paths[0].AddToRows(numbers, m.starts[from:], m.rows[from:], m.x)
}

func (m *meter) addSums(batch int, c *graphs.Context, counts []float64) {
	total, sums := floats.Sum(counts), m.sums[batch*m.size*m.lanes:]
	for value := range m.meanSquares {
		p, drawn := c.Law[value], counts[value]
		sums[levelOf(p)*m.lanes+value] += drawn - total*p
		m.x[value] = p * (1 - p) * (drawn - total*p)
		m.meanSquares[value] += residual.IndicatorMoments(p, drawn, total).Squares / float64(len(m.Drawn))
	}
	m.rows = append(append(m.rows[:0], 0), c.Rows...)
	m.addToFeatures(sums, 0)
}

func (m *meter) addProducts(c *graphs.Context, counts []float64) {
	total, stride := floats.Sum(counts), m.size*m.lanes
	m.movable, m.rows = m.movable || residual.IsChoice(c.Logs), append(append(m.rows[:0], 0), c.Rows...)
	for value, p := range c.Law {
		m.unrest += counts[value] * (1 - p)
	}
	law := c.Law[:len(m.meanSquares)]
	for level := range levels {
		row, met := m.gram[level*stride:], false
		for value, p := range law {
			if m.x[value] = 0; levelOf(p) == level {
				row[level*m.lanes+value] += total
				m.x[value], met = total*p*(1-p), true
			}
		}
		if met {
			m.addToFeatures(row, 0)
		}
	}
	for value, p := range law {
		m.x[value] = total * p * (1 - p) * p * (1 - p)
	}
	for k, row := range m.rows {
		m.addToFeatures(m.gram[m.starts[k]*m.size+row*stride:], k)
	}
}
