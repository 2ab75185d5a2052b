package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/serve"
)

func serveCommand(games registry.Games) *cobra.Command {
	return perGame(games, "serve", "Step a batch of environments for a learner, such as the Python package playout_gym", func(cmd *cobra.Command, flags *GameFlags) {
		cmd.Long += "\n\nIt speaks binary on standard input and output. See docs/learning.md and docs/serve-protocol.md."
		options := serve.Options{Envs: 1}
		cmdkit.IntVar(cmd.Flags(), &options.Envs, "envs", "environments in the batch, where each of the learner's seats in a game is one")
		cmdkit.IntVar(cmd.Flags(), &options.MaxSteps, "max-episode-steps", "the learner's steps after which an episode is truncated (default no limit)")
		cmd.Flags().BoolVar(&options.FullView, "full-view", false, "give the learner the game's full view")
		cmd.Flags().BoolVar(&options.Fields, "action-fields", false, "take the flat view's action records, and not numbers")
		memory := cmd.Flags().String("shared-memory", "", "write observations to this inherited file descriptor or, on Windows, the mapping of this `NAME`")
		readSettings := cmd.Flags().Bool("read-settings", false, "take the game's settings from the first line of input, as a greeting gave them")
		reword(cmd, "bot", "the `BOT` in the next seat, as for run, or "+serve.Learner+"; if that is not named, it takes seat 0")
		reword(cmd, "workers", "cores that step the batch (default 1)")
		reword(cmd, "seed", "the seed of a pool of deals that is made in advance; each reset names its own")
		ignoreFlags(cmd, "games", "precision", "json")
		cmd.RunE = func(cmd *cobra.Command, _ []string) error {
			return serve.Until(cmd.Context(), func() error { return runServer(cmd, flags, options, *memory, *readSettings) })
		}
	})
}

func runServer(cmd *cobra.Command, flags *GameFlags, options serve.Options, memoryName string, readSettings bool) (err error) {
	var memory *serve.Memory
	if memoryName != "" {
		if memory, err = serve.OpenMemory(memoryName); err != nil {
			return cmdkit.Usagef("--shared-memory: %w", err)
		}
	}
	for _, name := range []string{"games", "precision"} {
		if cmd.Flags().Changed(name) {
			return cmdkit.Usagef("--%s is not for serve, which plays for as long as it is asked to", name)
		}
	}
	if options.MaxSteps < 0 {
		return cmdkit.Usagef("--max-episode-steps is %d: it must be at least 1", options.MaxSteps)
	}
	in := bufio.NewReaderSize(cmd.InOrStdin(), 64<<10)
	if readSettings {
		flags.readSetup = func(context.Context, io.Writer) (setup registry.Setup, err error) {
			if setup.Settings, err = in.ReadBytes('\n'); err != nil {
				err = errors.New("--read-settings needs a line of JSON on standard input")
			}
			return setup, err
		}
	}
	setup, err := flags.Setup()
	if err != nil {
		return err
	}
	if seed, ok := cmdkit.SuggestedSeed(flags.own); ok {
		fmt.Fprintf(cmd.ErrOrStderr(), "note: the file's seed is not used here, where each reset has its own: call reset(seed=%d)\n", seed)
	}
	seated, err := seatLearner(flags, setup)
	if err != nil {
		return err
	}
	spec := flags.spec(setup, len(seated), nil)
	for seat, bot := range seated {
		if bot == serve.Learner {
			options.Learners |= 1 << seat
		} else {
			spec.Bots = append(spec.Bots, bot)
		}
	}
	learners := options.Learners.Count()
	if options.Envs%learners != 0 {
		return cmdkit.Usagef("the learner has %d seats in each game, so the number of environments must be a multiple of that, not %d", learners, options.Envs)
	}
	options.Envs, options.Workers = options.Envs/learners, flags.Workers
	batch, err := flags.Game.OpenBatch(cmd.Context(), spec, options)
	if err != nil {
		return cmdkit.Usage(err)
	}
	hello := serve.Greeting{Settings: spec.Settings, Bots: seated, Seed: spec.Seed}
	return errors.Join(serve.Serve(cmd.Context(), batch, hello, memory, in, cmd.OutOrStdout()), batch.Close())
}

// seatLearner returns who sits in each seat. Where the learner is named, names repeat as in a run.
func seatLearner(flags *GameFlags, setup registry.Setup) ([]string, error) {
	var seated []string
	bots, seats := flags.Bots, max(len(flags.Bots), setup.MinSeats)
	if !slices.Contains(bots, serve.Learner) {
		seated, seats = []string{serve.Learner}, max(1+len(bots), setup.MinSeats)
	}
	if flags.Seats > 0 && flags.Seats < len(seated)+len(bots) {
		return nil, cmdkit.Usagef("--seats is %d, but the learner and the bots need %d", flags.Seats, len(seated)+len(bots))
	}
	if len(bots) == 0 {
		bots = setup.DefaultBots
	}
	for i := 0; len(seated) < cmp.Or(flags.Seats, seats); i++ {
		if len(bots) == 0 {
			return nil, cmdkit.Usagef("%s has no bots of its own: name one for each other seat with --bot", flags.Game.Name)
		}
		seated = append(seated, bots[i%len(bots)])
	}
	return seated, nil
}
