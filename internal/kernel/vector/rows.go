package vector

import (
	"math"

	"samptest/internal/lists"
)

// A site of a factor graph sees one row of each of its tables, with an entry for each of its values.
// These steps go through all of its tables at once. They trust that each row lies within its table.

// CombineRows adds a row of each table of logs to the sum, and multiplies the product by the same
// row of each table of weights.
func (p *Path) CombineRows(sum, product []float64, logs, weights [][]float64, rows []int) {
	if len(rows) > 0 {
		p.combineRows(sum, product[:len(sum)], logs[:len(rows)], weights[:len(rows)], rows)
	}
}

func combineRowsPortable(sum, product []float64, logs, weights [][]float64, rows []int) {
	for k, row := range rows {
		terms, factors := logs[k][row*len(sum):][:len(sum)], weights[k][row*len(sum):][:len(sum)]
		for value := range sum {
			sum[value] += terms[value]
			product[value] *= factors[value]
		}
	}
}

// AddToRows adds x to a row of each of several tables, which start at the given places.
func (p *Path) AddToRows(tables []float64, starts, rows []int, x []float64) {
	if len(rows) > 0 {
		p.addToRows(tables, starts[:len(rows)], rows, x)
	}
}

func addToRowsPortable(tables []float64, starts, rows []int, x []float64) {
	for k, row := range rows {
		entries := tables[starts[k]+row*len(x):][:len(x)]
		for value := range x {
			entries[value] += x[value]
		}
	}
}

// Counted is a law, with the counts of the values that were drawn from it.
type Counted struct {
	quads  []quad
	values int
	// origin is the likeliest value. Measured from it, a constant is exactly so, and the rounding of
	// a chance near 1 cannot pass for a variance.
	origin int
	scales [4]float64
}

// quad is four values. The mask leaves out those that are forbidden and never came.
type quad struct {
	chances, counts [4]float64
	mask            [4]uint64
}

// Load takes a law and its counts, which add up to the total.
func (c *Counted) Load(law, counts []float64, total float64, likeliest int) {
	c.quads, c.values, c.scales = lists.Zeroed(c.quads, (len(law)+3)/4), len(law), [4]float64{total, total, total, 1}
	c.origin = likeliest
	for value, p := range law {
		if q := &c.quads[value/4]; p > 0 || counts[value] > 0 {
			q.chances[value%4], q.counts[value%4], q.mask[value%4] = p, counts[value], math.MaxUint64
		}
	}
}

// AddMoments takes a row of each table as a function g of the value, and d as g less its mean. At
// the table's place in the sums it adds, over the counted draws, E d², E d³, E d⁴ + 3(E d²)², and
// d² as it came. Paths may differ in their rounding.
func (p *Path) AddMoments(sums []float64, places []int, tables [][]float64, rows []int, c *Counted) {
	if len(rows) > 0 {
		p.addMoments(sums, places[:len(rows)], tables[:len(rows)], rows, c)
	}
}

func addMomentsPortable(sums []float64, places []int, tables [][]float64, rows []int, c *Counted) {
	for k, row := range rows {
		g := tables[k][row*c.values:][:c.values]
		origin := g[c.origin]
		var mean, second, third, fourth, squares float64
		for value, x := range g {
			if q := &c.quads[value>>2]; q.mask[value&3] != 0 {
				mean += q.chances[value&3] * (x - origin)
			}
		}
		for value, x := range g {
			if q := &c.quads[value>>2]; q.mask[value&3] != 0 {
				d := x - origin - mean
				weighed := q.chances[value&3] * (d * d)
				second, third, fourth, squares = second+weighed, third+weighed*d, fourth+weighed*(d*d), squares+q.counts[value&3]*(d*d)
			}
		}
		out := (*[4]float64)(sums[places[k]:])
		for i, moment := range [4]float64{second, third, fourth + 3*second*second, squares} {
			out[i] += c.scales[i] * moment
		}
	}
}
