package certify

import (
	"errors"

	"samptest/internal/certify/measure"
	"samptest/internal/draws"
	"samptest/internal/exact"
	"samptest/internal/factor"
	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/rng"
)

func (r *Certificate) measure(options Options, pose func() (measure.Problem, error)) {
	if !options.Measure {
		return
	}
	var problem measure.Problem
	if problem, r.NotMeasured = pose(); r.NotMeasured == nil {
		r.Measured, r.NotMeasured = problem.Run(options.Alpha, options.Seed)
	}
}

// problem samples both models on the one graph, so that their sweeps keep in step.
func (p *pair) problem() (measure.Problem, error) {
	const mostEntries = 5e7 // of an exact sampler's tables, which then take 0.4 GB
	laws := [2]*model.Ising{p.target, p.compiled}
	spins := [2]*kernel.Spins{kernel.NewSpinsOn(p.target, p.graph), kernel.NewSpinsOn(p.compiled, p.graph)}
	methods := measure.Markov([2]kernel.System{spins[0], spins[1]})
	if plan, err := p.plan(); err == nil && plan.Entries() <= mostEntries {
		const workPerSite = 5
		methods = measure.WithExact(methods, p.target.Sites(), workPerSite*float64(p.target.Sites()),
			func(law int) (kernel.Sampler, error) { return exact.Sampler(laws[law]) })
	}
	return measure.Problem{
		Sites: p.target.Sites(), Edges: p.target.Edges, Change: p.changes, Size: len(p.target.H) + len(p.target.J),
		Methods: methods, Spins: spins, Mirrored: largest(p.target.H) == 0 && largest(p.compiled.H) == 0,
	}, nil
}

// changes yields the sites of each changed term, and its change.
func (p *pair) changes(yield func([]int32, float64) bool) {
	sites := make([]int32, 2)
	for site, h := range p.change.H {
		if sites[0] = int32(site); h != 0 && !yield(sites[:1], h) {
			return
		}
	}
	for e, edge := range p.change.Edges {
		if sites[0], sites[1] = edge.A, edge.B; p.change.J[e] != 0 && !yield(sites, p.change.J[e]) {
			return
		}
	}
}

var errOnlySpins = errors.New("only models of spins can be measured")

// problem samples each model with all its sites. Where the extra ones cannot be summed out, the
// likelihood ratio is unknown, and only the marginals are measured.
func (p *factoredPair) problem() (measure.Problem, error) {
	problem := measure.Problem{Sites: p.shown.Sites(), Edges: p.shown.Edges}
	if p.noSum == nil && p.noChange == nil {
		problem.Change = p.change.all
	}
	var systems [2]kernel.System
	laws := [2]*model.Discrete{p.target.Discrete, p.compiled.Discrete}
	for law, d := range laws {
		if !allSpins(d) {
			return problem, errOnlySpins
		}
		var err error
		if systems[law], err = newSystem(d); err != nil {
			return problem, err
		}
		problem.Size = max(problem.Size, int(systems[law].At(1).Work()))
	}
	const workPerTerm, mostOperations = 15, 1e9
	sites := max(laws[0].Sites(), laws[1].Sites())
	problem.Methods = measure.WithExact(measure.Markov(systems), sites, workPerTerm*float64(sites+max(len(laws[0].Factors), len(laws[1].Factors))),
		func(law int) (kernel.Sampler, error) {
			s, err := exact.NewFactorSampler(laws[law], mostOperations)
			return exactSpins{s}, err
		})
	return problem, nil
}

// exactSpins draws a factor graph whose sites all have two values.
type exactSpins struct{ *exact.FactorSampler }

func (s exactSpins) Sample(schedule kernel.Schedule, seed rng.Seed) *draws.Spins {
	return s.FactorSampler.Sample(schedule.Chains, schedule.Draws, seed).Spins()
}

func newSystem(d *model.Discrete) (kernel.System, error) {
	if m, _ := d.Ising(); m != nil {
		return kernel.NewSpins(m), nil
	}
	return factor.NewSystem(d)
}
