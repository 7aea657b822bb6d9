package view

import (
	"fmt"
	"math"
	"slices"

	"samptest/internal/checks/tolerance"
	"samptest/internal/fit"
	"samptest/internal/model"
	"samptest/internal/report"
)

// quantity is one kind of fitted number, with what the model claims for it.
type quantity struct {
	id, name, plural string
	estimates        []fit.Estimate
	claimed          func(i int) float64
	onEdges          bool
}

func (q quantity) stray(i int) float64 {
	if !q.estimates[i].Determined() {
		return 0
	}
	return q.estimates[i].Value - q.claimed(i)
}

func quantities(r *fit.Result) []quantity {
	return slices.DeleteFunc([]quantity{
		{"h", "bias", "biases", r.H, func(i int) float64 { return r.Claimed.H[i] }, false},
		{"j", "coupling", "couplings", r.J, func(e int) float64 { return r.Claimed.J[e] }, true},
		{"gain", "gain", "gains", r.Gain, func(int) float64 { return 1 }, false},
		{"offset", "offset", "offsets", r.Offset, func(int) float64 { return 0 }, false},
	}, func(q quantity) bool { return len(q.estimates) == 0 })
}

// Fit presents all that draws of spins say of their device. The review may be nil.
func Fit(f Fitted, r *fit.Result, review *tolerance.Review) *report.Report {
	page, m, fitted := fitReport(f, r.Beta, review), r.Claimed, quantities(r)
	if r.Model == nil {
		page.Summary = append(page.Summary, fmt.Sprintf("The biases and couplings were not fitted: the model has more than %s pairs of terms that share a site.",
			report.Count(fit.MaxProducts)))
	} else if len(r.Hubs) > 0 {
		page.Summary = append(page.Summary, fmt.Sprintf("Not fitted: the bias of any site with more than %s neighbours, such as site %s, "+
			"and couplings between two such sites.", report.Count(fit.MaxDegree), m.Label(int(r.Hubs[0]))))
	}
	if review != nil {
		page.Summary = append(page.Summary, reviewParagraphs(f, m, review)...)
		page.Tables = append(page.Tables, reviewTable(review))
	}
	if len(fitted) > 0 {
		page.Tables = append(page.Tables, spreadsTable(r, fitted), missesTable(m, fitted))
	}
	page.Tables = append(page.Tables, sitesTable(m, fitted), edgesTable(r))
	for _, q := range fitted {
		strays, full := make([]float64, len(q.estimates)), math.SmallestNonzeroFloat32
		for i := range strays {
			strays[i] = q.stray(i)
			full = max(full, math.Abs(strays[i]))
		}
		draw := siteMap
		if q.onEdges {
			draw = edgeMap
		}
		page.Figures = append(page.Figures, draw(m, q.plural, "Fitted minus claimed "+q.plural, strays, full))
	}
	return page
}

func reviewParagraphs(f Fitted, m *model.Ising, review *tolerance.Review) []string {
	size := func(w tolerance.Worst, site int32) string {
		return fmt.Sprintf("%s (between %s and %s), at site %s",
			report.Significant(w.Estimate, 2), report.Significant(w.Low, 2), report.Significant(w.High, 2), m.Label(int(site)))
	}
	explains := "The fitted biases and couplings explain how each site follows the others: what is left looks like noise. " +
		"That says nothing of the weights of the model's modes, which check tests."
	remains := fmt.Sprintf("A correction would leave at most about %s.", report.Significant(review.Fitted.High, 2))
	if review.P < clearly {
		explains = fmt.Sprintf("The fitted biases and couplings do not wholly explain how each site follows the others (p = %s). "+
			"Unequal gains, crosstalk, read-out noise and a misshapen sigmoid are beyond them.", pValue(review.P))
	}
	if review.ModesOff {
		explains = "The model does not explain the draws, even at this β. Each site follows the others rightly, but the modes, " +
			"which are the separate groups of likely states, get the wrong weights. No correction mends that; anneal more slowly, or warm up longer."
	}
	if review.Fitted.Low > 0 {
		remains = "After a correction it would still be " + size(review.Fitted, review.FittedSite) + "."
	}
	if !review.Foretells {
		remains = fmt.Sprintf("The draws do not determine the terms of site %s, so they cannot say what a correction would leave.", m.Label(int(review.ClaimedSite)))
	}
	if review.Examined < review.Sites {
		remains += fmt.Sprintf(" That rests on %s of the %s; check --tolerance examines them all.", report.Count(review.Examined), report.Counted(review.Sites, "site"))
	}
	against := ""
	if f.Beta == 0 {
		against = " at the effective β"
	}
	now := fmt.Sprintf("Against the model%s, the largest error of a site's probability is %s. ", against, size(review.Claimed, review.ClaimedSite))
	if review.Claimed.Low == 0 {
		now = fmt.Sprintf("Against the model%s, no single site's error stands out from noise: the largest is at most %s. ", against, report.Significant(review.Claimed.High, 2))
	}
	return []string{explains, now + remains}
}

