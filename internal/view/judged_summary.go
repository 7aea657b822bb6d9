package view

import (
	"fmt"
	"math"
	"strings"

	"samptest/internal/checks"
	"samptest/internal/checks/terms"
	"samptest/internal/report"
	"samptest/internal/verdict"
)

// headline says in a sentence or two why the draws got their verdict.
func (a *account) headline(r *checks.Result) string {
	var causes []string
	for _, cause := range r.Causes[:min(len(r.Causes), 3)] {
		causes = append(causes, a.describe(cause))
	}
	switch {
	case r.Verdict == verdict.Pass:
		return a.passed
	case r.Verdict == verdict.Inconclusive || r.Doubt == checks.Duplicated:
		return a.advice(r)
	case r.Certain:
		return "Cause: " + strings.Join(causes, "; and ") + "."
	case r.Doubt == checks.Copies:
		return strings.TrimSpace("The draws do not follow the claim. "+a.seen) + " " + r.Advice
	case len(causes) > 0:
		return "Best fit: " + strings.Join(causes, "; or ") + ". Other faults can look alike, and more draws may tell."
	case a.seen != "":
		return "The draws do not follow the claim, and no single known fault explains how. " + a.seen
	}
	worst := r.Worst()
	return fmt.Sprintf("The draws do not follow the claim, and no single known fault explains how. It shows most in %s (%s).", worst.Detail, worst.Name)
}

func (a *account) advice(r *checks.Result) string {
	factor := max(2, r.MoreDraws)
	more := fmt.Sprintf("about %s a chain, %d times as many", report.Counted(roundUp(factor*float64(r.Draws)), "draw"), roundUp(factor))
	if r.Draws == 1 {
		more = "about " + report.Counted(roundUp(factor*float64(r.Chains)), "draw")
	}
	cooler := "."
	if a.beta != nil {
		cooler = ", or test at a smaller β."
	}
	if r.Advice != "" {
		return r.Advice
	}
	switch r.Doubt {
	case checks.TooFew:
		if r.On == "" || r.Draws == 1 {
			return "There are too few draws to judge. Take " + more + "."
		}
		return fmt.Sprintf("Too few independent draws of %s. Take %s.", r.On, more)
	case checks.NotMixed:
		return fmt.Sprintf("The chains have not mixed: they stay apart on %s. Run them at least 10 times longer, thinning if need be%s", r.On, cooler)
	case checks.ModeWeights:
		return fmt.Sprintf("The chains have not mixed: the weights of the modes are off (%s), and the chains are not seen to move among them. "+
			"Run them at least 10 times longer from varied starts%s", r.On, cooler)
	case checks.Frozen:
		text := "The chains have not mixed: " + r.On + " changed far less often than the model allows. Check that every site is " +
			"updated and carried between draws"
		if r.MoreDraws > 0 {
			text += ", or take " + more
		}
		return text + "."
	case checks.Uneven:
		return fmt.Sprintf("The draws are uneven: some chains or stretches are out of balance and others are not, worst for %s. "+
			"Look for a chain that differs, hangs or drifts, and check those draws alone.", r.On)
	case checks.WarmingUp:
		return fmt.Sprintf("The chains drift: %s still relaxes from its start. Warm up longer, by at least as many sweeps as "+
			"this run's %s took.", r.On, report.Counted(r.Draws, "draw"))
	case checks.Fading:
		return "The early draws are out of balance and the later ones are not. Warm up longer, and take " + more + "."
	case checks.Duplicated:
		return fmt.Sprintf("Draws are duplicated: %s. Give each its own random stream.", r.On)
	case checks.Periodic:
		return fmt.Sprintf("A chain is periodic: %s. Look for reused random numbers, or for ties that are always accepted.", r.On)
	}
	return ""
}

// roundUp rounds to two significant digits.
func roundUp(x float64) int {
	unit := math.Pow(10, max(0, math.Floor(math.Log10(x))-1))
	return int(math.Ceil(x/unit) * unit)
}

// interval shows as many decimals as its width makes meaningful.
func interval(i terms.Interval, unit, alpha float64) string {
	width := unit * (i.High - i.Low)
	if !(width > 0) || math.IsInf(width, 0) {
		return report.Significant(unit*i.Estimate, 3)
	}
	show := func(x float64) report.Cell { return report.Fixed(unit*x, max(1, 1-int(math.Floor(math.Log10(width))))) }
	return fmt.Sprintf("%s (%s interval %s to %s)", show(i.Estimate), confidence(alpha), show(i.Low), show(i.High))
}
