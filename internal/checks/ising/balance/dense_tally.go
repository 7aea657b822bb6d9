package balance

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/checks/terms"
	"samptest/internal/kernel/vector"
	"samptest/internal/lists"
	"samptest/internal/model"
)

// panelTally measures the sites of a panel together.
type panelTally struct {
	*panel
	tallies              [lanes]tally
	residuals, cumulants [lanes][]float64 // by sample
	pullSums             [lanes][terms.MostBatches]float64
	factors              []factor       // the residuals of each batch, and last all the cumulants
	sums                 []vector.Fixed // by factor and then by input
	columns              *terms.Columns
	links                [][lanes]int32 // by site: 1 + the edge that joins it to a lane
	words                []uint64       // by input
}

// factor is what multiplies the inputs' spins from a sample on, in fixed point.
type factor struct {
	from  int
	rows  []vector.Fixed
	units [lanes]float64
}

func (f *factor) set(values *[lanes][]float64, from, to int) {
	f.from, f.rows = from, lists.Resize(f.rows, to-from)
	for lane := range lanes {
		f.units[lane] = vector.UnitFor(floats.Norm(values[lane][from:to], 1))
	}
	for k := range lanes / 2 {
		evens, odds := values[2*k][from:][:len(f.rows)], values[2*k+1][from:][:len(f.rows)]
		evenScale, oddScale := 1/f.units[2*k], 1/f.units[2*k+1]
		for i := range f.rows {
			f.rows[i].SetPair(k, int64(math.RoundToEven(evens[i]*evenScale)), int64(math.RoundToEven(odds[i]*oddScale)))
		}
	}
}

func (d *dense) newPanelTally(blank tally) *panelTally {
	p := &panelTally{panel: d.newPanel(), links: make([][lanes]int32, d.model.Sites()), factors: make([]factor, blank.batches.Count()+1)}
	p.columns = terms.NewColumns(blank.batches)
	for lane := range p.tallies {
		p.tallies[lane] = blank
	}
	return p
}

// measure tallies each site of a panel, and sets the factors.
func (p *panelTally) measure(index int) {
	p.load(index, p.states, false)
	cut, samples := p.tallies[0].batches, p.spins.Samples()
	for lane := range lanes {
		p.residuals[lane], p.cumulants[lane] = lists.Resize(p.residuals[lane], samples), lists.Resize(p.cumulants[lane], samples)
	}
	unpack(&p.residuals, p.pulls, p.unit)
	for lane := range p.count {
		t := &p.tallies[lane]
		t.describe(p.first+lane, 0, p.spins.Words())
		t.start(0)
		for batch := range cut.Count() {
			from, to := cut.Span(batch)
			t.curveSums[batch], p.pullSums[lane][batch] = t.respond(from, p.residuals[lane][from:to], p.cumulants[lane][from:to])
			t.sums[0][batch] = floats.Sum(p.residuals[lane][from:to])
		}
		t.addBins()
		t.finish()
	}
	for batch := range cut.Count() {
		from, to := cut.Span(batch)
		p.factors[batch].set(&p.residuals, from, to)
		p.columns.SetUnits(batch, p.factors[batch].units)
	}
	p.factors[cut.Count()].set(&p.cumulants, 0, samples)
}

// multiply sums each factor times the spins of each of some inputs.
func (p *panelTally) multiply(inputs []int) {
	p.sums, p.words = lists.Zeroed(p.sums, len(p.factors)*len(inputs)), lists.Resize(p.words, len(inputs))
	for k := range p.factors {
		from, words := uint(p.factors[k].from), p.words[:len(inputs)]
		for rows := range slices.Chunk(p.factors[k].rows, 64) {
			for i, site := range inputs {
				run := p.runs[site][from/64:]
				if words[i] = run[0] >> (from % 64); from%64 > 0 && len(run) > 1 {
					words[i] |= run[1] << (64 - from%64)
				}
			}
			p.rows.Fill(rows)
			vector.Paths[0].AddSigned(p.sums[k*len(inputs):], words, &p.rows)
			from += 64
		}
	}
}

// record measures a panel, and puts its tests into the balance.
func (p *panelTally) record(b *Balance, index int, clamped []bool, part *partialBalance) {
	p.measure(index)
	clear(p.links)
	for lane := range p.count {
		if site := p.first + lane; !clamped[site] {
			b.recordSite(site, &p.tallies[lane], part)
			floats.Add(part.sums[AlongCouplings][:], p.pullSums[lane][:])
			for _, link := range p.graph.Links(site) {
				p.links[link.Site][lane] = 1 + link.Edge
			}
		}
	}
	// The sums of a few inputs stay in the cache. Many samples make it worth filling the tables less often.
	const fewInputs, samplesPerInput = 128, 16
	for inputs := range slices.Chunk(p.inputs, max(fewInputs, p.spins.Samples()/samplesPerInput)) {
		p.multiply(inputs)
		p.recordLinks(b, inputs, part)
	}
}

func (p *panelTally) recordLinks(b *Balance, inputs []int, part *partialBalance) {
	last := len(p.factors) - 1
	for i, site := range inputs {
		p.columns.Load(p.sums[i:], len(inputs))
		for lane, edge := range &p.links[site] {
			if edge > 0 {
				moments := p.tallies[lane].linkMoments(p.factors[last].units[lane] * p.sums[last*len(inputs)+i].At(lane))
				b.links[endOf(p.first+lane, model.Link{Site: int32(site), Edge: edge - 1})] = compact(p.columns.Single(lane, moments, Flip, part.pool))
			}
		}
	}
}
