package cause

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"samptest/internal/checks/ising"
	"samptest/internal/checks/ising/balance"
	"samptest/internal/checks/terms"
	"samptest/internal/parallel"
	"samptest/internal/tails"
)

// cells are the spins of a subsample, draw by draw, with their claimed fields. A fault is a
// direction in which the true fields lie from the claimed ones.
type cells struct {
	spins, fields     []float64
	groups            *terms.Batches
	share             float64 // of all draws
	floor, floorOfAll float64 // of the inflation, among those kept and among all
}

// newCells unpacks as many draws as are affordable, with the direction of each hypothesis.
func (a *explainer) newCells() (*cells, [][]float64) {
	const mostCells, mostLinks = 1 << 19, 1 << 22
	sites := a.Model.Sites()
	samples, groups := a.Balance.Batches.Subsample(max(2, min(mostCells/sites, mostLinks/(1+2*len(a.Model.Edges)))), sites)
	c := &cells{spins: make([]float64, len(samples)*sites), fields: make([]float64, len(samples)*sites), groups: groups}
	c.share = float64(len(samples)) / float64(a.Samples())
	c.floor, c.floorOfAll = max(1, a.Balance.Floor*c.share), a.Balance.Floor
	directions := make([][]float64, len(hypotheses))
	for h := range directions {
		directions[h] = make([]float64, len(c.spins))
	}
	parallel.For(len(samples), func(row int) {
		s := &state{model: a.Model, spins: c.spins[row*sites:][:sites], fields: c.fields[row*sites:][:sites]}
		for site := range sites {
			s.spins[site] = float64(a.Spins.At(samples[row], site))
		}
		for site := range sites {
			s.visit(a.Graph.Links(site))
			s.fields[site] = a.Model.Beta*a.Model.H[site] +
				s.sumLinks(func(coupling float64, other int32) float64 { return coupling * s.spins[other] })
		}
		for site := range sites {
			if a.IsClamped(site) {
				continue
			}
			s.visit(a.Graph.Links(site))
			for h, hypothesis := range hypotheses {
				directions[h][row*sites+site] = hypothesis.direction(s, site)
			}
		}
	})
	return c, directions
}

// cellFit is the best step along a direction, by pseudo-likelihood.
type cellFit struct {
	step, standardError float64
	curvature           float64 // of the log pseudo-likelihood at its top
	evidence            float64 // for the step in all draws, as a squared z
}

// fitAlong takes Newton steps, halved until they climb. If the slope at the claim is known from all
// draws, and not NaN, the cells need only tell how it changes. That is nearly as good as fitting all,
// and better still if all draws' curvature is known too, and not 0.
func (c *cells) fitAlong(direction []float64, fullSlope, fullCurvature float64) cellFit {
	const farthest = 1e3
	start, slope, curvature := c.logLikelihood(direction, 0)
	tilt, gain := 0.0, 1.0 // of all draws' information over the cells'
	share := c.share
	if fullCurvature > 0 && curvature > 0 {
		share = curvature / fullCurvature
	}
	if !math.IsNaN(fullSlope) {
		tilt, gain = share*fullSlope-slope, 1/share
	}
	step, height := 0.0, start
	slope += tilt
	for range 40 {
		if gain*slope*slope <= 1e-3*curvature || curvature == 0 {
			break
		}
		move := min(max(slope/curvature, -1-math.Abs(step)), 1+math.Abs(step))
		for range 30 {
			if next, s, k := c.logLikelihood(direction, step+move); next+tilt*(step+move) >= height {
				step, height, slope, curvature = step+move, next+tilt*(step+move), s+tilt, k
				break
			}
			move /= 2
		}
		if math.Abs(step) > farthest {
			break
		}
	}
	_, variance := c.score(direction, step, direction)
	rise := 2 * (height - start) / bothEnds
	f := cellFit{step, math.Sqrt(variance) / curvature, curvature, rise / share / c.floorOfAll}
	if !math.IsNaN(fullSlope) {
		f.standardError *= math.Sqrt(c.share * c.floorOfAll / c.floor)
	} else if rise/c.floor < terms.Limit.Telling {
		f.evidence = 0 // the cells' own noise would be scaled up to all draws
	}
	return f
}

