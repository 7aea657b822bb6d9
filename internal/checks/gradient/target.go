// Package gradient tests draws of a continuous law against the gradient of its log density, and
// needs no reference draws. docs/gradients.md explains the method.
//
// For a function f that vanishes at the edge of the support, integration by parts gives Stein's
// identity: div f + f·∇log π has mean zero under π. The first fifth of the draws, the pilot, chooses
// the functions, and the rest are tested. No function is thus fitted to the draws that it tests.
package gradient

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"samptest/internal/checks"
	"samptest/internal/checks/chains"
	"samptest/internal/checks/terms"
	"samptest/internal/lists"
)

// Analysis is the measurement of some draws.
type Analysis struct {
	checks.Measurement
	draws     Draws
	watched   *chains.Watched
	laterHalf func() *Analysis // behind the measurement's Later, where it has one

	extents      []extent // of each variable; of no width if it has none
	variables    []test   // the aspects of each variable in turn
	axes         *axes
	alongAxes    []test // the centre and the spread along each
	temperatures []test // of the variables together, and of the axes
	df           float64
}

// The doubts of draws that have no density on a box, which the identities need.
const (
	NoDensity   checks.Doubt = "no_density"
	Constrained checks.Doubt = "constrained"
)

// mostAxes limits the work, which grows with the square of the number of variables.
const mostAxes = 256

// Measure runs every test that applies. The claim may be also that the draws are independent.
func Measure(d Draws, independent bool) *Analysis {
	a := measure(d, independent)
	if d.Draws >= 8 && !a.Independent {
		a.laterHalf = sync.OnceValue(func() *Analysis {
			_, later := d.split(d.Draws/2, d.Draws)
			return measure(later, false)
		})
		a.Later = func() *checks.Measurement { return &a.laterHalf().Measurement }
	}
	return a
}

func measure(d Draws, claimed bool) *Analysis {
	a := &Analysis{draws: d, watched: watch(d)}
	if a.Independent = claimed || a.watched.Independent(); d.Draws == 1 && !a.Independent {
		d.Shape = chains.Shape{Chains: 1, Draws: d.Chains} // the order of the rows matters
		a.draws, a.watched.Shape = d, d.Shape
	}
	a.Shape, a.Claim, a.Mixing = d.Shape, checks.Mixed, a.watched.Explore(1)
	a.Findings = append(a.Findings, checks.FindRepeat(d.X[0], d.Draws, 0)...)
	if !a.Independent {
		a.Findings = append(a.Findings, checks.FindInterleaving(a.watched)...)
	}
	pilot, tested := d.pilot()
	batches, tau := tested.Batches(a.Mixing.Slowest), a.Mixing.Slowest
	if a.df = batches.DF(); a.Independent {
		batches, tau, a.df = terms.IndependentBatches(tested.Samples()), 1, float64(tested.Samples()-1)
	}
	pool := terms.NewPool(batches, 1)
	run := func(s *stein) test { return s.test(batches, tau) }

	together, all := a.testVariables(pilot, tested, run)
	a.temperatures = []test{run(together), untested}
	if all && len(d.X) > 1 && len(d.X) <= mostAxes {
		a.testAxes(pilot, tested, run)
	}
	for _, t := range slices.Concat(a.variables, a.alongAxes) {
		pool.Add(t.score, t.sums)
	}
	a.addFamilies(pool, claimed)
	return a
}

// watch judges mixing on bounded values, which have a variance however heavy the tails are.
func watch(d Draws) *chains.Watched {
	const looked = 4096
	parts, distance := make([]*chains.Observable, len(d.X)), make([]float64, d.Samples())
	for i, x := range d.X {
		var some []float64
		for j := 0; j < len(x); j += 1 + len(x)/looked {
			some = append(some, x[j])
		}
		slices.Sort(some)
		s, values := scaleOf(some), make([]float64, len(x))
		for j, value := range x {
			if b, _ := s.bounded(value); finite(b) {
				values[j], distance[j] = b, distance[j]+b*b
			}
		}
		parts[i] = chains.NewObservable(d.Names[i], values)
	}
	return &chains.Watched{
		Shape: d.Shape, Whole: []*chains.Observable{chains.NewObservable("distance from the centre", distance)},
		Parts: len(parts), Part: func(i int) chains.Series { return parts[i] }, PartName: func(i int) string { return d.Names[i] },
	}
}

