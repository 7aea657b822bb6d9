// Package chains judges how Markov chains explore: their R-hat and effective sample size, whether
// they drift, whether they repeat each other, and whether their draws look independent. It knows
// nothing of what was drawn, and serves check, diagnose and compare alike.
package chains

import (
	"gonum.org/v1/gonum/floats"

	"samptest/internal/checks/terms"
)

// Shape is the number of chains and of draws in each. Samples lie chain after chain.
type Shape struct{ Chains, Draws int }

// Samples is the number of draws in all chains together.
func (s Shape) Samples() int { return s.Chains * s.Draws }

// LaterHalf is the number of draws in the later half of a chain, and whether drift could be seen in them.
func (s Shape) LaterHalf() (draws int, enough bool) {
	const fewestDraws = 4
	draws = (s.Draws + 1) / 2
	return draws, draws >= fewestDraws
}

// Batches cuts the chains into batches that are long beside a correlation time.
func (s Shape) Batches(tau float64) *terms.Batches {
	return terms.NewBatches(s.Chains, s.Draws, terms.Limit.BatchLength*tau)
}

// finestBatches is for measuring a correlation time that is not yet known.
func (s Shape) finestBatches() *terms.Batches { return terms.NewBatches(s.Chains, s.Draws, 1) }

// Series is one quantity in every sample, seen through sums so that it may be stored in any way.
type Series interface {
	// Variance is exactly zero for a constant.
	Variance() float64
	// Sum adds up the deviations from the mean in samples from … to−1.
	Sum(from, to int) float64
	// Products adds up the products of those deviations with the ones lag samples later.
	Products(lag, from, to int) float64
}

// Observable is a Series of numbers.
type Observable struct {
	Name       string
	Mean       float64
	Deviations []float64 // from the mean, by sample

	variance float64
}

// NewObservable takes over the values, and centres them in place.
func NewObservable(name string, values []float64) *Observable {
	// Working from the first value makes a constant exactly zero.
	first, size := values[0], max(floats.Max(values), -floats.Min(values))
	floats.AddConst(-first, values)
	shift := floats.Sum(values) / float64(len(values))
	floats.AddConst(-shift, values)
	o := &Observable{Name: name, Mean: first + shift, Deviations: values}
	// Values that should be equal can differ by rounding.
	if variance := floats.Dot(values, values) / float64(len(values)); variance > 1e-24*size*size {
		o.variance = variance
	}
	return o
}

// Variance implements Series.
func (o *Observable) Variance() float64 { return o.variance }

// Sum implements Series.
func (o *Observable) Sum(from, to int) float64 { return floats.Sum(o.Deviations[from:to]) }

// Products implements Series.
func (o *Observable) Products(lag, from, to int) float64 {
	return floats.Dot(o.Deviations[from:to], o.Deviations[from+lag:to+lag])
}

// Watched is what the mixing of some chains is judged on.
type Watched struct {
	Shape
	// Whole holds a few functions of the whole draw. The first should be the one that relaxes most
	// surely from a bad start, as an energy or a log density does.
	Whole []*Observable
	// Parts counts the many single quantities, such as sites, which Part and PartName give on
	// demand, from any thread.
	Parts    int
	Part     func(i int) Series
	PartName func(i int) string
}

func (w *Watched) count() int { return len(w.Whole) + w.Parts }

func (w *Watched) series(i int) Series {
	if i < len(w.Whole) {
		return w.Whole[i]
	}
	return w.Part(i - len(w.Whole))
}

func (w *Watched) name(i int) string {
	if i < len(w.Whole) {
		return w.Whole[i].Name
	}
	return w.PartName(i - len(w.Whole))
}

// tau is the autocorrelation time that batches show; at most about three batches long.
func tau(s Series, b *terms.Batches) float64 {
	var sums [terms.MostBatches]float64
	for batch := range b.Count() {
		sums[batch] = s.Sum(b.Span(batch))
	}
	_, variance := b.Spread(sums[:b.Count()])
	return variance / (s.Variance() * float64(b.Samples()))
}

// Trace is the path of an observable in the first few chains.
type Trace struct {
	Observable string
	Chains     [][]float64
}

// Traces gives those of the whole draw's observables. Chains of one draw have none.
func (w *Watched) Traces() (traces []Trace) {
	const mostChains = 8
	if w.Draws == 1 {
		return nil
	}
	for _, o := range w.Whole {
		trace := Trace{Observable: o.Name}
		for chain := range min(w.Chains, mostChains) {
			values := append([]float64(nil), o.Deviations[chain*w.Draws:][:w.Draws]...)
			floats.AddConst(o.Mean, values)
			trace.Chains = append(trace.Chains, values)
		}
		traces = append(traces, trace)
	}
	return traces
}
