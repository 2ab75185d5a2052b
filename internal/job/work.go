package job

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/trial"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
)

// A Tally sums up a range of a job's numbers: games for a run, and deals otherwise. One of its fields is set, or none
// in the zero Tally, which is empty.
type Tally struct {
	Run   *sim.Tally   `json:"run,omitempty"`
	Match *match.Tally `json:"match,omitempty"`
	Round *trial.Tally `json:"round,omitempty"`
}

// Merge adds another tally of the same job. The zero Tally takes over the other's contents, and does not copy them.
func (t *Tally) Merge(other *Tally) {
	switch {
	case *t == Tally{}:
		*t = *other
	case other.Run != nil:
		t.Run.Merge(other.Run)
	case other.Match != nil:
		t.Match.Merge(other.Match)
	case other.Round != nil:
		t.Round.Merge(other.Round)
	}
}

// Count returns how many of the job's numbers are in the tally.
func (t *Tally) Count() uint64 {
	switch {
	case t.Run != nil:
		return t.Run.Games()
	case t.Match != nil:
		return t.Match.Deals()
	case t.Round != nil:
		return t.Round.Count
	}
	return 0
}

// A Work is an opened job. It is a sim.Task[*Tally], and safe for concurrent use.
type Work struct {
	Job   Job // stamped
	Arena sim.Arena
	// Without, if set, opens a tournament anew without some of its bots.
	Without func(ctx context.Context, excluded []match.Exclusion) (*Work, error)

	unplayed   *Result
	run        sim.Job
	schedule   *match.Schedule // nil for a run
	comparison *match.Comparison
	tournament *match.Tournament
	plan       sim.Plan[*Tally]
}

// Unplayed returns a work that stands for a tournament from which too many bots are excluded. It only has a result.
func Unplayed(j Job, variant string) *Work {
	return &Work{Job: j, unplayed: &Result{Job: j, Tournament: &match.TournamentResult{
		Overview:  match.Overview{Format: match.ResultFormat, Game: j.Spec.Game, Variant: variant, Seed: j.Spec.Seed, Endings: []sim.Share{}},
		Standings: []match.Standing{}, HeadToHead: [][]*match.Estimate{}, Declined: j.Declined, Excluded: j.Excluded,
	}}}
}

// Unplayed returns the result of such a work, and nil for any other.
func (w *Work) Unplayed() *Result { return w.unplayed }

// ErrMismatch marks the error of a stamped job that meets other rules or other bot files.
var ErrMismatch = errors.New("the job was made for other rules or bots")

// Open finds the job's game and bots. Trying again cannot mend its errors.
func (j Job) Open(ctx context.Context, games registry.Games) (*Work, error) {
	arena, err := j.Kind.Open(ctx, games, j.Spec)
	if err != nil {
		return nil, err
	}
	return j.On(arena)
}

// On is Open for a caller that has opened the job's Spec.
func (j Job) On(arena sim.Arena) (*Work, error) {
	w := &Work{Job: j, Arena: arena}
	w.Job.Format, w.Job.Rules, w.Job.GameHash, w.Job.Hashes = j.format(), arena.Info().Rules, arena.Info().Hash, nil
	w.Job.HashFormat = hashFormat
	for _, member := range arena.Roster() {
		w.Job.Hashes = append(w.Job.Hashes, member.Hash)
	}
	if differences := Differences(j, w.Job); j.Format != 0 && differences != nil {
		return nil, fmt.Errorf("%w: %s", ErrMismatch, strings.Join(differences, "; "))
	}
	if err := w.prepare(); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *Work) prepare() (err error) {
	switch j := w.Job; j.Kind {
	case Run:
		w.run = sim.Job{Arena: w.Arena, Seed: j.Spec.Seed, Games: j.Games, Precision: j.Precision}
		w.plan = wrapPlan(w.run.Plan(), func(t *Tally) *sim.Tally { return t.Run })
		return w.run.Validate()
	case Compare:
		options := match.CompareOptions{Seed: j.Spec.Seed, Games: j.Games, Precision: j.Precision, Test: j.Test}
		if w.comparison, err = match.NewComparison(w.Arena, options); err == nil {
			w.schedule, w.plan = w.comparison.Schedule, wrapPlan(w.comparison.Plan(), matchPart)
		}
		return err
	case Tournament:
		options := match.TournamentOptions{Seed: j.Spec.Seed, Games: j.Games, Precision: j.Precision}
		if j.Gauntlet == "" {
			w.tournament, err = match.NewTournament(w.Arena, options)
		} else {
			w.tournament, err = match.NewGauntlet(w.Arena, slices.Index(j.Spec.Bots, j.Gauntlet), options)
		}
		if err == nil {
			w.schedule, w.plan = w.tournament.Schedule, wrapPlan(w.tournament.Plan(), matchPart)
		}
		return err
	case Tune:
		return w.prepareRound()
	default:
		return fmt.Errorf("unknown kind of job %q", j.Kind)
	}
}

