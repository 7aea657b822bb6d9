package residual

import (
	"unsafe"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/checks/terms"
	"samptest/internal/kernel/vector"
)

// perMoments is the number of fields of terms.Moments, which vector's AddMoments fills in order.
const perMoments = 4

func numbersOf(moments []terms.Moments) []float64 {
	return unsafe.Slice(&moments[0].Variance, perMoments*len(moments))
}

// IndicatorMoments are those of an event of chance p, which came count times in so many.
func IndicatorMoments(p, count, total float64) terms.Moments {
	variance := total * p * (1 - p)
	return terms.Moments{Variance: variance, ThirdCumulant: variance * (1 - 2*p), Fourth: variance, Squares: count*(1-p)*(1-p) + (total-count)*p*p}
}

// MomentsOf gives the moments of g(value) less its mean under a law, over some counted values.
// An event is a step between two values, whose typical size is √(E step⁴ / E step²).
func MomentsOf(g, law, counts []float64, total float64) terms.Moments {
	var counted vector.Counted
	counted.Load(law, counts, total, floats.MaxIdx(law))
	moments := make([]terms.Moments, 1)
	vector.Paths[0].AddMoments(numbersOf(moments), []int{0}, [][]float64{g[:len(law)]}, []int{0}, &counted)
	return moments[0]
}
