package exact

import (
	"errors"
	"math"
	"slices"

	"samptest/internal/draws"
	"samptest/internal/model"
	"samptest/internal/rng"
)

// FactorSolution holds the exact answers of a factor graph.
type FactorSolution struct {
	LogZ       float64
	MeanEnergy float64     // includes β
	Marginals  [][]float64 // by site, then value
	Laws       [][]float64 // by factor: the law of its sites, laid out as its table; see SolveFactors
	Width      int
	Rounding   float64 // bounds the error of LogZ, and in TV that of any law
}

// mostShortfall is how far log Z may lie below the factors' largest terms. Past it, the number of
// tied states would be lost in the rounding of their energy.
const mostShortfall = 1e9

var errTooCold = errors.New("the model is too cold for exact answers: its energies swallow the digits of its probabilities; " +
	"use a lower beta, or -.inf for what is forbidden")

func (p *FactorPlan) eliminateWarm(d *model.Discrete) (*factorElimination, error) {
	e, err := p.eliminate(d)
	if err == nil && e.shortOf > mostShortfall {
		return nil, errTooCold
	}
	return e, err
}

// LogZ returns the log partition function of a model that the plan serves, and a bound on its
// rounding error.
func (p *FactorPlan) LogZ(d *model.Discrete) (logZ, rounding float64, err error) {
	e, err := p.eliminate(d)
	if err != nil {
		return 0, 0, err
	}
	return e.logZ, e.rounding, nil
}

// Solve computes the exact answers for a model that the plan serves. For the joint law of any few
// sites, give the model a factor of zeros over them.
func (p *FactorPlan) Solve(d *model.Discrete) (*FactorSolution, error) {
	e, err := p.eliminateWarm(d)
	if err != nil {
		return nil, err
	}
	s := &FactorSolution{LogZ: e.logZ, Marginals: e.retrace(), Width: p.width, Rounding: 2*e.rounding + Epsilon*p.operations}
	var energy compensated
	for i, f := range d.Factors {
		law := e.tables[i].values
		s.Laws = append(s.Laws, law)
		for entry, chance := range law {
			if chance > 0 {
				energy.add(-d.Beta * chance * f.At(entry))
			}
		}
	}
	s.MeanEnergy = energy.total()
	return s, nil
}

// SolveFactors computes the exact answers, or refuses at once a model that takes more than about
// so many arithmetic operations. The law of a factor is nil if its term cannot vary.
func SolveFactors(d *model.Discrete, operations float64) (*FactorSolution, error) {
	r, err := reduce(d, operations)
	if err != nil {
		return nil, err
	}
	s, err := r.plan.Solve(r.model)
	if err != nil {
		return nil, err
	}
	for i, f := range d.Factors {
		if len(r.model.Factors[i].Sites) == 0 {
			s.Laws[i] = nil
		} else if len(s.Laws[i]) < len(f.Table) {
			law := make([]float64, len(f.Table))
			for k, entry := range d.KeptEntries(f, r.kept) {
				law[entry] = s.Laws[i][k]
			}
			s.Laws[i] = law
		}
	}
	for site, values := range r.kept {
		if values != nil {
			marginal := make([]float64, d.States[site])
			for k, value := range values {
				marginal[value] = s.Marginals[site][k]
			}
			s.Marginals[site] = marginal
		}
	}
	return s, nil
}

// reduced is a model without what would widen its elimination for nothing: values that cannot
// occur, and factors that are constant.
type reduced struct {
	model *model.Discrete
	kept  [][]uint8 // by site: what each of its values was; nil where it has them all
	plan  *FactorPlan
}

func reduce(d *model.Discrete, operations float64) (r *reduced, err error) {
	r = &reduced{kept: d.Supported()}
	if slices.ContainsFunc(r.kept, func(values []uint8) bool { return values != nil && len(values) == 0 }) {
		return nil, ErrNoState
	}
	r.model = d.Restrict(r.kept)
	for i, f := range r.model.Factors {
		if f.Weight == 0 || !slices.ContainsFunc(f.Table, func(entry float64) bool { return entry != f.Table[0] }) {
			r.model.Factors[i] = model.Factor{Weight: f.Weight, Table: f.Table[:1]}
		}
	}
	r.plan, err = NewFactorPlan(r.model, operations)
	return r, err
}

// FactorSampler makes independent exact draws of a factor graph. Threads may share it.
type FactorSampler struct {
	*factorElimination
	kept [][]uint8
}

// NewFactorSampler refuses a model whose elimination takes more than about so many operations.
func NewFactorSampler(d *model.Discrete, operations float64) (*FactorSampler, error) {
	r, err := reduce(d, operations)
	if err != nil {
		return nil, err
	}
	s, err := r.plan.Sampler(r.model)
	if err == nil {
		s.kept = r.kept
	}
	return s, err
}

// Sampler prepares draws of a model that the plan serves.
func (p *FactorPlan) Sampler(d *model.Discrete) (*FactorSampler, error) {
	e, err := p.eliminateWarm(d)
	if err != nil {
		return nil, err
	}
	e.product = product{}
	return &FactorSampler{factorElimination: e}, nil
}

// Draw fills in a value for each site, in the reverse of their order, each given its scope.
func (s *FactorSampler) Draw(values []uint8, uniform func() float64) {
	var room [model.MaxStates]float64
	for _, site := range slices.Backward(s.order) {
		b := &s.buckets[site]
		weights, logs := room[:b.shape[0]], len(b.inputs) > 0 && s.tables[b.inputs[0].table].logs
		for value := range weights {
			if weights[value] = 1; logs {
				weights[value] = 0
			}
		}
		for _, in := range b.inputs {
			at := 0
			for k, stride := range in.strides[1:] {
				at += stride * int(values[b.sites[k+1]])
			}
			for value := range weights {
				if x := s.tables[in.table].values[at+value*in.strides[0]]; logs {
					weights[value] += x
				} else {
					weights[value] *= x
				}
			}
		}
		if logs {
			exponentiate(weights)
		}
		values[site] = Pick(weights, uniform())
	}
	for site, kept := range s.kept {
		if kept != nil {
			values[site] = kept[values[site]]
		}
	}
}

// Sample makes chains of independent draws.
func (s *FactorSampler) Sample(chains, length int, seed rng.Seed) *draws.States {
	states := draws.NewStates(chains, length, len(s.order))
	values, uniform := make([]uint8, states.Sites), seed.Rand().Float64
	for sample := range states.Samples() {
		s.Draw(values, uniform)
		for site, value := range values {
			states.Site(site)[sample] = value
		}
	}
	return states
}

// Pick turns a uniform number below 1 into a value, never one of weight 0.
func Pick(weights []float64, uniform float64) uint8 {
	total := sum(weights)
	threshold, below := min(uniform*total, math.Nextafter(total, 0)), 0.0
	for value, weight := range weights {
		if below += weight; below > threshold {
			return uint8(value)
		}
	}
	return 0
}
