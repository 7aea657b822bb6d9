package balance

import (
	"math"
	"slices"

	"samptest/internal/checks/sites"
	"samptest/internal/draws"
	"samptest/internal/kernel/vector"
	"samptest/internal/lists"
	"samptest/internal/model"
	"samptest/internal/parallel"
)

const lanes = vector.Columns

// dense is a model and its draws, laid out for products of matrices. Its sites are taken in panels
// of one for each lane, which share most of their neighbours.
type dense struct {
	model  *model.Ising
	graph  *model.Graph
	spins  *draws.Spins
	states [][]uint64 // for each 64 sites, a word of them for each sample
	runs   [][]uint64 // by site
	unit   float64    // of β·J
}

// newDense returns nil where the model is sparse, or where fixed point would be too coarse.
func newDense(m *model.Ising, graph *model.Graph, spins *draws.Spins) *dense {
	const leastDegree, leastShare, mostReach, mostSamples = 32, 8, 1000, 1 << 21
	if 2*len(m.Edges) < leastDegree*m.Sites() || spins.Samples() > mostSamples {
		return nil
	}
	d := &dense{model: m, graph: graph, spins: spins, states: make([][]uint64, (m.Sites()+63)/64)}
	reach, touched, lastPanel := 0.0, 0, make([]int, len(d.states))
	for site := range m.Sites() {
		sum := 0.0
		for _, link := range graph.Links(site) {
			if sum += math.Abs(m.Beta * m.J[link.Edge]); lastPanel[link.Site/64] != 1+site/lanes {
				lastPanel[link.Site/64], touched = 1+site/lanes, touched+1
			}
		}
		reach = max(reach, sum)
	}
	if reach > mostReach || 2*len(m.Edges)*leastShare < touched*64*lanes {
		return nil
	}
	d.unit = vector.UnitFor(reach)
	for site := range m.Sites() {
		d.runs = append(d.runs, spins.Site(site))
	}
	patterns := make([]byte, 64*spins.Words())
	for first := 0; first < m.Sites(); first += 8 {
		draws.Patterns(d.runs[first:min(first+8, m.Sites())], patterns)
		states := lists.Resize(d.states[first/64], spins.Samples())
		for sample := range states {
			states[sample] |= uint64(patterns[sample]) << (first % 64)
		}
		d.states[first/64] = states
	}
	return d
}

func (d *dense) panels() int { return (d.model.Sites() + lanes - 1) / lanes }

// panel is a thread's work space for one panel at a time.
type panel struct {
	*dense
	first, count int            // its sites
	couplings    []vector.Fixed // by site of the model
	inputs       []int          // the sites that any of them is coupled to, ascending
	pulls        []vector.Fixed // the couplings' part of their fields, by sample
	rows         vector.SignedRows
}

func (d *dense) newPanel() *panel {
	return &panel{dense: d, couplings: make([]vector.Fixed, d.model.Sites())}
}

// load finds a panel's pulls in the samples whose states are given. With lower set, it takes
// each edge only from its later site.
func (p *panel) load(index int, states [][]uint64, lower bool) {
	p.first, p.count, p.inputs = index*lanes, min(lanes, p.model.Sites()-index*lanes), p.inputs[:0]
	clear(p.couplings)
	linked, scale := make([]bool, p.model.Sites()), p.model.Beta/p.unit
	for lane := range p.count {
		for _, link := range p.graph.Links(p.first + lane) {
			if !lower || int(link.Site) < p.first+lane {
				p.couplings[link.Site].Add(lane, int32(math.RoundToEven(scale*p.model.J[link.Edge])))
				linked[link.Site] = true
			}
		}
	}
	for site, is := range linked {
		if is {
			p.inputs = append(p.inputs, site)
		}
	}
	p.pulls = lists.Resize(p.pulls, len(states[0]))
	clear(p.pulls)
	for word, words := range states {
		if from, to := 64*word, min(64*word+64, len(linked)); slices.Contains(linked[from:to], true) {
			p.rows.Fill(p.couplings[from:to])
			vector.Paths[0].AddSigned(p.pulls, words, &p.rows)
		}
	}
}

// unpack writes rows in fixed point as columns of numbers.
func unpack[F float32 | float64](columns *[lanes][]F, rows []vector.Fixed, unit float64) {
	for k := range lanes / 2 {
		evens, odds := columns[2*k][:len(rows)], columns[2*k+1][:len(rows)]
		for i := range rows {
			even, odd := rows[i].Pair(k)
			evens[i], odds[i] = F(unit*float64(even)), F(unit*float64(odd))
		}
	}
}

// pullsIn gives the pulls of the first so many sites, in some spans of samples one after another.
func (d *dense) pullsIn(spans [][2]int, count int) [][]float32 {
	states := make([][]uint64, len(d.states))
	for word := range states {
		for _, span := range spans {
			states[word] = append(states[word], d.states[word][span[0]:span[1]]...)
		}
	}
	pulls := make([][]float32, d.panels()*lanes)
	parallel.ForWith((count+lanes-1)/lanes, d.newPanel, func(p *panel, index int) {
		p.load(index, states, false)
		for lane := range lanes {
			pulls[p.first+lane] = make([]float32, len(p.pulls))
		}
		unpack((*[lanes][]float32)(pulls[p.first:]), p.pulls, p.unit)
	})
	return pulls
}

// Energies is Spins.Energies, by the quicker way for the model.
func Energies(m *model.Ising, graph *model.Graph, spins *draws.Spins) []float64 {
	if d := newDense(m, graph, spins); d != nil {
		return d.energies()
	}
	return spins.Energies(m)
}

func (d *dense) energies() []float64 {
	blocks := sites.Blocks(d.panels())
	parts := make([][]int64, len(blocks)-1) // whole numbers add up alike in any order
	parallel.ForWith(len(parts), d.newPanel, func(p *panel, block int) {
		parts[block] = make([]int64, d.spins.Samples())
		for index := blocks[block]; index < blocks[block+1]; index++ {
			p.load(index, d.states, true)
			for sample, state := range d.states[p.first/64] {
				sum, own := int64(0), state>>(p.first%64)
				for k := range lanes / 2 {
					even, odd := p.pulls[sample].Pair(k)
					sum, own = sum+even*(int64(own&1)*2-1)+odd*(int64(own&2)-1), own>>2
				}
				parts[block][sample] += sum
			}
		}
	})
	biases := *d.model
	biases.Edges = nil
	energies := d.spins.Energies(&biases)
	for sample := range energies {
		sum := int64(0)
		for _, part := range parts {
			sum += part[sample]
		}
		energies[sample] -= d.unit * float64(sum)
	}
	return energies
}
