package modes

import (
	"samptest/internal/draws"
	"samptest/internal/kernel"
)

// newGlance returns a short trace of plain sweeps from varied starts if they soon forget those, as in
// most warm models, or else nil.
func (w *Weigher) newGlance() *kernel.Trace {
	const warmup, length = 16, 64
	rung := w.local().Rung
	if (warmup+length)*rung.Work()+length*kernel.RecordWork(w.system) > w.budget.reference {
		return nil
	}
	// On a large dense model the survey could anneal only for a moment, and would find little that
	// these chains do not. So they get as long to mix as its scouts would.
	widest := 1.0 // of the spacings
	if span := float64(promptSweeps * kernel.TraceDraws); span*rung.Work() > w.budget.anneal {
		widest = min(span, w.budget.reference/2/rung.Work()) / length
	}
	chains, pairs := rung.Start(w.seed.Named("glance")), kernel.Watched(w.system)
	w.Seat(chains.State())
	kernel.Advance(chains, warmup)
	// The first span has had little warm-up, so it must do better.
	for sweeps, most := 1, kernel.MostMemory/2; ; sweeps, most = 2*sweeps, kernel.MostMemory {
		trace := kernel.Record(w.system, kernel.Spaced{Chains: chains, Sweeps: sweeps}, length)
		memory := trace.Memory(pairs)
		if memory <= most {
			return &trace
		}
		// Memory falls no faster than one over the length of a span.
		if float64(sweeps)*max(2, memory/kernel.MostMemory) > widest {
			return nil
		}
	}
}

// promptSweeps is the spacing up to which a span that mixed counts as mixing at once.
const promptSweeps = 4

// agreesWith settles the common case cheaply, from a short trace of chains that mixed at once. The
// local tests then see any error within the one mode, so a sample of the draws need only show that
// they are in it. Draws that differ go on to the full reference, so a short trace never fails them.
func (w *Weigher) agreesWith(ours *kernel.Trace, spins *draws.Spins) (e Evidence, agrees bool) {
	if ours == nil {
		return e, false
	}
	c := w.compare(w.trace(thinned(spins, ours.Samples()/4)), *ours)
	e = Evidence{Mixed, c.tests(), c.unvisited()}
	_, p := e.Worst()
	return e, p > suspicious/5 && e.Unvisited == nil
}

// thinned returns at most so many of the samples, evenly spread and in order.
func thinned(spins *draws.Spins, most int) *draws.Spins {
	if spins.Samples() <= most {
		return spins
	}
	few, stride := draws.NewSpins(1, most, spins.Sites), uint(spins.Samples()<<16/most) // in 65,536ths of a sample
	for site := range spins.Sites {
		from, to := spins.Site(site), few.Site(site)
		for i := range uint(most) {
			at := i * stride >> 16
			to[i/64] |= from[at/64] >> (at % 64) & 1 << (i % 64)
		}
	}
	return few
}
