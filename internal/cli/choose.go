package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

const (
	defaultReplays = 10
	maxReplays     = 10_000
)

// A gameChoice is the flags by which replay chooses many games. A game must pass each flag, by any one of its values.
type gameChoice struct {
	endings, fates, counted []string
	won, lost               bool
	seat, limit             int
}

var choiceFlags = []string{"ending", "fate", "counted", "won", "lost", "replays"}

func addChoiceFlags(cmd *cobra.Command) *gameChoice {
	c, flags := &gameChoice{limit: defaultReplays}, cmd.Flags()
	flags.StringSliceVar(&c.endings, "ending", nil, "show games that have this `ENDING`, as a run's report names it")
	flags.StringSliceVar(&c.fates, "fate", nil, "show games in which the seat met this `FATE`")
	flags.StringArrayVar(&c.counted, "counted", nil, "show games in which the seat's bot counted this `NAME`")
	flags.BoolVar(&c.won, "won", false, "show games that the seat won")
	flags.BoolVar(&c.lost, "lost", false, "show games that the seat did not win")
	cmdkit.IntVar(flags, &c.seat, "seat", "the seat that --fate, --counted, --won and --lost are about (default 0)")
	cmdkit.IntVar(flags, &c.limit, "replays", "the maximum number of games to show, from --game on")
	return c
}

// test returns the test of a game's outcome.
func (c *gameChoice) test(info *sim.Info) (func(*sim.Outcome) bool, error) {
	switch {
	case c.limit < 1 || c.limit > maxReplays:
		return nil, fmt.Errorf("--replays is %d: it must be from 1 to %s", c.limit, textio.Grouped(maxReplays))
	case c.seat >= info.Seats:
		return nil, fmt.Errorf("--seat is %d, but the game has %s, counted from 0", c.seat, textio.Counted(info.Seats, "seat"))
	case c.won && c.lost:
		return nil, errors.New("no game is both --won and --lost: give one of them")
	case len(c.fates) > 0 && len(info.Fates) == 0:
		return nil, fmt.Errorf("%s names no fates: choose with --ending, from %s", info.Name, strings.Join(info.Endings, ", "))
	}
	endings, endingErr := chosenAmong("ending", c.endings, info.Endings)
	fates, fateErr := chosenAmong("fate", c.fates, info.Fates)
	return func(out *sim.Outcome) bool {
		seat := &out.Seats[c.seat]
		return (endings == nil || endings[out.Ending]) && (fates == nil || fates[seat.Fate]) &&
			(seat.Won || !c.won) && (!seat.Won || !c.lost) && (c.counted == nil || hasCounted(seat.Counts, c.counted))
	}, errors.Join(endingErr, fateErr)
}

// chosenAmong marks the names that were typed. It returns nil if none were.
func chosenAmong(what string, typed, names []string) (chosen []bool, err error) {
	if len(typed) > 0 {
		chosen = make([]bool, len(names))
	}
	for _, name := range typed {
		i, err := textio.Choose(what, name, names)
		if err != nil {
			return nil, err
		}
		chosen[i] = true
	}
	return chosen, nil
}

func hasCounted(counts *sim.Counts, names []string) bool {
	for have := range counts.All() {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, have) }) {
			return true
		}
	}
	return false
}

// A gameSearch is a sim.Task that finds the first games that pass a test.
type gameSearch struct {
	arena  sim.Arena
	seed   uint64
	passes func(*sim.Outcome) bool
	limit  int
}

// foundGames are the lowest numbers, in order.
type foundGames struct {
	numbers []uint64
	limit   int
}

func (f *foundGames) isFull() bool { return len(f.numbers) >= f.limit }

func (f *foundGames) Merge(other *foundGames) {
	f.numbers = append(f.numbers, other.numbers...)
	slices.Sort(f.numbers)
	f.numbers = f.numbers[:min(len(f.numbers), f.limit)]
}

// find looks from first up to end. With an error come the games that were found before it.
func (s *gameSearch) find(cmd *cobra.Command, first, end uint64, workers int) (numbers []uint64, err error) {
	runner, found := sim.NewRunner(s, workers), s.NewTally()
	defer cmdkit.ShowProgress(cmd.ErrOrStderr(), "games", 0, runner.Done)()
	// Spans double, so that no more than about twice the games needed are played.
	for span := uint64(s.limit); first < end && !found.isFull() && err == nil; first, span = first+span, 2*span {
		span = min(span, end-first)
		_, err = runner.Run(sim.WithoutEarlyStop(cmd.Context()), sim.Plan[*foundGames]{From: &sim.Progress[*foundGames]{Next: first, Tally: found}, End: first + span})
	}
	return found.numbers, errors.Join(err, runner.Close())
}

func (s *gameSearch) NewTally() *foundGames { return &foundGames{limit: s.limit} }

func (s *gameSearch) NewWorker() (sim.Worker[*foundGames], error) {
	const batch = 1024
	player, err := s.arena.NewPlayer()
	return &searchWorker{s, player, sim.NewOutcomes(batch, s.arena.Info().Seats)}, err
}

type searchWorker struct {
	*gameSearch
	sim.Player
	outcomes []sim.Outcome
}

func (w *searchWorker) Grain() uint64 { return sim.GrainOf(w.Player) }

// Work stops once the tally is full, since a worker's ranges rise.
func (w *searchWorker) Work(ctx context.Context, first, end uint64, found *foundGames) error {
	for first < end && !found.isFull() {
		out := w.outcomes[:min(end-first, uint64(len(w.outcomes)))]
		if err := w.Play(ctx, w.seed, first, sim.InOrder(w.arena.Info().Seats), out); err != nil {
			return err
		}
		for i := range out {
			if w.passes(&out[i]) {
				found.numbers = append(found.numbers, first+uint64(i))
			}
		}
		first += uint64(len(out))
	}
	return nil
}
