// Package factor samples from discrete factor graphs. It holds each site's law given the rest,
// on which Gibbs sampling and the checks of such models both rest.
package factor

import (
	"fmt"
	"math"
	"slices"

	"samptest/internal/exact"
	"samptest/internal/kernel/vector"
	"samptest/internal/model"
)

// maxEntries bounds the tables of all sites together, to about 1.6 GB.
const maxEntries = 100_000_000

// Part is a factor as one of its sites sees it: a row for each combination of the other sites'
// values, with an entry for each value of its own.
type Part struct {
	Factor  int     // its number in the model
	Others  []int32 // the last changes fastest
	Strides []int   // between the rows of neighbouring values of each
	rows
}

type rows struct {
	Count   int
	Logs    []float64 // row by row: the terms times β, less the largest of their row
	Tops    []float64 // those largest terms, times β
	weights []float64 // their exponentials, from an arena
	Depth   float64   // minus the least of Logs that is finite
}

// Local is a site's law given all other sites.
type Local struct {
	States int
	Parts  []Part  // of the factors that it shares with other sites
	Own    Part    // the sum of those that it has alone; Factor is the last of them, or −1
	Depth  float64 // bounds the difference of two allowed values' log weights
}

// deep reports that the product of the weights could underflow.
func (l *Local) deep() bool { return l.Depth > exact.SafeDepth }

// Locals returns each site's law given the rest.
func Locals(d *model.Discrete) ([]Local, error) { return LocalsOf(d, d.Graph().SweepOrder()) }

// LocalsOf fills in the laws of only some sites. It lays them out in memory in the order given,
// in which a sweep then streams through them.
func LocalsOf(d *model.Discrete, order []int32) ([]Local, error) {
	b := builder{model: d, shared: map[axisOf]rows{}}
	locals, factorsOf, parts := make([]Local, d.Sites()), d.FactorsOf(), 0
	for _, site := range order {
		parts += len(factorsOf[site])
	}
	b.parts = make([]Part, 0, parts)
	for _, site := range order {
		if locals[site] = b.local(site, factorsOf[site]); b.entries > maxEntries {
			return nil, fmt.Errorf("the factors' tables, counted once for each of their sites, pass the limit of %d million entries",
				maxEntries/1_000_000)
		}
	}
	return locals, nil
}

type builder struct {
	model   *model.Discrete
	shared  map[axisOf]rows
	weights arena
	parts   []Part
	sites   []int32
	entries int
}

// axisOf is what the rows of a part depend on.
type axisOf struct {
	table                *float64
	weight               float64
	size, states, stride int
}

func (b *builder) local(site int32, factors []int32) Local {
	d, first := b.model, len(b.parts)
	l, own := Local{States: d.States[site], Own: Part{Factor: -1}}, make([]float64, d.States[site])
	for _, i := range factors {
		f := d.Factors[i]
		if len(f.Sites) == 1 {
			l.Own.Factor = int(i)
			for value := range own {
				own[value] += f.At(value)
			}
			continue
		}
		axis := slices.Index(f.Sites, site)
		key := axisOf{&f.Table[0], f.Weight, len(f.Table), l.States, d.Strides(f.Sites)[axis]}
		if _, known := b.shared[key]; !known {
			if b.entries += len(f.Table); b.entries > maxEntries {
				return l
			}
			b.shared[key] = b.newRows(f, l.States, key.stride)
		}
		b.sites = append(append(b.sites, f.Sites[:axis]...), f.Sites[axis+1:]...)
		others := slices.Clip(b.sites[len(b.sites)-len(f.Sites)+1:])
		b.parts = append(b.parts, Part{int(i), others, d.Strides(others), b.shared[key]})
	}
	l.Parts, l.Own.rows = slices.Clip(b.parts[first:]), b.newRows(model.Factor{Weight: 1, Table: own}, l.States, 1)
	l.Depth = l.Own.Depth
	for _, p := range l.Parts {
		l.Depth += p.Depth
	}
	return l
}

// arena hands out slices that lie together, each with room after it to view any row as
// an array of the most states.
type arena []float64

func (a *arena) take(size int) []float64 {
	const usual = 1 << 14
	if len(*a) < size+model.MaxStates {
		*a = make([]float64, max(usual, size+model.MaxStates))
	}
	taken := (*a)[:size]
	*a = (*a)[size:]
	return taken
}

// newRows rearranges a table so that the axis with the given size and stride changes fastest.
func (b *builder) newRows(f model.Factor, states, stride int) rows {
	r := rows{Count: len(f.Table) / states, weights: b.weights.take(len(f.Table)), Logs: make([]float64, len(f.Table))}
	r.Tops = make([]float64, r.Count)
	for number := range r.Count {
		row, first := r.Logs[number*states:][:states], number/stride*stride*states+number%stride
		for value := range row {
			row[value] = f.At(first + value*stride)
		}
		top := slices.Max(row)
		r.Tops[number] = b.model.Tempered(top)
		for value, term := range row {
			if !math.IsInf(term, -1) {
				row[value] = b.model.Beta * (term - top)
				r.Depth = max(r.Depth, -row[value])
			}
			r.weights[number*states+value] = math.Exp(row[value])
		}
	}
	return r
}

// Conditional works out one site's law in any context. A thread reuses one for many sites.
type Conditional struct {
	*Local
	Tables  [][]float64 // by part: its Logs
	weights [][]float64
}

// Load takes a site.
func (l *Conditional) Load(site *Local) {
	l.Local, l.Tables, l.weights = site, l.Tables[:0], l.weights[:0]
	for k := range l.Parts {
		l.Tables, l.weights = append(l.Tables, l.Parts[k].Logs), append(l.weights, l.Parts[k].weights)
	}
}

// Law fills in the site's log weights and its probabilities, given each part's row.
// Where every value is forbidden, the probabilities are all 0.
func (l *Conditional) Law(rows []int, logs, law []float64) {
	logs, law = logs[:l.States], law[:l.States]
	copy(logs, l.Own.Logs)
	copy(law, l.Own.weights)
	vector.Paths[0].CombineRows(logs, law, l.Tables, l.weights, rows)
	if l.deep() {
		if top := slices.Max(logs); !math.IsInf(top, -1) {
			for value, x := range logs {
				law[value] = math.Exp(x - top)
			}
		}
	}
	total := 0.0
	for _, weight := range law {
		total += weight
	}
	if total > 0 {
		scale := 1 / total
		for value := range law {
			law[value] *= scale
		}
	}
}
