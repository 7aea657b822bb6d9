package gradient

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// flux holds, by draw, the terms of a test function that failed. Their sum is the function's flow
// through any edges, plus the part of any fault. A window w turns a term into w·term + w's rise,
// which is its derivative along the function, and then only what lies in the window counts.
type flux struct {
	terms []float64
	// smooth is how the sum would be spread if it came from a smooth tilt of the log density.
	smooth []float64
	// Windows follow the levels of sums of features. These are 1, the variables, some of their
	// products and the tilt, made orthonormal.
	features, rises [][]float64
	tilt            []float64 // as a sum of the features
}

// clipped standardises x, but holds far tails still.
func (s scale) clipped(x float64) (y, slope float64) {
	const far = 8
	if y = (x - s.centre) / s.width; math.Abs(y) < far {
		return y, 1 / s.width
	}
	return math.Copysign(far, y), 0
}

// fluxOf adds up the functions of the tests, by their weights in standard errors. The features are
// made of the listed variables, most suspect first.
func (a *Analysis) fluxOf(d Draws, tests []test, weights []float64, variables []int) *flux {
	n := d.Samples()
	f, tilt := &flux{terms: make([]float64, n), smooth: make([]float64, n)}, make([]float64, n)
	add := func(first int, each []*stein, s scale, places, size, slope []float64) {
		for aspect, t := range each {
			weight, own := weights[first+aspect], tests[first+aspect]
			if weight == 0 {
				continue
			}
			// The tilt is as steep as it must be to give the test its sum.
			c, steepness := weight/math.Sqrt(own.score.Variance), weight/own.z*own.score.Sum*s.width/floats.Norm(t.size, 2)
			for j := range n {
				// The tilt's slopes are Hermite's polynomials, which these tests aim at in a normal law.
				y, dy := s.clipped(places[j])
				tilt[j] += steepness * [aspects]float64{y, y * y / 2, (y*y/3 - 1) * y / math.Sqrt2, (y*y/4 - 1.5) * y * y / math.Sqrt(6)}[aspect]
				slope[j] += steepness * dy * [aspects]float64{1, y, (y*y - 1) / math.Sqrt2, (y*y - 3) * y / math.Sqrt(6)}[aspect]
				f.terms[j], size[j] = f.terms[j]+c*(t.divergence[j]+t.product[j]), size[j]+c*t.size[j]
			}
		}
	}
	field, slopes := mat.NewDense(len(d.X), n, nil), mat.NewDense(len(d.X), n, nil)
	if floats.Norm(weights[len(a.variables):], 1) > 0 {
		along, up := mat.NewDense(len(a.axes.scales), n, nil), mat.NewDense(len(a.axes.scales), n, nil)
		a.axes.axisTerms(a.extents, d.X, d.G, func(k int, places []float64, centre, spread *stein) {
			add(len(a.variables)+2*k, []*stein{centre, spread}, a.axes.scales[k], places, along.RawRowView(k), up.RawRowView(k))
		})
		field.Mul(a.axes.move.T(), along)
		slopes.Mul(a.axes.project.T(), up)
	}
	each, rise := [aspects]*stein{newStein(n), newStein(n), newStein(n), newStein(n)}, make([]float64, n)
	for i, e := range a.extents {
		e.variableTerms(d.X[i], d.G[i], &each)
		add(i*aspects, each[:], e.scale, d.X[i], field.RawRowView(i), slopes.RawRowView(i))
		floats.Add(rise, floats.MulTo(f.smooth, field.RawRowView(i), slopes.RawRowView(i)))
	}
	for j := range rise {
		f.smooth[j] = math.Abs(rise[j])
	}
	floats.Scale(floats.Sum(f.terms)/floats.Sum(f.smooth), f.smooth)

	feature := func(at func(j int) (value, rise float64)) {
		values, rises := make([]float64, n), make([]float64, n)
		for j := range values {
			values[j], rises[j] = at(j)
		}
		f.include(values, rises)
	}
	variable := func(i, j int) (y, rise float64) {
		y, dy := a.extents[i].clipped(d.X[i][j])
		return y, dy * field.At(i, j)
	}
	feature(func(int) (float64, float64) { return 1, 0 })
	for _, i := range variables {
		feature(func(j int) (float64, float64) { return variable(i, j) })
	}
	for rank, i := range variables {
		for _, k := range variables[:rank+1] {
			if rank < mostCrossed || k == i && a.variables[i*aspects+spread].size() > suspect {
				feature(func(j int) (float64, float64) {
					x, dx := variable(i, j)
					y, dy := variable(k, j)
					return x * y, dx*y + x*dy
				})
			}
		}
	}
	f.tilt = f.include(tilt, rise)
	return f
}

// include adds what is new in a feature, as Gram and Schmidt do, and gives the feature's coordinates.
func (f *flux) include(values, rises []float64) (coordinates []float64) {
	n, before := float64(len(values)), stat.StdDev(values, nil)
	for k, other := range f.features {
		coordinates = append(coordinates, floats.Dot(values, other)/n)
		floats.AddScaled(values, -coordinates[k], other)
		floats.AddScaled(rises, -coordinates[k], f.rises[k])
	}
	left := floats.Norm(values, 2) / math.Sqrt(n)
	floats.Scale(1/max(left, 1e-6*before), values)
	floats.Scale(1/max(left, 1e-6*before), rises)
	f.features, f.rises = append(f.features, values), append(f.rises, rises)
	return append(coordinates, left)
}
