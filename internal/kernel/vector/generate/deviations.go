package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// deviate writes the twin of deviatePortable. It takes as many columns at a time as a vector holds.
func (v vectors) deviate() {
	const columns, valueRowBytes = 16, 2 * rowBytes
	v.Function("deviate" + v.name)
	v.Attributes(attr.NOSPLIT)
	v.SignatureExpr("func(out *byte, rows []byte, stride int, scales []byte)")
	stride := v.Load(v.Param("stride"), v.GP64())
	v.SHLQ(operand.U8(6), stride)
	zero := func() vector { return v.unary(v.move(), v.repeated(0)) }
	half := func(a vector) reg.Register { return either(v, a.AsX(), a.AsY()) }
	// Adding this to a word undoes the borrow by its low half, and flips the sign bit of that half.
	lowSign := v.unary(v.move(), v.constant("lowSign", func(i int) uint16 { return [4]uint16{1: 0x8000}[i%4] }))

	for column := 0; column < columns; column += v.bytes / 8 {
		// at points to this column in a field of the result or of a scale.
		at := func(base reg.Register, name string) operand.Mem { return field(base, name).Offset(8 * column) }
		eachRow := func(pass string, body func(out, scale reg.Register)) {
			out, scale := v.Load(v.Param("out"), v.GP64()), v.Load(v.Param("scales").Base(), v.GP64())
			left, label := v.Load(v.Param("scales").Len(), v.GP64()), fmt.Sprint(pass, column)
			v.Label(label)
			body(out, scale)
			v.ADDQ(operand.U32(valueRowBytes), out)
			v.LEAQ(field(scale, "Scale__size"), scale)
			v.DECQ(left)
			v.JNZ(operand.LabelRef(label))
		}

		total, row := zero(), v.Load(v.Param("rows").Base(), v.GP64())
		eachRow("total", func(out, scale reg.Register) {
			whole := v.vector()
			v.VPADDQ(operand.Mem{Base: row, Disp: 4 * column}, half(lowSign), half(whole))
			v.VPXOR(half(lowSign), half(whole), half(whole))
			value := v.binary(v.VMULPD, v.unary(v.VCVTDQ2PD, half(whole)), at(scale, "Scale_Units"))
			v.VADDPD(value, total, total)
			v.move()(value, at(out, "Deviations_Values"))
			v.move()(total, at(out, "Deviations_Running"))
			v.ADDQ(stride, row)
		})

		squares, neighbours, previous := zero(), zero(), zero()
		eachRow("deviations", func(out, scale reg.Register) {
			times := func(a vector, name string) vector {
				return v.binary(v.VMULPD, a, v.unary(v.VBROADCASTSD, field(scale, name)))
			}
			deviation := v.binary(v.VSUBPD, v.unary(v.move(), at(out, "Deviations_Values")), times(total, "Scale_Share"))
			v.VADDPD(v.binary(v.VMULPD, deviation, deviation), squares, squares)
			v.VADDPD(v.binary(v.VMULPD, times(deviation, "Scale_Follows"), previous), neighbours, neighbours)
			v.move()(deviation, previous)
		})
		out := v.Load(v.Param("out"), v.GP64())
		v.move()(squares, at(out, "Deviations_Squares"))
		v.move()(neighbours, at(out, "Deviations_Neighbours"))
	}
	v.VZEROUPPER()
	v.RET()
}
