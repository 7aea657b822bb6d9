package chains

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// SortPlaces fills order with the places of values, none of them NaN, from the lowest to the
// highest. Two radix passes over each value's position in the range leave only short runs to
// compare. spare is as long as values, and is overwritten.
func SortPlaces(values []float64, order []int32, spare []float64) {
	if sortBytes(values, order) {
		return
	}
	const digitBits = 11
	const digits = 1 << digitBits
	low, high := math.MaxFloat64, -math.MaxFloat64
	for _, x := range values {
		if x < low && x >= -math.MaxFloat64 {
			low = x
		}
		if x > high && x <= math.MaxFloat64 {
			high = x
		}
	}
	scale := (digits*digits - 1) / (high - low)
	bucketOf := func(x float64) uint32 {
		if position := (x - low) * scale; x >= high || position >= digits*digits {
			return digits*digits - 1
		} else if position > 0 {
			return uint32(position)
		}
		return 0
	}
	var lowStarts, highStarts [digits + 1]int32
	for _, x := range values {
		bucket := bucketOf(x)
		lowStarts[bucket%digits+1]++
		highStarts[bucket/digits+1]++
	}
	for digit := range digits {
		lowStarts[digit+1] += lowStarts[digit]
		highStarts[digit+1] += highStarts[digit]
	}
	for place, x := range values {
		bucket := bucketOf(x)
		spare[lowStarts[bucket%digits]] = float64(int64(bucket/digits)<<32 | int64(place))
		lowStarts[bucket%digits]++
	}
	for _, packed := range spare[:len(values)] {
		digit := int64(packed) >> 32
		order[highStarts[digit]] = int32(int64(packed))
		highStarts[digit]++
	}
	for i, place := range order {
		spare[i] = values[place]
	}
	for i := 1; i < len(order); i++ {
		if spare[i-1] <= spare[i] {
			continue
		}
		bucket, from := bucketOf(spare[i]), i-1
		for from > 0 && bucketOf(spare[from-1]) == bucket {
			from--
		}
		for i+1 < len(order) && bucketOf(spare[i+1]) == bucket {
			i++
		}
		slices.SortFunc(order[from:i+1], func(a, b int32) int { return cmp.Compare(values[a], values[b]) })
	}
}

// normalScores gives Blom's scores of ranks. It keeps a table of them only while that is small.
type normalScores struct {
	count  int
	untied []float64
}

func newNormalScores(count int) normalScores {
	const mostKept = 1 << 21
	s := normalScores{count: count}
	if count <= mostKept {
		untied := make([]float64, count)
		for i := range untied {
			untied[i] = s.of(i, i+1)
		}
		s.untied = untied
	}
	return s
}

// of is the score that the sorted values from … to−1 share, which is that of their mean rank.
func (s *normalScores) of(from, to int) float64 {
	if (to-from)%2 == 1 && s.untied != nil {
		return s.untied[(from+to-1)/2]
	}
	return mathext.NormalQuantile((float64(from+1+to)/2 - 0.375) / (float64(s.count) + 0.25))
}

// rankNormalise gives each value the score of its rank.
func (s *normalScores) rankNormalise(values []float64, order []int32, scores []float64) {
	for from, to := 0, 1; from < len(order); from, to = to, to+1 {
		for x := values[order[from]]; to < len(order) && values[order[to]] == x; {
			to++
		}
		fill(scores, order[from:to], s.of(from, to))
	}
}

// foldedRankNormalise does the same for the distances from the median, by walking outwards from it.
func (s *normalScores) foldedRankNormalise(values []float64, order []int32, scores []float64) {
	below, above := (len(order)+1)/2, (len(order)+1)/2 // order[below:above] is done
	median := (values[order[below-1]] + values[order[len(order)/2]]) / 2
	for above-below < len(order) {
		from, to := below, above
		nearest := math.Inf(1)
		if below > 0 {
			nearest = median - values[order[below-1]]
		}
		if above < len(order) {
			nearest = min(nearest, values[order[above]]-median)
		}
		// An infinite median makes distances NaN, which are all taken at once.
		for below > 0 && !(median-values[order[below-1]] > nearest) {
			below--
		}
		for above < len(order) && !(values[order[above]]-median > nearest) {
			above++
		}
		score := s.of(to-from, above-below)
		fill(scores, order[below:from], score)
		fill(scores, order[to:above], score)
	}
}

func fill(scores []float64, places []int32, score float64) {
	for _, place := range places {
		scores[place] = score
	}
}
