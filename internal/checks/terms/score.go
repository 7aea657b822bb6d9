package terms

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/tails"
)

// Score is a sum that has mean zero for a correct sampler.
type Score struct {
	Sum float64
	// Variance and ThirdCumulant are what the sum would have for independent draws.
	Variance, ThirdCumulant float64
	Jump                    float64 // the typical size of one rare event
	Inflation               float64 // of the variance, by correlation

	// Unevenness is the inflation, but small while the terms are smaller than expected.
	Unevenness float32
	Oddest     uint8 // the batch furthest from zero, where the unevenness is large
}

// Z is the score in standard errors, with at least the given inflation.
//
// Terms may be tiny until a rare event, and then sum/√variance is far from normal. This is the
// signed root deviance of a difference of two Poisson counts with the same cumulants, which is
// near normal for rare and for frequent events alike.
func (s Score) Z(floor float64) float64 {
	if s.Variance <= 0 || s.Jump <= 0 {
		return 0
	}
	inflation := max(s.Inflation, floor)
	rate := s.Variance / (s.Jump * s.Jump * inflation)
	tilt := min(max(s.ThirdCumulant/(s.Variance*s.Jump), -1+1e-12), 1-1e-12)

	// A quarter event of continuity correction keeps one lone event from counting for too much.
	excess := math.Copysign(max(0, math.Abs(s.Sum)/(s.Jump*inflation)-0.25), s.Sum)
	if u := excess / rate; math.Abs(u) < 0.1 {
		// The deviance's series is quicker here, and its error is below that of four digits.
		return excess * math.Sqrt((1-u*(tilt/3-u*((3*tilt*tilt-1)/12-u*tilt*(15*tilt*tilt-9)/60)))/rate)
	}
	up, down := rate*(1+tilt)/2, rate*(1-tilt)/2
	count := excess + up - down
	root := math.Sqrt(count*count + 4*up*down)
	ratio := (count + root) / (2 * up)
	if count < 0 {
		ratio = 2 * down / (root - count)
	}
	return math.Copysign(math.Sqrt(2*max(0, count*math.Log(ratio)-root+rate)), s.Sum)
}

// Zs gives the Z of each score.
func Zs(scores []Score, floor float64) []float64 {
	z := make([]float64, len(scores))
	for i, s := range scores {
		z[i] = s.Z(floor)
	}
	return z
}

// fewEvents reports whether a sum of squared terms stands for too few events, of tau draws each.
func (s Score) fewEvents(squares, tau float64) bool {
	return squares < Limit.FewEvents*tau*s.Jump*s.Jump
}

// Frequent reports whether the score expects events enough to be nearly normal.
func (s Score) Frequent(floor float64) bool { return s.Variance > 0 && !s.fewEvents(s.Variance, floor) }

// Lasting allows for events that last tau draws, where too few have come to show how long they
// last. squares is the sum of the squared terms.
func (s Score) Lasting(squares, tau float64) Score {
	if s.fewEvents(squares, tau) {
		s.Inflation = max(s.Inflation, tau)
	}
	return s
}

// Moments accumulates terms r·g, where the residual r has mean zero given g.
// Its fields are in the order in which vector.Path.AddMoments adds to them.
type Moments struct {
	Variance, ThirdCumulant float64
	Fourth                  float64 // the sum of Var(r)·g⁴, which gives the typical g of an event
	Squares                 float64 // of the terms as they came
}

// Add takes the summed variance, third cumulant and square of residuals that share a g.
func (m *Moments) Add(variance, thirdCumulant, square, g float64) {
	g2 := g * g
	m.Variance += variance * g2
	m.ThirdCumulant += thirdCumulant * g2 * g
	m.Fourth += variance * g2 * g2
	m.Squares += square * g2
}

// Merge adds the terms of another.
func (m *Moments) Merge(other Moments) {
	m.Variance += other.Variance
	m.ThirdCumulant += other.ThirdCumulant
	m.Fourth += other.Fourth
	m.Squares += other.Squares
}

// Score completes the moments with the terms' sum in each batch. A rare event moves a residual by
// step: 1 for an indicator, and 2 for a value of ±1. The inflation is always the batches' own, since
// terms of one draw may depend on each other.
func (m Moments) Score(b *Batches, sums []float64, step float64) Score {
	if m.Variance <= 0 {
		return Score{} // as score would, without the cost of the spread
	}
	total, variance := b.Spread(sums)
	s := m.score(total, variance, step)
	if s.uneven() {
		s.Oddest = oddest(sums)
	}
	return s
}

func (m Moments) score(total, variance, step float64) Score {
	if m.Variance <= 0 {
		return Score{}
	}
	s := Score{
		Sum: total, Variance: m.Variance, ThirdCumulant: m.ThirdCumulant, Jump: step * math.Sqrt(m.Fourth/m.Variance),
		Unevenness: float32(variance / max(m.Variance, m.Squares)),
	}
	if m.Squares > 0 {
		s.Inflation = variance / m.Squares
	}
	return s
}

func (s Score) uneven() bool { return float64(s.Unevenness) > Limit.Uneven/2 }

func oddest(sums []float64) uint8 {
	if -floats.Min(sums) > floats.Max(sums) {
		return uint8(floats.MinIdx(sums))
	}
	return uint8(floats.MaxIdx(sums))
}

// Single is Score for one term in each draw, whose variance is known if the draws are independent.
// Its degrees of freedom are the batches' KnownDF.
func (m Moments) Single(b *Batches, sums []float64, step float64) Score {
	return m.Score(b, sums, step).known(b)
}

func (s Score) known(b *Batches) Score {
	if b.Independent {
		s.Inflation = 1
	}
	return s
}

// KnownMoments are the second, third and fourth moments of one term, whose mean is zero.
type KnownMoments struct{ Second, Third, Fourth float64 }

// Score tests a series of such terms, in chains whose longest correlation time is tau. Its
// degrees of freedom are the batches' KnownDF.
func (k KnownMoments) Score(b *Batches, series []float64, tau float64) Score {
	samples := float64(len(series))
	sum, variance := b.Spread(b.Sums(series))
	// The fourth cumulant is what rare events add to a normal law's fourth moment.
	jump := math.Sqrt(max(0.01*k.Second, k.Fourth/k.Second-3*k.Second))
	s := Score{
		Sum: sum, Variance: samples * k.Second, ThirdCumulant: samples * k.Third,
		Jump: max(jump, math.Abs(k.Third/k.Second)), Inflation: 1,
	}
	if b.Independent {
		return s
	}
	squares := floats.Dot(series, series) - sum*sum/samples
	if squares > 1e-9*s.Variance {
		s.Inflation = variance / squares
	}
	return s.Lasting(squares, tau)
}

// Factor estimates the multiple of a parameter whose derivative the score is, by one Newton step
// from 1, at confidence 1 − alpha.
func (s Score) Factor(floor, df, alpha float64) Interval {
	return Around(1+s.Sum/s.Variance, tails.CriticalT(alpha, df)*math.Sqrt(max(s.Inflation, floor)/s.Variance))
}
