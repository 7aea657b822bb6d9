// Package gradients holds faulty and correct MCMC kernels on continuous laws, for the power study.
package gradients

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"samptest/internal/checks/gradient"
	"samptest/internal/draws"
	"samptest/internal/power/claims"
	"samptest/internal/rng"
)

// density is a law of some variables. log returns its log density at x, and sets g to the gradient.
type density struct {
	variables int
	log       func(x, g []float64) float64
}

// product is the law of independent variables that each have one log density.
func product(variables int, each func(x float64) (log, gradient float64)) density {
	return density{variables, func(x, g []float64) (sum float64) {
		for i := range x {
			var log float64
			log, g[i] = each(x[i])
			sum += log
		}
		return sum
	}}
}

// series is the normal law of variance 1 whose neighbouring variables have the given correlation.
func series(variables int, correlation float64) density {
	return density{variables, func(x, g []float64) float64 {
		log := -x[0] * x[0] / 2
		g[0] = -x[0]
		for i := 1; i < len(x); i++ {
			step := x[i] - correlation*x[i-1]
			g[i] = -step / (1 - correlation*correlation)
			g[i-1] -= correlation * g[i]
			log += step * g[i] / 2
		}
		return log
	}}
}

func gamma(variables int, shape float64) density {
	return product(variables, func(x float64) (float64, float64) {
		if x < 0 {
			return math.Inf(-1), 0
		}
		return (shape-1)*math.Log(x) - x, (shape-1)/x - 1
	})
}

var (
	correlated = series(10, 0.8)
	logistic   = product(5, func(x float64) (float64, float64) { return -2 * math.Log(math.Cosh(x/2)), -math.Tanh(x / 2) })
)

// kernel moves x by one step.
type kernel func(d density, r *rand.Rand, x []float64)

// hamiltonian is HMC, or MALA if it takes one step. Its faults are options.
type hamiltonian struct {
	step      float64
	steps     int
	noise     float64                                   // the standard deviation of the momentum
	logAccept func(logDensity, kinetic float64) float64 // from the rise in each
}

func metropolisRule(logDensity, kinetic float64) float64 { return logDensity - kinetic }

func (h hamiltonian) move(d density, r *rand.Rand, x []float64) {
	y, g, p := slices.Clone(x), make([]float64, len(x)), make([]float64, len(x))
	for i := range p {
		p[i] = h.noise * r.NormFloat64()
	}
	before, kinetic := d.log(y, g), floats.Dot(p, p)/2
	after := before
	for range 1 + r.IntN(h.steps) {
		floats.AddScaled(p, h.step/2, g)
		floats.AddScaled(y, h.step, p)
		after = d.log(y, g)
		floats.AddScaled(p, h.step/2, g)
	}
	if -r.ExpFloat64() < h.logAccept(after-before, floats.Dot(p, p)/2-kinetic) {
		copy(x, y)
	}
}

// walk is Metropolis's kernel, one variable at a time. propose may be lopsided, and no term allows
// for that. A faulty one retries until a step is accepted.
func walk(propose func(r *rand.Rand, x float64) float64, retries bool) kernel {
	return func(d density, r *rand.Rand, x []float64) {
		g := make([]float64, len(x))
		before := d.log(x, g)
		for i := 0; i < len(x); i++ {
			from := x[i]
			x[i] = propose(r, from)
			if after := d.log(x, g); r.ExpFloat64() > before-after {
				before = after
			} else if x[i] = from; retries {
				i--
			}
		}
	}
}

func steps(size, drift float64) func(*rand.Rand, float64) float64 {
	return func(r *rand.Rand, x float64) float64 { return x + size*r.NormFloat64() + drift }
}

// exact draws each variable afresh.
func exact(draw func(r *rand.Rand) float64) kernel {
	return func(_ density, r *rand.Rand, x []float64) {
		for i := range x {
			x[i] = draw(r)
		}
	}
}

func exactGamma(shape float64) kernel {
	return exact(func(r *rand.Rand) float64 { return distuv.Gamma{Alpha: shape, Beta: 1, Src: r}.Rand() })
}

// Sampler is a kernel on a density.
type Sampler struct {
	Name    string
	density density
	move    kernel
}

func always(_, _ float64) float64 { return 0 }

