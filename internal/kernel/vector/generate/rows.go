package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These are the twins of the steps in rows.go. Most rows are short, so AVX2 serves every processor.

// chunk is a few neighbouring entries of a row, in one or more registers, and the instructions for them.
type chunk struct {
	entries        int
	registers      func() []vector
	move, add, mul instruction
}

// each visits the registers with the memory that goes with each.
func (chunk) each(registers []vector, first operand.Mem, do func(r vector, at operand.Mem)) {
	for i, r := range registers {
		do(r, first.Offset(32*i))
	}
}

func (c chunk) load(first operand.Mem) []vector {
	registers := c.registers()
	c.each(registers, first, func(r vector, at operand.Mem) { c.move(at, r) })
	return registers
}

// eachChunk goes through a row in chunks that get ever smaller.
func (v vectors) eachChunk(width reg.Register, body func(c chunk, first reg.Register)) {
	wide := func(count int) chunk {
		return chunk{4 * count, func() (registers []vector) {
			for range count {
				registers = append(registers, v.YMM())
			}
			return registers
		}, v.VMOVUPD, v.VADDPD, v.VMULPD}
	}
	first, narrow := v.zeroed(), func() []vector { return []vector{v.XMM()} }
	for _, c := range []chunk{wide(4), wide(2), wide(1), {2, narrow, v.VMOVUPD, v.VADDPD, v.VMULPD}, {1, narrow, v.VMOVSD, v.VADDSD, v.VMULSD}} {
		again, done, next := fmt.Sprint("chunk", c.entries), fmt.Sprint("done", c.entries), v.GP64()
		v.Label(again)
		v.LEAQ(operand.Mem{Base: first, Disp: c.entries}, next)
		v.CMPQ(next, width)
		v.JGT(operand.LabelRef(done))
		body(c, first)
		v.ADDQ(operand.U8(c.entries), first)
		v.JMP(operand.LabelRef(again))
		v.Label(done)
	}
	v.VZEROUPPER()
	v.RET()
}

// eachRow goes through the parameter rows. It gives the number of each table, and of the first entry of its row.
func (v vectors) eachRow(label string, width op, body func(table, first reg.Register)) {
	rows, count, table := v.base("rows"), v.Load(v.Param("rows").Len(), v.GP64()), v.zeroed()
	v.Label(label)
	first := v.pointer(entry(rows, table))
	v.IMULQ(width, first)
	body(table, first)
	v.INCQ(table)
	v.CMPQ(table, count)
	v.JLT(operand.LabelRef(label))
}

func (v vectors) zeroed() reg.Register {
	r := v.GP64()
	v.XORL(r.As32(), r.As32())
	return r
}

func (v vectors) base(slice string) reg.Register { return v.Load(v.Param(slice).Base(), v.GP64()) }

// entry addresses an element of eight bytes.
func entry(base, index reg.Register) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: 8}
}

// start loads the address of one of a list of slices, which take three words each.
func (v vectors) start(slices, index reg.Register) reg.Register {
	return v.pointer(entry(slices, v.address(operand.Mem{Base: index, Index: index, Scale: 2}).Base))
}

func (v vectors) combineRows() {
	v.Function("combineRows" + v.name)
	v.Attributes(attr.NOSPLIT)
	v.SignatureExpr("func(sum, product []float64, logs, weights [][]float64, rows []int)")
	width, logs, weights := v.Load(v.Param("sum").Len(), v.GP64()), v.base("logs"), v.base("weights")
	v.eachChunk(width, func(c chunk, column reg.Register) {
		sum, product := c.load(entry(v.base("sum"), column)), c.load(entry(v.base("product"), column))
		v.eachRow(fmt.Sprint("row", c.entries), width, func(table, first reg.Register) {
			v.ADDQ(column, first)
			c.each(sum, entry(v.start(logs, table), first), func(r vector, at operand.Mem) { c.add(at, r, r) })
			c.each(product, entry(v.start(weights, table), first), func(r vector, at operand.Mem) { c.mul(at, r, r) })
		})
		store := func(r vector, at operand.Mem) { c.move(r, at) }
		c.each(sum, entry(v.base("sum"), column), store)
		c.each(product, entry(v.base("product"), column), store)
	})
}

