package chains

import (
	"fmt"
	"iter"
	"math"
	"math/bits"
	"slices"

	"samptest/internal/checks/terms"
	"samptest/internal/rng"
)

// Repeat is a chain that retraces its own draws or another's.
type Repeat struct {
	Chain, Original int
	Delay           int // in draws
}

// Periodic reports a chain that repeats itself.
func (r *Repeat) Periodic() bool { return r.Chain == r.Original }

func (r *Repeat) String() string {
	switch {
	case r.Periodic():
		return fmt.Sprintf("chain %d repeats what it drew %d draws before", r.Chain, r.Delay)
	case r.Delay != 0:
		return fmt.Sprintf("chain %d repeats chain %d, shifted by %d", r.Chain, r.Original, r.Delay)
	}
	return fmt.Sprintf("chain %d repeats chain %d", r.Chain, r.Original)
}

// FindRepeat looks for a chain that ends by retracing itself or another, at any delay, and returns
// nil if there is none. A sampler that reaches a state and a seed for the second time never leaves
// that track again. Equal states must have equal numbers.
//
// It compares windows of moves, and not of draws, since a chain may rest in one state by right.
// Chains too short for a full window need draws that are known to hold so many bits of surprise.
func FindRepeat(states []float64, length int, bitsPerDraw float64) *Repeat {
	if period := commonCycle(states, length); period > 0 {
		return &Repeat{Delay: period}
	}
	if twins := equalChains(states, length); twins != nil {
		return twins
	}
	window, count := terms.Limit.RepeatWindow, len(states)/length
	if short := length / 2; short < window && float64(short)*bitsPerDraw >= math.Log2(float64(len(states)*count)/terms.Limit.DoubtLevel) {
		window = short
	}
	type place struct{ chain, draw int }
	const sieve = 1 << 12 // which spares most looks into the map
	ends, mayEnd := map[uint64]place{}, [sieve]bool{}
	for chain := range count {
		last, end := uint64(0), place{chain, -1}
		// The last window lies near the end, unless the chain seldom moves.
		for from := length; from > 0 && end.draw < 0; {
			from = max(0, 4*from-3*length-8*window)
			for draw, hash := range windows(states[chain*length:][from:length], window) {
				last, end.draw = hash, from+draw
			}
		}
		if end.draw >= 0 {
			ends[last], mayEnd[last%sieve] = end, true
		}
	}
	for chain := range count {
		for draw, hash := range windows(states[chain*length:][:length], window) {
			if !mayEnd[hash%sieve] {
				continue
			}
			if end, found := ends[hash]; found && end != (place{chain, draw}) {
				if repeatsByChance(states, length, window) {
					return nil
				}
				if end.draw < draw {
					return &Repeat{chain, end.chain, draw - end.draw}
				}
				return &Repeat{end.chain, chain, end.draw - draw}
			}
		}
	}
	return nil
}

// windows yields the draw at which each window of moves ends, with a hash of its states and their
// times. A return to the state before is no move.
func windows(chain []float64, window int) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		// A rolling hash: each move's term is rotated once for every later move.
		var recent [64]uint64
		hash, last, moves := uint64(0), 0, 0
		for draw := 2; draw < len(chain); draw++ {
			if chain[draw] == chain[draw-1] || chain[draw] == chain[draw-2] {
				continue
			}
			recent[moves&63] = uint64(rng.Seed(math.Float64bits(chain[draw])).Index(draw - last))
			hash, last = bits.RotateLeft64(hash, 1)^recent[moves&63], draw
			if moves++; moves > window {
				if hash ^= bits.RotateLeft64(recent[(moves-1-window)&63], window); !yield(draw, hash) {
					return
				}
			}
		}
	}
}

// repeatsByChance reports whether equal windows often go on differently, as those of a sampler
// do that needs little randomness, such as a lifted walk.
func repeatsByChance(states []float64, length, window int) bool {
	const mostKept = 1 << 18
	kept := math.MaxUint64 / uint64(1+len(states)/mostKept) // a share of the hashes
	next, followed, parted := map[uint64]uint64{}, 0.0, 0.0
	for chain := range slices.Chunk(states, length) {
		before, started := uint64(0), false
		for _, hash := range windows(chain, window) {
			if started && before <= kept {
				if known, seen := next[before]; seen && known == hash {
					followed++
				} else if seen {
					parted++
				}
				next[before] = hash
			}
			before, started = hash, true
		}
	}
	return parted > terms.Limit.Parting*followed
}

// equalChains finds two chains that are the same from the start, as from one seed. With no delays
// to try, a window's worth of any changes is proof.
func equalChains(states []float64, length int) *Repeat {
	chain := func(i int) []float64 { return states[i*length:][:length] }
	var moving []int
	for i := range len(states) / length {
		if changesIn(chain(i)) == terms.Limit.RepeatWindow {
			moving = append(moving, i)
		}
	}
	slices.SortStableFunc(moving, func(a, b int) int { return slices.Compare(chain(a), chain(b)) })
	for i := 1; i < len(moving); i++ {
		if slices.Equal(chain(moving[i-1]), chain(moving[i])) {
			return &Repeat{Chain: moving[i], Original: moving[i-1]}
		}
	}
	return nil
}

// changesIn counts up to a window's worth.
func changesIn(chain []float64) (changes int) {
	for i := 1; i < len(chain) && changes < terms.Limit.RepeatWindow; i++ {
		if chain[i] != chain[i-1] {
			changes++
		}
	}
	return changes
}

// commonCycle is the period of the first chain, if every chain runs through an exact cycle at
// least twice and a window's worth of changes repeat. It finds cycles that hold no moves.
func commonCycle(states []float64, length int) (period int) {
	const longest = 1 << 16 // a longer cycle has moves
	changes := 0
	borders := make([]int32, min(length, longest)) // Knuth, Morris and Pratt's: the longest start that is also an end
	for chain := range slices.Chunk(states, length) {
		chain = chain[length-len(borders):]
		border := int32(0)
		for i := 1; i < len(chain); i++ {
			for border > 0 && chain[i] != chain[border] {
				border = borders[border-1]
			}
			if chain[i] == chain[border] {
				border++
			}
			borders[i] = border
		}
		if 2*int(border) < len(chain) {
			return 0
		}
		if period == 0 {
			period = len(chain) - int(border)
		}
		changes += changesIn(chain[:border])
	}
	if changes < terms.Limit.RepeatWindow {
		return 0
	}
	return period
}
