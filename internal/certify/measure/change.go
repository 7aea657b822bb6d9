package measure

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/draws"
	"samptest/internal/kernel/vector"
	"samptest/internal/rng"
)

// change is log π̃/π up to a constant, laid out to be summed at many draws.
type change struct {
	pairs  vector.Sum // nearly all the terms of most models, and several times faster to sum
	offset float64    // what their sum leaves out
	others []term
	total  float64 // of the sizes of all weights
	length float64 // the root of the sum of their squares
	reach  float64 // bounds the size of the change at any state
}

type term struct {
	sites  []int32
	weight float64
}

func newChange(sites int, terms iter.Seq2[[]int32, float64], seed rng.Seed) *change {
	c := new(change)
	if terms == nil {
		return c
	}
	var pairs []coupling
	var squares, othersTotal float64
	for scope, weight := range terms {
		c.total, squares = c.total+math.Abs(weight), squares+weight*weight
		if len(scope) == 2 {
			c.pairs.Add(int(scope[0]), int(scope[1]), -2*weight) // a product is 1, less 2 where its spins differ
			c.offset, pairs = c.offset+weight, append(pairs, coupling{scope[0], scope[1], weight})
		} else {
			othersTotal, c.others = othersTotal+math.Abs(weight), append(c.others, term{slices.Clone(scope), weight})
		}
	}
	c.length, c.reach = math.Sqrt(squares), othersTotal+reachOf(sites, pairs, seed)
	return c
}

// hiddenBy reports whether a margin's allowance for unseen states is likely to blur the TV by more
// than a share of it. The guess at the TV is that of a small change to independent fair spins.
func (c *change) hiddenBy(m margin, share float64) bool {
	return m.unseen*math.Tanh(c.reach/2) > share*min(1, c.length/math.Sqrt(2*math.Pi))
}

// at returns the change at each draw of one step, by chain.
func (c *change) at(spins *draws.Spins) []float64 {
	sum := spins.NewSum()
	for _, t := range c.others {
		sum.AddTerm(t.sites, t.weight)
	}
	totals, early, late := sum.Totals(), make([]uint32, spins.Sites), make([]uint32, spins.Sites)
	for chain := range spins.Chains {
		for site := range early {
			word := spins.Site(site)[chain]
			early[site], late[site] = uint32(word), uint32(word>>vector.Lanes)
		}
		for half, words := range [...][]uint32{early, late} {
			vector.Paths[0].Total(&c.pairs, words, (*[vector.Lanes]float64)(totals[chain*stepDraws+half*vector.Lanes:]))
		}
	}
	floats.AddConst(c.offset, totals)
	return totals
}
