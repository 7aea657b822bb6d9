package gradients

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/checks"
	"samptest/internal/checks/gradient"
	"samptest/internal/rng"
	"samptest/internal/stats/statstest"
	"samptest/internal/verdict"
)

var effort = flag.Int("effort", 1, "is the runs on each edge; above 1, short runs and many variables are counted too")

func TestCorrectSamplersDoNotFailAtEdges(t *testing.T) {
	const alpha = 0.01
	for _, count := range []int{8000, 2000}[:min(2, *effort)] {
		var runs, departures, fails int
		for _, s := range slices.Concat(known, fresh) {
			if variables := s.density.variables; *effort == 1 && variables > 12 || testing.Short() && variables > 2 {
				continue
			}
			own := 0
			for run := range *effort {
				a := gradient.Measure(s.Draw(rng.Seed(12).Named(s.Name).Index(run), count), false)
				if runs++; checks.Judge(&a.Measurement, alpha).Verdict == verdict.Fail {
					departures++
				}
				if a.Judge(alpha).Verdict == verdict.Fail {
					own++
				}
			}
			if fails += own; own > 0 {
				t.Logf("%d draws: %s fails %d times", count, s.Name, own)
			}
		}
		t.Logf("%d draws: the identities fail in %d of %d runs, and the verdict is a fail in %d", count, departures, runs, fails)
		if count == 8000 && (statstest.TooMany(fails, runs, alpha) || 2*departures < runs) {
			t.Error("too many fails, or too few runs that could have failed")
		}
	}
}

// Chains of one draw take another path through the judge.
func TestAnEdgeAmongSnapshots(t *testing.T) {
	d := known[1].Draw(1, 4000)
	d.Chains, d.Draws = d.Samples(), 1
	if e := gradient.Check(d, false, 0.01); e.Verdict != verdict.Inconclusive || e.Doubt != gradient.Constrained {
		t.Errorf("%s (%s)", e.Verdict, e.Doubt)
	}
}

// No edge excuses a heap, which is seen without the identities.
func TestAHeapFailsBesideAnEdge(t *testing.T) {
	d := known[1].Draw(2, 4000)
	for j, x := range d.X[0] {
		d.X[0][j] = min(x, 1.5)
	}
	if e := gradient.Check(d, false, 0.01); e.Verdict != verdict.Fail || e.Causes[0].Kind != gradient.Heap {
		t.Errorf("%s with %+v", e.Verdict, e.Causes)
	}
}

// stepped multiplies a density by a factor of at most 1 that is constant between edges, and so
// leaves its gradient as it was.
func stepped(d density, factor func(x []float64) float64) density {
	return density{d.variables, func(x, g []float64) float64 { return d.log(x, g) + math.Log(factor(x)) }}
}

// beyond is 1 where the level is below 0, and the given factor elsewhere. A factor of 0 is a bound.
func beyond(factor float64, level func(x []float64) float64) func([]float64) float64 {
	return func(x []float64) float64 {
		if level(x) < 0 {
			return 1
		}
		return factor
	}
}

// thinned draws exactly from a stepped density, by rejection from exact draws of the smooth one.
func thinned(name string, d density, draw kernel, factor func(x []float64) float64) Sampler {
	return Sampler{"exact, " + name, stepped(d, factor), func(d density, r *rand.Rand, x []float64) {
		for draw(d, r, x); r.Float64() >= factor(x); {
			draw(d, r, x)
		}
	}}
}

func cutNormal(name string, variables int, factor func(x []float64) float64) Sampler {
	return thinned(name, series(variables, 0), exact((*rand.Rand).NormFloat64), factor)
}

// walked moves an exact sampler's density by another kernel, from an exact start.
func (s Sampler) walked(name string, move kernel) Sampler {
	return Sampler{name + s.Name[len("exact"):], s.density, func(d density, r *rand.Rand, x []float64) {
		if x[0] == 1 {
			s.move(d, r, x)
		}
		move(d, r, x)
	}}
}

func ordered(name string, variables int) Sampler {
	return Sampler{name, series(variables, 0), func(d density, r *rand.Rand, x []float64) {
		exact((*rand.Rand).NormFloat64)(d, r, x)
		slices.Sort(x)
	}}
}

func ball(square float64) func([]float64) float64 {
	return func(x []float64) float64 { return floats.Dot(x, x) - square }
}

func plane(at float64) func([]float64) float64 {
	return func(x []float64) float64 { return floats.Sum(x)/math.Sqrt(float64(len(x))) - at }
}

func hyperbola(x []float64) float64 { return x[0]*x[1] - 0.5 }

func flat(variables int) density {
	return product(variables, func(float64) (float64, float64) { return 0, 0 })
}

