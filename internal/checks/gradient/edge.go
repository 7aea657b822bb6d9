package gradient

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"samptest/internal/checks/terms"
	"samptest/internal/lists"
)

// An edge is a surface at which the density stops or jumps. Stein's identity fails at one for a
// correct sampler too, but by a flux that lies wholly on the surface, whatever its shape. The flux
// of a faulty kernel is spread over the draws. So half of the draws find the window that holds most
// flux beyond its share, and the other half say whether it does.

const (
	mostUsed, mostCrossed = 128, 4 // variables among the features, and among their products
	suspect               = 3      // the z from which a variable is worth a feature
	// The z that an edge needs. Chance gives one of a search's 18 tests the first in at most 5% of runs.
	faint, beyondChance = 2.8, 4.5
)

// findEdge names the variable that shows an edge most, if there is one.
func (a *Analysis) findEdge() (name string, found bool) {
	tests := slices.Concat(a.variables, a.alongAxes)
	size := func(i int) float64 {
		own := a.variables[i*aspects:][:aspects]
		return own[worstOf(own)].size()
	}
	order := lists.Order(len(a.extents), func(i, j int) int { return cmp.Compare(size(j), size(i)) })
	order = slices.DeleteFunc(order[:min(mostUsed, len(order))], func(i int) bool { return size(i) < 0 })
	if len(order) == 0 {
		return "", false
	}
	// A clear fail needs only some of the draws.
	const ampleZ, ampleDraws, mostValues = 30, 12_000, 2_000_000
	needed := float64(a.Samples()) * math.Pow(ampleZ/max(tests[worstOf(tests)].size(), a.temperatures[0].size()), 2)
	d := a.draws.thin(max(ampleDraws, int(min(needed, float64(mostValues/len(a.extents))))))
	name = d.Names[order[0]]

	// The tests together match a smooth fault well, so that even the wide window may count. Where the
	// axes fit better, the centres and spreads of correlated variables would only blur the match.
	ofVariables, zVariables := shrunk(a.variables, aspects)
	ofAxes, zAxes := shrunk(a.alongAxes, 2)
	for i := 0; i < len(ofVariables) && zAxes > zVariables; i += aspects {
		ofVariables[i+centre], ofVariables[i+spread] = 0, 0
	}
	// An edge that accounts for a clear fail is clear too, so chance excuses only the faintest.
	if f := a.fluxOf(d, tests, slices.Concat(ofVariables, ofAxes), order); f.hasEdge(windows, min(max(faint, zOf(f.terms)/4), beyondChance)) {
		return name, true
	}
	// One test meets less noise where there are many variables, and fewer edges where there are many.
	alone := func(a *Analysis, worst int, variables []int) bool {
		weights := make([]float64, len(tests))
		weights[worst] = tests[worst].z
		return tests[worst].size() > suspect && a.fluxOf(d, tests, weights, variables).hasEdge(windows[1:], beyondChance)
	}
	few := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return size(i) < suspect && slices.Index(order, i) >= mostCrossed })
	if found = alone(a, worstOf(a.variables), few); found || a.alongAxes == nil {
		return name, found
	}
	turned := *a
	turned.axes, tests = a.axes.leastNormal(d.X, worstOf(a.alongAxes)/2), tests[:len(a.variables)]
	turned.axes.axisTerms(a.extents, d.X, d.G, func(_ int, _ []float64, centre, spread *stein) {
		b := terms.IndependentBatches(d.Samples())
		tests = append(tests, centre.test(b, 1), spread.test(b, 1))
	})
	return name, alone(&turned, len(a.variables)+worstOf(tests[len(a.variables):]), order)
}

// shrunk takes the noise out of the z of some tests, as James and Stein do, aspect by aspect. It also
// gives the z of the tests' sum by those weights.
func shrunk(tests []test, aspects int) (weights []float64, z float64) {
	counts, sums, squares := make([]float64, aspects), make([]float64, aspects), make([]float64, aspects)
	for i, t := range tests {
		if k := i % aspects; finite(t.z) {
			counts[k], sums[k], squares[k] = counts[k]+1, sums[k]+t.z, squares[k]+t.z*t.z
		}
	}
	kept := func(noise, squares float64) float64 { return max(0, 1-noise/max(1, squares)) }
	weights = make([]float64, len(tests))
	var batches []float64
	for i, t := range tests {
		if k := i % aspects; finite(t.z) {
			mean := sums[k] / counts[k]
			weights[i] = mean*kept(1, mean*sums[k]) + (t.z-mean)*kept(counts[k]-1, squares[k]-mean*sums[k])
			batches = lists.Resize(batches, len(t.sums))
			floats.AddScaled(batches, weights[i]/math.Sqrt(t.score.Variance), t.sums)
		}
	}
	return weights, floats.Sum(batches) / stat.StdDev(batches, nil) / math.Sqrt(float64(len(batches)))
}