func matchPart(t *Tally) *match.Tally { return t.Match }

func wrapPlan[T any](plan sim.Plan[T], part func(*Tally) T) sim.Plan[*Tally] {
	wide := sim.Plan[*Tally]{End: plan.End}
	if plan.Settled != nil {
		wide.Settled = func(t *Tally) bool { return plan.Settled(part(t)) }
	}
	return wide
}

// Plan returns the plan that runs the whole job: its End, and its stopping rule if it has one.
func (w *Work) Plan() sim.Plan[*Tally] { return w.plan }

// Settled reports whether the stopping rule ends the job, given the tally of every number below some point. It is
// false unless that point is one of sim.NextLook's.
func (w *Work) Settled(t *Tally) bool {
	next := t.Count()
	return w.plan.Settled != nil && next > 0 && sim.NextLook(next-1) == next && w.plan.Settled(t)
}

// GamesEach returns how many games one of the job's numbers stands for.
func (w *Work) GamesEach() uint64 {
	if w.Job.Kind == Tune {
		return uint64(w.Job.Spec.Seats)
	}
	if w.schedule == nil {
		return 1
	}
	return w.schedule.GamesPerDeal()
}

// NewTally returns an empty tally.
func (w *Work) NewTally() *Tally {
	if w.Job.Round != nil {
		return &Tally{Round: w.Job.Round.NewTally()}
	}
	if w.schedule == nil {
		return &Tally{Run: w.run.NewTally()}
	}
	return &Tally{Match: w.schedule.NewTally()}
}

// CheckTally tells whether a tally that was read from outside fits the job and agrees with itself.
func (w *Work) CheckTally(t *Tally) error {
	switch {
	case t == nil || t.Run != nil && t.Match != nil:
		return errors.New("the tally is not that of one job")
	case w.Job.Round != nil:
		return w.Job.Round.CheckTally(t.Round)
	case w.schedule == nil:
		return t.Run.Check(w.Arena.Info())
	default:
		return w.schedule.CheckTally(t.Match)
	}
}

// NewWorker returns a worker with its own engine and bots.
func (w *Work) NewWorker() (sim.Worker[*Tally], error) {
	if w.Job.Kind == Tune {
		return w.newRoundWorker()
	}
	if w.schedule == nil {
		inner, err := w.run.NewWorker()
		return worker[*sim.Tally]{inner, func(t *Tally) *sim.Tally { return t.Run }}, err
	}
	inner, err := w.schedule.NewWorker()
	if w.Job.Kind == Tournament {
		inner = tolerant{inner}
	}
	return worker[*match.Tally]{inner, matchPart}, err
}

// A tolerant worker leaves a faulty bot to Screen and CheckFaults. A player would stop at any run of faults, even one
// that a single rival provokes.
type tolerant struct{ sim.Worker[*match.Tally] }

func (t tolerant) Work(ctx context.Context, first, end uint64, tally *match.Tally) error {
	return t.Worker.Work(sim.WithoutEarlyStop(ctx), first, end, tally)
}

func (t tolerant) Grain() uint64 { return sim.GrainOf(t.Worker) }

type worker[T any] struct {
	sim.Worker[T]
	part func(*Tally) T
}

func (w worker[T]) Work(ctx context.Context, first, end uint64, tally *Tally) error {
	return w.Worker.Work(ctx, first, end, w.part(tally))
}

func (w worker[T]) Grain() uint64 { return sim.GrainOf(w.Worker) }

// Explain adds, to the error of a game that could not be played, the command that replays it.
func (w *Work) Explain(err error) error {
	var game uint64
	seating := sim.InOrder(w.Job.Spec.Seats)
	if seated, ok := errors.AsType[*match.SeatingError](err); ok {
		seating = seated.Seating
	}
	j := w.Job
	if candidate, ok := errors.AsType[*trial.CandidateError](err); ok {
		j, seating = j.withParams(candidate.Values), candidate.Seating
		err = fmt.Errorf("with %s: %w", j.Spec.Bots[0], err)
	}
	if failure, ok := errors.AsType[*sim.PanicError](err); ok {
		game = failure.Game
	} else if faulty, ok := errors.AsType[*sim.FaultyError](err); ok {
		game, seating = faulty.Game, faulty.Seating
	} else {
		return err
	}
	return fmt.Errorf("%w\nSee it with: %s %d", err, j.ReplayCommand(seating), game)
}
