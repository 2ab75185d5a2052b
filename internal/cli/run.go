package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/sim"
)

func init() { register(runCommand) }

func runCommand() *cobra.Command {
	return PerGame("run", "Play many games, and report scores and win rates with 95% intervals",
		func(cmd *cobra.Command, flags *GameFlags) {
			for i, example := range flags.Game.About().Examples {
				if i > 0 {
					cmd.Example += "\n"
				}
				cmd.Example += fmt.Sprintf("  playout run %s %s", cmd.Name(), example)
			}
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return run(cmd, flags) }
		})
}

func run(cmd *cobra.Command, flags *GameFlags) error {
	spec, err := flags.Seated()
	if err != nil {
		return err
	}
	arena, err := spec.Open()
	if err != nil {
		return Usage(err)
	}
	job := sim.Job{Arena: arena, Seed: spec.Seed, Games: flags.Games, Precision: flags.Precision}
	if job.Precision > 0 && !cmd.Flags().Changed("games") {
		job.Games = 0
	}

	runner, start := sim.NewRunner(job, flags.Workers), time.Now()
	stopBar := ShowProgress(cmd.ErrOrStderr(), "games", job.Games, runner.Done)
	at, runErr := runner.Run(cmd.Context(), job.Plan())
	stopBar()
	result := job.Result(at.Tally)
	result.Partial = runErr != nil
	result.SetTiming(runner.Workers(), time.Since(start))
	runErr = errors.Join(runErr, runner.Close())

	replay := flags.ReplayCommand(spec.Bots)
	if failure, ok := errors.AsType[*sim.PanicError](runErr); ok {
		runErr = fmt.Errorf("%w\nSee it with: %s %d", runErr, replay, failure.Game)
	}
	if result.Games == 0 {
		return runErr
	}
	if flags.JSON {
		return errors.Join(runErr, PrintJSON(cmd.OutOrStdout(), result))
	}
	return errors.Join(runErr, report.Run(cmd.OutOrStdout(), result, replay))
}
