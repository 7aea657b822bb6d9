package chains

import (
	"testing"

	"samptest/internal/rng"
)

func TestARepeatIsFoundBeforeARestOfAnyLength(t *testing.T) {
	const length, delay = 5000, 7
	random := rng.Seed(1).Rand()
	for _, rest := range []int{0, 300, 4000} {
		states := make([]float64, 2*length)
		for draw := range length - rest - delay {
			states[draw] = random.Float64()
			states[length+delay+draw] = states[draw]
		}
		if r := FindRepeat(states[:length], length, 0); r != nil {
			t.Errorf("rest %d: in one chain, %v", rest, r)
		}
		if r := FindRepeat(states, length, 0); r == nil || *r != (Repeat{1, 0, delay}) {
			t.Errorf("rest %d: %v", rest, r)
		}
	}
}
