package gradient

import (
	"fmt"
	"math"
	"slices"

	"samptest/internal/checks/chains"
	"samptest/internal/draws"
	"samptest/internal/input"
)

// Draws are the values of each variable, chain after chain, with the gradient at them.
type Draws struct {
	chains.Shape
	Names      []string
	X, G       [][]float64 // by variable
	Precisions []draws.Precision
}

// Pair joins draws and the gradients at them, whose variables must be in the same order.
func Pair(x, g *draws.Series) (Draws, error) {
	if x.Chains != g.Chains || x.Draws != g.Draws || len(x.Names) != len(g.Names) {
		return Draws{}, fmt.Errorf("the gradients have the shape %d × %d × %d and the draws %d × %d × %d (chains × draws × variables); give one gradient for each draw",
			g.Chains, g.Draws, len(g.Names), x.Chains, x.Draws, len(x.Names))
	}
	d := Draws{Names: x.Names}
	d.Chains, d.Draws = x.Chains, x.Draws
	// Columns that bear the same names are joined by them.
	named := slices.Equal(slices.Sorted(slices.Values(x.Names)), slices.Sorted(slices.Values(g.Names)))
	for i, name := range x.Names {
		column := i
		if named && g.Names[i] != name {
			column = slices.Index(g.Names, name)
		}
		values, gradients := x.Variable(i, nil), g.Variable(column, nil)
		least, greatest := slices.Min(values), slices.Max(values) // NaN if any draw is, which fails it anyway
		for j, gradient := range gradients {
			// The gradient of a power law overflows at an end of the support, or next to 0.
			if x := values[j]; !finite(gradient) && least < x && x < greatest && finite(greatest-least) && math.Abs(x) > 0x1p-120 {
				return Draws{}, fmt.Errorf("the gradient of %s is %v in chain %d, draw %d, though the draw lies within the range of the others",
					input.Quote(name), gradient, j/d.Draws, j%d.Draws)
			}
		}
		d.X, d.G, d.Precisions = append(d.X, values), append(d.G, gradients), append(d.Precisions, x.Precision(i))
	}
	return d, nil
}

// split gives the first few of each stretch of samples, and the rest.
func (d Draws) split(first, stretch int) (early, late Draws) {
	cut := func(from, to int) Draws {
		part := Draws{chains.Shape{Chains: d.Chains, Draws: to - from}, d.Names, nil, nil, d.Precisions}
		if stretch > d.Draws {
			part.Shape = chains.Shape{Chains: (to - from) / d.Draws, Draws: d.Draws}
		}
		take := func(values []float64) []float64 {
			kept := make([]float64, 0, part.Samples())
			for run := range slices.Chunk(values, stretch) {
				kept = append(kept, run[from:to]...)
			}
			return kept
		}
		for i := range d.X {
			part.X, part.G = append(part.X, take(d.X[i])), append(part.G, take(d.G[i]))
		}
		return part
	}
	return cut(0, first), cut(first, stretch)
}

// pilot takes the start of each chain, or the first chains where they are very short.
func (d Draws) pilot() (pilot, tested Draws) {
	const parts = 5
	if d.Draws >= parts || d.Chains < parts {
		return d.split(d.Draws/parts, d.Draws)
	}
	return d.split(d.Chains/parts*d.Draws, d.Samples())
}

// thin keeps at most so many samples, evenly spaced, as one chain.
func (d Draws) thin(most int) Draws {
	stride := 1 + (d.Samples()-1)/most
	few := Draws{Shape: chains.Shape{Chains: 1, Draws: d.Samples() / stride}, Names: d.Names}
	for i := range d.X {
		few.X, few.G = append(few.X, make([]float64, few.Draws)), append(few.G, make([]float64, few.Draws))
		for j := range few.Draws {
			few.X[i][j], few.G[i][j] = d.X[i][j*stride], d.G[i][j*stride]
		}
	}
	return few
}
