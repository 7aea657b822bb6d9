package kernel

import (
	"slices"

	"samptest/internal/kernel/vector"
	"samptest/internal/lists"
)

// compiled is a kernel as steps that each draw one bit.
//
// A gate on several sites draws them in turn, each given the earlier ones. Those wait in spare
// words, numbered after the sites, so that the later draws still read the old spins.
type compiled struct {
	*Kernel
	program *vector.Program
	origins []origin // by step
}

const spareWords = vector.MaxTableInputs

// origin says what a step draws, and into which word.
type origin struct {
	gate   int32
	part   int32 // an index into the gate's sites, or one of the constants below
	target int32
}

const (
	wholeGate = -1 - iota // too large for a table, so Law decides all its sites for each chain
	copySpare             // moves the spare word numbered gate to its site
)

func compile(k *Kernel) *compiled {
	steps, weighed := 0, 0
	for _, gate := range k.Gates {
		steps += max(1, 2*len(gate.Sites())-1)
		if bath, ok := gate.(*heatBath); ok {
			weighed += vector.Weights(len(bath.links))
		}
	}
	c := &compiled{k, vector.NewProgram(k.Sites+spareWords, steps), make([]origin, 0, steps)}
	// Lists that grew by doubling would take most of the memory of a dense model, or of a kernel on pairs of sites.
	const inputsPerPair, thresholdsPerPair = 2 + 4 + 2, 8 + 16 + 8
	pairs := (steps - len(k.Gates)) / 2
	c.program.Reserve(inputsPerPair*pairs+weighed, thresholdsPerPair*pairs, weighed)
	spins := c.scratchSpins()
	var reads []int32
	var weights, laws, chances []float64
	for g, gate := range k.Gates {
		sites := gate.Sites()
		if bath, ok := gate.(*heatBath); ok {
			var bias float64
			bias, reads, weights = bath.terms(reads[:0], weights[:0])
			if c.program.AddLogistic(sites[0], reads, bias, weights) {
				c.origins = append(c.origins, origin{int32(g), 0, sites[0]})
				continue
			}
		}
		if r, ok := gate.(responder); ok && len(r.links) >= vector.MaxTableInputs {
			var bias float64
			bias, reads, weights = r.terms(reads[:0], weights[:0])
			if c.program.AddResponse(r.estimate(), sites[0], reads, bias, weights) {
				c.origins = append(c.origins, origin{gate: int32(g), part: wholeGate})
				continue
			}
		}
		if reads := gate.Reads(); len(reads)+len(sites)-1 > vector.MaxTableInputs {
			c.program.AddOpaque(reads)
			c.origins = append(c.origins, origin{gate: int32(g), part: wholeGate})
		} else {
			laws = tabulate(gate, reads, spins, laws)
			chances = c.addTables(int32(g), reads, laws, chances)
		}
	}
	return c
}

// scratchSpins has a spin for each of the machine's words.
func (c *compiled) scratchSpins() []int8 { return slices.Repeat([]int8{-1}, c.Sites+spareWords+1) }

// tabulate returns the gate's law for each pattern of the spins that it reads, reusing buffer.
func tabulate(gate Gate, reads []int32, spins []int8, buffer []float64) []float64 {
	outcomes := 1 << len(gate.Sites())
	laws := lists.Zeroed(buffer, outcomes<<len(reads))
	for pattern := range 1 << len(reads) {
		for b, site := range reads {
			spins[site] = int8(pattern>>b&1)*2 - 1
		}
		gate.Law(spins, laws[pattern*outcomes:][:outcomes])
	}
	return laws
}

// addTables adds the steps of a tabulated gate. It returns buffer for reuse.
func (c *compiled) addTables(gate int32, reads []int32, laws, buffer []float64) []float64 {
	sites, inputs := c.Gates[gate].Sites(), slices.Clip(reads)
	for part, target := range sites {
		buffer = buffer[:0]
		for earlier := range 1 << part {
			for law := range slices.Chunk(laws, 1<<len(sites)) {
				buffer = append(buffer, chanceUp(law, part, earlier))
			}
		}
		if part == len(sites)-1 {
			c.program.AddTable(target, inputs, buffer)
		} else {
			target = int32(c.Sites + part)
			c.program.AddTable(target, inputs, buffer)
			inputs = append(inputs, target)
		}
		c.origins = append(c.origins, origin{gate, int32(part), target})
	}
	for part, spare := range inputs[len(reads):] {
		c.program.AddTable(sites[part], []int32{spare}, []float64{0, 1})
		c.origins = append(c.origins, origin{spare, copySpare, sites[part]})
	}
	return buffer
}

// chanceUp is the chance that bit part of an outcome is set, given its earlier bits.
func chanceUp(law []float64, part, earlier int) float64 {
	var mass [2]float64
	for outcome := earlier; outcome < len(law); outcome += 1 << part {
		mass[outcome>>part&1] += law[outcome]
	}
	if mass[1] <= 0 {
		return 0
	}
	return mass[1] / (mass[0] + mass[1])
}
