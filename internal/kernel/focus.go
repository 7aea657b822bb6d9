package kernel

import (
	"slices"

	"samptest/internal/rng"
)

// Within compiles Gibbs sampling of the sites in a region, given all others. That keeps the law too.
func (s *Spins) Within(region []bool) Rung {
	return s.gibbs(s.Ising, slices.DeleteFunc(slices.Clone(s.order), func(site int32) bool { return !region[site] }))
}

// Focus returns the same chains with a sweep that is mostly that of a part, and a state that shows only
// some columns. A whole sweep comes after every so many, such that the two kinds take equal work.
func (r *Run) Focus(part Rung, shown []int32, seed rng.Seed) *Run {
	period := max(1, int(r.work/part.Work()))
	return newRun(r.chains, len(shown), part.Work()+r.work/float64(period), func(first, _ int) Chains {
		whole := r.blocks[first/Lanes]
		return &focused{
			whole: whole, part: Continue(part, whole, seed.Index(first/Lanes)), period: period, shown: shown, state: NewState(len(shown)),
		}
	})
}

type focused struct {
	whole, part    Chains
	period, sweeps int
	shown          []int32
	state          State
}

func (f *focused) State() State { return f.state }

func (f *focused) Sweep() {
	all := f.part.State()
	if f.sweeps++; f.sweeps%f.period == 0 {
		copy(f.whole.State(), all)
		f.whole.Sweep()
		copy(all, f.whole.State())
	}
	f.part.Sweep()
	for i, column := range f.shown {
		f.state[i] = all[column]
	}
}
