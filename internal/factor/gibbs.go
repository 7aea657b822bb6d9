package factor

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/rng"
)

// lanes is the most chains that advance together, and so share the cost of fetching a site's tables.
const lanes = kernel.Lanes

// Gibbs redraws each free site given the rest, colour by colour.
type Gibbs struct {
	locals []Local
	order  []int32
}

// NewGibbs prepares a sweep that leaves out the sites that are marked, if any are.
func NewGibbs(d *model.Discrete, clamped []bool) (*Gibbs, error) {
	order := slices.DeleteFunc(d.Graph().SweepOrder(), func(site int32) bool { return clamped != nil && clamped[site] })
	locals, err := LocalsOf(d, order)
	return &Gibbs{locals, order}, err
}

// block is a few chains. Each has its own random stream, so its draws do not depend on the others.
type block struct {
	*Gibbs
	values  [][lanes]uint8 // by site
	chains  int
	random  [lanes]rng.Bits
	tables  [4]*float64     // the first weight of each of four parts
	rows    [4][lanes]uint8 // the row of each that each chain sees
	carried []float64       // a row for each chain: the product of the parts so far
	sums    row
	deep    Conditional
}

// row is a view of a table from the start of one of its rows. Only the site's states belong to it.
type row = [model.MaxStates]float64

// mostRows is the most rows of a part that a byte can tell apart.
const mostRows = 256

var (
	ones    = slices.Repeat([]float64{1}, model.MaxStates)
	ownLane = func() (rows [lanes]uint8) {
		for lane := range rows {
			rows[lane] = uint8(lane)
		}
		return rows
	}()
)

func (g *Gibbs) newBlock() *block {
	return &block{Gibbs: g, values: make([][lanes]uint8, len(g.locals)), carried: make([]float64, lanes*model.MaxStates)}
}

func (b *block) sweep() {
	for _, site := range b.order {
		l := &b.locals[site]
		if l.deep() {
			b.gatherDeep(l)
			b.draw((*row)(ones), l.States, &b.values[site])
		} else {
			b.gather(l)
			b.draw((*row)(l.Own.weights[:model.MaxStates]), l.States, &b.values[site])
		}
	}
}

// gather leaves a site's parts as four. Where there are more, their product so far is the first
// of the next four.
func (b *block) gather(l *Local) {
	filled := 0
	for k := range l.Parts {
		p := &l.Parts[k]
		if filled == len(b.tables) || p.Count > mostRows {
			b.pad(filled)
			b.carry(l.States)
			filled = 1
		}
		if p.Count > mostRows {
			for lane := range b.chains {
				floats.Mul(b.carried[lane*l.States:][:l.States], p.weights[b.rowOf(p, lane)*l.States:][:l.States])
			}
			continue
		}
		b.tables[filled] = &p.weights[0]
		if len(p.Others) == 1 {
			b.rows[filled] = b.values[p.Others[0]]
		} else {
			b.findRows(p, &b.rows[filled])
		}
		filled++
	}
	b.pad(filled)
}

// pad fills up the four parts with weights of 1.
func (b *block) pad(filled int) {
	for ; filled < len(b.tables); filled++ {
		b.tables[filled], b.rows[filled] = &ones[0], [lanes]uint8{}
	}
}

// findRows takes eight chains at a time, since no row overflows its byte.
func (b *block) findRows(p *Part, rows *[lanes]uint8) {
	for lane := 0; lane < lanes; lane += 8 {
		var eight uint64
		for k, site := range p.Others {
			eight += uint64(p.Strides[k]) * binary.LittleEndian.Uint64(b.values[site][lane:])
		}
		binary.LittleEndian.PutUint64(rows[lane:], eight)
	}
}

func (b *block) rowOf(p *Part, lane int) (number int) {
	for k, site := range p.Others {
		number += p.Strides[k] * int(b.values[site][lane])
	}
	return number
}

// seen is the row of the k-th part that a chain sees. It checks no bound, which saves a third of
// the time: every value in a block is below its site's states, and the arena has room for the view.
func (b *block) seen(k, lane, states int) *row {
	return (*row)(unsafe.Add(unsafe.Pointer(b.tables[k]), 8*states*int(b.rows[k][lane])))
}

func (b *block) carry(states int) {
	for lane := range min(b.chains, lanes) {
		p, q, r, s := b.seen(0, lane, states), b.seen(1, lane, states), b.seen(2, lane, states), b.seen(3, lane, states)
		product := (*row)(b.carried[lane*states:])
		for value := range min(states, len(product)) {
			product[value] = p[value] * q[value] * r[value] * s[value]
		}
	}
	b.tables[0], b.rows[0] = &b.carried[0], ownLane
}

// gatherDeep leaves a site's whole law as the first part, by way of logs.
func (b *block) gatherDeep(l *Local) {
	rows := make([]int, len(l.Parts))
	b.deep.Load(l)
	for lane := range b.chains {
		for k := range rows {
			rows[k] = b.rowOf(&l.Parts[k], lane)
		}
		b.deep.Law(rows, b.sums[:], b.carried[lane*l.States:])
	}
	b.tables[0], b.rows[0] = &b.carried[0], ownLane
	b.pad(1)
}

// draw sums the weights from the last value down, and counts the sums that pass a uniform share
// of the total, so it never picks a value of weight 0. The low values are unrolled, and no branch
// hangs on a coin: numbers of one sign are ordered as their bits are.
func (b *block) draw(own *row, states int, values *[lanes]uint8) {
	for lane := range min(b.chains, lanes) {
		p, q, r, s := b.seen(0, lane, states), b.seen(1, lane, states), b.seen(2, lane, states), b.seen(3, lane, states)
		// The conversion keeps any platform from fusing the product with a sum.
		weight := func(value uint8) float64 { return float64(own[value] * p[value] * q[value] * r[value] * s[value]) }
		var from5, from4, from3, from2, from1 float64
		for value := states - 1; value >= 5; value-- {
			from5 += weight(uint8(value))
			b.sums[uint8(value)] = from5
		}
		switch {
		case states > 4:
			from4 = from5 + weight(4)
			fallthrough
		case states > 3:
			from3 = from4 + weight(3)
			fallthrough
		case states > 2:
			from2 = from3 + weight(2)
			fallthrough
		case states > 1:
			from1 = from2 + weight(1)
		}
		uniform := math.Float64frombits(b.random[lane].Uint64()>>12|math.Float64bits(1)) - (1 - 0x1p-53)
		threshold := math.Float64bits(uniform * (from1 + weight(0)))
		passes := func(sum float64) uint64 { return (threshold - math.Float64bits(sum)) >> 63 }
		count := passes(from1) + passes(from2) + passes(from3) + passes(from4)
		for value := 5; value < states; value++ {
			count += passes(b.sums[uint8(value)])
		}
		values[lane] = uint8(count)
	}
}

func (b *block) set(lane int, values []uint8) {
	for site, value := range values {
		b.values[site][lane] = value
	}
}

func (b *block) get(lane int, values []uint8) {
	from := b.values[:len(values)]
	for site := range values {
		values[site] = from[site][lane%lanes]
	}
}
