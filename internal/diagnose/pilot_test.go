package diagnose

import (
	"testing"

	"samptest/internal/kernel"
	"samptest/internal/model/modeltest"
	"samptest/internal/rng"
)

func TestPilot(t *testing.T) {
	// On an edge, a sweep keeps a share tanh² J of a spin's correlation. At J = 3 that makes a
	// correlation time of 200 sweeps. The third site is there to be clamped.
	const slow = "{beta: 1, edges: [[0, 1], [1, 2], [0, 2]], J: [3, 0.001, 0.001]"
	for name, c := range map[string]struct {
		model  string
		sweeps int
		mixes  bool
	}{
		"warm":                  {"{beta: 0.3, graph: {torus: [8, 8]}, J: 1}", 1200, true},
		"cold":                  {"{beta: 0.7, graph: {torus: [8, 8]}, J: 1}", 1200, false},
		"cold, with one mode":   {"{beta: 0.7, graph: {torus: [8, 8]}, J: 1, h: 2}", 1200, true},
		"two correlation times": {slow + "}", 400, false},
		"twenty of them":        {slow + "}", 4000, true},
		"clamps differ":         {"{beta: 0.3, graph: {torus: [8, 8]}, J: 1, clamp: [0, 9, 18]}", 1200, true},
		"cold with clamps":      {slow + ", clamp: [2]}", 400, false},
		"warm Potts":            {"{beta: 0.7, states: 3, graph: {torus: [4, 4]}, J: 1}", 1200, true},
		// The ordered modes take over at βJn = 6.2, and disorder stays stable up to 20.
		"supercooled Potts": {"{beta: 1, states: 20, graph: {complete: 100}, J: 0.068}", 64, false},
		"locked":            {"{beta: 1, states: 2, factors: [{sites: [0, 1], table: [[0, -.inf], [-.inf, 0]]}]}", 1200, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := RunPilot(modeltest.ParseModel(t, c.model), kernel.Schedule{Chains: 1, Draws: 1, Warmup: c.sweeps - 1}, rng.Seed(1))
			if r.Mixed != c.mixes || r.Sweeps >= c.sweeps+traceDraws {
				t.Errorf("%+v", r)
			}
		})
	}
}
