package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"samptest/internal/rng"
)

const testTables, testRows = 5, 3

// randomTables returns tables of the given width, a row of each, and those rows' entries.
func randomTables(random *rand.Rand, width int) (tables [][]float64, rows []int, seen [][]float64) {
	for range testTables {
		table, row := make([]float64, testRows*width), random.IntN(testRows)
		for k := range table {
			table[k] = random.NormFloat64()
		}
		tables, rows, seen = append(tables, table), append(rows, row), append(seen, table[row*width:][:width])
	}
	return tables, rows, seen
}

// The widths take every mix of chunks. The entry after a row must stay as it is.
func TestEveryPathCombinesAndAddsToRows(t *testing.T) {
	random := rng.Seed(1).Rand()
	for width := 1; width <= 48; width++ {
		tables, rows, seen := randomTables(random, width)
		wantSum, wantProduct := slices.Repeat([]float64{1}, width+1), slices.Repeat([]float64{2}, width+1)
		wantTables, starts := slices.Concat(tables...), make([]int, testTables)
		for k, row := range seen {
			floats.Add(wantSum[:width], row)
			floats.Mul(wantProduct[:width], row)
			starts[k] = k * testRows * width
			floats.Add(wantTables[starts[k]+rows[k]*width:][:width], seen[0])
		}
		for _, path := range Paths {
			sum, product, all := slices.Repeat([]float64{1}, width+1), slices.Repeat([]float64{2}, width+1), slices.Concat(tables...)
			if path.CombineRows(sum[:width], product, tables, tables, rows); !slices.Equal(sum, wantSum) || !slices.Equal(product, wantProduct) {
				t.Errorf("%s, width %d: %v and %v, want %v and %v", path.Name, width, sum, product, wantSum, wantProduct)
			}
			if path.AddToRows(all, starts, rows, seen[0]); !slices.Equal(all, wantTables) {
				t.Errorf("%s, width %d: tables %v, want %v", path.Name, width, all, wantTables)
			}
		}
	}
}

func TestEveryPathAddsMoments(t *testing.T) {
	random := rng.Seed(2).Rand()
	for width := 2; width <= 13; width++ {
		tables, rows, seen := randomTables(random, width)
		law, counts := make([]float64, width), make([]float64, width)
		for value := range law {
			law[value], counts[value], seen[0][value] = random.Float64(), float64(random.IntN(3)), 0.3
		}
		forbidden := random.IntN(width)
		law[forbidden], counts[forbidden] = 0, 0
		floats.Scale(1/floats.Sum(law), law)
		total, want, places := floats.Sum(counts), []float64(nil), []int(nil)
		for k, g := range seen {
			mean, variance := stat.PopMeanVariance(g, law)
			squares := 0.0
			for value, count := range counts {
				squares += count * (g[value] - mean) * (g[value] - mean)
			}
			want = append(want, total*variance, total*stat.Moment(3, g, law), total*(stat.Moment(4, g, law)+3*variance*variance), squares)
			g[forbidden], places = math.Inf(-1), append(places, 4*k)
		}
		floats.Scale(2, want)
		var counted Counted
		counted.Load(law, counts, total, floats.MaxIdx(law))
		for _, path := range Paths {
			got := make([]float64, len(want))
			path.AddMoments(got, places, tables, rows, &counted)
			path.AddMoments(got, places, tables, rows, &counted)
			if !floats.EqualApprox(got, want, 1e-12) {
				t.Errorf("%s, width %d: %v, want %v", path.Name, width, got, want)
			}
			if [4]float64(got) != [4]float64{} {
				t.Errorf("%s, width %d: a constant has the moments %v", path.Name, width, got[:4])
			}
		}
	}
}
