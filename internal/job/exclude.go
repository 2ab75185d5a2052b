package job

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
)

// An ExcludedError ends a tournament that must be held again without some of its bots.
type ExcludedError []match.Exclusion

func (e ExcludedError) Error() string {
	return fmt.Sprintf("bot %s is excluded: %s", e[0].Bot, e[0].Reason)
}

// Exclude words an error that keeps a bot from playing. It is not ok if the error is the machine's or the user's.
func Exclude(bot string, err error) (_ match.Exclusion, ok bool) {
	const maxReason = 2000
	isCause := func(cause error) bool { return errors.Is(err, cause) }
	if slices.ContainsFunc([]error{
		context.Canceled, errors.ErrUnsupported, syscall.EMFILE, syscall.ENFILE, syscall.ENOMEM, syscall.EAGAIN, syscall.ENOSPC, syscall.EPERM,
	}, isCause) {
		return match.Exclusion{}, false
	}
	reason := strings.TrimSpace(err.Error())
	if rest, found := strings.CutPrefix(reason, "bot "+bot); found {
		reason = strings.TrimLeft(rest, ": ")
	}
	if len(reason) > maxReason { // a traceback has its point at the end, and a compiler's message at the start
		reason = strings.ToValidUTF8(reason[:maxReason/2]+"\n…\n"+reason[len(reason)-maxReason/2:], "")
	}
	return match.Exclusion{Bot: bot, Reason: reason}, true
}

// blame turns the error of a bot that can no longer be started into an ExcludedError.
func (w *Work) blame(err error) error {
	if failed, ok := errors.AsType[*sim.AgentError](err); ok && w.Job.Kind == Tournament {
		if exclusion, ok := Exclude(w.Job.Spec.Bots[failed.Entrant], failed.Err); ok {
			return ExcludedError{exclusion}
		}
	}
	return err
}

// A faultCount is what decides whether a bot faults in nearly every game.
type faultCount struct {
	games, faults, timeouts uint64
	first                   sim.Fault
	firstGame               match.Game
}

// evidence is the number of games in which 9 in 10 must be faults.
const evidence = 50

// tooMany asks for less evidence where each further game would cost a whole timeout.
func (c faultCount) tooMany() bool {
	return c.games >= evidence && 10*c.faults >= 9*c.games || c.games >= 20 && c.faults == c.games || c.games >= 8 && c.timeouts == c.games
}

func (c faultCount) cleared() bool { return c.games-c.faults > evidence/10 }

func (c *faultCount) add(fault sim.Fault, count uint64, game match.Game) {
	if c.faults == 0 {
		c.first, c.firstGame = fault, game
	}
	if c.faults += count; fault.Kind == sim.FaultTimeout || fault.Kind == sim.FaultFuel {
		c.timeouts += count
	}
}

func (w *Work) excludeFaulty(bot int, c faultCount) match.Exclusion {
	exclusion, _ := Exclude(w.Job.Spec.Bots[bot], fmt.Errorf("faulted in %d of its first %d games (%s):\n%s", c.faults, c.games, c.first.Kind, c.first.Detail))
	exclusion.Replay = fmt.Sprint(w.Job.ReplayCommand(c.firstGame.Seating), " ", c.firstGame.Deal)
	return exclusion
}

// nextFaultCheck returns the first deal above n at which faults are checked. Those are few, since each cuts batches short.
func nextFaultCheck(n uint64) uint64 {
	check := uint64(512)
	for check <= n {
		check *= 4
	}
	return check
}

// CheckFaults returns an ExcludedError for the bots of a tournament that passed Screen, and then broke for good.
func (w *Work) CheckFaults(t *Tally) error {
	var excluded ExcludedError
	for bot := 0; w.Job.Kind == Tournament && bot < len(t.Match.Bots); bot++ {
		games := &t.Match.Bots[bot].Games
		c := faultCount{games: games.Total().Score.Count()}
		for _, kind := range games.Faults {
			c.add(kind.Fault, kind.Count, w.schedule.Game(kind.Example))
		}
		if c.tooMany() {
			excluded = append(excluded, w.excludeFaulty(bot, c))
		}
	}
	if excluded == nil {
		return nil
	}
	return excluded
}

// Screen plays the first games of a tournament one at a time, until each bot outside Go has played a few without a
// fault or has proved to fault in nearly all. So the verdict depends on no timing, and comes before any long work.
// The arena stands in for the work's own. Bots that are trusted are not judged.
func (w *Work) Screen(ctx context.Context, arena sim.Arena, trusted []string) (excluded []match.Exclusion, err error) {
	bots := w.Job.Spec.Bots
	s := screening{work: w, counts: make([]faultCount, len(bots)), open: make([]bool, len(bots)), out: make([]bool, len(bots))}
	for bot, text := range bots {
		ref, _ := botref.Parse(text) // it has been opened
		s.open[bot] = ref.IsExternal() && !slices.Contains(trusted, text)
	}
	if !slices.Contains(s.open, true) {
		return nil, nil
	}
	player, err := arena.NewPlayer()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, player.Close()) }()
	const maxDeals = 10 * evidence // for a bot whose games all end in the faults of others
	ctx, outcome := sim.WithoutEarlyStop(ctx), sim.NewOutcomes(1, w.Job.Spec.Seats)
	for i := uint64(0); i < maxDeals*w.GamesEach() && slices.Contains(s.open, true); i++ {
		serial := i
		if w.Job.Spec.Seats == 1 { // bot by bot, since a large field does not keep all its processes
			serial = i%maxDeals*w.GamesEach() + i/maxDeals
		}
		game := w.schedule.Game(serial)
		if !s.needs(game.Seating) {
			continue
		}
		err := player.Play(ctx, w.Job.Spec.Seed, game.Deal, game.Seating, outcome)
		if blamed, ok := errors.AsType[ExcludedError](w.blame(err)); ok {
			s.exclude(blamed[0])
		} else if err != nil {
			return nil, w.Explain(&match.SeatingError{Seating: game.Seating, Err: err})
		} else {
			s.count(game, outcome[0].Seats)
		}
	}
	return s.excluded, nil
}

// A screening's slices are by entrant.
type screening struct {
	work      *Work
	counts    []faultCount
	open, out []bool
	excluded  []match.Exclusion
}

func (s *screening) needs(seating []int) bool {
	return slices.ContainsFunc(seating, func(bot int) bool { return s.open[bot] }) &&
		!slices.ContainsFunc(seating, func(bot int) bool { return s.out[bot] })
}

func (s *screening) exclude(exclusion match.Exclusion) {
	s.excluded = append(s.excluded, exclusion)
	for bot, text := range s.work.Job.Spec.Bots {
		if text == exclusion.Bot {
			s.open[bot], s.out[bot] = false, true
		}
	}
}

func (s *screening) count(game match.Game, seats []sim.SeatOutcome) {
	// A forfeit may end a game before the others have moved, so it clears none of them.
	forfeited := slices.ContainsFunc(seats, func(seat sim.SeatOutcome) bool { return seat.Fault != nil })
	for seat, bot := range game.Seating {
		c, fault := &s.counts[bot], seats[seat].Fault
		if !s.open[bot] || forfeited && fault == nil {
			continue
		}
		if c.games++; fault != nil {
			c.add(*fault, 1, game)
		}
		if s.open[bot] = !c.cleared(); c.tooMany() {
			s.exclude(s.work.excludeFaulty(bot, *c))
		}
	}
}
