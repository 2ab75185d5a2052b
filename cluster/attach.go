package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cli"
	shards "github.com/playout/playout/internal/cluster"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
)

func attachCommand(games registry.Games) *cobra.Command {
	return followCommand(games, "attach", "Wait for a job, and print its report or its puzzles", false)
}

func resumeCommand(games registry.Games) *cobra.Command {
	return followCommand(games, "resume", "Carry on a job that failed or was cancelled, and attach to it", true)
}

func followCommand(games registry.Games, name, short string, resume bool) *cobra.Command {
	var asJSON bool
	var files []string
	cmd := &cobra.Command{Use: name + " ID", Short: short, Args: oneID, ValidArgsFunction: cobra.NoFileCompletions}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cli.AddOutFlag(cmd, &files)
	cli.AddSiteFlags(cmd)
	cmd.Flag("out").Usage += "; or write the puzzles there"
	cmd.RunE = connected(func(s session, args []string) error {
		id := args[0]
		asked, err := s.Request(cmd.Context(), id)
		if err != nil {
			return err
		}
		if asked.Gen == nil && asked.Jobs[0].Job.Kind == job.Tune {
			return cmdkit.Usagef("job %s is one round of a search, which its tune command leads: run that again, with the same --checkpoint", id)
		}
		if err := checkOut(asked, files); err != nil {
			return err
		}
		if resume {
			if err := s.Resume(cmd.Context(), id); err != nil {
				return err
			}
		}
		if asked.Gen != nil {
			return s.followGen(id, games, asked.Gen, append(files, "-")[0])
		}
		results, _, err := s.followGames(id)
		return errors.Join(err, cli.Present(cmd, asJSON, files, results))
	})
	return cmd
}

func oneID(_ *cobra.Command, args []string) error {
	if len(args) != 1 || args[0] == "" {
		return errors.New("name one job, by the ID that was printed when it started")
	}
	return nil
}

func checkOut(asked *shards.State, files []string) error {
	switch {
	case asked.Gen == nil || files == nil:
		return cli.CheckOut(files, asked.Gen == nil && asked.Jobs[0].Job.Kind == job.Tournament)
	case len(files) > 1:
		return cmdkit.Usagef("%s writes one file: give --out once", asked.Title())
	}
	return cmdkit.Usage(textio.CheckWritable(files[0]))
}

// followGames shows progress until a job ends. With an error it returns the results so far, where it can get them.
func (s session) followGames(id string) ([]*job.Result, *shards.State, error) {
	ctx := s.cmd.Context()
	start, err := s.Status(ctx, id)
	if err != nil {
		return nil, nil, s.advise(id, err)
	}
	// The bar counts from here, or its rate would take in the games of before.
	var played atomic.Uint64
	stopWatch := s.Watch(ctx, id, s.notes, func(now *shards.Status) {
		played.Store(max(played.Load(), now.Done-min(start.Done, now.Done)))
	})
	stopBar := cmdkit.ShowProgress(s.cmd.ErrOrStderr(), "games", start.Total-min(start.Done, start.Total), played.Load)
	state, err := s.Wait(ctx, id)
	stopBar()
	stopWatch()

	err = s.advise(id, err)
	if state == nil && ctx.Err() != nil {
		state, _ = s.Peek(context.WithoutCancel(ctx), id) // without a worker there is nothing to print
	}
	if state == nil {
		return nil, nil, err
	}
	results, readErr := state.Results()
	return results, state, errors.Join(err, readErr)
}

func (s session) followGen(id string, games registry.Games, asked *shards.GenState, out string) error {
	generator, err := asked.Generator(games)
	if err != nil {
		return err
	}
	ctx := s.cmd.Context()
	stopWatch := s.Watch(ctx, id, s.notes, func(*shards.Status) {})
	var stopped error
	err = generator.Save(s.cmd, asked.Job, out, func(w io.Writer, progress func(uint64)) (uint64, error) {
		written, err := s.ReadPuzzles(ctx, id, generator, asked, w, progress)
		if errors.Is(err, shards.ErrStopped) {
			stopped, err = err, context.Canceled // so that the puzzles so far are kept
		}
		return written, err
	})
	stopWatch()
	if stopped != nil && errors.Is(err, context.Canceled) {
		err = stopped
	}
	return s.advise(id, err)
}

// advise says how to go on after an error that leaves a job unfinished.
func (s session) advise(id string, err error) error {
	switch {
	case err != nil && s.cmd.Context().Err() != nil:
		s.notes.Printf("The job goes on. Follow it with: %s\nEnd it with: %s", s.commandFor("attach", id), s.commandFor("cancel", id))
		return context.Canceled
	case errors.Is(err, shards.ErrStopped):
		return fmt.Errorf("%w\nCarry it on with: %s", err, s.commandFor("resume", id))
	}
	return err
}
