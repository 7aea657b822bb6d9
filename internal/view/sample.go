package view

import (
	"samptest/internal/diagnose"
	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/report"
	"samptest/internal/verdict"
)

// Sample describes a file of draws that a built-in kernel wrote.
func Sample(name, path, kernelName string, m *model.Model, schedule kernel.Schedule) *report.Report {
	table := report.NewTable("sample", "Draws written", "file", "File", "kernel", "Kernel", "beta", "",
		"chains", "Chains", "draws", "Draws", "sites", "", "warmup", "Warm-up")
	table.Add(report.Text(path), report.Text(kernelName), report.Given(m.Beta()),
		report.Int(schedule.Chains), report.Int(schedule.Draws), report.Int(m.Sites()-len(m.Hidden)), report.Int(schedule.Warmup))
	return &report.Report{Title: "Draws from " + name, Summary: []string{describeWhole(m) + "."}, Tables: []*report.Table{table}}
}

// AddPilot adds whether Gibbs sampling mixes to the report of its draws. The result may be nil.
func AddPilot(r *report.Report, p *diagnose.Pilot) {
	if p == nil {
		r.Summary = append(r.Summary, "This model is too large for a pilot run, so nothing shows whether the chains mix.")
		return
	}
	span := report.Counted(p.Sweeps, "sweep")
	outcome := "The chains mix: in a pilot run, each forgot its start within " + span + "."
	if !p.Mixed {
		r.Verdict = verdict.Inconclusive
		outcome = "The chains do NOT mix within " + span + ", as a pilot run shows, so these draws " +
			"may give the model's modes the wrong weights. Use --kernel tempering, or a longer --warmup."
	}
	table := report.NewTable("pilot", "", "mixed", "", "sweeps", "")
	table.Add(report.Bool(p.Mixed), report.Int(p.Sweeps))
	r.Summary, r.Tables = append(r.Summary, outcome), append(r.Tables, table)
}
