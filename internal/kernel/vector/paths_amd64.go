package vector

import "golang.org/x/sys/cpu"

func assemblyPaths() (paths []Path) {
	if !cpu.X86.HasAVX2 {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL {
		paths = append(paths, Path{"avx512", fillAVX512, runAVX512, splitAVX2, extractAVX2, totalAVX512, addSignedAVX512, deviateAVX512})
	}
	return append(paths, Path{"avx2", fillAVX2, runAVX2, splitAVX2, extractAVX2, totalAVX2, addSignedAVX2, deviateAVX2})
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
