package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/draws"
	"samptest/internal/lists"
	"samptest/internal/model"
	"samptest/internal/parallel"
	"samptest/internal/updates"
)

// Beta is the effective β of spins, whatever β the model claims. Clamped sites count only as
// neighbours of the others.
func Beta(m *model.Ising, spins *draws.Spins, clamped ...int32) Temperature {
	return BetaOfTrace(updates.New(m, spins, nil, clamped))
}

// BetaOfTrace is Beta for sweeps too.
func BetaOfTrace(t *updates.Trace) Temperature {
	// A part of the updates gives a start from which two passes over all of them are enough.
	const enoughForStart = 1 << 18
	start := 0.0
	if share := len(t.Free) * t.Samples() / enoughForStart; share > 4 {
		stride := min(share, 1+len(t.Free)/256)
		var some []int32
		for i := 0; i < len(t.Free); i += stride {
			some = append(some, t.Free[i])
		}
		beta, _, _ := maximise(0, spinLikelihood(t, some, max(1, t.Samples()*stride/share)))
		if !math.IsNaN(beta) && !math.IsInf(beta, 0) {
			start = beta
		}
	}
	return BetaOf(start, spinLikelihood(t, t.Free, t.Samples()), t.After.Chains, t.After.Draws)
}

// spinLikelihood is that of some sites in the first so many samples. It works in tiles that are
// added up in a fixed order, so that the result does not depend on the threads.
func spinLikelihood(t *updates.Trace, sites []int32, samples int) Likelihood {
	const tileLength, wantedTiles = 4096, 32
	columns := (samples + tileLength - 1) / tileLength
	rows := max(1, min(len(sites), wantedTiles/max(1, columns)))
	return func(beta float64) (score, information []float64) {
		score, information = make([]float64, rows*samples), make([]float64, rows*samples)
		parallel.ForWith(rows*columns, func() *betaTile { return &betaTile{} }, func(tile *betaTile, i int) {
			row, from := i/columns, i%columns*tileLength
			to := min(from+tileLength, samples)
			for _, site := range sites[row*len(sites)/rows : (row+1)*len(sites)/rows] {
				tile.add(t, site, beta, from, score[row*samples:][from:to], information[row*samples:][from:to])
			}
		})
		for row := 1; row < rows; row++ {
			floats.Add(score[:samples], score[row*samples:][:samples])
			floats.Add(information[:samples], information[row*samples:][:samples])
		}
		return score[:samples], information[:samples]
	}
}

type betaTile struct {
	cells         updates.Cells
	inputs        []int32
	terms, fields []float64
}

// add adds one site's terms to those of the samples that start at from.
func (b *betaTile) add(t *updates.Trace, site int32, beta float64, from int, score, information []float64) {
	b.inputs, b.terms = t.Neighbours(b.inputs[:0], site), t.Terms(b.terms[:0], site, 1)
	information = information[:len(score)]
	if degree := len(b.inputs); degree <= updates.MostTabulated && 2<<degree < len(score) {
		var scores, informations, pulls [256]float64
		draws.SignedSums(b.terms[1:], &pulls)
		for outcome := range 2 << degree {
			field := b.terms[0] + pulls[outcome&(1<<degree-1)]
			law := updates.Respond(beta * field)
			scores[outcome], informations[outcome] = law.Residual(float64(outcome>>degree*2-1), 1)*field, law.Variance()*field*field
		}
		for i, outcome := range b.cells.Outcomes(t, site, b.inputs, from, from+len(score))[:len(score)] {
			score[i] += scores[outcome]
			information[i] += informations[outcome]
		}
		return
	}
	b.cells.Load(t, site, b.inputs, from, from+len(score))
	b.fields = lists.Resize(b.fields, len(score))
	b.cells.Fields(b.fields, b.terms)
	spins := b.cells.Sum[:len(score)]
	for i, field := range b.fields[:len(score)] {
		law := updates.Respond(beta * field)
		score[i] += law.Residual(spins[i], 1) * field
		information[i] += law.Variance() * field * field
	}
}
