package kernel

import (
	"sync"

	"samptest/internal/kernel/vector"
	"samptest/internal/model"
	"samptest/internal/rng"
)

// Spins is an Ising model as a System, with Gibbs sweeps.
type Spins struct {
	*model.Ising
	graph  *model.Graph
	order  []int32
	energy func() *energy // made when first needed, since it takes as much memory as the kernel
}

type energy struct {
	vector.Sum
	allDown float64 // with no bit set
}

// NewSpins prepares a model for sampling at several temperatures.
func NewSpins(m *model.Ising) *Spins { return NewSpinsOn(m, m.Graph()) }

// NewSpinsOn is NewSpins for a caller who has the model's graph, which is dear to build for a dense model.
func NewSpinsOn(m *model.Ising, graph *model.Graph) *Spins {
	return &Spins{m, graph, graph.SweepOrder(), sync.OnceValue(func() *energy { return newEnergy(m) })}
}

func newEnergy(m *model.Ising) *energy {
	sum := new(energy)
	sum.Grow(m.Sites() + len(m.Edges))
	for site, h := range m.H {
		sum.Add(site, m.Sites(), -2*m.Beta*h)
		sum.allDown += m.Beta * h
	}
	for e, edge := range m.Edges {
		sum.Add(int(edge.A), int(edge.B), 2*m.Beta*m.J[e])
		sum.allDown -= m.Beta * m.J[e]
	}
	return sum
}

// Columns is the number of sites.
func (s *Spins) Columns() int { return s.Sites() }

// Pairs lists the edges.
func (s *Spins) Pairs() []model.Edge { return s.Edges }

// Energies are those of model.Ising.Energy.
func (s *Spins) Energies(state State) (energies [Lanes]float64) {
	sum := s.energy()
	for lane := range energies {
		energies[lane] = sum.allDown
	}
	vector.Paths[0].Total(&sum.Sum, state, &energies)
	return energies
}

// Work implements System.
func (s *Spins) Work() (energies, at float64) {
	return s.energy().Work(), 3000 + 300*float64(s.Sites()) + 20*float64(len(s.Edges))
}

// At compiles Gibbs sampling at a multiple of β.
func (s *Spins) At(power float64) Rung { return s.gibbs(s.WithBeta(power*s.Beta), s.order) }

func (s *Spins) gibbs(m *model.Ising, order []int32) Rung {
	c := compile(inOrder(m, s.graph, order, func(bath *heatBath) Gate { return bath }))
	return gibbsRung{c, c.program.Work()}
}

type gibbsRung struct {
	*compiled
	work float64
}

func (r gibbsRung) Work() float64 { return r.work }

func (r gibbsRung) Start(seed rng.Seed) Chains {
	b := newBlock(r.compiled, vector.Paths[0])
	b.Reset(Lanes, r.Sites, seed)
	return b
}
