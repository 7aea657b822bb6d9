package measure

import (
	"math"

	"samptest/internal/lists"
	"samptest/internal/model"
)

// marginals holds an interval on the largest change in the chance of any event, for each site and then
// for each edge. A site has one event. An edge has five, besides those of its sites, and its TV is the
// largest change among all seven.
//
// The lower limits hold for all events at once. An upper limit holds only by itself, which is enough:
// the largest of them is at least that of the event which in truth changes most.
type marginals struct {
	sites     int
	edges     []model.Edge
	intervals []Interval
}

// estimate fills in the intervals. The lower limits take a quarter of alpha, and an upper limit another.
// The rest is left for that of the whole TV, which no marginal can exceed.
func (m *marginals) estimate(t *tally, alpha, inflation float64) {
	const ownEvents = 5
	m.sites, m.edges, m.intervals = t.sites, t.edges, lists.Zeroed(m.intervals, t.sites+len(t.edges))
	independent := float64(t.chains*t.draws) / inflation
	// Half goes to the sites' events, which are far fewer than the rest, and each event has two signs.
	below := func(events int) margin { return newMargin(alpha/16/float64(max(1, events)), t.chains, independent) }
	forSites, forEdges, above := below(t.sites), below(ownEvents*len(t.edges)), newMargin(alpha/4, t.chains, independent)
	see := func(index int, event moments, below margin) {
		mean, variance := event.summary(t.chains)
		size, standardError := math.Abs(mean)/float64(t.draws), math.Sqrt(variance/float64(t.chains))/float64(t.draws)
		m.intervals[index].raise(Interval{size, size - below.of(standardError, 1), size + above.of(standardError, 1)})
	}
	shifts := make([]int16, len(t.ups[0]))
	for i := range shifts {
		shifts[i] = t.ups[1][i] - t.ups[0][i]
	}
	for site := range t.sites {
		var up moments
		for _, shift := range t.row(shifts, site) {
			up.add(int(shift))
		}
		if !t.mirrored {
			see(site, up, forSites)
		}
	}
	for e, pair := range t.edges {
		var differ moments
		var others [ownEvents - 1]moments
		as, bs := t.row(shifts, int(pair.A)), t.row(shifts, int(pair.B))
		for chain, count := range t.row(t.bothUp, e) {
			both, a, b := int(count), int(as[chain]), int(bs[chain])
			differ.add(a + b - 2*both)
			others[0].add(both)
			others[1].add(a - both)
			others[2].add(b - both)
			others[3].add(a + b - both)
		}
		if see(t.sites+e, differ, forEdges); !t.mirrored {
			for _, event := range others {
				see(t.sites+e, event, forEdges)
			}
		}
	}
}

// worst returns the largest TV of a site and of an edge, given a limit on the whole TV.
func (m *marginals) worst(whole float64) (site, edge Worst) {
	for at, interval := range m.intervals[:m.sites] {
		site.see(at, interval)
	}
	for at, pair := range m.edges {
		for _, index := range [...]int{m.sites + at, int(pair.A), int(pair.B)} {
			edge.see(at, m.intervals[index])
		}
	}
	return site.atMost(whole), edge.atMost(whole)
}

// raise makes the interval one for the larger of two values.
func (i *Interval) raise(other Interval) {
	*i = Interval{max(i.Value, other.Value), max(i.Low, other.Low), max(i.High, other.High)}
}

// narrow takes in a later interval on the same value. Should the two not meet, it stands alone.
func (i *Interval) narrow(later Interval) {
	if low, high := max(i.Low, later.Low), min(i.High, later.High); low <= high {
		if i.High-i.Value < later.High-later.Value { // the earlier estimate is the more precise
			later.Value = i.Value
		}
		later = Interval{max(low, min(later.Value, high)), low, high}
	}
	*i = later
}

func (w *Worst) see(at int, interval Interval) {
	if interval.Value > w.Value {
		w.At = at
	}
	w.raise(interval)
}

func (w Worst) atMost(limit float64) Worst {
	return Worst{Interval{min(w.Value, limit), min(w.Low, limit), min(w.High, limit)}, w.At}
}
