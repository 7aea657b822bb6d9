package vector

import "golang.org/x/sys/cpu"

func assemblyPaths() (paths []Path) {
	if !cpu.X86.HasAVX2 {
		return nil
	}
	narrow := Path{
		"avx2", fillAVX2, runAVX2, splitAVX2, extractAVX2, totalAVX2, addSignedAVX2, deviateAVX2,
		combineRowsAVX2, addToRowsAVX2, addMomentsAVX2,
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL {
		wide := narrow
		wide.Name, wide.fill, wide.run, wide.total = "avx512", fillAVX512, runAVX512, totalAVX512
		wide.addSigned, wide.deviate = addSignedAVX512, deviateAVX512
		paths = append(paths, wide)
	}
	return append(paths, narrow)
}

//go:noescape
func fillAVX2(m *Machine)

//go:noescape
func fillAVX512(m *Machine)

//go:noescape
func runAVX2(m *Machine, steps []step, noise []row) (done int, up, doubt uint32)

//go:noescape
func runAVX512(m *Machine, steps []step, noise []row) (done int, up, doubt uint32)

//go:noescape
func splitAVX2(octets []byte, stride int, words []uint32)

//go:noescape
func extractAVX2(out, in []byte, bit int)

//go:noescape
func totalAVX2(terms []Term, words []uint32, totals *[Lanes]float64)

//go:noescape
func totalAVX512(terms []Term, words []uint32, totals *[Lanes]float64)

//go:noescape
func addSignedAVX2(sums []Fixed, words []uint64, quarters []quarter)

//go:noescape
func addSignedAVX512(sums []Fixed, words []uint64, quarters []quarter)

//go:noescape
func deviateAVX2(out *Deviations, rows []Fixed, stride int, scales []Scale)

//go:noescape
func deviateAVX512(out *Deviations, rows []Fixed, stride int, scales []Scale)

//go:noescape
func combineRowsAVX2(sum, product []float64, logs, weights [][]float64, rows []int)

//go:noescape
func addToRowsAVX2(tables []float64, starts, rows []int, x []float64)

//go:noescape
func addMomentsAVX2(sums []float64, places []int, tables [][]float64, rows []int, c *Counted)
