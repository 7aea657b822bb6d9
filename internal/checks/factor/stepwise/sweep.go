// Package stepwise judges the claims about a factor graph's single updates: that they are Gibbs
// sweeps in a known order, and that their errors are within a tolerance.
package stepwise

import (
	"fmt"
	"math"
	"slices"

	"samptest/internal/checks"
	"samptest/internal/checks/cause"
	"samptest/internal/checks/factor"
	"samptest/internal/checks/factor/residual"
	"samptest/internal/checks/sites"
	"samptest/internal/checks/sweep"
	"samptest/internal/checks/terms"
	"samptest/internal/draws"
	"samptest/internal/lists"

	graphs "samptest/internal/factor"
	"samptest/internal/fit"
	"samptest/internal/model"
	"samptest/internal/parallel"
	"samptest/internal/updates"
	"samptest/internal/verdict"
)

// In a trace of sweeps each residual has mean zero given the whole past, so the same sums as for
// snapshots are martingales, and their bounds need neither warm-up nor mixing.

// Target judges such claims. It embeds the target of the local claim.
type Target struct{ *factor.Target }

// strongest caps the log weights that weigh a residual, so that one huge term cannot set a bound.
const strongest = 8

// The sums over all sites that only sweeps have, before those of each value.
const (
	sweptEnergy = iota
	sweptUnlikely
	sweptMemory
	sweptDirections
)

var sweptNames = [sweptDirections]string{"β", "unlikely values", "memory of the last value"}

// swept is the evidence from the updates of some sites.
type swept struct {
	overall []sweep.Martingale
	single  *sweep.Sites // its k-th pool takes each site's k-th test, since a site's tests share updates
	rarest  float64      // the least probability of a value that was drawn
	rareAt  string
	locked  []int
}

const mostPools = 128

// MeasureSweeps tests draws as Gibbs sweeps in an order that has no two neighbours in one block.
func (t Target) MeasureSweeps(states *draws.States, order updates.Order) *checks.Measurement {
	trace := graphs.Trace{States: states, Blocks: order}
	count := float64(trace.Updates())
	s := t.sweepOf(t.Model, t.Locals, trace, t.Drawn)
	each, pooled := s.single.Evidence()
	rarest := terms.Evidence{Tests: len(t.Drawn) * trace.Updates(), Detail: s.rareAt}
	rarest.P = sweep.Rarest(math.Log(s.rarest), float64(rarest.Tests), float64(slices.Max(t.Model.States)))
	leaks, leaksPooled := t.sweptCrosstalk(trace)
	m := &checks.Measurement{Shape: residual.ShapeOf(states), Families: []checks.Family{
		checks.NewFamily("sweep_overall", "updates, overall", checks.Directed, checks.Nothing, s.overallEvidence()),
		checks.NewFamily("sweep_each", "updates, each site and entry", checks.Omnibus, checks.Nothing, each),
		checks.NewFamily("sweep_pooled", "updates, pooled", checks.Omnibus, checks.Nothing, pooled),
		checks.NewFamily("crosstalk_each", "crosstalk, each pair", checks.Omnibus, checks.Nothing, leaks),
		checks.NewFamily("crosstalk_pooled", "crosstalk, pooled", checks.Omnibus, checks.Nothing, leaksPooled),
		checks.NewFamily("impossible", "impossible updates", checks.Gross, checks.Nothing, rarest),
	}}
	if m.Findings = append(t.Repeats(states), t.LockedFinding(s.locked)...); count < terms.Limit.LeastESS {
		m.Findings = append(m.Findings, checks.Finding{Doubt: checks.TooFew, MoreDraws: terms.Limit.AmpleESS / count})
	}
	return m
}

func (t Target) sweepOf(d *model.Discrete, locals []graphs.Local, trace graphs.Trace, some []int32) *swept {
	blocks, names := sites.Blocks(len(some)), residual.Layout{Model: d, Locals: locals}
	shares := make([]*swept, len(blocks)-1)
	newTally := func() *residual.Tally {
		return residual.NewTally(trace, terms.NewBatches(1, trace.Updates(), math.Inf(1)))
	}
	parallel.ForWith(len(shares), newTally, func(tally *residual.Tally, block int) {
		s := &swept{overall: make([]sweep.Martingale, sweptDirections+slices.Max(d.States)), rarest: 1}
		s.single = sweep.NewSites(mostPools, len(some), float64(trace.Updates()))
		for _, site := range some[blocks[block]:blocks[block+1]] {
			tally.Measure(&locals[site], site)
			s.add(names, site, tally)
		}
		shares[block] = s
	})
	for _, other := range shares[1:] {
		shares[0].merge(other)
	}
	return shares[0]
}

