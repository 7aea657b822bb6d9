package vector

import (
	"math"
	"slices"
	"testing"

	"samptest/internal/rng"
)

func exactThreshold(logOdds float64) float64 { return 32768 * math.Tanh(logOdds/2) }

func TestTheCurveKeepsItsMarginAtEveryPlace(t *testing.T) {
	worst := 0.0
	for place, height := range curve() {
		low, high := float64(place)*curveUnit, float64(place+1)*curveUnit
		if place == math.MaxInt16 {
			high = math.Inf(1)
		}
		worst = max(worst, math.Abs(exactThreshold(low)-float64(height)), math.Abs(exactThreshold(high)-float64(height)))
	}
	// The mirror image is off by 1 and the spread is rounded down. Drift scales what is left.
	if needed := worst*math.Exp(maxDrift) + 2; needed > curveMargin {
		t.Errorf("the curve is off by up to %.1f, and needs a margin of %.1f", worst, needed)
	}
}

// The inputs whose rounding errors all point one way are the hardest, so those are tried too.
func TestEstimatesKeepTheirMargins(t *testing.T) {
	random, estimated := rng.Seed(1).Rand(), 0
	for range 3000 {
		weights, scale := make([]float64, maxTabulated+1+random.IntN(1<<random.IntN(10))), math.Pow(10, 7*random.Float64()-4)
		for i := range weights {
			weights[i] = scale * random.NormFloat64()
		}
		build := func(bias float64) *Program {
			p := NewProgram(1, 1)
			p.AddLogistic(0, make([]int32, len(weights)), bias, weights)
			return p
		}
		first := build(0)
		if len(first.steps) == 0 {
			continue
		}
		for direction := -1.0; direction <= 1; direction++ {
			sum, field := int32(0), 0.0
			for i, weight := range weights {
				excess := float64(first.weights[i][0])*float64(first.steps[0].gain)*sumUnit - 2*weight
				if field -= weight; direction*excess > 0 || direction == 0 && random.IntN(2) == 0 {
					sum, field = sum+int32(first.weights[i][0]), field+2*weight
				}
			}
			for _, logOdds := range []float64{random.NormFloat64(), 5 * random.NormFloat64(), 1e9, -1e9} {
				s := build(logOdds - field).steps[0]
				threshold, margin := s.estimate(curve(), sum)
				if estimated++; math.Abs(float64(threshold)-exactThreshold(logOdds)) > float64(margin) {
					t.Fatalf("%d weights near %g at %g: got %d ± %d, want %g", len(weights), scale, logOdds, threshold, margin, exactThreshold(logOdds))
				}
			}
		}
	}
	if estimated < 20_000 {
		t.Errorf("only %d cases had an estimate", estimated)
	}
}

// As above, the hardest inputs are those whose remaining errors all point one way.
func TestFinerSumsKeepTheirDrift(t *testing.T) {
	random, tightest := rng.Seed(2).Rand(), 0.0
	for range 1000 {
		count, scale := maxTabulated+1+random.IntN(1<<random.IntN(11)), math.Pow(10, 5*random.Float64()-4)
		inputs, weights := make([]int32, count), make([]float64, count)
		for i := range weights {
			inputs[i], weights[i] = int32(i), scale*random.NormFloat64()
		}
		p, bias := NewProgram(count, 1), random.NormFloat64()
		if !p.AddLogistic(0, inputs, bias, weights) {
			continue
		}
		s, words, want := &p.steps[0], make([]uint32, count+1), [...]float64{bias, bias, bias, bias, bias}
		for i, weight := range weights {
			kept := (float64(p.weights[i][0]) - float64(p.excesses[i])/partsPerUnit) * float64(s.gain) * sumUnit
			for lane, set := range []bool{kept > 2*weight, kept < 2*weight, p.excesses[i] > 0, p.excesses[i] < 0, random.IntN(2) == 0} {
				if want[lane] -= weight; set {
					words[i], want[lane] = words[i]|1<<lane, want[lane]+2*weight
				}
			}
		}
		for lane := range want {
			if got, drift := p.roughLogOdds(s, words, lane); math.Abs(got-want[lane]) > drift {
				t.Fatalf("%d weights near %g: got roughly %g ± %g, want %g", count, scale, got, drift, want[lane])
			}
			got, drift := p.logOdds(s, words, lane)
			if tightest = max(tightest, math.Abs(got-want[lane])/drift); tightest > 1 {
				t.Fatalf("%d weights near %g: got %g ± %g, want %g", count, scale, got, drift, want[lane])
			}
		}
	}
	// Errors that are uniform in size reach half of their bound.
	if tightest < 0.5 {
		t.Errorf("the errors reach only %g of the drift", tightest)
	}
}

// The values are the first outputs of xoshiro256++ from the state 1, 2, 3, 4.
func TestNoiseIsXoshiro(t *testing.T) {
	want := []uint64{41943041, 58720359, 3588806011781223, 3591011842654386, 9228616714210784205}
	for _, path := range Paths {
		m := NewMachine(NewProgram(0, 0), path, nil)
		m.Reset(Lanes, 0, 1)
		for word := range m.generators {
			m.generators[word][7] = uint64(word + 1)
		}
		path.fill(m)
		got := make([]uint64, len(want))
		for r := range got {
			for i, part := range m.noise[r][28:] {
				got[r] |= uint64(uint16(part)) << (16 * i)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v", path.Name, got)
		}
	}
}
