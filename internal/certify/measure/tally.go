package measure

import (
	"math"
	"math/bits"

	"samptest/internal/draws"
	"samptest/internal/model"
)

// tally counts, in each chain, what the marginals of sites and edges follow from.
type tally struct {
	edges         []model.Edge
	sites         int
	chains, draws int
	ups           [2][]int16 // by law, site and chain: the draws at +1
	bothUp        []int16    // by edge and chain: the compiled law's draws with both at +1, less the target's
}

func newTally(p Problem, chains int) *tally {
	return &tally{
		edges: p.Edges, sites: p.Sites, chains: chains,
		ups: [2][]int16{make([]int16, p.Sites*chains), make([]int16, p.Sites*chains)}, bothUp: make([]int16, len(p.Edges)*chains),
	}
}

func (t *tally) row(counts []int16, index int) []int16 { return counts[index*t.chains:][:t.chains] }

func (t *tally) add(spins [2]*draws.Spins) {
	t.draws += stepDraws
	for law, s := range spins {
		for site := range t.sites {
			counts := t.row(t.ups[law], site)
			for chain, word := range s.Site(site)[:len(counts)] {
				counts[chain] += int16(bits.OnesCount64(word))
			}
		}
	}
	for e, edge := range t.edges {
		counts := t.row(t.bothUp, e)
		a, b := spins[0].Site(int(edge.A))[:len(counts)], spins[0].Site(int(edge.B))[:len(counts)]
		c, d := spins[1].Site(int(edge.A))[:len(counts)], spins[1].Site(int(edge.B))[:len(counts)]
		for chain := range counts {
			counts[chain] += int16(bits.OnesCount64(c[chain]&d[chain]) - bits.OnesCount64(a[chain]&b[chain]))
		}
	}
}

// disagreement says how far the chains of one law differ on the means of the sites: above 1, they
// have not mixed. The inflation is how many draws are worth one independent draw, at a typical site.
func (t *tally) disagreement() (apart, inflation float64) {
	const (
		mostVariance = 0.02 // of a chain's mean spin, averaged over the sites: R-hat 1.01 on fair spins
		mostGap      = 0.6  // between one chain's mean spin and that of all, at any site
	)
	inflation = 1
	perCount := 2 / float64(t.draws)
	for _, ups := range t.ups {
		var between, within, gap float64
		for site := range t.sites {
			var m moments
			least, most := int16(math.MaxInt16), int16(0)
			for _, count := range t.row(ups, site) {
				m.add(int(count))
				least, most = min(least, count), max(most, count)
			}
			mean, variance := m.summary(t.chains)
			spin := mean*perCount - 1
			between, within = between+variance*perCount*perCount, within+1-spin*spin
			gap = max(gap, perCount*(float64(most)-mean), perCount*(mean-float64(least)))
		}
		apart = max(apart, between/float64(t.sites)/mostVariance, gap*gap/(mostGap*mostGap))
		if within > 0 {
			inflation = max(inflation, between/within*float64(t.draws))
		}
	}
	return apart, inflation
}

type moments struct{ sum, squares int }

func (m *moments) add(x int) { m.sum, m.squares = m.sum+x, m.squares+x*x }

func (m *moments) summary(count int) (mean, variance float64) {
	return float64(m.sum) / float64(count), float64(count*m.squares-m.sum*m.sum) / float64(count*(count-1))
}

// worst returns the largest TV of a site and of an edge. A marginal's TV is the largest change in
// the chance of an event: a site has one event, and an edge has those of its sites and five more.
// Neither can exceed the whole TV, whose upper limit may be wrong with a chance of alpha/2.
func (t *tally) worst(alpha, inflation, whole float64) (site, edge Worst) {
	const ownEvents = 5
	independent := float64(t.chains*t.draws) / inflation
	// A lower limit has a quarter of alpha, for both signs. That of the edges gives half of it to the
	// sites' events, which are far fewer than the rest.
	below := func(share float64, events int) margin {
		return newMargin(share*alpha/8/float64(max(1, events)), t.chains, independent)
	}
	forSites, forEnds, forOwn := below(1, t.sites), below(0.5, t.sites), below(0.5, ownEvents*len(t.edges))
	above := newMargin(alpha/4, t.chains, independent)
	sites, edges := &maximum{tally: t, above: above}, &maximum{tally: t, above: above}
	shifts, bySite := make([]int16, len(t.ups[0])), make([]moments, t.sites)
	for i := range shifts {
		shifts[i] = t.ups[1][i] - t.ups[0][i]
	}
	for site := range bySite {
		for _, shift := range t.row(shifts, site) {
			bySite[site].add(int(shift))
		}
		sites.see(site, bySite[site], forSites)
	}
	for e, pair := range t.edges {
		var events [ownEvents]moments
		as, bs := t.row(shifts, int(pair.A)), t.row(shifts, int(pair.B))
		for chain, count := range t.row(t.bothUp, e) {
			both, a, b := int(count), int(as[chain]), int(bs[chain])
			events[0].add(both)
			events[1].add(a - both)
			events[2].add(b - both)
			events[3].add(a + b - both)
			events[4].add(a + b - 2*both)
		}
		for _, event := range events {
			edges.see(e, event, forOwn)
		}
		edges.see(e, bySite[pair.A], forEnds)
		edges.see(e, bySite[pair.B], forEnds)
	}
	return sites.atMost(whole), edges.atMost(whole)
}

func (w Worst) atMost(limit float64) Worst {
	return Worst{Interval{min(w.Value, limit), min(w.Low, limit), min(w.High, limit)}, w.At}
}

// maximum follows the largest change among many events. Its lower limit must hold for all of them
// at once. Its upper limit need only hold for the one that is in truth the largest.
type maximum struct {
	Worst
	*tally
	above margin
}

func (m *maximum) see(at int, event moments, below margin) {
	mean, variance := event.summary(m.chains)
	size, standardError := math.Abs(mean)/float64(m.draws), math.Sqrt(variance/float64(m.chains))/float64(m.draws)
	if size > m.Value {
		m.Value, m.At = size, at
	}
	m.Low = max(m.Low, size-below.of(standardError, 1))
	m.High = max(m.High, min(1, size+m.above.of(standardError, 1)))
}
