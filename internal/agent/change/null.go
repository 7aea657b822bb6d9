package change

import (
	"math"
	"slices"
	"sort"

	"samptest/internal/parallel"
	"samptest/internal/rng"
)

// null holds each family's largest standardised difference in each random deal, in increasing order.
type null struct {
	*scale
	dealer   *dealer
	planes   []*plane
	familyOf []uint8 // by feature
	seed     rng.Seed
	largest  [families][]float64
}

func newNull(s *scale, d *design, seed rng.Seed) *null {
	dealer, lined := d.dealer(), make([][]count, len(s.episodes))
	for i, episode := range dealer.order {
		lined[i] = s.episodes[episode]
	}
	n := &null{scale: s, dealer: dealer, planes: slice(lined), seed: seed}
	for _, f := range s.features {
		n.familyOf = append(n.familyOf, uint8(f.family()))
	}
	return n
}

// extend deals until there are so many deals.
func (n *null) extend(deals int) {
	have := len(n.largest[0])
	if deals <= have {
		return
	}
	for family := range n.largest {
		n.largest[family] = append(n.largest[family], make([]float64, deals-have)...)
	}
	type scratch struct {
		dealt  subset
		chosen [][together]uint64
		sums   [][together]int
		one    []int
		z      []float64
	}
	parallel.ForWith((deals-have+together-1)/together, func() *scratch {
		words := (len(n.episodes) + 63) / 64
		return &scratch{make(subset, words), make([][together]uint64, words),
			make([][together]int, len(n.totals)), make([]int, len(n.totals)), make([]float64, len(n.features))}
	}, func(own *scratch, group int) {
		first := have + group*together
		random := n.seed.Index(first).Rand()
		for k := range together {
			n.dealer.deal(own.dealt, random)
			for place, word := range own.dealt {
				own.chosen[place][k] = word
			}
		}
		sum(own.chosen, n.planes, own.sums)
		for k := range min(together, deals-first) {
			for counter := range own.one {
				own.one[counter] = own.sums[counter][k]
			}
			for i, z := range n.standardise(own.one, own.z) {
				if most := &n.largest[n.familyOf[i]][first+k]; math.Abs(z) > *most {
					*most = math.Abs(z)
				}
			}
		}
	})
	for _, sample := range n.largest {
		slices.Sort(sample)
	}
}

// matches counts the deals in which something in a feature's family differs by z or more.
func (n *null) matches(feature int, z float64) int {
	const rounding = 1e-7 // so that ties count as ties
	sample := n.largest[n.familyOf[feature]]
	return len(sample) - sort.SearchFloat64s(sample, math.Abs(z)*(1-rounding)-rounding)
}
