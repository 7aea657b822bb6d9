package vector

import (
	"testing"

	"samptest/internal/rng"
)

func TestEveryPathAddsSignedRows(t *testing.T) {
	random := rng.Seed(1).Rand()
	var ready SignedRows
	for _, spins := range []int{64, 1, 31, 16, 50} {
		rows, numbers := make([]Fixed, spins), make([][Columns]int64, spins)
		for spin := range rows {
			for column := range Columns {
				numbers[spin][column] = random.Int64N(1<<24) - 1<<23
				rows[spin].Add(column, int32(numbers[spin][column]))
			}
		}
		ready.Fill(rows)
		words := []uint64{0, 1<<64 - 1, random.Uint64(), random.Uint64(), random.Uint64()}
		for _, path := range Paths {
			sums := make([]Fixed, len(words))
			path.AddSigned(sums, words, &ready)
			path.AddSigned(sums, words, &ready)
			for i, word := range words {
				var got, want [Columns]int64
				for spin, row := range numbers {
					for column, x := range row {
						want[column] += 2 * x * (int64(word>>spin&1)*2 - 1)
					}
				}
				for k := range Columns / 2 {
					got[2*k], got[2*k+1] = sums[i].Pair(k)
				}
				if got != want {
					t.Errorf("%s, %d spins: %v, want %v", path.Name, spins, got, want)
				}
			}
		}
	}
}