func (s *swept) add(names residual.Layout, site int32, t *residual.Tally) {
	count, pool := float64(len(t.Drawn)), 0
	of := func(test int) sweep.Martingale {
		return sweep.Martingale{Sum: t.Sums[test], Variance: t.Moments[test].Variance, Bound: 1, Terms: count}
	}
	add := func(m sweep.Martingale, name func() string) {
		s.single.Add(pool, m, name)
		pool++
	}
	energy, memory := s.scan(names.Model, site, t)
	add(energy, func() string { return "β at site " + names.Model.Label(int(site)) })
	add(memory, func() string { return "the memory of site " + names.Model.Label(int(site)) })
	t.EachTest(func(test int) {
		m := of(test)
		if part, isPart := slices.BinarySearch(t.Starts, test); isPart {
			m.Bound = t.Parts[part].Depth
		}
		add(m, func() string { return names.NameAt(site, test) })
	})
	s.overall[sweptEnergy].Join(energy)
	s.overall[sweptUnlikely].Join(of(residual.AlongUnlikely))
	s.overall[sweptMemory].Join(memory)
	for value := range t.States {
		s.overall[sweptDirections+value].Join(of(residual.Directions + value))
	}
	if !t.Movable {
		s.locked = append(s.locked, int(site))
	}
}

// scan sums a site's residuals along its capped log probabilities and at its last value, and
// notes its least likely update.
func (s *swept) scan(d *model.Discrete, site int32, t *residual.Tally) (energy, memory sweep.Martingale) {
	type capped struct {
		known               bool
		top, mean, variance float64
	}
	var buffer []uint8
	last, kept := t.Trace.Run(site, true, 0, len(t.Drawn), &buffer), make([]capped, t.Kept()+1)
	rareAt := -1
	for update, drawn := range t.Drawn {
		c := t.At(update)
		k := &kept[c.ID+1]
		if c.ID < 0 || !k.known {
			*k = capped{known: true, top: slices.Max(c.Logs)}
			for value, p := range c.Law {
				g := max(c.Logs[value]-k.top, -strongest)
				k.mean, k.variance = k.mean+p*g, k.variance+p*g*g
			}
			k.variance -= k.mean * k.mean
		}
		if math.IsInf(k.top, -1) { // the order is wrong, since a right one sees only allowed states
			s.rarest, rareAt = 0, update
			continue
		}
		energy.Sum, energy.Variance = energy.Sum+max(c.Logs[drawn]-k.top, -strongest)-k.mean, energy.Variance+k.variance
		stay := c.Law[last[update]]
		if memory.Sum, memory.Variance = memory.Sum-stay, memory.Variance+stay*(1-stay); drawn == last[update] {
			memory.Sum++
		}
		if c.Law[drawn] < s.rarest {
			s.rarest, rareAt = c.Law[drawn], update
		}
	}
	if rareAt >= 0 {
		s.rareAt = fmt.Sprintf("site %s in %s", d.Label(int(site)), sites.NameDraw(t.Trace.Sample(rareAt), t.Trace.Draws))
	}
	count := float64(len(t.Drawn))
	energy.Bound, energy.Terms, memory.Bound, memory.Terms = min(strongest, t.Depth), count, 1, count
	return energy, memory
}

func (s *swept) merge(other *swept) {
	for k, m := range other.overall {
		s.overall[k].Join(m)
	}
	s.single.Merge(other.single)
	if s.locked = append(s.locked, other.locked...); other.rarest < s.rarest {
		s.rarest, s.rareAt = other.rarest, other.rareAt
	}
}

func (s *swept) overallEvidence() (e terms.Evidence) {
	var all sweep.Any
	for k, m := range s.overall {
		switch {
		case m.Bound == 0 || !all.Add(m):
		case k < sweptDirections:
			e.Detail = sweptNames[k]
		default:
			e.Detail = residual.NameGlobal(residual.Directions + k - sweptDirections)
		}
	}
	e.P, e.Tests = all.P(), all.Tests
	return e
}