func (v vectors) addToRows() {
	v.Function("addToRows" + v.name)
	v.Attributes(attr.NOSPLIT)
	v.SignatureExpr("func(tables []float64, starts, rows []int, x []float64)")
	width, starts := v.Load(v.Param("x").Len(), v.GP64()), v.base("starts")
	v.eachChunk(width, func(c chunk, column reg.Register) {
		x, tables := c.load(entry(v.base("x"), column)), v.address(entry(v.base("tables"), column)).Base
		v.eachRow(fmt.Sprint("row", c.entries), width, func(table, first reg.Register) {
			v.ADDQ(entry(starts, table), first)
			c.each(x, entry(tables, first), func(r vector, at operand.Mem) {
				sum := c.registers()[0]
				c.add(at, r, sum)
				c.move(sum, at)
			})
		})
	})
}

func (v vectors) addMoments() {
	v.Function("addMoments" + v.name)
	v.Attributes(attr.NOSPLIT)
	v.SignatureExpr("func(sums []float64, places []int, tables [][]float64, rows []int, c *byte)")
	law, tables, places, sums := v.Load(v.Param("c"), v.GP64()), v.base("tables"), v.base("places"), v.base("sums")
	zero := func() vector {
		r := v.vector()
		v.VXORPD(r, r, r)
		return r
	}
	threeInThird := v.constant("threeInThird", func(i int) uint16 { return [16]uint16{11: uint16(math.Float64bits(3) >> 48)}[i] })

	v.eachRow("row", field(law, "Counted_values"), func(table, first reg.Register) {
		row := v.address(entry(v.start(tables, table), first)).Base
		origin := v.unary(v.VBROADCASTSD, entry(row, v.pointer(field(law, "Counted_origin"))))
		eachQuad := func(label string, body func(quad reg.Register, g, mask vector)) {
			quad, left := v.pointer(field(law, "Counted_quads")), v.pointer(field(law, "Counted_quads").Offset(8))
			at, g := v.address(operand.Mem{Base: row}), v.vector()
			v.Label(label)
			mask := v.unary(v.move(), field(quad, "quad_mask"))
			v.VMASKMOVPD(at, mask, g)
			body(quad, v.binary(v.VSUBPD, g, origin), mask)
			v.ADDQ(operand.U8(v.bytes), at.Base)
			v.LEAQ(field(quad, "quad__size"), quad)
			v.DECQ(left)
			v.JNZ(operand.LabelRef(label))
		}
		halves := func(a, b vector, which uint8) vector {
			result := v.vector()
			v.VPERM2F128(operand.U8(which), b, a, result)
			return result
		}

		mean := zero()
		eachQuad("mean", func(quad reg.Register, g, _ vector) {
			v.VADDPD(v.binary(v.VMULPD, g, field(quad, "quad_chances")), mean, mean)
		})
		v.VADDPD(halves(mean, mean, 0x01), mean, mean)
		v.VADDPD(v.binary(v.VPERMILPD, mean, operand.U8(0b0101)), mean, mean)

		second, third, fourth, squares := zero(), zero(), zero(), zero()
		eachQuad("moments", func(quad reg.Register, g, mask vector) {
			d := v.binary(v.VANDPD, v.binary(v.VSUBPD, g, mean), mask)
			square := v.binary(v.VMULPD, d, d)
			weighed := v.binary(v.VMULPD, square, field(quad, "quad_chances"))
			v.VADDPD(weighed, second, second)
			v.VADDPD(v.binary(v.VMULPD, weighed, d), third, third)
			v.VADDPD(v.binary(v.VMULPD, weighed, square), fourth, fourth)
			v.VADDPD(v.binary(v.VMULPD, square, field(quad, "quad_counts")), squares, squares)
		})
		low, high := v.binary(three(v.VHADDPD), second, third), v.binary(three(v.VHADDPD), fourth, squares)
		all := v.binary(v.VADDPD, halves(low, high, 0x20), halves(low, high, 0x31))
		variance := v.unary(v.VBROADCASTSD, all.AsX())
		v.VADDPD(v.binary(v.VMULPD, v.binary(v.VMULPD, variance, threeInThird), variance), all, all)
		out := entry(sums, v.pointer(entry(places, table)))
		v.VMOVUPD(v.binary(v.VADDPD, v.binary(v.VMULPD, all, field(law, "Counted_scales")), out), out)
	})
	v.VZEROUPPER()
	v.RET()
}
