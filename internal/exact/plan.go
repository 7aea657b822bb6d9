package exact

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"samptest/internal/model"
)

// Limits of variable elimination, which keep it within about 1.5 GB.
const (
	MaxWidth   = MaxEnumerated - 1
	MaxEntries = 100_000_000 // of all tables together
)

// Plan is a way to sum out the sites of one graph. It serves every model on that graph.
type Plan struct {
	*tree
	starts []int32      // by site, into scopes
	scopes []model.Link // each scope from its last site to its first; Edge is none where no edge leads there
}

// NewPlan finds an elimination order for a model's graph, or refuses one that is too wide.
func NewPlan(m *model.Ising) (*Plan, error) { return planWithin(m, math.Inf(1)) }

func planWithin(m *model.Ising, operations float64) (*Plan, error) {
	operations -= operationsPerSite * float64(m.Sites())
	// The scopes hold every edge, and their tables are smallest if they are all of one size.
	leastEntries := float64(m.Sites()) * math.Exp2(float64(len(m.Edges))/float64(m.Sites()))
	if operations < leastEntries*operationsPerEntry {
		return nil, fmt.Errorf("exact answers on %d sites would take too long", m.Sites())
	}
	g := m.Graph()
	t := bestTree(graph{Graph: g}, min(MaxEntries, operations/operationsPerEntry))
	switch {
	case t.width > MaxWidth:
		return nil, fmt.Errorf("the graph is too wide for exact answers: the best elimination order found has width %d, "+
			"and the limit is %d", t.width, MaxWidth)
	case t.entries > MaxEntries:
		return nil, fmt.Errorf("the graph is too wide for exact answers at its size: the best elimination order found "+
			"has width %d and needs %.0f million table entries, and the limit is %d million",
			t.width, math.Ceil(t.entries/1e6), MaxEntries/1_000_000)
	case t.entries*operationsPerEntry <= operations:
		p := newPlan(t, g)
		if p.spareParents(); p.tableOperations() <= operations {
			return p, nil
		}
	}
	return nil, fmt.Errorf("exact answers would take too long: the best elimination order found has width %d", t.width)
}

func newPlan(t *tree, g *model.Graph) *Plan {
	p := &Plan{tree: t, starts: make([]int32, g.Sites()+1)}
	for site, size := range t.scope {
		p.starts[site+1] = p.starts[site] + size
	}
	p.listScopes(g)
	return p
}

// Entries is the size of all tables together, to which the work of an elimination is proportional.
func (p *Plan) Entries() float64 { return p.entries }

// tableOperations allows for the pass over a site's table that each child but the first adds.
func (p *Plan) tableOperations() float64 {
	operations := operationsPerEntry * p.entries
	for site, parent := range p.parent {
		if parent != none && p.largest[parent] != int32(site) {
			operations += math.Ldexp(operationsPerPass, int(p.scope[parent]))
		}
	}
	return operations
}

// listScopes enters each site in the scopes along the paths up from its earlier neighbours.
func (p *Plan) listScopes(g *model.Graph) {
	p.scopes = make([]model.Link, p.starts[g.Sites()])
	next, later := slices.Clone(p.starts), make([]bool, g.Sites())
	for _, site := range slices.Backward(p.order) {
		later[site] = true
		for _, link := range g.Links(int(site)) {
			if later[link.Site] {
				continue
			}
			for on := link.Site; on != site; on = p.parent[on] {
				if next[on] > p.starts[on] && p.scopes[next[on]-1].Site == site {
					break
				}
				p.scopes[next[on]] = model.Link{Site: site, Edge: none}
				next[on]++
			}
			p.scopes[next[link.Site]-1].Edge = link.Edge
		}
	}
}

func (p *Plan) scopeOf(site int32) []model.Link { return p.scopes[p.starts[site]:p.starts[site+1]] }

// projection follows a count through the patterns of a parent's table, which has a bit for each
// site of its scope and a top bit for itself, and keeps the matching pattern of a child's scope.
type projection [32]int

// projectionTo returns the projection from a site's parent.
func (p *Plan) projectionTo(site int32, steps *projection) {
	scope, parentScope := p.scopeOf(site), p.scopeOf(p.parent[site])
	shared := 0
	for k := range len(parentScope) + 1 {
		next := p.parent[site]
		if k < len(parentScope) {
			next = parentScope[k].Site
		}
		if steps[k] = 1 - 1<<shared; shared < len(scope) && scope[shared].Site == next {
			steps[k] = 1
			shared++
		}
	}
}

// after is the change in the child's pattern as the parent's moves on from the given one.
func (steps *projection) after(pattern int) int {
	return steps[bits.TrailingZeros32(uint32(pattern+1))%32]
}

// pool lends tables of 2^size entries, so that a long elimination leaves no garbage.
type pool[Entry any] [MaxWidth + 2][][]Entry

// take returns a table of zeros.
func (p *pool[Entry]) take(size int32) []Entry {
	free := p[size]
	if len(free) == 0 {
		return make([]Entry, 1<<size)
	}
	p[size] = free[:len(free)-1]
	clear(free[len(free)-1])
	return free[len(free)-1]
}

func (p *pool[Entry]) give(table []Entry) {
	size := bits.TrailingZeros(uint(len(table)))
	p[size] = append(p[size], table)
}
