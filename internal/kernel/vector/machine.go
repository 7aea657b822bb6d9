package vector

import (
	"math/bits"

	"samptest/internal/rng"
)

// Path is one implementation of the steps. All give the same result.
type Path struct {
	Name string
	fill func(m *Machine)
	// run applies steps, of which there is at least one, until one has a chain in doubt or is of a
	// kind that it leaves to others. It returns the number applied, and the unwritten result of the
	// step that stopped it.
	run func(m *Machine, steps []step, noise []row) (done int, up, doubt uint32)

	split   func(octets []byte, stride int, words []uint32)
	extract func(out, in []byte, bit int)
	total   func(terms []Term, words []uint32, totals *[Lanes]float64)

	addSigned func(sums []Fixed, words []uint64, quarters []quarter)
	deviate   func(out *Deviations, rows []Fixed, stride int, scales []Scale)

	combineRows func(sum, product []float64, logs, weights [][]float64, rows []int)
	addToRows   func(tables []float64, starts, rows []int, x []float64)
	addMoments  func(sums []float64, places []int, tables [][]float64, rows []int, c *Counted)
}

// Paths lists the paths that this processor can run, widest first.
var Paths = append(assemblyPaths(), Path{
	"portable", fillPortable, runPortable, splitPortable, extractPortable, totalPortable, addSignedPortable, deviatePortable,
	combineRowsPortable, addToRowsPortable, addMomentsPortable,
})

// Settle decides a step for one chain, from a uniform number u. It writes the result into
// Machine.Words, and sets a bit exactly when u is below its chance.
type Settle func(step, lane int, u float64)

// Machine runs a program on up to Lanes chains. What happens in a lane does not depend on how
// many others are in use.
type Machine struct {
	Words []uint32

	program      Program
	widest, path Path
	settle       Settle
	lanes        int

	noise      *[noiseRows]row      // allocated alone, which aligns it to a cache line
	generators [4][Lanes / 4]uint64 // of xoshiro256++, by state word; each serves four lanes
	used       int                  // rows of noise
	// The later bits of a uniform number are a hash of its position, so they cost nothing until
	// needed, and do not depend on which other numbers were in doubt.
	laterBits rng.Seed
	refills   int
}

// row holds the first 16 bits of one uniform number u for each lane, as 65536·u − 32768.
type row [Lanes]int16

const noiseRows = 128

// NewMachine returns a machine that runs program.
func NewMachine(program *Program, path Path, settle Settle) *Machine {
	return &Machine{
		Words: make([]uint32, program.words+1, program.words+1+Slack/4), program: *program, widest: path, settle: settle,
		noise: new([noiseRows]row),
	}
}

// Reset starts chains in the lowest lanes, from random bits in the first words. Other lanes hold
// no meaning.
func (m *Machine) Reset(lanes, randomWords int, seed rng.Seed) {
	m.lanes, m.used, m.laterBits, m.refills = lanes, noiseRows, seed.Named("later bits"), 0
	if m.path = m.widest; lanes == 1 {
		m.path = alone
	}
	clear(m.Words)
	start := seed.Named("start")
	for word := range randomWords {
		m.Words[word] = uint32(start.Index(word)) & m.inUse()
	}
	for word := range m.generators {
		for i := range m.generators[word] {
			m.generators[word][i] = uint64(seed.Index(word).Index(i))
		}
	}
}

func (m *Machine) inUse() uint32 { return 1<<m.lanes - 1 }

// Sweep applies each step once.
func (m *Machine) Sweep() {
	steps := m.program.steps
	for next := 0; next < len(steps); {
		if m.used == noiseRows {
			m.path.fill(m)
			m.used = 0
			m.refills++
		}
		end := min(len(steps), next+noiseRows-m.used)
		done, up, doubt := m.path.run(m, steps[next:end], m.noise[m.used:])
		next, m.used = next+done, m.used+done
		if next < end {
			m.finish(next, up, doubt)
			next, m.used = next+1, m.used+1
		}
	}
}

// finish completes the step at which a run stopped.
func (m *Machine) finish(index int, up, doubt uint32) {
	s, noise := &m.program.steps[index], &m.noise[m.used]
	switch s.kind {
	case MaxTableInputs:
		up, doubt = m.lookUp(s, noise)
	case kindResponse:
		up, doubt = m.respond(s, noise)
	}
	m.Words[s.target] = (m.Words[s.target]&doubt | up&^doubt) & m.inUse()
	laterBits := m.laterBits.Index(m.refills*noiseRows + m.used)
	for doubt &= m.inUse(); doubt != 0; doubt &= doubt - 1 {
		lane := bits.TrailingZeros32(doubt)
		first, later := uint64(int(noise[lane])+32768), uint64(laterBits.Index(lane))
		if u := float64(first<<37|later>>27) / (1 << 53); s.kind != kindLogistic || !m.refine(s, lane, u) {
			m.settle(index, lane, u)
		}
	}
}

// Unpack sets spins[word] to ±1 from one lane, for a step's target and inputs. spins is as long
// as Words.
func (m *Machine) Unpack(step, lane int, spins []int8) {
	s, words := &m.program.steps[step], m.Words
	spins[s.target] = int8(words[s.target]>>(lane&31)&1)*2 - 1
	for _, word := range m.program.inputs[s.first:s.end] {
		spins[word] = int8(words[word]>>(lane&31)&1)*2 - 1
	}
}
