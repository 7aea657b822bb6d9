package kernel

import (
	"samptest/internal/draws"
	"samptest/internal/kernel/vector"
	"samptest/internal/model"
	"samptest/internal/rng"
)

// Lanes is the number of chains that advance together.
const Lanes = vector.Lanes

// State holds Lanes states of a system: a word for each column, with a bit for each chain.
// One more word follows the columns in its capacity, and stays zero.
type State = []uint32

// NewState returns a state with no bit set.
func NewState(columns int) State { return make(State, columns, columns+1) }

// Each calls a function on all draws, Lanes at a time, and returns its values by sample.
func Each(spins *draws.Spins, f func(State) [Lanes]float64) []float64 {
	const together = 8 // words of each column, which fill a cache line
	values := make([]float64, 0, 64*spins.Words())
	var states [2 * together]State
	for i := range states {
		states[i] = NewState(spins.Sites)
	}
	for first := 0; first < spins.Words(); first += together {
		words := min(together, spins.Words()-first)
		for column := range spins.Sites {
			for i, word := range spins.Site(column)[first:][:words] {
				states[2*i][column], states[2*i+1][column] = uint32(word), uint32(word>>32)
			}
		}
		for _, state := range states[:2*words] {
			lanes := f(state)
			values = append(values, lanes[:]...)
		}
	}
	return values[:spins.Samples()]
}

// Totals returns a sum over the columns of a state as a function for Each.
func Totals(sum *vector.Sum) func(State) [Lanes]float64 {
	return func(state State) (totals [Lanes]float64) {
		vector.Paths[0].Total(sum, state, &totals)
		return totals
	}
}

// Gather fills a state from draws: each lane takes the sample that pick names.
func Gather(state State, from *draws.Spins, pick func(lane int) int) {
	var samples [Lanes]uint
	for lane := range samples {
		samples[lane] = uint(pick(lane))
	}
	for column := range state {
		run, word := from.Site(column), uint32(0)
		for lane, sample := range samples {
			word |= uint32(run[sample/64]>>(sample%64)&1) << lane
		}
		state[column] = word
	}
}

// System is a law on columns of bits that can be heated. A spin is one column, and a site of
// more values is one column for each. Its methods are called from several threads.
//
// Work is counted in nanoseconds of a fast processor, from the system's size and never by a clock.
type System interface {
	Columns() int
	// Pairs lists pairs of columns that interact. Mixing is judged on them and on the columns.
	Pairs() []model.Edge
	// Energies gives −log π of each chain, up to a constant.
	Energies(State) [Lanes]float64
	// At prepares a kernel that keeps the law π^power, for a power of 0 or more.
	At(power float64) Rung
	// Work gives the cost of a call of Energies and of At.
	Work() (energies, at float64)
}

// Rung is a system's kernel at one temperature.
type Rung interface {
	// Start returns chains at random states.
	Start(rng.Seed) Chains
	// Work is the cost of a sweep.
	Work() float64
}

// Chains are Lanes independent chains.
type Chains interface {
	// State is not a copy. Writing to it moves the chains.
	State() State
	Sweep()
}
