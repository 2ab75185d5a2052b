package sim

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/playout/playout/rng"
)

// A PanicError reports a panic in a Go bot or engine, with the game that replays it.
type PanicError struct {
	Game  uint64
	Seat  int    // NoSeat if the engine panicked
	Bot   string // empty if the engine panicked
	Value any
	Where string // the file and line of the panic
}

func (e *PanicError) Error() string {
	who := "the engine"
	if e.Seat != NoSeat {
		who = fmt.Sprintf("bot %s in seat %d", e.Bot, e.Seat)
	}
	return fmt.Sprintf("%s panicked in game %d, at %s: %v", who, e.Game, e.Where, e.Value)
}

// panicSite names the first frame below the runtime's own. It is called from a deferred function during a panic.
func panicSite() string {
	stack := make([]uintptr, 32)
	frames := runtime.CallersFrames(stack[:runtime.Callers(1, stack)])
	for inPanic, more := false, true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.Function == "runtime.gopanic" {
			inPanic = true
		} else if inPanic && !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
	}
	return "an unknown place"
}

// A stepper is the Player for Go bots: one engine, and one game at a time.
type stepper[O, A any] struct {
	arena   *arena[O, A]
	engine  Engine[O, A]
	viewer  FullViewer[O]
	made    []Bot[O, A] // by entrant and seat, as they are needed
	obs     []O
	actions []A

	seating  []int
	bots     []Bot[O, A] // nil in the seat of a remote bot
	fullView Seats
	shortcut Shortcut
	labels   labeller

	// Whom to blame for a panic.
	game uint64
	seat int
}

func newStepper[O, A any](a *arena[O, A]) *stepper[O, A] {
	seats := a.game.Seats
	s := &stepper[O, A]{
		arena:   a,
		engine:  a.game.NewEngine(),
		made:    make([]Bot[O, A], len(a.entrants)*seats),
		obs:     make([]O, seats),
		actions: make([]A, seats),
		bots:    make([]Bot[O, A], seats),
	}
	s.viewer, _ = s.engine.(FullViewer[O])
	return s
}

func (s *stepper[O, A]) Close() error { return nil }

func (s *stepper[O, A]) Play(ctx context.Context, seed, first uint64, seating []int, out []Outcome) (err error) {
	defer s.blame(&err)
	s.game = first
	if err := s.sit(seating); err != nil {
		return err
	}
	if s.labels == nil {
		s.labels = newLabeller(ctx, s.arena)
	}
	defer s.labels.enter(tallyPhase)
	var shortcutErr error
	if s.shortcut != nil {
		if shortcutErr = s.tryShortcut(seed, first, out); shortcutErr == nil {
			return nil
		}
	}
	for i := range out {
		s.reset(seed, first+uint64(i))
		for acting := s.engine.Acting(); acting != 0; acting = s.engine.Acting() {
			for ; acting != 0; acting = acting.Rest() {
				seat := acting.First()
				s.observe(seat)
				s.act(seat)
			}
			s.labels.enter(applyPhase)
			s.engine.Apply(s.actions)
		}
		s.engine.Outcome(&out[i])
	}
	return shortcutErr
}

// tryShortcut turns a panic into an error. Play then steps through the same games: a bot or engine that is at fault
// panics again, with its game and seat known. If none does, the fault is the shortcut's, and this error stands.
func (s *stepper[O, A]) tryShortcut(seed, first uint64, out []Outcome) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("the shortcut failed on games %d to %d, which stepping plays without a panic: %w",
				first, first+uint64(len(out))-1, &PanicError{Game: first, Seat: NoSeat, Value: value, Where: panicSite()})
		}
	}()
	s.labels.enter(shortcutPhase)
	s.shortcut(seed, first, out)
	return nil
}

func (s *stepper[O, A]) sit(seating []int) error {
	if s.seating != nil && slices.Equal(seating, s.seating) {
		return nil
	}
	if err := s.arena.checkSeating(seating); err != nil {
		return err
	}
	s.seating, s.fullView = append(s.seating[:0], seating...), 0
	for seat, index := range seating {
		entrant, bot := &s.arena.entrants[index], &s.made[index*len(seating)+seat]
		if *bot == nil && entrant.Remote == nil {
			s.seat = seat
			*bot = entrant.New()
		}
		s.bots[seat] = *bot
		if entrant.FullView {
			s.fullView |= 1 << seat
		}
	}
	s.seat, s.shortcut = NoSeat, nil
	if offer := s.arena.game.Shortcut; offer != nil && !slices.Contains(s.bots, nil) {
		s.shortcut = offer(s.bots)
	}
	return nil
}

func (s *stepper[O, A]) reset(seed, game uint64) {
	s.game = game
	key := rng.KeyOf(seed, game)
	for seat, bot := range s.bots {
		if bot != nil {
			s.enter(seat)
			bot.Reset(seat, key.Seat(seat))
		}
	}
	s.seat = NoSeat
	s.labels.enter(dealPhase)
	s.engine.Reset(seed, game)
}

func (s *stepper[O, A]) observe(seat int) {
	s.labels.enter(observePhase)
	if s.fullView.Has(seat) {
		s.viewer.ObserveAll(seat, &s.obs[seat])
	} else {
		s.engine.Observe(seat, &s.obs[seat])
	}
}

func (s *stepper[O, A]) act(seat int) {
	s.enter(seat)
	s.actions[seat] = s.bots[seat].Act(&s.obs[seat])
	s.seat = NoSeat
}

// enter notes that a seat's bot is about to run.
func (s *stepper[O, A]) enter(seat int) {
	s.seat = seat
	if s.labels != nil {
		s.labels.enter(botPhase + phase(s.seating[seat]))
	}
}

// blame, when deferred, turns a panic into an error.
func (s *stepper[O, A]) blame(err *error) {
	if value := recover(); value != nil {
		*err = s.panicked(value)
	}
}

func (s *stepper[O, A]) panicked(value any) error {
	failure := &PanicError{Game: s.game, Seat: s.seat, Value: value, Where: panicSite()}
	if s.seat != NoSeat {
		failure.Bot = s.arena.entrants[s.seating[s.seat]].Name
	}
	s.seating = nil
	return failure
}
