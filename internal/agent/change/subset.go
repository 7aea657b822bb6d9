package change

import (
	"math/bits"
	"math/rand/v2"
)

// subset is a set of episodes, one bit for each.
type subset []uint64

// draw picks size of n episodes uniformly. It tosses a coin for each and then adds or drops some at
// random; no episode is favoured in either step.
func (s subset) draw(size, n int, random *rand.Rand) {
	const digits = 8
	chance, count := size<<digits/n, 0
	for i := range s {
		s[i] = 0
		for digit := bits.TrailingZeros(uint(chance)); digit < digits; digit++ {
			if chance>>digit&1 == 1 {
				s[i] |= random.Uint64()
			} else {
				s[i] &= random.Uint64()
			}
		}
		s[i] >>= max(0, 64*(i+1)-n)
		count += bits.OnesCount64(s[i])
	}
	for count != size {
		episode := random.IntN(n)
		if isIn := int(s[episode/64] >> (episode % 64) & 1); (isIn == 1) == (count > size) {
			s[episode/64] ^= 1 << (episode % 64)
			count += 1 - 2*isIn
		}
	}
}

// plane is one binary digit of one counter, in all episodes.
type plane struct {
	counter, worth int32
	words          []uint64 // those that are not empty, of 64 episodes each
	places         []int32  // of the words in a subset
}

// slice turns the counts of the episodes into planes.
func slice(episodes [][]count) (planes []*plane) {
	byDigit := map[count]*plane{}
	for i, counts := range episodes {
		for _, c := range counts {
			for rest := c.times; rest > 0; rest &= rest - 1 {
				digit := count{c.counter, rest & -rest}
				p := byDigit[digit]
				if p == nil {
					p = &plane{counter: digit.counter, worth: digit.times}
					byDigit[digit], planes = p, append(planes, p)
				}
				if place := int32(i / 64); len(p.places) == 0 || p.places[len(p.places)-1] != place {
					p.words, p.places = append(p.words, 0), append(p.places, place)
				}
				p.words[len(p.words)-1] |= 1 << (i % 64)
			}
		}
	}
	return planes
}

// together is how many subsets are summed in one pass over the planes, which outgrow the cache.
const together = 4

// sum sets each counter's total over each subset. The subsets come word by word.
func sum(subsets [][together]uint64, planes []*plane, sums [][together]int) {
	clear(sums)
	for _, p := range planes {
		var a, b, c, d int
		words := p.words[:len(p.places)]
		for i, place := range p.places {
			word, chosen := words[i], &subsets[place]
			a, b = a+bits.OnesCount64(word&chosen[0]), b+bits.OnesCount64(word&chosen[1])
			c, d = c+bits.OnesCount64(word&chosen[2]), d+bits.OnesCount64(word&chosen[3])
		}
		for k, ones := range [together]int{a, b, c, d} {
			sums[p.counter][k] += int(p.worth) * ones
		}
	}
}
