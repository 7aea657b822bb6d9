package compare

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
)

// pairsWithinBudget returns all pairs of variables that move, or else as many as a few seconds
// allow, nearest columns first.
func pairsWithinBudget(variables []*variable, samples [2]int) (pairs [][2]*variable) {
	const mostProducts, mostPairs = 1e10, 500_000
	moving := slices.DeleteFunc(slices.Clone(variables), func(v *variable) bool { return v.bins < 2 })
	budget := max(len(moving), min(mostPairs, mostProducts/(samples[Old]+samples[New])))
	widest := 0
	for ; widest+1 < len(moving) && len(moving)-widest-1 <= budget; widest++ {
		budget -= len(moving) - widest - 1
	}
	const tile = 8 // variables that stay in the cache while each of the others meets them all
	for first := 0; first < len(moving); first += tile {
		for later := first + 1; later < min(len(moving), first+tile+widest); later++ {
			for _, v := range moving[max(first, later-widest):min(first+tile, later)] {
				pairs = append(pairs, [2]*variable{v, moving[later]})
			}
		}
	}
	return pairs
}

// testPair tests whether two variables rise together, whether they stray from the middle together,
// as in a funnel, and whether they are equal, as neighbours in a Potts model like to be.
func (t *tester) testPair(a, b *variable) {
	t.testProduct("dependence of ", a, b, &a.scores, &b.scores)
	if a.distances.values[Old] != nil && b.distances.values[Old] != nil {
		t.testProduct("joint spread of ", a, b, &a.distances, &b.distances)
	}
	if a.states[Old] == nil || b.states[Old] == nil || max(a.bins, b.bins) == 2 {
		return
	}
	equal, share := &t.equal, 0.0
	for side := range equal {
		for batch := range t.batches.Count() {
			from, to := t.span(side, batch)
			equal[side][batch] = float64(countEqual(a.states[side][from:to], b.states[side][from:to]))
			share += equal[side][batch]
		}
	}
	share /= float64(t.samples[Old] + t.samples[New])
	var m moments
	m.add(1-share, share)
	m.add(-share, 1-share)
	t.test(feature{
		kind: Dependence, tau: max(a.tau, b.tau), rough: m,
		name: func() string { return "share of " + a.name + " = " + b.name },
		sum:  func(side, batch int) float64 { return equal[side][batch] },
	})
}

func (t *tester) testProduct(what string, a, b *variable, ofX, ofY *factor) {
	x, y := ofX.values, ofY.values
	t.test(feature{
		kind: Dependence, tau: max(a.tau, b.tau),
		name: func() string { return what + a.name + " and " + b.name },
		sum: func(side, batch int) float64 {
			from, to := t.span(side, batch)
			return float64(blas32.Implementation().Sdot(to-from, x[side][from:to], 1, y[side][from:to], 1))
		},
		rough: moments{ofX.second * ofY.second, ofX.third * ofY.third, ofX.fourth * ofY.fourth}, // as if independent
		exact: func() moments {
			return momentsOf(t.filled(func(side int, values []float64) {
				for i := range values {
					values[i] = float64(x[side][i] * y[side][i])
				}
			}))
		},
	})
}

// countEqual compares eight bytes at a time.
func countEqual(a, b []uint8) (count int) {
	const low = 0x7f7f7f7f7f7f7f7f
	for ; len(a) >= 8; a, b = a[8:], b[8:] {
		differ := binary.LittleEndian.Uint64(a) ^ binary.LittleEndian.Uint64(b)
		count += bits.OnesCount64(^(differ&low + low | differ | low))
	}
	for i := range a {
		if a[i] == b[i] {
			count++
		}
	}
	return count
}
