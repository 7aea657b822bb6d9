package vector

import (
	"math"
	"slices"

	"samptest/internal/stats"
)

// A logistic step adds up each group of inputs in 16 bits, and the groups in 32.
const (
	groupInputs = 8
	sumShift    = 6 // from a sum to a place on the curve
	sumUnit     = curveUnit / (1 << sumShift)

	partsPerUnit = 2 * math.MaxInt8 // so that the rounding of a weight fits a byte

	maxDrift = 0.4 // of the log-odds, through rounded weights
	// Up to this many inputs, a table is faster than a sum.
	maxTabulated = 4
)

// AddLogistic sets target with chance σ(bias + Σ ±weights[b]), taking + where inputs[b] is set.
// It adds nothing, and returns false, where the weights are too large for a useful estimate.
func (p *Program) AddLogistic(target int32, inputs []int32, bias float64, weights []float64) bool {
	return p.addSum(kindLogistic, target, inputs, bias, weights)
}

// Weights is how many a logistic step on so many inputs usually keeps, with its padding.
func Weights(inputs int) int {
	if inputs <= maxTabulated {
		return 0
	}
	return inGroups(inputs)
}

func inGroups(inputs int) int { return (inputs + groupInputs - 1) / groupInputs * groupInputs }

func (p *Program) addSum(kind uint16, target int32, inputs []int32, bias float64, weights []float64) bool {
	var reach, widestGroup, total float64
	for group := range slices.Chunk(weights, groupInputs) {
		width := 0.0
		for _, weight := range group {
			width, total = width+math.Abs(weight), total+weight
		}
		reach, widestGroup = reach+width, max(widestGroup, width)
	}
	// Any larger bias settles the bit just as surely, as far as 16 bits can tell.
	const decisive = 2 * curveEnd
	bias = max(-reach-decisive, min(bias, reach+decisive))
	const largestExponent = 700
	if kind == kindLogistic && len(inputs) <= maxTabulated && 2*reach+decisive < largestExponent {
		p.tabulateLogistic(target, inputs, bias-total, weights)
		return true
	}
	gain := math.Floor(2*widestGroup/sumUnit/(math.MaxInt16-groupInputs)) + 1
	if gain > math.MaxInt16 || (2*reach+2*decisive)/sumUnit > math.MaxInt32 {
		return false
	}
	return p.roundSum(kind, target, inputs, bias-total, weights, gain)
}

// tabulateLogistic takes the log-odds with no input set, and needs one exponential an input.
func (p *Program) tabulateLogistic(target int32, inputs []int32, lowest float64, weights []float64) {
	var buffer [1 << maxTabulated]float64
	table := append(buffer[:0], math.Exp(-lowest))
	for _, weight := range weights {
		factor := math.Exp(-2 * weight)
		for _, against := range table {
			table = append(table, against*factor)
		}
	}
	for k, against := range table {
		table[k] = 1 / (1 + against)
	}
	p.AddTable(target, inputs, table)
}

func (p *Program) roundSum(kind uint16, target int32, inputs []int32, lowest float64, weights []float64, gain float64) bool {
	unit, data := gain*sumUnit, len(p.weights)
	rounded := extend(&p.weights, inGroups(len(inputs)))
	excesses := extend(&p.excesses, len(rounded))
	// The rounding errors of the set inputs add up to centre, give or take radius.
	var centre, radius float64
	for i, weight := range weights {
		exact := 2 * weight / unit
		whole := math.RoundToEven(exact)
		centre, radius = centre+(whole-exact)/2, radius+math.Abs(whole-exact)/2
		rounded[i], excesses[i] = [2]int16{int16(whole), int16(whole)}, int8(math.RoundToEven(partsPerUnit*(whole-exact)))
	}
	drift := unit*radius + sumUnit
	if drift > maxDrift || kind == kindResponse && drift >= responseUnit/2 {
		clear(rounded)
		clear(excesses)
		p.weights, p.excesses = p.weights[:data], p.excesses[:data]
		return false
	}
	p.add(step{
		kind: kind, data: uint32(data), gain: int16(gain),
		bias:   int32(math.RoundToEven(lowest/sumUnit - gain*centre)),
		spread: uint16(math.Ceil(65536 * math.Expm1(drift))),
	}, target, inputs, len(rounded))
	return true
}

// estimate returns the threshold for the sum of a logistic step's weights, and a bound on its error.
func (s *step) estimate(heights *curveTable, sum int32) (threshold, margin int32) {
	place := (s.bias + int32(s.gain)*sum) >> sumShift
	sign := place >> 31
	height := int32(heights[min(uint32(place^sign), math.MaxInt16)])
	return height ^ sign, (math.MaxInt16-height)*int32(s.spread)>>16 + curveMargin
}

// logOdds sums a logistic step for one chain with the rounding of its weights taken back, and
// bounds the error that is left.
func (p *Program) logOdds(s *step, words []uint32, lane int) (logOdds, drift float64) {
	inputs := p.inputs[s.first:s.end]
	weights, excesses := p.weights[s.data:][:len(inputs)], p.excesses[s.data:][:len(inputs)]
	var sum, allExcess int64
	for i, word := range inputs {
		excess := int64(excesses[i])
		sum += -int64(words[word]>>(lane&31)&1) & (partsPerUnit*int64(weights[i][0]) - excess)
		allExcess += excess
	}
	// The bias has already taken off half of every excess.
	halfPart := float64(s.gain) / (2 * partsPerUnit)
	return sumUnit * (float64(s.bias) + halfPart*float64(2*sum+allExcess)), sumUnit * (1 + halfPart*float64(len(inputs))/2)
}

// roughLogOdds is logOdds with the weights as they were rounded.
func (p *Program) roughLogOdds(s *step, words []uint32, lane int) (logOdds, drift float64) {
	inputs, sum := p.inputs[s.first:s.end], int32(0)
	for i, weight := range p.weights[s.data:][:len(inputs)] {
		sum += -int32(words[inputs[i]]>>(lane&31)&1) & int32(weight[0])
	}
	return sumUnit * float64(s.bias+int32(s.gain)*sum), float64(s.spread) / 65536
}

// refine tries a logistic step again for one chain without the curve's error, and then with finer
// weights, and reports whether that decided it. On a large model each try reads from further off in
// memory: the step has just read its weights but not their excesses, and the caller's are further still.
func (m *Machine) refine(s *step, lane int, u float64) bool {
	const tails = 1e-8 // covers a bias that was cut short, and the caller's own rounding
	decides := func(logOdds, drift float64) bool {
		chance := stats.Logistic(logOdds)
		if math.Abs(u-chance) <= min(chance, 1-chance)*math.Expm1(drift)+tails {
			return false
		}
		if m.Words[s.target] &^= 1 << lane; u < chance {
			m.Words[s.target] |= 1 << lane
		}
		return true
	}
	curveMatters := s.spread < 4*curveMargin
	return curveMatters && decides(m.program.roughLogOdds(s, m.Words, lane)) || decides(m.program.logOdds(s, m.Words, lane))
}
