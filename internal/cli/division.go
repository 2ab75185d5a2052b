package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
)

// A division is the tournament of one mode, from which bots are taken until the rest can play.
type division struct {
	*contest
	setup        registry.Setup
	variant      string
	oneOfSeveral bool // --seats yields to the mode's limits
	job          job.Job
	screened     []string
}

func (c *contest) openMode(mode string) (*job.Work, error) {
	flags := c.flags
	setup, err := flags.Setup()
	if err != nil {
		return nil, err
	}
	d := &division{contest: c, setup: setup, oneOfSeveral: mode != "", variant: "standard"}
	if name := flags.Game.DivisionFlag; name != "" {
		d.variant = cmp.Or(mode, flags.own.Lookup(name).Value.String())
	}
	d.job = flags.newJob(job.Tournament, flags.spec(setup, 0, slices.Clone(c.bots)))
	d.job.Gauntlet, d.job.Credits, d.job.PassedOver = c.gauntlet, credits(c.bots), c.passedOver
	if !flags.cmd.Flags().Changed("games") && d.job.Precision == 0 {
		d.job.Games = flags.Game.RunGames
	}
	if c.gauntlet != "" && setup.MaxSeats == 1 {
		d.job.Spec.Bots = []string{c.gauntlet}
	}
	var excluded []match.Exclusion
	for _, earlier := range c.resumed {
		if job.SameSettings(earlier, d.job) {
			d.screened = earlier.Spec.Bots
			excluded = slices.DeleteFunc(slices.Clone(earlier.Excluded), func(e match.Exclusion) bool { return !slices.Contains(c.bots, e.Bot) })
		}
	}
	for _, bot := range d.job.Spec.Bots {
		if _, err := botref.Parse(bot); err != nil && textio.IsFolder(bot) {
			excluded = append(excluded, match.Exclusion{Bot: bot, Reason: err.Error()})
		}
	}
	return d.without(flags.cmd.Context(), excluded)
}

// without opens the tournament as if the excluded bots had never entered, nor any others that prove unable to play.
func (d *division) without(ctx context.Context, excluded []match.Exclusion) (*job.Work, error) {
	for {
		j := &d.job
		for _, e := range excluded {
			if slices.Contains(j.Spec.Bots, e.Bot) {
				j.Excluded = append(j.Excluded, e)
				d.drop(e.Bot)
			}
		}
		slices.SortStableFunc(j.Excluded, func(a, b match.Exclusion) int { return slices.Index(d.bots, a.Bot) - slices.Index(d.bots, b.Bot) })
		if len(j.Spec.Bots) < min(d.setup.MinSeats, 2) || j.Gauntlet != "" && !slices.Contains(j.Spec.Bots, j.Gauntlet) {
			if j.Excluded != nil {
				return job.Unplayed(*j, d.variant), nil
			}
			return nil, fmt.Errorf("%w (declined: %s)", errTooFewBots, strings.Join(j.Declined, ", "))
		}
		if j.Spec.Seats = cmp.Or(d.flags.Seats, len(j.Spec.Bots)); d.flags.Seats == 0 || d.oneOfSeveral {
			j.Spec.Seats = min(max(j.Spec.Seats, d.setup.MinSeats), d.setup.MaxSeats)
		}
		arena, err := d.openArena(ctx)
		if failed, ok := errors.AsType[registry.BotErrors](err); ok {
			if excluded, err = d.sortOut(failed); err == nil {
				continue
			}
		}
		if err != nil {
			return nil, err
		}
		var work *job.Work
		if work, excluded, err = d.screen(ctx, arena); excluded == nil {
			return work, err
		}
	}
}

func (d *division) openArena(ctx context.Context) (sim.Arena, error) {
	if d.store != nil {
		memory, err := d.store.Memory(d.job.Spec)
		if err != nil {
			return nil, err
		}
		ctx = extern.WithMemory(ctx, memory)
	}
	return d.flags.Game.Open(ctx, d.job.Spec)
}

func (d *division) drop(bot string) {
	d.job.Spec.Bots = slices.DeleteFunc(slices.Clone(d.job.Spec.Bots), func(other string) bool { return other == bot })
}

// sortOut drops the bots that decline, and returns those to exclude. The error is of those that the user misnamed.
func (d *division) sortOut(failed registry.BotErrors) (excluded []match.Exclusion, err error) {
	if d.unasked && len(failed) == len(d.job.Spec.Bots) {
		return nil, failed[0].Err
	}
	for _, f := range failed {
		if exclusion, ok := job.Exclude(f.Bot, f.Err); errors.Is(f.Err, sim.ErrDeclined) || ok && d.unasked && !isEntry(f.Bot) {
			d.job.Declined = append(d.job.Declined, f.Bot)
			d.drop(f.Bot)
		} else if ok && isEntry(f.Bot) {
			excluded = append(excluded, exclusion)
		} else {
			err = errors.Join(err, f.Err)
		}
	}
	return excluded, err
}

// isEntry tells a bot whose failure is its own from a name that the user has mistyped.
func isEntry(bot string) bool {
	ref, _ := botref.Parse(bot)
	_, err := os.Lstat(ref.Name)
	return ref.Kind == botref.Command || ref.Kind == botref.File && err == nil
}

func (d *division) screen(ctx context.Context, arena sim.Arena) (*job.Work, []match.Exclusion, error) {
	trial := arena
	if d.store != nil {
		stored, err := d.store.Arena(d.job.Spec, arena)
		if err != nil {
			return nil, nil, err
		}
		arena, trial = stored, stored.ReadOnly() // an excluded bot has a new trial in each run
	}
	work, err := d.job.On(arena)
	if err != nil {
		return nil, nil, err
	}
	work.Without = d.without
	excluded, err := work.Screen(ctx, trial, d.screened)
	return work, excluded, err
}