// Faults lists kernels that do not keep their density.
var Faults = []Sampler{
	{"HMC without its rejection step", correlated, hamiltonian{0.3, 16, 1, always}.move},
	{"HMC with the energy's sign reversed", correlated, hamiltonian{0.3, 16, 1, func(l, k float64) float64 { return k - l }}.move},
	{"HMC with momentum 5% too wide", correlated, hamiltonian{0.3, 16, 1.05, metropolisRule}.move},
	{"MALA without its Hastings term", logistic, hamiltonian{1.5, 1, 1, func(l, _ float64) float64 { return l }}.move},
	{"Langevin without a correction", logistic, hamiltonian{1, 1, 1, always}.move},
	{"Metropolis that drops its repeats", logistic, walk(steps(4, 0), true)},
	{"Metropolis with lopsided steps", logistic, walk(steps(4, 0.2), false)},
	{"multiplied steps without their Jacobian", gamma(3, 10), walk(func(r *rand.Rand, x float64) float64 { return x * math.Exp(0.7*r.NormFloat64()) }, false)},
	{"two of 10 variables share 10% of their noise", series(10, 0), func(d density, r *rand.Rand, x []float64) {
		exact((*rand.Rand).NormFloat64)(d, r, x)
		x[1] = math.Sqrt(0.9)*x[1] + math.Sqrt(0.1)*x[0]
	}},
}

// Correct lists kernels that are right, most of them on laws where simpler identities fail.
var Correct = []Sampler{
	{"HMC on a correlated normal", correlated, hamiltonian{0.3, 16, 1, metropolisRule}.move},
	{"MALA on logistic laws", logistic, hamiltonian{1.5, 1, 1, metropolisRule}.move},
	{"Metropolis on exponentials", gamma(3, 1), walk(steps(2, 0), false)},
	{"exact exponential", gamma(1, 1), exact((*rand.Rand).ExpFloat64)},
	{"exact gamma of shape 1.2", gamma(2, 1.2), exactGamma(1.2)},
	{"exact gamma of shape 0.01", gamma(2, 0.01), exactGamma(0.01)},
	{"exact uniform", product(4, func(float64) (float64, float64) { return 0, 0 }), exact((*rand.Rand).Float64)},
	{"exact Cauchy", product(3, func(x float64) (float64, float64) { return -math.Log1p(x * x), -2 * x / (1 + x*x) }),
		exact(func(r *rand.Rand) float64 { return r.NormFloat64() / r.NormFloat64() })},
	{"exact funnel", density{2, func(x, g []float64) float64 {
		precision := math.Exp(-x[0])
		g[0], g[1] = -x[0]/9-0.5+x[1]*x[1]*precision/2, -x[1]*precision
		return -x[0]*x[0]/18 - x[0]/2 - x[1]*x[1]*precision/2
	}}, func(_ density, r *rand.Rand, x []float64) {
		x[0] = 3 * r.NormFloat64()
		x[1] = math.Exp(x[0]/2) * r.NormFloat64()
	}},
	{"exact normal of 30 variables", series(30, 0), exact((*rand.Rand).NormFloat64)},
}

// Draw runs four chains after a warm-up, for about so many draws in all.
func (s Sampler) Draw(seed rng.Seed, count int) gradient.Draws {
	const chains, warmup = 4, 100
	var d gradient.Draws
	d.Chains, d.Draws = chains, max(1, count/chains)
	for i := range s.density.variables {
		d.Names, d.Precisions = append(d.Names, fmt.Sprintf("x[%d]", i)), append(d.Precisions, draws.Precision{Base: 2, Digits: 53, Least: 0x1p-1074})
		d.X, d.G = append(d.X, make([]float64, d.Samples())), append(d.G, make([]float64, d.Samples()))
	}
	r, g := seed.Rand(), make([]float64, s.density.variables)
	for chain := range chains {
		x := slices.Repeat([]float64{1}, s.density.variables)
		for draw := -warmup; draw < d.Draws; draw++ {
			if s.move(s.density, r, x); draw >= 0 {
				s.density.log(x, g)
				for i := range x {
					d.X[i][chain*d.Draws+draw], d.G[i][chain*d.Draws+draw] = x[i], g[i]
				}
			}
		}
	}
	return d
}

// Cases tests each sampler by its gradients.
func Cases(samplers []Sampler) (cases []claims.Case) {
	for _, s := range samplers {
		cases = append(cases, claims.Case{Name: s.Name, Ours: func(seed rng.Seed, count int) float64 {
			return claims.P(gradient.Measure(s.Draw(seed, count), false).Judge(claims.Alpha))
		}})
	}
	return cases
}
