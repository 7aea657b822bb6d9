package kernel_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"samptest/internal/draws"
	"samptest/internal/exact"
	"samptest/internal/kernel"
	"samptest/internal/model/modeltest"
	"samptest/internal/tails"
)

// The chains start at random, so the sites outside the region come right only through the whole sweeps.
func TestFocusedChainsKeepTheLaw(t *testing.T) {
	const chains, length = 64, 4096
	m := modeltest.Parse(t, "{beta: 1, graph: {ring: 40}, J: {normal: [0, 0.8], seed: 1}, h: {normal: [0.3, 0.5], seed: 2}}")
	system, region, shown := kernel.NewSpins(m), make([]bool, 40), []int32{7, 5, 6, 30}
	region[5], region[6], region[7] = true, true, true
	run := kernel.StartSystem(system, chains, 1).Focus(system.Within(region), shown, 2)
	run.Next(1, length)
	spins, want := run.Next(length, 1), modeltest.Must(exact.Solve(m)).MeanSpin
	for column, site := range shown {
		means := make([]float64, chains)
		for chain := range means {
			means[chain] = 2*float64(draws.Ups(spins.Site(column), chain*length, (chain+1)*length))/length - 1
		}
		mean, deviation := stat.MeanStdDev(means, nil)
		if math.Abs(mean-want[site]) > tails.CriticalT(1e-5, chains-1)*stat.StdErr(deviation, chains) {
			t.Errorf("site %d has mean %v, not %v", site, mean, want[site])
		}
	}
}
