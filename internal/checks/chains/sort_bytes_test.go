package chains

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"samptest/internal/lists"
	"samptest/internal/rng"
)

func TestBytesAreSortedAsAnyOtherValues(t *testing.T) {
	random := rng.Seed(1).Rand()
	for _, last := range []float64{0, 255, 256, -1, 0.5, math.Inf(1)} {
		values, order := make([]float64, 1000), make([]int32, 1000)
		for i := range values {
			values[i] = float64(random.IntN(256))
		}
		values[len(values)-1] = last
		SortPlaces(values, order, make([]float64, len(values)))
		byValue := func(a, b int32) int { return cmp.Compare(values[a], values[b]) }
		if !slices.IsSortedFunc(order, byValue) || !slices.Equal(slices.Sorted(slices.Values(order)), lists.Indices(int32(len(order)))) {
			t.Errorf("with %v among the values, the order is wrong", last)
		}
	}
}