func (c *cells) logLikelihood(direction []float64, step float64) (height, slope, curvature float64) {
	likelier := 1.0 // a running product spares most logarithms
	for i, d := range direction {
		field := c.fields[i] + step*d
		law := balance.Respond(field)
		height += 2 * min(0, c.spins[i]*field)
		slope += law.Residual(c.spins[i], 1) * d
		curvature += law.Variance() * d * d
		if likelier *= 1 - law.Unlikely; likelier < 1e-200 {
			height, likelier = height+math.Log(likelier), 1
		}
	}
	return height + math.Log(likelier), slope, curvature
}

// score sums the residuals that a step along direction leaves, against other.
func (c *cells) score(direction []float64, step float64, other []float64) (sum, variance float64) {
	cut := c.groups
	sums, information := make([]float64, cut.Count()), 0.0
	for group := range sums {
		for i, end := cut.Span(group); i < end; i++ {
			law := balance.Respond(c.fields[i] + step*direction[i])
			sums[group] += law.Residual(c.spins[i], 1) * other[i]
			information += law.Variance() * other[i] * other[i]
		}
	}
	sum, variance = cut.Spread(sums)
	return sum, max(variance, c.floor*information)
}

// needsAnother reports whether the draws ask for a second hypothesis beside a fitted one.
func (c *cells) needsAnother(directions [][]float64, fitted int, step float64) bool {
	limit := tails.Critical(terms.Limit.Confirmation, len(directions))
	return slices.ContainsFunc(directions, func(other []float64) bool { return c.leftover(directions[fitted], step, other) > limit })
}

// holds runs the local checks of each site, edge and pair on the residuals that a step leaves. It
// serves faults that no model has.
func (c *cells) holds(a *ising.Analysis, direction []float64, step float64) bool {
	sites := a.Model.Sites()
	residuals, variances := make([]float64, len(c.spins)), make([]float64, len(c.spins))
	for i, d := range direction {
		if law := balance.Respond(c.fields[i] + step*d); !a.IsClamped(i % sites) {
			residuals[i], variances[i] = law.Residual(c.spins[i], 1), law.Variance()
		}
	}
	var z []float64
	pool, sums := terms.NewPool(c.groups, c.floor), make([]float64, c.groups.Count())
	test := func(site int32, against func(row int) float64) {
		var m terms.Moments
		for group := range sums {
			sums[group] = 0
			for row, end := c.groups.Span(group); row < end; row += sites {
				r, g := residuals[row+int(site)], against(row)
				sums[group] += r * g
				m.Add(variances[row+int(site)], 0, r*r, g)
			}
		}
		s := m.Score(c.groups, sums, balance.Flip)
		pool.Add(s, sums)
		z = append(z, s.Z(c.floor))
	}
	for site := range int32(sites) {
		test(site, func(int) float64 { return 1 })
		for _, link := range a.Graph.Links(int(site)) {
			test(site, func(row int) float64 { return c.spins[row+int(link.Site)] })
		}
	}
	for _, pair := range a.Crosstalk.Pairs {
		test(pair.A, func(row int) float64 { return c.spins[row+int(pair.B)] })
	}
	level := terms.Limit.Confirmation / 2
	return !terms.Largest(z, c.groups.DF(), strconv.Itoa).Rejects(level) && !pool.Test("").Rejects(level)
}

// leftover is the evidence, in standard errors, that other is needed beside the fitted direction.
func (c *cells) leftover(direction []float64, step float64, other []float64) float64 {
	var along, across, size float64
	for i, d := range direction {
		variance := balance.Respond(c.fields[i] + step*d).Variance()
		along, across, size = along+variance*d*d, across+variance*d*other[i], size+variance*other[i]*other[i]
	}
	if along*size-across*across <= 1e-9*along*size {
		return 0
	}
	rest := floats.AddScaledTo(make([]float64, len(other)), other, -across/along, direction)
	sum, variance := c.score(direction, step, rest)
	return math.Abs(sum) / math.Sqrt(variance)
}