// sweptCrosstalk tests each pair, and all pairs of each set that have different later sites.
func (t Target) sweptCrosstalk(trace graphs.Trace) (each, pooled terms.Evidence) {
	if len(t.Pairings.Pairs) == 0 {
		none := terms.Skip("too few sites without a factor between them")
		return none, none
	}
	bounds := lists.Bounds(trace.Updates(), terms.MostBatches)
	products := t.Products(trace, func(batch int) (int, int) { return bounds[batch], bounds[batch+1] }, len(bounds)-1)
	var pairs, sets sweep.Any
	martingales := make([]sweep.Martingale, len(t.Pairings.Pairs))
	for k, pair := range t.Pairings.Pairs {
		m := sweep.Martingale{Bound: products.Jump, Terms: float64(trace.Updates())}
		for batch := range products.Sums {
			m.Sum, m.Variance = m.Sum+float64(products.Sums[batch][k]), m.Variance+float64(products.Variances[batch][k])
		}
		if martingales[k] = m; pairs.Add(m) {
			each.Detail = "sites " + t.Model.SitesLabel([]int32{pair.A, pair.B})
		}
	}
	for name, set := range t.Pairings.Sets() {
		var sum sweep.Martingale
		taken := map[int32]bool{}
		for _, k := range set {
			if site, _ := residual.LaterFirst(t.Pairings.Pairs[k], trace.Blocks); !taken[site] {
				taken[site] = true
				sum.Join(martingales[k])
			}
		}
		if sets.Add(sum) {
			pooled.Detail = name
		}
	}
	each.P, each.Tests, pooled.P, pooled.Tests = pairs.P(), pairs.Tests, sets.P(), sets.Tests
	if sets.Tests == 0 {
		pooled = terms.Skip("too few pairs")
	}
	return each, pooled
}

// ExplainSweeps adds the effective β to a verdict on sweeps, and to a fail its cause.
func (t Target) ExplainSweeps(states *draws.States, order updates.Order, r *checks.Result) *factor.Explanation {
	e, trace := &factor.Explanation{Result: r}, graphs.Trace{States: states, Blocks: order}
	const overwhelming = 1e-20
	some := t.Affordable(trace.Updates())
	holds := func(d *model.Discrete, order updates.Order) bool {
		locals, err := graphs.LocalsOf(d, some)
		if err != nil {
			return false
		}
		s := t.sweepOf(d, locals, graphs.Trace{States: states, Blocks: order}, some)
		each, _ := s.single.Evidence()
		return s.rarest > 0 && min(each.P, s.overallEvidence().P) > terms.Limit.Confirmation/2
	}
	name := func(found checks.Cause) *factor.Explanation {
		r.Causes, r.Certain = []checks.Cause{found}, r.P < overwhelming
		return e
	}
	failed := r.Verdict == verdict.Fail && !holds(t.Model, order)
	if likelihood, err := graphs.Likelihood(t.Model, trace, some); err == nil && t.Model.Beta > 0 {
		if beta := fit.BetaOf(t.Model.Beta, likelihood, states.Chains, states.Draws-1); beta.Determined() {
			r.Scales = []checks.Scale{{Of: "β", Interval: terms.OfBeta(beta, r.Alpha).Over(t.Model.Beta)}}
			if failed && beta.Value > 0 && holds(t.Model.WithBeta(beta.Value), order) {
				return name(checks.Cause{Kind: cause.Temperature, Factor: r.Scales[0].Interval})
			}
		}
	}
	if r.Verdict != verdict.Fail {
		return e
	}
	for _, rival := range sweep.Rivals(t.Model.Skeleton()) {
		if failed && !slices.Equal(rival.Order, order) && holds(t.Model, rival.Order) {
			return name(rival.Cause)
		}
	}
	// Any other fault shows in single draws too, unless it lies only in the steps between them.
	local := t.Check(states, r.Alpha)
	if r.Causes, r.Certain, r.Suspects = local.Causes, local.Certain, local.Suspects; local.Verdict == verdict.Pass && r.P < overwhelming {
		r.Causes = []checks.Cause{{Kind: sweep.NotSweeps}}
	}
	return e
}
