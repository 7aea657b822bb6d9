package view

import (
	"fmt"
	"math"

	"samptest/internal/certify"
	"samptest/internal/certify/measure"
	"samptest/internal/report"
)

func (s certified) measuredHeadline(c *certify.Certificate) string {
	switch m := c.Measured; {
	case m == nil:
		return fmt.Sprintf("Nothing was measured: %v.", c.NotMeasured)
	case math.IsNaN(m.TV.Value):
		return fmt.Sprintf("Measured, not proven: only the marginals can be compared here, and they show TV ≥ %s at %s confidence.",
			showLower(m.TV.Low), confidence(s.Options.Alpha))
	default:
		return fmt.Sprintf("Measured, not proven: the TV is %s, and between %s and %s at %s confidence.",
			report.Number(m.TV.Value), showLower(m.TV.Low), outward(m.TV.High, 1), confidence(s.Options.Alpha))
	}
}

// intervalCells are the columns tv, low and high of one part of a measurement.
func intervalCells(c *certify.Certificate, part func(*measure.Result) measure.Interval) []report.Cell {
	if c.Measured == nil {
		missing := report.Missing(c.NotMeasured.Error())
		return []report.Cell{missing, missing, missing}
	}
	i := part(c.Measured)
	value := orMissing(report.Number(i.Value), "the likelihood ratio is unknown, so only the marginals were measured")
	return []report.Cell{value, lowerCell(i.Low), report.Formatted(i.High, func(x float64) string { return outward(x, 1) })}
}

func wholeTV(m *measure.Result) measure.Interval { return m.TV }

func (s certified) measuredTables() []*report.Table {
	if !s.Options.Measure {
		return nil
	}
	at := ", with " + confidence(s.Options.Alpha) + " intervals"
	whole := s.table("measured", headingIf(s.several(), "Measured, not proven: the whole TV"+at),
		"tv", "TV", "low", "Low", "high", "High", "alpha", "", "method", "Method", "chains", "", "draws", "")
	worst := s.table("measured_marginals", "Measured, not proven: the largest TV of any marginal"+at,
		"kind", "Marginal", "name", "Largest seen at", "tv", "TV seen", "low", "Low", "high", "High")
	worst.Notes = []string{"The largest of many noisy values tends to overstate the truth; the interval allows for that. " +
		"No figure is given above the upper limit of the whole TV."}
	for _, c := range s.Certificates {
		row := append(append([]report.Cell{capCell(c)}, intervalCells(c, wholeTV)...), report.Given(s.Options.Alpha))
		m := c.Measured
		if m == nil {
			whole.Add(append(row, row[1], row[1], row[1])...)
			noteReason(whole, "A dash", c.NotMeasured)
			continue
		}
		whole.Add(append(row, report.Text(m.Method), report.Int(m.Chains), report.Int(m.Draws))...)
		add := func(kind, name string, w measure.Worst) {
			worst.Add(append([]report.Cell{capCell(c), report.Text(kind), report.Text(name)},
				intervalCells(c, func(*measure.Result) measure.Interval { return w.Interval })...)...)
		}
		if add("site", s.Target.Label(m.Site.At), m.Site); len(s.Target.Edges) > 0 {
			add("edge", s.Target.EdgeLabel(s.Target.Edges[m.Edge.At]), m.Edge)
		}
		if !s.several() {
			worst.Notes[0] += fmt.Sprintf(" By %s, with %s of %s for each law.", m.Method, report.Counted(m.Chains, "chain"), report.Counted(m.Draws, "draw"))
		}
	}
	worst.Title = headingIf(worst.Len() > 0, worst.Title)
	return []*report.Table{whole, worst}
}