func reviewTable(review *tolerance.Review) *report.Table {
	table := report.NewTable("errors", "", "when", "", "site", "", "error", "", "low", "", "high", "")
	add := func(when string, w tolerance.Worst, site int32) {
		table.Add(report.Text(when), report.Index(int(site)), report.Number(w.Estimate), report.Number(w.Low), report.Number(w.High))
	}
	add("now", review.Claimed, review.ClaimedSite)
	if review.Foretells {
		add("corrected", review.Fitted, review.FittedSite)
	}
	return table
}

func spreadsTable(r *fit.Result, fitted []quantity) *report.Table {
	table := report.NewTable("spreads", "Distance from the model", "quantity", "Quantity", "count", "Fitted", "undetermined", "Undetermined",
		"spread", "Spread", "typical_se", "Typical standard error")
	open := false
	for _, q := range fitted {
		count, precision := 0, 0.0
		for _, e := range q.estimates {
			if e.Determined() {
				count, precision = count+1, precision+1/e.SE
			}
		}
		open = open || count < len(q.estimates)
		spread := report.Digits(fit.Spread(q.estimates, q.claimed), 2)
		if count == 0 {
			spread = report.Missing("none is determined")
		}
		table.Add(report.Text(q.id).ShownAs(q.plural), report.Int(count), report.Int(len(q.estimates)-count), spread, report.Digits(float64(count)/precision, 2))
	}
	table.Notes = []string{fmt.Sprintf("The spread is the root mean square of true minus claimed values, with the noise taken out. Values hold at β = %.6g.", r.Unit)}
	if open {
		table.Notes = append(table.Notes, "A value is undetermined if its site is clamped or hardly ever goes against its field, or if the site's "+
			"neighbours hardly ever move apart. More draws help, and weaker terms help far more.")
	}
	if r.Gain != nil {
		table.Notes[0] += " Gains and offsets describe the same errors as biases and couplings do, in another way; the two do not add."
	}
	return table
}

// missesTable lists the values of each kind that lie furthest beyond what noise gives.
func missesTable(m *model.Ising, fitted []quantity) *report.Table {
	const mostOfAKind = 3
	table := report.NewTable("misses", "Largest misses (--format json has every value)",
		"quantity", "Quantity", "where", "Where", "claimed", "Claimed", "fitted", "Fitted", "se", "Standard error")
	for _, q := range fitted {
		for _, i := range largest(len(q.estimates), mostOfAKind, func(i int) float64 { return math.Abs(q.stray(i)) / q.estimates[i].SE }) {
			e, where := q.estimates[i], ""
			if q.onEdges {
				where = "edge " + m.EdgeLabel(m.Edges[i])
			} else {
				where = "site " + m.Label(i)
			}
			if e.P(q.claimed(i))*float64(len(q.estimates)) < clearly {
				table.Add(append([]report.Cell{report.Text(q.id).ShownAs(q.name), briefText(where, shownPlaceRunes), asPreciseAs(e, q.claimed(i))},
					estimateCells(e)...)...)
			}
		}
	}
	table.Title = headingIf(table.Len() > 0, table.Title)
	return table
}

func sitesTable(m *model.Ising, fitted []quantity) *report.Table {
	fitted = slices.DeleteFunc(slices.Clone(fitted), func(q quantity) bool { return q.onEdges })
	columns := siteColumns(m)
	for _, q := range fitted {
		columns = append(columns, q.id, "", q.id+"_se", "")
	}
	table := report.NewTable("sites", "", columns...)
	table.Generate(m.Sites(), func(site int) []report.Cell {
		cells := siteCells(m, site)
		for _, q := range fitted {
			cells = append(cells, estimateCells(q.estimates[site])...)
		}
		return cells
	})
	return table
}

func edgesTable(r *fit.Result) *report.Table {
	table := report.NewTable("edges", "", slices.Concat(edgeColumns, []string{"j", "", "j_se", ""})...)
	table.Generate(len(r.J), func(e int) []report.Cell {
		return append(edgeCells(r.Claimed, r.Claimed.Edges[e]), estimateCells(r.J[e])...)
	})
	return table
}
