package residual

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/checks/terms"
	"samptest/internal/kernel/vector"
	"samptest/internal/lists"

	graphs "samptest/internal/factor"
)

// A site's tests come in this order: its residual along each direction; its residual for each
// value; and for each part, the residual along the part's terms and then for each of its cells.
// A cell is an entry of the part's table.
const (
	AlongEnergy   = iota // all of the site's terms, as an error of β tilts them
	AlongShared          // those that it shares with other sites
	AlongOwn             // those that it has alone
	AlongUnlikely        // its unlikely values, as noise or a cut-off changes them
	Directions
)

var directionNames = [Directions]string{"β", "scale of the joint factors", "scale of the single-site factors", "unlikely values"}

// Each direction is a table of one row, with its place among the numbers of Moments.
var directionPlaces, onlyRows = []int{0, perMoments, 2 * perMoments, 3 * perMoments}, make([]int, Directions)

// MostCells bounds the cells of one part. The rows of a larger table share them in turn.
const MostCells = 1024

// rowsOf is the number of rows of cells that a part has.
func rowsOf(p *graphs.Part, states int) int { return min(p.Count, MostCells/states) }

func testsOf(l *graphs.Local) int {
	tests := Directions + l.States
	for k := range l.Parts {
		tests += 1 + rowsOf(&l.Parts[k], l.States)*l.States
	}
	return tests
}

// Tally sums the terms of one site at a time. A thread reuses one.
type Tally struct {
	graphs.View
	Trace graphs.Trace
	cut   *terms.Batches

	tests   int
	Starts  []int     // by part: its first test
	Sums    []float64 // by batch, then test
	Moments []terms.Moments
	Unrest  float64 // the changes that one redraw at each update would make
	Movable bool    // the model allowed more than one value at some update

	large                   []int // the parts whose rows share cells
	cellRows                []int // by part
	cellStarts              []int // by part: its first cell, among the sums of a batch
	partPlaces, cellsPlaces []int // by part, among the numbers of Moments
	counted                 vector.Counted
	directions              [Directions][]float64
	cells                   []terms.Moments // by value

	along, rest []float64 // by value
}

// NewTally prepares for updates that are cut into batches.
func NewTally(trace graphs.Trace, cut *terms.Batches) *Tally { return &Tally{Trace: trace, cut: cut} }

// Measure replaces the sums by those of a site.
func (t *Tally) Measure(l *graphs.Local, site int32) {
	t.Load(t.Trace, l, site, 0, t.Trace.Updates())
	t.layOut()
	t.Sums, t.Moments = lists.Zeroed(t.Sums, t.cut.Count()*t.tests), lists.Zeroed(t.Moments, t.tests)
	t.along, t.rest = lists.Zeroed(t.along, l.States), lists.Zeroed(t.rest, l.States)
	t.cells, t.Unrest, t.Movable = lists.Resize(t.cells, l.States), 0, false
	t.Walk(t.cut.Bounds(), t.addSums, t.addMoments)
	for batch := range t.cut.Count() {
		t.derive(t.Sums[batch*t.tests:][:t.tests])
	}
}

func (t *Tally) layOut() {
	t.Starts, t.cellStarts, t.partPlaces, t.cellsPlaces, t.large = t.Starts[:0], t.cellStarts[:0], t.partPlaces[:0], t.cellsPlaces[:0], t.large[:0]
	t.tests = Directions + t.States
	for k := range t.Parts {
		t.Starts, t.cellStarts = append(t.Starts, t.tests), append(t.cellStarts, t.tests+1)
		t.partPlaces, t.cellsPlaces = append(t.partPlaces, perMoments*t.tests), append(t.cellsPlaces, perMoments*(t.tests+1))
		if t.tests += 1 + rowsOf(&t.Parts[k], t.States)*t.States; len(t.Parts[k].Logs) > MostCells {
			t.large = append(t.large, k)
		}
	}
}

// cellRowsOf gives the row of cells that a context has in each part.
func (t *Tally) cellRowsOf(c *graphs.Context) []int {
	if len(t.large) == 0 {
		return c.Rows
	}
	t.cellRows = append(t.cellRows[:0], c.Rows...)
	for _, k := range t.large {
		t.cellRows[k] %= rowsOf(&t.Parts[k], t.States)
	}
	return t.cellRows
}

// unlikeliness is the log-likelihood ratio of a little uniform noise, bounded for rare values.
func unlikeliness(chance float64) float64 {
	const rare = 0.01
	return rare / (rare + chance)
}

// residualsOf drops any impossible updates from the counts. Each is a proof by itself, and would only
// make the sums infinite.
func (t *Tally) residualsOf(c *graphs.Context, counts []float64) []float64 {
	residuals, logs, law := t.rest[:len(counts)], c.Logs[:len(counts)], c.Law[:len(counts)]
	total, others := 0.0, 0.0
	for value := range counts {
		if math.IsInf(logs[value], -1) {
			counts[value] = 0
		}
		total += counts[value]
	}
	for value, count := range counts {
		if value != c.Likeliest {
			residuals[value] = count - total*law[value]
			others += residuals[value]
		}
	}
	residuals[c.Likeliest] = -others // its own chance may have rounded to 1
	return residuals
}

