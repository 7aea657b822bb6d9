package factor_test

import (
	"testing"

	"samptest/internal/checks"
	"samptest/internal/checks/factor"
	"samptest/internal/draws"
	"samptest/internal/model/modeltest"
	"samptest/internal/rng"
	"samptest/internal/verdict"
)

// The small model repeats its states often by right, and the large one never.
func TestResampledDrawsAreToldFromTheLawsOwnRepeats(t *testing.T) {
	const count = 3000
	for graph, pool := range map[string]int{"[3, 3]": 200, "[3, 10]": count} {
		d := modeltest.ParseModel(t, "{beta: 1, states: 3, J: 0.5, graph: {torus: "+graph+"}}").Discrete()
		exact, resampled := independent(d, count, 1, 1), draws.NewStates(count, 1, d.Sites())
		random := rng.Seed(2).Rand()
		for sample := range count {
			picked := random.IntN(pool)
			for site := range d.Sites() {
				resampled.Site(site)[sample] = exact.Site(site)[picked]
			}
		}
		for states, want := range map[*draws.States]verdict.Verdict{exact: verdict.Pass, resampled: verdict.Inconclusive} {
			r := checks.Judge(&target(d, factor.Options{}).Measure(states).Measurement, 1e-3)
			if r.Verdict != want || (r.Doubt == checks.Copies) != (states == resampled) {
				t.Errorf("torus %s: %s (%s), want %s", graph, r.Verdict, r.Doubt, want)
			}
		}
	}
}
