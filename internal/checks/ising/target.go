// Package ising measures draws of spins against a model with biases and pairwise couplings. It is
// the fast path: it works on 64 draws at a time, and on patterns of neighbours instead of draws.
//
// Its main terms are Callen's. With the local field ℓ = β(h + Σ J·s), a site's residual
// s − tanh ℓ has mean zero against any function of the other spins.
package ising

import (
	"slices"
	"sync"

	"samptest/internal/checks/sites"
	"samptest/internal/checks/terms"
	"samptest/internal/draws"
	"samptest/internal/exact"
	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/modes"
	"samptest/internal/rng"
)

// The work, in operations, that an exact reference is worth: a few seconds, or under one where it
// only adds power because the model is proven to have one mode.
const referenceBudget, oneModeBudget = 6e9, 5e8

// Options say what is claimed of the draws. The zero value claims that they follow the model.
type Options struct {
	// Local claims only that each site follows its neighbours, in whatever mode a chain is.
	Local bool
	// Independent claims also that the draws are.
	Independent bool
	// Clamped lists sites that each chain holds at values of its own.
	Clamped []int
	// Hidden lists sites that the sampler did not show, and that were drawn given the rest.
	Hidden []int
}

// Target measures draws against one model. It is safe for concurrent use.
type Target struct {
	Claimed Options
	Model   *model.Ising
	Graph   *model.Graph

	seed       rng.Seed
	clamped    []bool // by site; hidden sites too, since the sampler draws neither
	components [][]int32
	lowState   []int8
	overlaps   []overlap
	pairings   *sites.Pairings

	solution   *exact.Solution // nil where too dear, or not needed
	law        []float64       // likewise
	statistics func() []statistic
	peaks      func() []int32
	// OneMode reports a model that is proven to have one mode, however its sites are clamped.
	OneMode    func() bool
	weigher    func() *modes.Weigher
	exactDraws func() *draws.Spins
	nulls      terms.TVNulls
}

// New prepares what depends on the model alone.
func New(m *model.Ising, options Options, seed rng.Seed) *Target {
	t := newTarget(m, m.Graph(), options, seed)
	t.findReference()
	return t
}

func newTarget(m *model.Ising, graph *model.Graph, options Options, seed rng.Seed) *Target {
	t := &Target{Claimed: options, Model: m, Graph: graph, seed: seed, clamped: make([]bool, m.Sites())}
	for _, site := range options.Clamped {
		t.clamped[site] = true
	}
	held := slices.Clone(t.clamped)
	for _, site := range options.Hidden {
		t.clamped[site] = true
	}
	t.components, t.pairings = t.Graph.Components(), sites.NewPairings(t.Graph, t.clamped)
	t.lowState, t.overlaps = chooseOverlaps(m, t.Graph, t.components)
	t.statistics, t.exactDraws = sync.OnceValue(t.listStatistics), sync.OnceValue(t.drawExactly)
	t.peaks = sync.OnceValue(func() []int32 { return sites.Peaks(t.law, slices.Repeat([]int{2}, m.Sites())) })
	t.OneMode = sync.OnceValue(func() bool { return modes.MeetsDobrushin(m, held) })
	t.weigher = sync.OnceValue(func() *modes.Weigher { return modes.ForSpins(kernel.NewSpinsOn(m, graph), seed.Named("modes")) })
	return t
}

// weighsModes reports a claim that all chains follow one law, against which means can be tested.
func (t *Target) weighsModes() bool { return !t.Claimed.Local && len(t.Claimed.Clamped) == 0 }

func (t *Target) findReference() {
	if !t.weighsModes() {
		return
	}
	budget := referenceBudget
	if t.OneMode() {
		budget = oneModeBudget
	}
	// The only error is that the model is too large, and the balance needs no reference.
	t.solution, _ = exact.SolveWithin(t.Model, budget)
	if t.Model.Sites() <= mostEnumerated {
		if enumeration, err := exact.Enumerate(t.Model); err == nil {
			t.law = enumeration.Law
		}
	}
}

// Reference says how exact values were computed. It is empty without any.
func (t *Target) Reference() string {
	if t.solution == nil {
		return ""
	}
	return t.solution.Method
}

// IsClamped reports a site that the sampler does not draw.
func (t *Target) IsClamped(site int) bool { return t.clamped[site] }
