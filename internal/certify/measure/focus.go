package measure

import (
	"cmp"
	"math"
	"slices"

	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/parallel"
)

// Among millions of marginals, the worst that is seen is mostly noise. So a large model gets further
// looks at the suspects, which are the marginals with the highest upper limits. The chains then spend
// half of their work on a region round those. The draws are fresh, so only the suspects count as tried.

// look is one such look: its region has one in so many of the sites, and the nearest few of each suspect.
type look struct{ oneIn, nearest int }

// looks lists those that the problem has room for. A region helps only if it reaches well past a suspect's
// neighbours, since the sites outside it keep their noise.
func (p Problem) looks() []look {
	const neighbourhoods = 8
	return slices.DeleteFunc([]look{{8, 384}, {48, 1024}}, func(l look) bool {
		return p.Spins[0] == nil || p.Sites/l.oneIn < l.nearest || l.nearest < neighbourhoods*2*len(p.Edges)/p.Sites
	})
}

// suspects is a few marginals as a problem of their own, and the region round them.
type suspects struct {
	Problem
	sites, edges []int32 // their numbers in the whole problem
	region       []bool
}

// choose takes as many as the region holds, of the marginals that keep an interval wider than enough.
func (r *run) choose(l look, graph *model.Graph, enough float64) *suspects {
	const most = 4096
	site, edge := r.marginals.worst(1)
	excess := func(index int) float64 {
		if index < r.Sites {
			return r.marginals.intervals[index].High - site.Low
		}
		return r.marginals.intervals[index].High - edge.Low
	}
	var order []int
	for index := range r.marginals.intervals {
		if excess(index) > enough {
			order = append(order, index)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(excess(b), excess(a)) })

	s, size, numbers := &suspects{Problem: Problem{Mirrored: r.Mirrored}, region: make([]bool, r.Sites)}, 0, map[int32]int32{}
	number := func(site int32) int32 {
		if _, known := numbers[site]; !known {
			numbers[site], s.sites = int32(len(s.sites)), append(s.sites, site)
		}
		return numbers[site]
	}
	for _, index := range order[:min(most, len(order))] {
		centre := []int32{int32(index)}
		if e := index - r.Sites; e >= 0 {
			centre = []int32{r.Edges[e].A, r.Edges[e].B}
			s.edges, s.Edges = append(s.edges, int32(e)), append(s.Edges, model.Edge{A: number(centre[0]), B: number(centre[1])})
		}
		number(centre[0])
		for _, near := range graph.Nearest(centre, l.nearest) {
			if !s.region[near] {
				s.region[near], size = true, size+1
			}
		}
		if size >= r.Sites/l.oneIn {
			break
		}
	}
	s.Sites = len(s.sites)
	return s
}

// lookCloser narrows the suspects' intervals. Each look gets the given work and alpha.
func (r *run) lookCloser(work, alpha, enough float64) {
	const mostSteps = math.MaxInt16 / stepDraws
	graph := model.NewGraph(r.Sites, r.Edges)
	for i, l := range r.looks() {
		s := r.choose(l, graph, enough)
		if s.Sites == 0 {
			return
		}
		var laws pair
		parallel.For(len(laws), func(law int) {
			laws[law] = r.laws[law].(*kernel.Run).Focus(r.Spins[law].Within(s.region), s.sites, r.seed.Named("look").Index(i))
		})
		steps := max(1, int(work/laws.work()/stepDraws))
		thin, t := (steps+mostSteps-1)/mostSteps, newTally(s.Problem, r.chains)
		for range steps / thin {
			t.add(laws.next(stepDraws, thin))
		}
		var closer marginals
		_, inflation := t.disagreement()
		closer.estimate(t, alpha, inflation)
		for i, site := range s.sites {
			r.marginals.intervals[site].narrow(closer.intervals[i])
		}
		for i, e := range s.edges {
			r.marginals.intervals[r.Sites+int(e)].narrow(closer.intervals[s.Sites+i])
		}
	}
}
