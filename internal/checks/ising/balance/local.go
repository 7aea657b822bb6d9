package balance

import (
	"iter"

	"samptest/internal/checks/terms"
	"samptest/internal/model"
)

// linkScore is what the score of an edge does not share with that of the site which sees it. A
// dense model has millions of them.
type linkScore struct {
	sum, thirdCumulant, inflation, unevenness float32
	oddest                                    uint8
}

func compact(s terms.Score) linkScore {
	return linkScore{float32(s.Sum), float32(s.ThirdCumulant), float32(s.Inflation), s.Unevenness, s.Oddest}
}

func (l *linkScore) expand(site *terms.Score) terms.Score {
	return terms.Score{
		Sum: float64(l.sum), Variance: site.Variance, ThirdCumulant: float64(l.thirdCumulant), Jump: site.Jump,
		Inflation: float64(l.inflation), Unevenness: l.unevenness, Oddest: l.oddest,
	}
}

// Tests counts the local tests: each site's bias, then each edge as seen from its lower and its higher site.
func (b *Balance) Tests() int { return len(b.Sites) + len(b.links) }

// Local is the score of one local test.
func (b *Balance) Local(test int) terms.Score {
	if test < len(b.Sites) {
		return b.Sites[test]
	}
	site, _ := b.SitesOf(test)
	return b.links[test-len(b.Sites)].expand(&b.Sites[site])
}

// Locals walks the local tests in order.
func (b *Balance) Locals() iter.Seq2[int, terms.Score] {
	return func(yield func(int, terms.Score) bool) {
		for site, s := range b.Sites {
			if !yield(site, s) {
				return
			}
		}
		for e, edge := range b.Model.Edges {
			for k, site := range [...]int32{min(edge.A, edge.B), max(edge.A, edge.B)} {
				if !yield(len(b.Sites)+2*e+k, b.links[2*e+k].expand(&b.Sites[site])) {
					return
				}
			}
		}
	}
}

// SlopeTowards is the slope of the log pseudo-likelihood from the model towards another on its graph.
func (b *Balance) SlopeTowards(other *model.Ising) (slope float64) {
	for site, h := range b.Model.H {
		slope += b.Sites[site].Sum * (other.H[site] - h)
	}
	for e, j := range b.Model.J {
		slope += (float64(b.links[2*e].sum) + float64(b.links[2*e+1].sum)) * (other.J[e] - j)
	}
	return b.Model.Beta * slope
}

// endOf is the index in links of an edge as seen from one of its sites.
func endOf(site int, link model.Link) int {
	if site < int(link.Site) {
		return 2 * int(link.Edge)
	}
	return 2*int(link.Edge) + 1
}

// SitesOf returns the site of a local test, and its neighbour or −1.
func (b *Balance) SitesOf(test int) (site, neighbour int) {
	end := test - b.Model.Sites()
	if end < 0 {
		return test, -1
	}
	edge := b.Model.Edges[end/2]
	lower, higher := int(min(edge.A, edge.B)), int(max(edge.A, edge.B))
	if end%2 == 0 {
		return lower, higher
	}
	return higher, lower
}

// TermOf is the term of the model that a local test watches. Terms count the sites, then the edges.
func TermOf(m *model.Ising, test int) int {
	if test < m.Sites() {
		return test
	}
	return m.Sites() + (test-m.Sites())/2
}

// NameOfTerm names a site or an edge for a user.
func NameOfTerm(m *model.Ising, term int) string {
	if term < m.Sites() {
		return "site " + m.Label(term)
	}
	return "edge " + m.EdgeLabel(m.Edges[term-m.Sites()])
}

// NameOf names the term that a local test watches.
func (b *Balance) NameOf(test int) string { return NameOfTerm(b.Model, TermOf(b.Model, test)) }
