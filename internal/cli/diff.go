package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/measure"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/sim"
)

func diffCommand(games registry.Games) *cobra.Command {
	return perGame(games, "diff", "Show the first step at which two bots choose differently, on one deal of a comparison", func(cmd *cobra.Command, flags *GameFlags) {
		var deal uint64
		pair := addComparisonFlags(cmd)
		cmd.Example = fmt.Sprintf("  playout diff %s --bot new.py --bot old.py --game 7", cmd.Name())
		cmdkit.IntVar(cmd.Flags(), &deal, "game", "the number of the deal, counted from 0 (default 0)")
		ignoreFlags(cmd, "games", "precision", "workers", "checkpoint", "log", "margin", "normalized", "alpha", "beta")
		cmd.RunE = func(cmd *cobra.Command, _ []string) error {
			flags.Games = sim.MaxGames // so that a whole deal fits
			works, err := openComparison(flags, pair.against, pair.test)
			if err != nil {
				return cmdkit.Usage(err)
			}
			d, playErr := diff(cmd.Context(), works[0], deal)
			switch {
			case d == nil:
				return playErr
			case flags.JSON:
				return errors.Join(playErr, cmdkit.PrintJSON(cmd.OutOrStdout(), d))
			}
			return errors.Join(playErr, d.Text(cmd.OutOrStdout()))
		}
	})
}

// diff gives, as Replay does, what it has of the games together with the error of a panic.
func diff(ctx context.Context, work *job.Work, deal uint64) (_ *report.Diff, err error) {
	seatings := work.Seatings()
	if len(seatings) > 2 {
		if seatings, err = widestPair(ctx, work, deal); err != nil {
			return nil, err
		}
	}
	var games [2]*sim.Replay
	var commands [2]string
	for i, seating := range seatings {
		var playErr error
		if games[i], playErr = work.Arena.Replay(ctx, work.Job.Spec.Seed, deal, seating); games[i] == nil || ctx.Err() != nil {
			return nil, errors.Join(playErr, ctx.Err())
		}
		commands[i], err = fmt.Sprint(work.Job.ReplayCommand(seating), " ", deal), errors.Join(err, playErr)
	}
	return report.NewDiff(games, commands), err
}

// widestPair returns the two seatings, each with A and B in the other's places, whose games most favour the bot that
// did better on the deal.
func widestPair(ctx context.Context, work *job.Work, deal uint64) (_ [][]int, err error) {
	player, err := work.Arena.NewPlayer()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, player.Close()) }()
	seatings, out := work.Seatings(), sim.NewOutcomes(1, work.Job.Spec.Seats)
	leads, total := make([]float64, len(seatings)/2), 0.0
	for i, seating := range seatings {
		if err := player.Play(sim.WithoutEarlyStop(ctx), work.Job.Spec.Seed, deal, seating, out); err != nil {
			return nil, fmt.Errorf("%w\nSee it with: %s %d", err, work.Job.ReplayCommand(seating), deal)
		}
		for seat, bot := range seating {
			score := float64(measure.Of(work.Arena.Info(), &out[0], seat))
			lead := score * [...]float64{1, -1, 0}[min(bot, 2)]
			leads[i/2], total = leads[i/2]+lead, total+lead
		}
	}
	side := math.Copysign(1, total)
	widest := slices.Index(leads, slices.MaxFunc(leads, func(a, b float64) int { return cmp.Compare(side*a, side*b) }))
	return seatings[2*widest:][:2], nil
}