// testVariables returns the sum of the variables' terms for the spread, and whether all could be tested.
func (a *Analysis) testVariables(pilot, tested Draws, run func(*stein) test) (together *stein, all bool) {
	var each [aspects]*stein
	for i := range each {
		each[i] = newStein(tested.Samples())
	}
	together, all = newStein(tested.Samples()), true
	for i, name := range pilot.Names {
		e, ok := extentOf(pilot.X[i], pilot.G[i], pilot.Precisions[i], len(pilot.Names))
		if a.extents = append(a.extents, e); !ok {
			all = false
			a.variables = append(a.variables, slices.Repeat([]test{untested}, aspects)...)
			a.Findings = append(a.Findings, checks.Finding{Doubt: NoDensity, On: name, Advice: fmt.Sprintf(
				"%s takes too few values to test. Leave out variables that are fixed or discrete, see that it moves, or save it with more digits.", name)})
			continue
		}
		e.variableTerms(tested.X[i], tested.G[i], &each)
		for _, s := range each {
			a.variables = append(a.variables, run(s))
		}
		together.add(each[spread])
	}
	return together, all
}

func (a *Analysis) testAxes(pilot, tested Draws, run func(*stein) test) {
	// Fewer independent draws than variables would lie in a plane under any law.
	if float64(pilot.Samples()) < 2*float64(len(a.extents))*a.Mixing.Slowest {
		return
	}
	if a.axes = axesOf(pilot.X); a.axes == nil {
		return
	}
	if a.axes.flat {
		a.Findings = append(a.Findings, checks.Finding{Doubt: Constrained, Voids: true, Advice: "The variables obey a linear constraint, " +
			"as weights that add up to 1 do, so they have no joint density. Test the unconstrained variables that the sampler moves."})
		return
	}
	together := newStein(tested.Samples())
	a.axes.axisTerms(a.extents, tested.X, tested.G, func(_ int, _ []float64, centre, spread *stein) {
		a.alongAxes = append(a.alongAxes, run(centre), run(spread))
		together.add(spread)
	})
	a.temperatures[1] = run(together)
}

func (a *Analysis) addFamilies(pool *terms.Pool, claimed bool) {
	// The identities hold within any one mode. But batches of chains that are too short understate the error.
	needs := checks.Settled
	if a.Mixing.Short {
		needs = checks.Mixed
	}
	add := func(id, name string, weight checks.Weight, e terms.Evidence) {
		a.Families = append(a.Families, checks.Family{ID: id, Name: name, Weight: weight, Needs: needs, Evidence: e})
	}
	largest := func(tests []test, name func(int) string) terms.Evidence {
		z := make([]float64, len(tests))
		for i, t := range tests {
			z[i] = t.z
		}
		return terms.Largest(z, a.df, name)
	}
	support := terms.Evidence{P: 1, Tests: 1, Detail: "every draw is a number"}
	if where := a.draws.firstNaN(); where != "" {
		support.P, support.Detail = 0, where
	}
	a.Families = []checks.Family{{ID: "support", Name: "support", Weight: checks.Gross, Evidence: support}}
	add("heaps", "heaps at the ends", checks.Gross, a.draws.testHeaps())
	add("temperature", "temperature", checks.Directed, largest(a.temperatures, func(i int) string {
		return []string{"all variables together", "all axes together"}[i]
	}))
	add("variables", "each variable", checks.Omnibus, largest(a.variables, a.nameVariableTest))
	axes := terms.Skip("needs 2 to 256 variables, and draws enough")
	if a.alongAxes != nil {
		axes = largest(a.alongAxes, a.nameAxisTest)
		axes.Z = nil // the later half has axes of its own
	}
	add("axes", "each principal axis", checks.Omnibus, axes)
	add("pooled", "pooled", checks.Omnibus, pool.Test("all variables and axes together"))
	if claimed {
		a.Families = append(a.Families, checks.Independence(a.watched, a.watched.Draws))
	}
}

// firstNaN says where a draw is not a number, as after a diverging step that was not rejected.
func (d Draws) firstNaN() string {
	for i, x := range d.X {
		if j := slices.IndexFunc(x, func(x float64) bool { return !finite(x) }); j >= 0 {
			return fmt.Sprintf("%s is %v in chain %d, draw %d", d.Names[i], x[j], j/d.Draws, j%d.Draws)
		}
	}
	return ""
}

func (a *Analysis) nameVariableTest(i int) string {
	return "the " + aspectNames[i%aspects] + " of " + a.draws.Names[i/aspects]
}

func (a *Analysis) nameAxisTest(i int) string {
	return "the " + aspectNames[i%2] + " along " + a.nameAxis(i/2)
}

// nameAxis gives an axis's rank, and the two variables that count most in it.
func (a *Analysis) nameAxis(k int) string {
	share := func(i int) float64 { return a.axes.project.At(k, i) * a.axes.move.At(k, i) }
	order := lists.Order(len(a.draws.Names), func(i, j int) int { return cmp.Compare(share(j), share(i)) })
	rank := fmt.Sprintf("axis %d from the narrowest", k+1)
	if k == 0 {
		rank = "the narrowest axis"
	} else if k == len(order)-1 {
		rank = "the widest axis"
	}
	return fmt.Sprintf("%s, mostly %s and %s", rank, a.draws.Names[order[0]], a.draws.Names[order[1]])
}
