// Package vector runs programs of random bit updates on 32 chains at once, one bit a chain.
//
// A step sets a bit when a uniform number u falls below the step's chance. It compares only the
// first 16 bits of u with an estimate of the chance whose error is bounded. Where the two are
// closer than that bound, it hands all of u to the caller, who decides in full precision. So the
// estimates set the speed and never the result.
package vector

import "math"

//go:generate go run -C generate . -out ../vector_amd64.s

// Lanes is the number of chains in a word.
const Lanes = 32

// MaxTableInputs is the most inputs that AddTable takes.
const MaxTableInputs = 8

// Program is a list of steps over numbered words. Each Add method appends one step.
type Program struct {
	words      int // the next word is always 0, and pads the inputs of a step
	steps      []step
	inputs     []uint32
	thresholds []int16
	weights    [][2]int16 // each twice, since 32 bits broadcast faster than 16
	excesses   []int8     // by weight: what rounding added to it, in parts of a unit
	response   *Response
}

// step turns its inputs into a threshold: a chance p on the scale of the noise, 65536·p − 32768.
type step struct {
	target     uint32
	first, end uint32 // in inputs
	data       uint32 // where its thresholds or its weights start
	// A logistic step's log-odds are bias + gain·Σ weights of set inputs, in units of sumUnit.
	// Rounding can change the smaller of p and 1 − p by the fraction spread/65536.
	bias   int32
	gain   int16
	spread uint16
	kind   uint16
}

// The kind of a table step is its number of inputs: 2, 4, 6 or 8. The assembly runs all but the last,
// and logistic steps.
const (
	kindLogistic = MaxTableInputs + 1 + iota
	kindOpaque
	kindResponse
)

// NewProgram returns an empty program over the given number of words, with room for some steps.
func NewProgram(words, steps int) *Program {
	return &Program{words: words, steps: make([]step, 0, steps)}
}

// Reserve makes room for the inputs, thresholds and weights of a program that is still empty.
func (p *Program) Reserve(inputs, thresholds, weights int) {
	p.inputs, p.thresholds = make([]uint32, 0, inputs), make([]int16, 0, thresholds)
	p.weights, p.excesses = make([][2]int16, 0, weights), make([]int8, 0, weights)
}

// Work is about the nanoseconds that a sweep takes on the widest path. It is counted from the
// steps, so that a budget of work gives the same result on every machine.
func (p *Program) Work() (work float64) {
	for _, s := range p.steps {
		inputs := float64(s.end - s.first)
		switch s.kind {
		case kindOpaque:
			work += Lanes * (40 + 4*inputs)
		case kindLogistic, kindResponse:
			work += 7 + 0.45*inputs
		default:
			work += 3.5
		}
	}
	return work + 10
}

// AddTable sets target with chance chances[k], where bit b of k is inputs[b].
func (p *Program) AddTable(target int32, inputs []int32, chances []float64) {
	padded := max(2, len(inputs)+len(inputs)%2)
	p.add(step{kind: uint16(padded), data: uint32(len(p.thresholds))}, target, inputs, padded)
	const shortestLoad = 8
	thresholds := extend(&p.thresholds, max(shortestLoad, 1<<padded))
	for k, chance := range chances {
		thresholds[k] = int16(min(int32(65536*chance), math.MaxUint16) - 32768)
	}
}

// AddOpaque leaves every chain to the caller, who reads the inputs and sets any bits.
func (p *Program) AddOpaque(inputs []int32) {
	p.add(step{kind: kindOpaque}, 0, inputs, len(inputs))
}

func (p *Program) add(s step, target int32, inputs []int32, padded int) {
	s.target, s.first, s.end = uint32(target), uint32(len(p.inputs)), uint32(len(p.inputs)+padded)
	words := extend(&p.inputs, padded)
	for i := range words {
		if words[i] = uint32(p.words); i < len(inputs) {
			words[i] = uint32(inputs[i])
		}
	}
	extend(&p.steps, 1)[0] = s
}

// extend appends zeros and returns them. It doubles the room, where append would copy a long
// list five times over.
func extend[T any](list *[]T, count int) []T {
	used := len(*list)
	if used+count > cap(*list) {
		*list = append(make([]T, 0, 2*(used+count)), *list...)
	}
	*list = (*list)[:used+count]
	return (*list)[used:]
}
