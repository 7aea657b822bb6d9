package view

import (
	"fmt"
	"math"

	"samptest/internal/checks"
	"samptest/internal/checks/gradient"
	"samptest/internal/report"
	"samptest/internal/verdict"
)

// Gradients presents the judgement of draws against the gradient of their log density.
func Gradients(e *gradient.Explanation, independent bool) *report.Report {
	a := &account{
		claim: fmt.Sprintf("× %s against the density with these gradients", report.Counted(len(e.Variables), "variable")),
		sites: len(e.Variables), passed: "The draws agree with the gradients.",
		describe:     func(c checks.Cause) string { return describeGradientCause(c, e.Alpha) },
		suspectsNote: "A temperature above 1 means that the draws spread too widely. For a normal law it is the ratio of the variances.",
	}
	if len(e.Seen) > 0 {
		a.seen = "As far as they show, " + a.describe(e.Seen[len(e.Seen)-1]) + "."
	}
	if independent {
		a.claim += ", as independent draws"
	}
	for _, s := range e.Scales {
		a.passed += fmt.Sprintf(" They put the temperature within ±%s%%.", report.Significant(100*max(s.High-1, 1-s.Low), 2))
	}
	switch {
	case e.Verdict == verdict.Pass:
		a.remarks = []string{"This test cannot see an error that the density and its gradient share, such as a missing Jacobian. " +
			"Nor can it see the weights of separate modes, or a region that the chains never enter."}
	case e.Verdict == verdict.Fail && !e.Certain:
		a.remarks = []string{"The draws show no jump in the density, and no bound that joins variables, that would explain this. " +
			"If the target has one, take four times the draws, which may show it."}
	}
	page := judged(e.Result, a)

	table := report.NewTable("variables", "", "variable", "", "temperature", "", "z", "")
	observed, expected := report.Series{Name: "observed", Style: report.Points}, report.Series{Name: "expected", Style: report.Dashed}
	known := func(x float64) report.Cell {
		if math.IsNaN(x) {
			return report.Missing("the draws do not show it")
		}
		return report.Number(x)
	}
	for i, v := range e.Variables {
		table.Add(report.Text(v.Name), known(v.Temperature), known(v.Z))
		observed.X, observed.Y = append(observed.X, float64(i)), append(observed.Y, v.Temperature)
	}
	expected.X, expected.Y = []float64{-0.5, float64(len(e.Variables)) - 0.5}, []float64{1, 1}
	page.Tables = append(page.Tables, table)
	page.Figures = append(page.Figures, report.Figure{
		ID: "temperatures", Title: "The temperature of each variable", X: report.Axis{Label: "variable"}, Y: report.Axis{Label: "temperature"},
		Series: []report.Series{expected, observed},
	})
	return page
}

func describeGradientCause(c checks.Cause, alpha float64) string {
	how := "wide"
	if c.Factor.Estimate < 1 {
		how = "narrow"
	}
	switch c.Kind {
	case gradient.NotANumber:
		return c.Detail + ", as after a diverging step that was not rejected"
	case gradient.Heap:
		return c.Detail + ", as when a step past a bound is clipped and not rejected"
	case gradient.Temperature:
		return fmt.Sprintf("the draws are too %s, at an effective temperature of %s; look at the acceptance step and the scale of the noise",
			how, interval(c.Factor, 1, alpha))
	case gradient.SignReversed:
		return "the gradients have the wrong sign; give those of the log density, not of the potential energy"
	case gradient.Unrelated:
		return "the gradients hardly follow the draws; see that both files have the same order of chains, draws and variables"
	case gradient.Spread:
		return fmt.Sprintf("%s is too %s, at an effective temperature of %s", c.Detail, how, interval(c.Factor, 1, alpha))
	case gradient.Dependence:
		return "the draws are not independent"
	}
	return c.Detail + " is off"
}
