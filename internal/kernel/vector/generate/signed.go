package main

import (
	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
)

// addSigned writes the twin of addSignedPortable.
func (v vectors) addSigned() {
	const rowShift, tableBytes = 6, 16 * rowBytes
	v.Function("addSigned" + v.name)
	v.Attributes(attr.NOSPLIT)
	v.SignatureExpr("func(sums, words, quarters []byte)")
	sum, words := operand.Mem{Base: v.Load(v.Param("sums").Base(), v.GP64())}, v.Load(v.Param("words").Base(), v.GP64())
	wordsLeft := v.Load(v.Param("words").Len(), v.GP64())

	v.Label("word")
	word, tables := v.pointer(operand.Mem{Base: words}), v.Load(v.Param("quarters").Base(), v.GP64())
	quartersLeft := v.Load(v.Param("quarters").Len(), v.GP64())
	totals := make([]vector, v.parts())
	for i := range totals {
		totals[i] = v.unary(v.move(), sum.Offset(i*v.bytes))
	}
	v.Label("quarter")
	for table := range 4 {
		row := v.GP64()
		v.MOVQ(word, row)
		v.ROLQ(operand.U8((rowShift-4*table)&63), row)
		v.ANDL(operand.U32(15<<rowShift), row.As32())
		for i, total := range totals {
			v.VPADDQ(operand.Mem{Base: tables, Index: row, Scale: 1, Disp: table*tableBytes + i*v.bytes}, total, total)
		}
	}
	v.SHRQ(operand.U8(16), word)
	v.ADDQ(operand.U32(4*tableBytes), tables)
	v.DECQ(quartersLeft)
	v.JNZ(operand.LabelRef("quarter"))

	for i, total := range totals {
		v.move()(total, sum.Offset(i*v.bytes))
	}
	v.ADDQ(operand.U8(rowBytes), sum.Base)
	v.ADDQ(operand.U8(8), words)
	v.DECQ(wordsLeft)
	v.JNZ(operand.LabelRef("word"))
	v.VZEROUPPER()
	v.RET()
}
