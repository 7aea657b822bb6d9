package balance

import (
	"math"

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
	sums                 []vector.Fixed   // by batch and then by input; last, the cumulants'
	links                [][lanes]int32   // by input: 1 + the edge that joins it to a lane
	words                []uint64         // by input
	units                [][lanes]float64 // of those sums, by batch
}

func (d *dense) newPanelTally(blank tally) *panelTally {
	p := &panelTally{panel: d.newPanel(), links: make([][lanes]int32, d.model.Sites())}
	for lane := range p.tallies {
		p.tallies[lane] = blank
	}
	return p
}

// measure tallies each site of a panel, and multiplies its residuals with the inputs.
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
			t.curveSums[batch] = t.respond(from, p.residuals[lane][from:to], p.cumulants[lane][from:to])
			t.sums[0][batch] = floats.Sum(p.residuals[lane][from:to])
		}
		t.addBins()
		t.finish()
	}
	p.sums, p.units = lists.Resize(p.sums, (cut.Count()+1)*len(p.inputs)), lists.Resize(p.units, cut.Count()+1)
	clear(p.sums)
	for batch := range cut.Count() {
		from, to := cut.Span(batch)
		p.multiply(batch, &p.residuals, from, to)
	}
	p.multiply(cut.Count(), &p.cumulants, 0, samples)
}

// multiply sums each lane's values times each input's spins, over some samples.
func (p *panelTally) multiply(batch int, values *[lanes][]float64, from, to int) {
	for lane := range lanes {
		p.units[batch][lane] = vector.UnitFor(floats.Norm(values[lane][from:to], 1))
	}
	p.words = lists.Resize(p.words, len(p.inputs))
	words := p.words
	for ; from < to; from += 64 {
		var rows [64]vector.Fixed
		length := min(64, to-from)
		for k := range lanes / 2 {
			evens, odds := values[2*k][from:][:length], values[2*k+1][from:][:length]
			evenScale, oddScale := 1/p.units[batch][2*k], 1/p.units[batch][2*k+1]
			for i := range evens {
				rows[i&63].SetPair(k, int64(math.RoundToEven(evens[i]*evenScale)), int64(math.RoundToEven(odds[i]*oddScale)))
			}
		}
		for i, site := range p.inputs {
			run := p.runs[site][from/64:]
			if words[i] = run[0] >> (from % 64); len(run) > 1 {
				words[i] |= run[1] << (64 - from%64)
			}
		}
		p.rows.Fill(rows[:length])
		vector.Paths[0].AddSigned(p.sums[batch*len(words):], words, &p.rows)
	}
}

// record measures a panel, and puts its tests into the balance input by input.
func (p *panelTally) record(b *Balance, index int, clamped []bool, part *partialBalance) {
	p.measure(index)
	clear(p.links)
	for lane := range p.count {
		if site := p.first + lane; !clamped[site] {
			b.recordSite(site, &p.tallies[lane], part)
			for _, link := range p.graph.Links(site) {
				p.links[link.Site][lane] = 1 + link.Edge
			}
		}
	}
	batches := len(p.units) - 1
	var sums [lanes][terms.MostBatches + 1]float64
	for i, site := range p.inputs {
		for batch := range p.units {
			units, row := &p.units[batch], &p.sums[batch*len(p.inputs)+i]
			for k := range lanes / 2 {
				even, odd := row.Pair(k)
				sums[2*k][batch], sums[2*k+1][batch] = units[2*k]*float64(even), units[2*k+1]*float64(odd)
			}
		}
		for lane, edge := range &p.links[site] {
			if edge > 0 {
				link := model.Link{Site: int32(site), Edge: edge - 1}
				b.recordLink(p.first+lane, link, &p.tallies[lane], sums[lane][:batches], sums[lane][batches], part)
			}
		}
	}
}
