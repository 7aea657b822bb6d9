package factor

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/draws"
	"samptest/internal/lists"
)

// Trace presents draws as single-site updates: what a site became, and what it saw of the others.
//
// In a trace of sweeps an update saw the new values of earlier blocks and the old values of the
// rest. A snapshot says nothing of order, so there each site is set against the rest of its draw.
type Trace struct {
	*draws.States
	Blocks []int32 // by site: its place in the sweep; nil for snapshots
}

// Updates is the number of updates of each site. The first draw of a chain follows no known sweep.
func (t Trace) Updates() int {
	if t.Blocks == nil {
		return t.Samples()
	}
	return t.Samples() - t.Chains
}

// Sample is the draw that an update made.
func (t Trace) Sample(update int) int {
	if t.Blocks == nil {
		return update
	}
	return update + update/(t.Draws-1) + 1
}

// Run returns a site's values before or after the updates from … to−1. It may use the buffer.
func (t Trace) Run(site int32, before bool, from, to int, buffer *[]uint8) []uint8 {
	run := t.Site(int(site))
	if t.Blocks == nil {
		return run[from:to]
	}
	for *buffer = (*buffer)[:0]; from < to; {
		first, count := t.Sample(from), min(to-from, t.Draws-1-from%(t.Draws-1))
		if before {
			first--
		}
		*buffer, from = append(*buffer, run[first:first+count]...), from+count
	}
	return *buffer
}

// Context is a combination of values that a site saw, and its law given them.
type Context struct {
	ID   int       // from 0, if the View keeps its contexts; otherwise −1
	Rows []int     // by part
	Logs []float64 // by value: log weights
	Law  []float64

	Likeliest int // of the values
}

// View gives the context of each of one site's updates. Where the neighbours have few
// combinations of values, each context is worked out once. A thread reuses one View for many sites.
type View struct {
	Conditional
	Drawn []uint8 // by update

	ids        []int32 // by update, if the contexts are kept
	neighbours []int32
	runs       [][]uint8 // by neighbour
	axes       []axis
	buffers    [][]uint8
	contexts   []Context
	known      []bool
	ints       []int
	floats     []float64
	walk
}

// axis is one of a part's other sites.
type axis struct {
	run             []uint8
	part, stride    int
	neighbour, size int
}

// mostKept bounds the contexts of a site times its values, which should stay within a cache.
const mostKept = 1 << 16

// Load takes a site's updates from … to−1, which it then numbers from 0.
func (v *View) Load(t Trace, l *Local, site int32, from, to int) {
	v.Conditional.Load(l)
	v.neighbours, v.axes = v.neighbours[:0], v.axes[:0]
	for _, p := range l.Parts {
		v.neighbours = append(v.neighbours, p.Others...)
	}
	slices.Sort(v.neighbours)
	v.neighbours = slices.Compact(v.neighbours)
	v.buffers, v.runs = lists.Resize(v.buffers, len(v.neighbours)+1), v.runs[:0]
	v.Drawn = t.Run(site, false, from, to, &v.buffers[len(v.neighbours)])
	for k, other := range v.neighbours {
		v.runs = append(v.runs, t.Run(other, t.Blocks != nil && t.Blocks[other] >= t.Blocks[site], from, to, &v.buffers[k]))
	}
	for k := range l.Parts {
		p, size := &l.Parts[k], l.Parts[k].Count
		for i, stride := range p.Strides {
			neighbour, _ := slices.BinarySearch(v.neighbours, p.Others[i])
			v.axes, size = append(v.axes, axis{v.runs[neighbour], k, stride, neighbour, size / stride}), stride
		}
	}
	v.number()
}

// number gives each update the number of its context, if there are few enough.
func (v *View) number() {
	radices, count := lists.Resize(v.ints, len(v.neighbours)), 1
	for _, a := range v.axes {
		radices[a.neighbour] = a.size
	}
	for _, radix := range radices {
		count = min(count*radix, mostKept)
	}
	if count*v.States >= mostKept || count > 2*len(v.Drawn) {
		count, v.ids = 0, v.ids[:0]
	} else {
		v.ids = lists.Zeroed(v.ids, len(v.Drawn))
		for k, run := range v.runs {
			radix, ids := int32(radices[k]), v.ids[:len(run)]
			for update, value := range run {
				ids[update] = ids[update]*radix + int32(value)
			}
		}
	}
	slots, parts := max(1, count), len(v.Parts)
	v.contexts, v.known = lists.Resize(v.contexts, slots), lists.Resize(v.known, count)
	v.ints, v.floats = lists.Resize(radices, slots*parts), lists.Resize(v.floats, 2*slots*v.States)
	clear(v.known)
}

// Kept is the number of contexts that can be kept, or 0 if none are.
func (v *View) Kept() int { return len(v.known) }

// At returns an update's context. One that is not kept is valid until the next call.
func (v *View) At(update int) *Context {
	if len(v.known) == 0 {
		return v.fill(0, -1, update)
	}
	id := int(v.ids[update])
	if v.known[id] {
		return &v.contexts[id]
	}
	v.known[id] = true
	return v.fill(id, id, update)
}

func (v *View) fill(slot, id, update int) *Context {
	c, both := &v.contexts[slot], v.floats[2*slot*v.States:]
	c.ID, c.Rows, c.Logs, c.Law = id, v.ints[slot*len(v.Parts):][:len(v.Parts)], both[:v.States], both[v.States:2*v.States]
	rows, axes := c.Rows, v.axes
	clear(rows)
	for i := range axes {
		a := &axes[i]
		rows[a.part] += a.stride * int(a.run[update])
	}
	v.Law(c.Rows, c.Logs, c.Law)
	c.Likeliest = floats.MaxIdx(c.Law)
	return c
}
