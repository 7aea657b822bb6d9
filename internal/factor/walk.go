package factor

import "samptest/internal/lists"

// walk is a View's room for counting the values that were drawn in each context.
type walk struct {
	visits         []visit
	met            []int32   // the contexts of this batch
	counts, totals []float64 // by kept context and then value: in this batch, and in all
}

// visit is a kept context, with the last batch that it came up in.
type visit struct {
	*Context
	batch int
}

// Walk covers the updates twice, as contexts with the counts of the values drawn in them: once batch by
// batch, and once in all. A kept context comes only once in each. Batch b is updates bounds[b] … bounds[b+1]−1.
// Counts that inBatch lowers reach inAll as lowered.
func (v *View) Walk(bounds []int, inBatch func(batch int, c *Context, counts []float64), inAll func(c *Context, counts []float64)) {
	if v.Kept() > 0 {
		v.walkKept(bounds, inBatch, inAll)
		return
	}
	v.counts = lists.Zeroed(v.counts, v.States)
	for batch, to := range bounds[1:] {
		for update := bounds[batch]; update < to; update++ {
			c := v.At(update)
			v.counts[v.Drawn[update]] = 1
			inBatch(batch, c, v.counts)
			inAll(c, v.counts)
			v.counts[v.Drawn[update]] = 0
		}
	}
}

func (v *View) walkKept(bounds []int, inBatch func(batch int, c *Context, counts []float64), inAll func(c *Context, counts []float64)) {
	states := v.States
	v.visits, v.counts, v.totals = lists.Zeroed(v.visits, v.Kept()), lists.Zeroed(v.counts, v.Kept()*states), lists.Zeroed(v.totals, v.Kept()*states)
	for batch, to := range bounds[1:] {
		from, met := bounds[batch], v.met[:0]
		drawn := v.Drawn[from:to]
		for k, id := range v.ids[from:to] {
			v.counts[int(id)*states+int(drawn[k])]++
			if v.visits[id].batch != batch+1 {
				v.visits[id], met = visit{v.At(from + k), batch + 1}, append(met, id)
			}
		}
		for _, id := range met {
			counts, all := v.counts[int(id)*states:][:states], v.totals[int(id)*states:][:states]
			inBatch(batch, v.visits[id].Context, counts)
			for value, count := range counts {
				all[value], counts[value] = all[value]+count, 0
			}
		}
		v.met = met
	}
	for id, seen := range v.visits {
		if seen.Context != nil {
			inAll(seen.Context, v.totals[id*states:][:states])
		}
	}
}
