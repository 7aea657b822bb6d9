// Package balance adds up the residuals of spins, which is where check spends its time. It works on
// patterns of neighbours instead of single draws, and on dense models by products of matrices.
package balance

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/checks/chains"
	"samptest/internal/checks/sites"
	"samptest/internal/checks/terms"
	"samptest/internal/draws"
	"samptest/internal/lists"
	"samptest/internal/model"
	"samptest/internal/parallel"
)

// Balance holds the tests of Callen's identities: under π, a site's residual s − tanh ℓ has mean
// zero against any function of the other spins.
type Balance struct {
	Model   *model.Ising
	Batches *terms.Batches

	Global [directions]terms.Score
	Sites  []terms.Score // of each site's residuals alone
	links  []linkScore

	Overall, Each, Pooled terms.Evidence

	motion
	dense *dense // nil for a sparse model
}

// Sites says how the sites of a model hang together, and which of them the sampler draws.
type Sites struct {
	Graph   *model.Graph
	Skipped []bool // by site: clamped or hidden
	Hidden  []int
}

// New measures the draws, and again with longer batches if they turn out to be sticky.
func New(m *model.Ising, t Sites, spins *draws.Spins, independent bool) *Balance {
	b := &Balance{Model: m, motion: newMotion(m, spins), dense: newDense(m, t.Graph, spins)}
	for _, site := range t.Hidden {
		b.Changes[site] = 0 // they are ours, not the sampler's
	}
	if shape := (chains.Shape{Chains: spins.Chains, Draws: spins.Draws}); independent {
		b.measure(t, spins, terms.IndependentBatches(spins.Samples()))
	} else {
		b.measure(t, spins, shape.Batches(1))
		if b.findFloor(t, spins); b.Floor > 2 {
			b.measure(t, spins, shape.Batches(b.Floor))
			b.findFloor(t, spins)
		}
	}
	b.Overall = b.testDirections()
	z := make([]float64, b.Tests())
	for test, s := range b.Locals() {
		z[test] = s.Z(b.Floor)
	}
	b.Each = terms.Largest(z, b.Batches.KnownDF(), b.NameOf)
	return b
}

// Flip is how far a rare event moves a residual.
const Flip = 2

// partialBalance is the share of a block of sites.
type partialBalance struct {
	moments [directions]terms.Moments
	sums    [directions][terms.MostBatches]float64
	pool    *terms.Pool
}

func (b *Balance) measure(target Sites, spins *draws.Spins, cut *terms.Batches) {
	b.Batches, b.Sites, b.links = cut, lists.Resize(b.Sites, b.Model.Sites()), lists.Resize(b.links, 2*len(b.Model.Edges))
	parts := b.tallySites(target, spins)
	whole := &parts[0]
	for i := 1; i < len(parts); i++ {
		for d := range directions {
			whole.moments[d].Merge(parts[i].moments[d])
			floats.Add(whole.sums[d][:], parts[i].sums[d][:])
		}
		whole.pool.Merge(parts[i].pool)
	}
	floats.AddTo(whole.sums[AlongField][:], whole.sums[AlongCouplings][:], whole.sums[AlongBiases][:])
	for d, m := range whole.moments {
		// One rare event can show in several sites' residuals, which doubles its weight.
		b.Global[d] = m.Score(cut, whole.sums[d][:cut.Count()], Flip).Lasting(m.Squares, 2*b.Floor)
	}
	b.Pooled = whole.pool.Test("all sites and edges together")
	b.total(b.Model)
}

// tallySites works through the sites in blocks.
func (b *Balance) tallySites(target Sites, spins *draws.Spins) []partialBalance {
	blank := tally{neighbourhood: neighbourhood{model: b.Model, graph: target.Graph, spins: spins}, batches: b.Batches}
	if b.dense != nil {
		return inBlocks(b, b.dense.panels(), func() *panelTally { return b.dense.newPanelTally(blank) },
			func(p *panelTally, panel int, part *partialBalance) { p.record(b, panel, target.Skipped, part) })
	}
	return inBlocks(b, b.Model.Sites(), func() *tally { return new(blank) }, func(t *tally, site int, part *partialBalance) {
		if target.Skipped[site] {
			return
		}
		t.measure(site)
		b.recordSite(site, t, part)
		for k, link := range t.graph.Links(site) {
			s := t.linkMoments(t.cumulants[k]).Single(b.Batches, t.sums[1+k], Flip)
			b.links[endOf(site, link)] = compact(s)
			part.pool.Add(s, t.sums[1+k])
			floats.AddScaled(part.sums[AlongCouplings][:b.Batches.Count()], t.couplings[k], t.sums[1+k])
		}
	})
}

func inBlocks[W any](b *Balance, items int, newWorker func() W, work func(w W, item int, part *partialBalance)) []partialBalance {
	blocks := sites.Blocks(items)
	parts := make([]partialBalance, len(blocks)-1)
	parallel.ForWith(len(parts), newWorker, func(w W, block int) {
		parts[block].pool = terms.NewLargePool(b.Batches, b.Floor, b.Tests())
		for item := blocks[block]; item < blocks[block+1]; item++ {
			work(w, item, &parts[block])
		}
	})
	return parts
}

func (b *Balance) recordSite(site int, t *tally, part *partialBalance) {
	count := b.Batches.Count()
	b.Sites[site] = t.moments[AlongOne].Single(b.Batches, t.sums[0], Flip)
	part.pool.Add(b.Sites[site], t.sums[0])
	floats.AddScaled(part.sums[AlongBiases][:count], t.bias, t.sums[0])
	floats.Add(part.sums[AlongOne][:count], t.sums[0])
	floats.Add(part.sums[AlongCurve][:count], t.curveSums)
	for d, m := range t.moments {
		part.moments[d].Merge(m)
	}
	b.Expected[site] = t.unrest * float64(t.spins.Steps()) / float64(t.spins.Samples())
}

// DirectionNames are for a user.
var DirectionNames = [directions]string{"β", "scale of J", "scale of h", "common bias", "shape of the sigmoid"}

func (b *Balance) testDirections() terms.Evidence {
	z := make([]float64, directions)
	// Without biases or without couplings, the scale of the other is β.
	onlyOne := b.Global[AlongBiases].Variance == 0 || b.Global[AlongCouplings].Variance == 0
	for d, s := range b.Global {
		if z[d] = s.Z(b.Floor); s.Variance == 0 || onlyOne && (d == AlongBiases || d == AlongCouplings) {
			z[d] = math.NaN()
		}
	}
	return terms.Largest(z, b.Batches.DF(), func(d int) string { return DirectionNames[d] })
}

// Scale estimates the factor on one direction by a Newton step of the pseudo-likelihood. It is a
// linear estimate, good near 1.
func (b *Balance) Scale(direction int, alpha float64) terms.Interval {
	return b.Global[direction].Factor(b.Floor, b.Batches.DF(), alpha)
}