// mixed draws independent variables, and turns them by Hadamard's matrix.
func mixed(draw func(*rand.Rand) float64) kernel {
	return func(d density, r *rand.Rand, x []float64) {
		exact(draw)(d, r, x)
		for span := 1; span < len(x); span *= 2 {
			for i := range x {
				if i&span == 0 {
					x[i], x[i+span] = (x[i]+x[i+span])/math.Sqrt2, (x[i]-x[i+span])/math.Sqrt2
				}
			}
		}
	}
}

var (
	metropolis = walk(steps(2, 0), false)
	uniform    = exact(func(r *rand.Rand) float64 { return 2*r.Float64() - 1 })
	logistics  = exact(func(r *rand.Rand) float64 { return math.Log(r.ExpFloat64() / r.ExpFloat64()) })
)

// known are among the edges on which the search was developed.
var known = []Sampler{
	cutNormal("jump of 1 variable", 1, beyond(0.4, plane(0.3))),
	cutNormal("xy < 1/2", 2, beyond(0, hyperbola)),
	cutNormal("below a sine", 2, beyond(0, func(x []float64) float64 { return x[1] - math.Sin(2*x[0]) })),
	cutNormal("below an exponential", 3, beyond(0, func(x []float64) float64 { return x[1] - math.Exp(x[0]) })),
	cutNormal("ball", 3, beyond(0, ball(3))).walked("Metropolis", metropolis),
	ordered("exact, 10 ordered variables", 10),
	{"exact, turned cube of 8", flat(8), mixed((*rand.Rand).Float64)},
	cutNormal("jump at a plane of 100", 100, beyond(0.3, plane(0))),
}

// fresh were written afterwards.
var fresh = []Sampler{
	thinned("two steps in an exponential", gamma(1, 1), exact((*rand.Rand).ExpFloat64), beyond(0.3, func(x []float64) float64 { return (x[0] - 0.5) * (2 - x[0]) })),
	cutNormal("slab on a spike", 1, beyond(0.2, func(x []float64) float64 { return math.Abs(x[0]) - 0.1 })).walked("Metropolis", metropolis),
	cutNormal("spiral", 2, beyond(0.2, func(x []float64) float64 { return math.Sin(math.Atan2(x[1], x[0]) + 2*math.Hypot(x[0], x[1])) })),
	cutNormal("annulus", 2, beyond(0, func(x []float64) float64 { return math.Abs(math.Hypot(x[0], x[1])-1.2) - 0.5 })).walked("HMC", hamiltonian{0.2, 6, 1, metropolisRule}.move),
	thinned("stationary AR(2)", flat(2), uniform, beyond(0, func(x []float64) float64 { return max(x[1]+2*math.Abs(x[0]), -x[1]) - 1 })).walked("Metropolis", walk(steps(1, 0), false)),
	thinned("correlation matrices", flat(3), uniform, beyond(0, func(x []float64) float64 { return floats.Dot(x, x) - 2*x[0]*x[1]*x[2] - 1 })),
	thinned("Cauchy in a cone", Correct[7].density, Correct[7].move, beyond(0, func(x []float64) float64 { return math.Hypot(x[0], x[1]) - 2*x[2] })),
	cutNormal("torus", 3, beyond(0, func(x []float64) float64 { return math.Hypot(math.Hypot(x[0], x[1])-1.3, x[2]) - 0.9 })),
	cutNormal("positive determinant", 4, beyond(0, func(x []float64) float64 { return x[1]*x[2] - x[0]*x[3] })).walked("MALA", hamiltonian{0.8, 1, 1, metropolisRule}.move),
	thinned("product of gammas", gamma(4, 2), exactGamma(2), beyond(0, func(x []float64) float64 { return floats.Prod(x) - 12 })),
	thinned("logistic, log-sum-exp", logistic, logistics, beyond(0, func(x []float64) float64 { return floats.LogSumExp(x) - 3 })).walked("Metropolis", walk(steps(4, 0), false)),
	cutNormal("first is the greatest", 6, beyond(0, func(x []float64) float64 { return floats.Max(x[1:]) - x[0] })),
	cutNormal("a jump in each of 10", 10, func(x []float64) float64 {
		return math.Pow(0.5, float64(floats.Count(func(x float64) bool { return x > 0.5 }, x)))
	}).walked("Metropolis", metropolis),
	cutNormal("range of 12", 12, beyond(0, func(x []float64) float64 { return floats.Max(x) - floats.Min(x) - 3 })),
	cutNormal("total variation of 20", 20, beyond(0, func(x []float64) float64 { return floats.Distance(x[1:], x[:len(x)-1], 1) - 20 })),
	cutNormal("jump at a cubic, in 30", 30, beyond(0.25, func(x []float64) float64 { return x[7]*x[7]*x[7] - x[19] + x[3]*x[7] })),
	cutNormal("4-norm of 50", 50, beyond(0, func(x []float64) float64 { return floats.Norm(x, 4) - 3.5 })),
	cutNormal("half outweighs half, in 100", 100, beyond(0, func(x []float64) float64 { return floats.Norm(x[:50], 2) - floats.Norm(x[50:], 2) })),
}
