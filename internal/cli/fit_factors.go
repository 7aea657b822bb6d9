package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"samptest/internal/checks/factor"
	graphs "samptest/internal/factor"
	"samptest/internal/fit"
	"samptest/internal/model"
	"samptest/internal/observed"
	"samptest/internal/report"
	"samptest/internal/view"
)

// fitBeta is fit for a model that is more than spins and pairs.
func (f *fitFlags) fitBeta(cmd *cobra.Command, m *model.Model, files []string, about view.Fitted) (*report.Report, error) {
	if f.fitted+f.correction+f.target != "" {
		return nil, errors.New("-o, --correction and --target need spins with pairwise couplings; for this model fit gives β alone")
	}
	given, free := m.Conditioned()
	order, err := readWholeOrder(cmd, f.order, m, free)
	if err != nil {
		return nil, err
	}
	target, err := factor.New(given, factor.Options{Local: true}, 0)
	if err != nil {
		return nil, err
	}
	d, err := observed.Read(m, files, f.options)
	if err != nil {
		return nil, err
	}
	trace, length := graphs.Trace{States: d.Bytes(), Blocks: order}, d.Draws
	if d.Breach != "" {
		return nil, errors.New(d.Breach)
	}
	if err := target.Allows(trace.States); err != nil {
		return nil, err
	}
	if order != nil {
		if err := areSweeps(d.Draws, d.Weighted()); err != nil {
			return nil, err
		}
		length--
	}
	likelihood, err := graphs.Likelihood(target.Model, trace, target.Drawn)
	if err != nil {
		return nil, err
	}
	about.Shape = d.Shape
	return view.FitBeta(about, fit.BetaOf(m.Beta(), likelihood, d.Chains, length)), nil
}
