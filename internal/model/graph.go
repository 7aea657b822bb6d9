package model

import "slices"

// Link is one end's view of an edge: the site at the other end, and the edge's index.
type Link struct{ Site, Edge int32 }

// Graph lists each site's neighbours, in flat arrays.
type Graph struct {
	starts []int32
	links  []Link
}

// Graph builds the model's adjacency, in time linear in its size.
func (m *Ising) Graph() *Graph { return NewGraph(m.Sites(), m.Edges) }

// NewGraph builds the adjacency of some edges.
func NewGraph(sites int, edges []Edge) *Graph {
	g := &Graph{starts: make([]int32, sites+1), links: make([]Link, 2*len(edges))}
	for _, edge := range edges {
		g.starts[edge.A+1]++
		g.starts[edge.B+1]++
	}
	for i := range sites {
		g.starts[i+1] += g.starts[i]
	}
	next := slices.Clone(g.starts)
	for e, edge := range edges {
		g.links[next[edge.A]] = Link{edge.B, int32(e)}
		g.links[next[edge.B]] = Link{edge.A, int32(e)}
		next[edge.A]++
		next[edge.B]++
	}
	return g
}

// Sites is the number of sites.
func (g *Graph) Sites() int { return len(g.starts) - 1 }

// Links lists a site's edges, in the model's order.
func (g *Graph) Links(site int) []Link { return g.links[g.starts[site]:g.starts[site+1]] }

// Joined reports whether an edge joins two sites.
func (g *Graph) Joined(a, b int) bool {
	if len(g.Links(a)) > len(g.Links(b)) {
		a, b = b, a
	}
	return slices.ContainsFunc(g.Links(a), func(link Link) bool { return int(link.Site) == b })
}

// Nearest lists some sites and then those around them, breadth-first, up to so many in all.
func (g *Graph) Nearest(from []int32, count int) []int32 {
	order, reached := slices.Clone(from), make(map[int32]bool, count)
	for _, site := range from {
		reached[site] = true
	}
	for next := 0; next < len(order); next++ {
		for _, link := range g.Links(int(order[next])) {
			if len(order) >= count {
				return order
			}
			if !reached[link.Site] {
				order, reached[link.Site] = append(order, link.Site), true
			}
		}
	}
	return order
}

// Components lists the connected components, each breadth-first from its lowest site.
func (g *Graph) Components() [][]int32 {
	var components [][]int32
	order := make([]int32, 0, g.Sites())
	reached := make([]bool, g.Sites())
	for root := range g.Sites() {
		if reached[root] {
			continue
		}
		first := len(order)
		order, reached[root] = append(order, int32(root)), true
		for next := first; next < len(order); next++ {
			for _, link := range g.Links(int(order[next])) {
				if !reached[link.Site] {
					order, reached[link.Site] = append(order, link.Site), true
				}
			}
		}
		components = append(components, order[first:len(order):len(order)])
	}
	return components
}

// Colours splits the sites into ascending classes with no edge inside, site 0's first.
// Colouring greedily in breadth-first order gives any bipartite graph two classes.
func (g *Graph) Colours() [][]int32 {
	colour := make([]int32, g.Sites())     // counted from 1; 0 is not yet coloured
	takenFor := make([]int32, g.Sites()+2) // 1 + the last site that had a neighbour of this colour
	count := int32(0)
	for _, component := range g.Components() {
		for _, site := range component {
			for _, link := range g.Links(int(site)) {
				takenFor[colour[link.Site]] = site + 1
			}
			free := int32(1)
			for takenFor[free] == site+1 {
				free++
			}
			colour[site], count = free, max(count, free)
		}
	}
	classes := make([][]int32, count)
	for site, c := range colour {
		classes[c-1] = append(classes[c-1], int32(site))
	}
	return classes
}

// SweepOrder lists the sites colour by colour. Kernels update them in this order, and the bounds
// on warm-up hold only for it.
func (g *Graph) SweepOrder() []int32 { return slices.Concat(g.Colours()...) }
