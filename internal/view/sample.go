package view

import (
	"samptest/internal/kernel"
	"samptest/internal/model"
	"samptest/internal/report"
)

// Sample describes a file of draws that a built-in kernel wrote.
func Sample(name, path, kernelName string, m *model.Model, schedule kernel.Schedule) *report.Report {
	table := report.NewTable("sample", "Draws written", "file", "File", "kernel", "Kernel", "beta", "",
		"chains", "Chains", "draws", "Draws", "sites", "", "warmup", "Warm-up")
	table.Add(report.Text(path), report.Text(kernelName), report.Given(m.Beta()),
		report.Int(schedule.Chains), report.Int(schedule.Draws), report.Int(m.Sites()-len(m.Hidden)), report.Int(schedule.Warmup))
	return &report.Report{Title: "Draws from " + name, Summary: []string{describeWhole(m) + "."}, Tables: []*report.Table{table}}
}
