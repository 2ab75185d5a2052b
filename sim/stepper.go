package sim

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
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
	if hosted, ok := e.Value.(*HostError); ok {
		return hosted.Error()
	}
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

// A gameState is what one game in progress needs: an engine, and Go bots of its own.
type gameState[O, A any] struct {
	Table[O, A]
	engine  Engine[O, A]
	viewer  FullViewer[O]
	obs     []O
	actions []A
	opening opening[A]

	counters []*Counter // by seat; nil for a bot that counts nothing
	counting Seats

	arena   *arena[O, A]
	seating []int
	made    []Bot[O, A] // by entrant and seat, as they are needed
}

func newGameState[O, A any](a *arena[O, A]) gameState[O, A] {
	seats := a.game.Seats
	g := gameState[O, A]{
		Table: Table[O, A]{bots: make([]Bot[O, A], seats)}, arena: a, engine: a.game.NewEngine(),
		obs: make([]O, seats), actions: make([]A, seats), made: make([]Bot[O, A], len(a.entrants)*seats),
		counters: make([]*Counter, seats),
	}
	g.viewer, _ = g.engine.(FullViewer[O])
	return g
}

func (g *gameState[O, A]) isSeated(seating []int) bool {
	return g.seating != nil && slices.Equal(seating, g.seating)
}

// sit takes a seating that has been checked. It leaves the seats of remote bots empty.
func (g *gameState[O, A]) sit(seating []int) {
	g.seating, g.fullView = append(g.seating[:0], seating...), 0
	for seat, index := range seating {
		entrant, bot := &g.arena.entrants[index], &g.made[index*len(seating)+seat]
		if *bot == nil && entrant.Remote == nil {
			g.seat = seat
			*bot = entrant.New()
			if searcher, ok := (*bot).(Searcher[O, A]); ok {
				searcher.Attach(NewPosition(g.engine, seat))
			}
		}
		g.bots[seat] = *bot
		if entrant.FullView {
			g.fullView |= 1 << seat
		}
	}
	g.seat = NoSeat
}

func (g *gameState[O, A]) observe(seat int) *O {
	obs := &g.obs[seat]
	if g.fullView.Has(seat) {
		g.viewer.ObserveAll(seat, obs)
	} else {
		g.engine.Observe(seat, obs)
	}
	return obs
}

func (g *gameState[O, A]) panicked(value any) error {
	if hosted, ok := value.(*HostError); ok {
		return hosted.asError()
	}
	failure := &PanicError{Game: g.game, Seat: g.seat, Value: value, Where: panicSite()}
	if g.seat != NoSeat {
		failure.Bot = g.arena.entrants[g.seating[g.seat]].Name
	}
	g.seating = nil
	return failure
}

// A stepper is the Player for bots in this process. It plays one game at a time, by the fastest of three ways: the
// game's Shortcut for these bots, its Loop for any bots, or stepping the engine.
type stepper[O, A any] struct {
	gameState[O, A]
	agents         []Bot[O, A] // by seat: the agents that stand in for remote entrants, or nil
	shortcut, loop Shortcut
	labels         labeller
	mayHoldCounts  bool // the caller's outcomes may, from another seating
}

func newStepper[O, A any](a *arena[O, A]) *stepper[O, A] {
	return &stepper[O, A]{gameState: newGameState(a), agents: make([]Bot[O, A], a.game.Seats)}
}

func (s *stepper[O, A]) Close() error { return nil }

func (s *stepper[O, A]) Play(ctx context.Context, seed, first uint64, seating []int, out []Outcome) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = s.panicked(value)
		}
	}()
	s.game = first
	if !s.isSeated(seating) {
		if err := s.prepare(ctx, seating); err != nil {
			return err
		}
	}
	if s.mayHoldCounts = s.mayHoldCounts || s.counting != 0; s.mayHoldCounts {
		clearCounts(out)
	}
	defer s.labels.enter(tallyPhase)
	if s.shortcut != nil {
		if err = s.tryShortcut(seed, first, out); err == nil {
			return nil
		}
	}
	switch {
	case s.counting != 0:
		s.playCounting(seed, first, out)
	case s.loop != nil:
		s.labels.enter(shortcutPhase)
		s.loop(seed, first, out)
	default:
		s.step(seed, first, out)
	}
	return err
}

// prepare seats the bots, and asks the game for its faster ways to play them.
func (s *stepper[O, A]) prepare(ctx context.Context, seating []int) error {
	if err := s.arena.checkSeating(seating); err != nil {
		return err
	}
	s.sit(seating)
	s.findCounters(s.agents)
	game := s.arena.game
	s.shortcut, s.loop = nil, nil
	// A game's own ways need not keep the engine's state, which these two read.
	mustStep := game.Openings > 0 || slices.ContainsFunc(s.bots, func(bot Bot[O, A]) bool {
		_, searches := bot.(Searcher[O, A])
		return searches
	})
	if game.Shortcut != nil && !mustStep && s.counting == 0 && !slices.Contains(s.bots, nil) {
		s.shortcut = game.Shortcut(slices.Clone(s.bots))
	}
	if game.Loop != nil && !mustStep && s.shortcut == nil {
		s.loop = game.Loop(s.engine, &s.Table)
	}
	if s.labels == nil {
		s.labels = newLabeller(ctx, s.arena)
	}
	after := applyPhase
	if s.loop != nil {
		after = shortcutPhase
	}
	for seat, bot := range s.bots {
		if bot == nil {
			s.bots[seat] = s.agents[seat]
		}
		if s.labels != nil {
			s.bots[seat] = &labelledBot[O, A]{s.bots[seat], s.labels, botPhase + phase(seating[seat]), after}
		}
	}
	return nil
}

func (s *stepper[O, A]) step(seed, first uint64, out []Outcome) {
	for i := range out {
		s.Reset(seed, first+uint64(i))
		s.labels.enter(dealPhase)
		s.engine.Reset(seed, s.game)
		for s.beginOpening(seed); s.opening.left > 0 && s.engine.Acting() != 0; {
			s.chooseOpening(s.engine.Acting())
			s.engine.Apply(s.actions)
		}
		for acting := s.engine.Acting(); acting != 0; acting = s.engine.Acting() {
			for ; acting != 0; acting = acting.Rest() {
				seat := acting.First()
				s.labels.enter(observePhase)
				s.actions[seat] = s.Act(seat, s.observe(seat))
			}
			s.labels.enter(applyPhase)
			s.engine.Apply(s.actions)
		}
		s.engine.Outcome(&out[i])
	}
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
