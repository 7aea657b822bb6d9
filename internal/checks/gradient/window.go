package gradient

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"samptest/internal/checks/terms"
)

// window is 1 for one share of the draws, those nearest a surface, and falls to 0 at a larger share.
type window struct{ whole, none float64 }

// windows are each held against a wider one. An edge gives the two the same flux.
var windows = [][2]window{{{0.3, 0.6}, {1, 1}}, {{0.03, 0.24}, {0.12, 0.96}}, {{0.02, 0.08}, {0.08, 0.32}}}

// hasEdge lets each half of the draws find surfaces, from two starts, for the other half to test.
func (f *flux) hasEdge(windows [][2]window, critical float64) bool {
	n, excesses := len(f.terms), []float64{1.5, 1.5, 5}
	halves := [2]*flux{f.part(0, n/2), f.part(n/2, n)}
	starts := [][2][]float64{{f.tilt, f.tilt}, {halves[0].towardsFlux(), halves[1].towardsFlux()}}
	for _, surfaces := range starts {
		for stage, times := range excesses {
			for i, half := range halves {
				if stage == 0 {
					surfaces[i] = half.place(surfaces[i], times)
				} else {
					surfaces[i] = half.climb(surfaces[i], times)
				}
			}
			cuts := [2]func(window) ([]float64, float64){halves[0].cutter(surfaces[1]), halves[1].cutter(surfaces[0])}
			if slices.ContainsFunc(windows, func(pair [2]window) bool { return isEdge(cuts, pair, critical) }) {
				return true
			}
		}
	}
	return false
}

// isEdge reports that a window holds clearly more of the wider one's flux than a smooth tilt would
// give it, and that its share is nearer to all of it than to that.
func isEdge(cuts [2]func(window) ([]float64, float64), pair [2]window, critical float64) bool {
	var excess []float64
	var possible float64
	for _, cut := range cuts {
		narrow, narrowSmooth := cut(pair[0])
		wide, wideSmooth := cut(pair[1])
		share := narrowSmooth / wideSmooth
		excess, possible = append(excess, floats.AddScaledTo(narrow, narrow, -share, wide)...), possible+(1-share)*floats.Sum(wide)
	}
	return zOf(excess) > critical && 0 < possible && possible < 2*floats.Sum(excess)
}

func zOf(series []float64) float64 {
	b := terms.NewBatches(1, len(series), 1)
	sum, variance := b.Spread(b.Sums(series))
	return sum / math.Sqrt(max(variance, floats.Dot(series, series)))
}

func (f *flux) part(from, to int) *flux {
	part := &flux{terms: f.terms[from:to], smooth: f.smooth[from:to]}
	for k := range f.features {
		part.features, part.rises = append(part.features, f.features[k][from:to]), append(part.rises, f.rises[k][from:to])
	}
	return part
}

// levels gives a sum of features at each draw, and its rise. The surface is where it is 0.
func (f *flux) levels(surface []float64) (levels, rises []float64) {
	levels, rises = make([]float64, len(f.terms)), make([]float64, len(f.terms))
	for k, c := range surface {
		floats.AddScaled(levels, c, f.features[k])
		floats.AddScaled(rises, c, f.rises[k])
	}
	return levels, rises
}

// cutter gives the terms in a window round a surface, and the smooth flux in it.
func (f *flux) cutter(surface []float64) func(window) ([]float64, float64) {
	levels, rises := f.levels(surface)
	distances := make([]float64, len(levels))
	for j, level := range levels {
		distances[j] = math.Abs(level)
	}
	slices.Sort(distances)
	return func(w window) (cut []float64, smooth float64) {
		near, far := quantile(distances, w.whole), quantile(distances, w.none)
		cut = make([]float64, len(levels))
		for j, level := range levels {
			if distance := math.Abs(level); distance <= near {
				cut[j], smooth = f.terms[j], smooth+f.smooth[j]
			} else if weight := (far - distance) / (far - near); weight > 0 {
				cut[j], smooth = weight*f.terms[j]-math.Copysign(1, level)*rises[j]/(far-near), smooth+weight*f.smooth[j]
			}
		}
		return cut, smooth
	}
}

func quantile(sorted []float64, share float64) float64 {
	return sorted[int(share*float64(len(sorted)-1))]
}

// towardsFlux is the sum of features that best tells where the flux lies from where a smooth one would.
func (f *flux) towardsFlux() (surface []float64) {
	for k, feature := range f.features {
		surface = append(surface, floats.Sum(f.rises[k])+floats.Dot(feature, f.terms)-floats.Dot(feature, f.smooth))
	}
	return surface
}

// place finds the best level of a sum of features.
func (f *flux) place(sum []float64, times float64) []float64 {
	const sharpness = 2
	sum = floats.ScaleTo(make([]float64, len(sum)), 1/floats.Norm(sum[1:], 2), sum)
	sum[0] = 0
	levels, rises := f.levels(sum)
	line := &flux{terms: f.terms, smooth: f.smooth, features: [][]float64{f.features[0], levels}, rises: [][]float64{f.rises[0], rises}}
	sorted, best, most := slices.Sorted(slices.Values(levels)), []float64{0, sharpness}, math.Inf(-1)
	for _, share := range []float64{0, 0.02, 0.1, 0.25, 0.42, 0.58, 0.75, 0.9, 0.98, 1} {
		surface := []float64{-sharpness * quantile(sorted, share), sharpness}
		if z := line.excess(surface, 1, nil); z > most {
			best, most = surface, z
		}
	}
	best = line.climb(best, times)
	floats.Scale(best[1], sum)
	sum[0] = best[0]
	return sum
}

// climb moves a surface, and sharpens its window, to raise the excess.
func (f *flux) climb(surface []float64, times float64) []float64 {
	downhill := make([]float64, len(surface))
	r, _ := optimize.Minimize(optimize.Problem{ // a search that stalls still gives its best point
		Func: func(x []float64) float64 { return -f.excess(x, times, downhill) },
		Grad: func(gradient, _ []float64) { copy(gradient, downhill) }, // always at the last point
	}, surface, &optimize.Settings{FuncEvaluations: min(25, 5*len(surface))}, &optimize.LBFGS{})
	if r == nil || !finite(r.F) {
		return surface
	}
	return r.X
}

// excess is the z by which the flux in the window 1/(1 + level²)² exceeds so many times the smooth
// one. It fills in minus its gradient.
func (f *flux) excess(surface []float64, times float64, downhill []float64) float64 {
	levels, rises := f.levels(surface)
	cut := make([]float64, len(levels))
	for j, s := range levels {
		r, term := 1/(1+s*s), f.terms[j]-times*f.smooth[j]
		slope, bend := -4*s*r*r*r, (20*s*s-4)*r*r*r*r
		cut[j], levels[j], rises[j] = r*r*term+slope*rises[j], slope*term+bend*rises[j], slope // the last two become derivatives
	}
	sum, squares := floats.Sum(cut), floats.Dot(cut, cut)
	floats.Scale(sum/squares, cut)
	floats.AddConst(-1, cut)
	floats.Mul(levels, cut)
	floats.Mul(rises, cut)
	for k := range downhill {
		downhill[k] = (floats.Dot(levels, f.features[k]) + floats.Dot(rises, f.rises[k])) / math.Sqrt(squares)
	}
	return sum / math.Sqrt(squares)
}
