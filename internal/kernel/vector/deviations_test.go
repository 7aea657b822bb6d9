package vector

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"samptest/internal/rng"
)

func TestEveryPathDeviatesAlike(t *testing.T) {
	const stride = 3
	random := rng.Seed(1).Rand()
	for _, count := range []int{2, 17, MostRows} {
		rows, scales, last := make([]Fixed, count*stride), make([]Scale, count), make([]float64, count)
		for r := range scales {
			scales[r].Share, scales[r].Follows = 1/float64(count), float64(r%2)
			for column := range Columns {
				x := random.Int32N(math.MaxInt32) - 1<<30
				scales[r].Units[column] = math.Ldexp(1, -random.IntN(4))
				rows[r*stride].Add(column, x)
				last[r] = float64(x) * scales[r].Units[column]
			}
		}
		var want Deviations
		deviatePortable(&want, rows, stride, scales)
		if got, want := want.Squares[Columns-1], stat.Variance(last, nil)*float64(count-1); math.Abs(got/want-1) > 1e-12 {
			t.Errorf("the squares add up to %g, want %g", got, want)
		}
		for _, path := range Paths {
			var got Deviations
			if path.Deviate(&got, rows, stride, scales); got != want {
				t.Errorf("%s differs on %d rows", path.Name, count)
			}
		}
	}
}