// addSums adds the residuals of a context to one batch's sums, but for those that derive finds.
func (t *Tally) addSums(batch int, c *graphs.Context, counts []float64) {
	sums, residuals, unlikely := t.Sums[batch*t.tests:], t.residualsOf(c, counts), 0.0
	for value, residual := range residuals {
		sums[Directions+value] += residual
		unlikely += residual * unlikeliness(c.Law[value])
	}
	sums[AlongUnlikely] += unlikely
	for _, k := range t.large {
		sums[t.Starts[k]] += along(residuals, t.Tables[k][c.Rows[k]*t.States:])
	}
	vector.Paths[0].AddToRows(sums, t.cellStarts, t.cellRowsOf(c), residuals)
}

// along is a dot product that skips the forbidden values, whose residuals are 0.
func along(residuals, logs []float64) (sum float64) {
	for value, residual := range residuals {
		if residual != 0 {
			sum += residual * logs[value]
		}
	}
	return sum
}

// derive fills in the sums along terms, from those of the cells.
func (t *Tally) derive(sums []float64) {
	for k, start := range t.Starts {
		if logs := t.Parts[k].Logs; len(logs) <= MostCells {
			sums[start] = along(sums[start+1:][:len(logs)], logs)
		}
		sums[AlongShared] += sums[start]
	}
	sums[AlongOwn] = along(sums[Directions:][:t.States], t.Own.Logs)
	sums[AlongEnergy] = sums[AlongShared] + sums[AlongOwn]
}

func (t *Tally) addMoments(c *graphs.Context, counts []float64) {
	total := floats.Sum(counts)
	t.Movable = t.Movable || IsChoice(c.Logs)
	for value, p := range c.Law {
		t.cells[value] = IndicatorMoments(p, counts[value], total)
		t.Moments[Directions+value].Merge(t.cells[value])
		t.Unrest += counts[value] * (1 - p)
		t.along[value], t.rest[value] = unlikeliness(p), c.Logs[value]-t.Own.Logs[value]
	}
	path, moments := &vector.Paths[0], numbersOf(t.Moments)
	path.AddToRows(moments, t.cellsPlaces, t.cellRowsOf(c), numbersOf(t.cells))
	t.counted.Load(c.Law, counts, total, c.Likeliest)
	path.AddMoments(moments, t.partPlaces, t.Tables, c.Rows, &t.counted)
	t.directions = [Directions][]float64{c.Logs, t.rest, t.Own.Logs, t.along}
	path.AddMoments(moments, directionPlaces, t.directions[:], onlyRows, &t.counted)
}

// IsChoice reports log weights that allow more than one value.
func IsChoice(logs []float64) bool {
	allowed := 0
	for _, x := range logs {
		if !math.IsInf(x, -1) {
			allowed++
		}
	}
	return allowed > 1
}

// ByBatch gathers a test's sum in each batch.
func (t *Tally) ByBatch(test int, sums []float64) []float64 {
	sums = sums[:t.cut.Count()]
	for batch := range sums {
		sums[batch] = t.Sums[batch*t.tests+test]
	}
	return sums
}

// Falls gives, for each test, how far the function of the state that it watches fell from the
// first draws to the last. For a direction that is the site's share of the fall.
func (t *Tally) Falls(falls []float64) []float64 {
	falls = lists.Zeroed(falls, t.tests)
	length := t.Trace.Draws
	for first := 0; first < len(t.Drawn) && length > 1; first += length {
		for _, end := range [2]struct{ sample, sign int }{{first, 1}, {first + length - 1, -1}} {
			c, value, sign := t.At(end.sample), int(t.Drawn[end.sample]), float64(end.sign)
			falls[Directions+value] += sign
			falls[AlongOwn] += sign * t.Own.Logs[value]
			for k, row := range c.Rows {
				p := &t.Parts[k]
				term := sign * (p.Logs[row*t.States+value] + p.Tops[row])
				falls[t.Starts[k]+1+row%rowsOf(p, t.States)*t.States+value] += sign
				falls[t.Starts[k]] += term
				falls[AlongShared] += term / float64(1+len(p.Others))
			}
		}
	}
	falls[AlongEnergy] = falls[AlongShared] + falls[AlongOwn]
	return falls
}

// EachTest visits the tests of values, parts and cells. Of two values it takes one, since the
// other's residual is its negative.
func (t *Tally) EachTest(visit func(test int)) {
	cells := func(first, count int) {
		for cell := range count {
			if t.States > 2 || cell%t.States == 1 {
				visit(first + cell)
			}
		}
	}
	cells(Directions, t.States)
	for k, start := range t.Starts {
		visit(start)
		cells(start+1, rowsOf(&t.Parts[k], t.States)*t.States)
	}
}
