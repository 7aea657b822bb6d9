package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"samptest/internal/draws"
	"samptest/internal/kernel"
	"samptest/internal/output"
	"samptest/internal/view"
)

const (
	maxCount     = 1_000_000_000 // of chains, draws or sweeps
	maxFileSpins = 1e12
)

func (a *app) sampleCommand() *cobra.Command {
	var source modelFlags
	var path string
	choice := kernelChoice{name: gibbsKernel}
	schedule := kernel.Schedule{Chains: 32, Draws: 1000, Warmup: 200}
	cmd := &cobra.Command{
		Use:   "sample MODEL -o FILE",
		Short: "Draw from a model with a built-in kernel",
		Long: `Draw from a model with a built-in kernel, into a NumPy file of chains × draws × sites.
A kernel is a sampling algorithm, and a sweep is a step of it that updates every site.

Spins are written as bool, where True is +1, and a model with states as bytes that count from 0.
Chains start from random states, and each draw follows one more sweep. Hidden sites are left out.
A clamp without a value keeps the random value that its chain started with.

gibbs, exact and tempering take every model. The other kernels take spins with pairwise couplings.

gibbs, metropolis and sticky are correct. exact gives independent draws, on graphs narrow enough
for elimination. tempering is parallel tempering, for cold models: it chooses its own temperatures,
warm-up and spacing of draws, and exits 3 if its chains did not mix. edgewise updates one edge at a
time, and is not correct. The other kernels have a bug on purpose, scaled by --strength:
` + faultList(),
		Example: `  samptest sample model.yaml -o draws.npy
  samptest sample model.yaml -o finals.npy --chains 4000 --draws 1 --warmup 500
  samptest sample cold.yaml -o reference.npy --kernel tempering
  samptest sample model.yaml -o wrong.npy --kernel snapshot --strength 0.1`,
		Args: arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if extension := strings.ToLower(filepath.Ext(path)); path == "" || path == "-" || sameFile(path, args[0]) ||
				extension != "" && extension != ".npy" {
				return errors.New("name a NumPy file to write, as in -o draws.npy")
			}
			m, err := source.read(args[0])
			if err != nil {
				return err
			}
			if spins := float64(schedule.Chains) * float64(schedule.Draws) * float64(m.Sites()); spins > maxFileSpins {
				return fmt.Errorf("chains × draws × sites is %.3g, past the limit of %g; lower --chains or --draws", spins, maxFileSpins)
			}
			if choice.name == exactKernel {
				schedule.Warmup = 0
			}
			given, drawn := m.Conditioned()
			stream, err := choice.streamModel(given, schedule, a.fixedSeed())
			if err != nil {
				return err
			}
			err = output.Replace(path, func(file *os.File) error {
				start := draws.StartNpy
				if !m.Spins {
					start = draws.StartStatesNpy
				}
				data, err := start(file, schedule.Chains, schedule.Draws, m.Sites()-len(m.Hidden))
				if err != nil {
					return err
				}
				return stream(showing(m, drawn, data))
			})
			if errors.Is(err, syscall.ESPIPE) {
				return fmt.Errorf("cannot write %s: chains are written side by side, which needs a file and not a pipe", path)
			} else if err != nil {
				return err
			}
			r := view.Sample(args[0], path, choice.name, m, schedule)
			if choice.tempering != nil {
				view.AddTempering(r, choice.tempering, m.Beta())
			}
			return a.emit(r)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&path, "output", "o", "", "write the draws to `FILE`")
	flags.Var(into(&schedule.Chains, whole(1, maxCount)), "chains", "independent chains")
	flags.Var(into(&schedule.Draws, whole(1, maxCount)), "draws", "draws to keep of each chain")
	flags.Var(into(&schedule.Warmup, whole(0, maxCount)), "warmup", "sweeps to discard first")
	choice.addFlags(cmd)
	source.add(cmd)
	return cmd
}
