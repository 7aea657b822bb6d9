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
	mirrored      bool
	chains, draws int
	ups           [2][]int16 // by law, site and chain: the draws at +1
	bothUp        []int16    // by edge and chain: the compiled law's draws with both at +1, less the target's
}

func newTally(p Problem, chains int) *tally {
	return &tally{
		edges: p.Edges, sites: p.Sites, mirrored: p.Mirrored, chains: chains,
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
