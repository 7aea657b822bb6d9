package exact

import (
	"errors"
	"math"
	"slices"

	"samptest/internal/model"
)

// mostPinning is the most operations that Solve spends on correlations across zero couplings.
const mostPinning = 3e9

// withoutZeros drops the edges whose coupling is 0, which would only widen an elimination.
func withoutZeros(m *model.Ising) *model.Ising {
	if !slices.Contains(m.J, 0) {
		return m
	}
	sparse := &model.Ising{Beta: m.Beta, H: m.H, Labels: m.Labels}
	for e, j := range m.J {
		if j != 0 {
			sparse.Edges, sparse.J = append(sparse.Edges, m.Edges[e]), append(sparse.J, j)
		}
	}
	return sparse
}

func (p *Plan) operations() float64 {
	return p.tableOperations() + operationsPerSite*float64(len(p.order))
}

// solveSparse solves a model by an order that ignores its zero couplings. The correlation across
// one then takes a further solution, with one end pinned.
func solveSparse(m *model.Ising, operations float64) (*Solution, error) {
	sparse := withoutZeros(m)
	plan, err := planWithin(sparse, operations)
	if err != nil {
		return nil, err
	}
	zeros := map[int32][]int{} // edges, by the end that is pinned
	for e, edge := range m.Edges {
		if m.J[e] == 0 {
			zeros[edge.A] = append(zeros[edge.A], e)
		}
	}
	pinning := float64(len(zeros)) * plan.operations()
	if pinning+plan.operations() > operations {
		return nil, errors.New("exact answers would take too long")
	}
	s := plan.Solve(sparse)
	coupled := s.Correlation
	s.Correlation = slices.Repeat([]float64{math.NaN()}, len(m.Edges))
	for e, j := range m.J {
		if j != 0 {
			s.Correlation[e], coupled = coupled[0], coupled[1:]
		}
	}
	if pinning > mostPinning && math.IsInf(operations, 1) {
		return s, nil
	}
	for site, edges := range zeros {
		spin := math.Copysign(1, s.MeanSpin[site])
		given := plan.Solve(pinned(sparse, site, spin)).MeanSpin
		for _, e := range edges {
			other := m.Edges[e].B
			s.Correlation[e] = spin * ((1+spin*s.MeanSpin[site])*given[other] - s.MeanSpin[other])
		}
	}
	return s.finish(m), nil
}

// pinned returns the model on the same graph whose other sites follow their law given one spin.
func pinned(m *model.Ising, site int32, spin float64) *model.Ising {
	given := &model.Ising{Beta: m.Beta, H: slices.Clone(m.H), Edges: m.Edges, J: slices.Clone(m.J)}
	for e, edge := range m.Edges {
		if edge.A == site || edge.B == site {
			given.H[edge.A+edge.B-site] += spin * m.J[e]
			given.J[e] = 0
		}
	}
	return given
}
