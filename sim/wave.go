package sim

import (
	"context"

	"github.com/playout/playout/rng"
)

// A flight plays one game of a wave after another.
type flight[O, A any] struct {
	slot                     int
	acting, started, faulted Seats
	gameState[O, A]
	faults   []*Fault  // by seat
	ofAgents []Counter // likewise
}

// wave plays games first, first+1, ... to their ends. After a batchFault, which a lone game never has, only b.dealt
// games were begun, and b.live holds those that are unfinished.
//
//  1. It deals a game to each flight, and collects their questions.
//  2. It asks each agent about all of those at once.
//  3. It visits each flight once: plays the step, deals the next game if that one is over, and collects the next
//     questions. Then it goes back to 2. One visit matters, since the flights do not fit in the cache.
func (b *batcher[O, A]) wave(ctx context.Context, seed, first uint64, out []Outcome) (_ *batchFault, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = b.current.panicked(value)
		}
	}()
	if b.host != nil {
		b.host.SetContext(ctx)
	}
	games := min(len(out), b.ceiling, b.maxFlights)
	b.grow(games)
	b.live, b.dealt = append(b.live[:0], b.flights[:games]...), 0
	for _, f := range b.live {
		b.current, f.game = f, first+uint64(b.dealt)
		if !f.isSeated(b.seating) {
			f.sit(b.seating)
		}
		b.seatCounters(f)
		if b.dealt == 0 && b.playOnHost(seed, first, out) {
			return nil, nil
		}
		b.deal(f, seed, first)
	}
	for b.advance(seed, first, out); len(b.live) > 0; b.advance(seed, first, out) {
		for seats := b.remote; seats != 0; seats = seats.Rest() {
			if fault, err := b.ask(ctx, seats.First(), len(out) == 1); fault != nil || err != nil {
				return fault, err
			}
		}
	}
	return nil, nil
}

func (b *batcher[O, A]) grow(games int) {
	if games <= len(b.flights) {
		return
	}
	for slot := len(b.flights); slot < games; slot++ {
		f := &flight[O, A]{slot: slot, gameState: newGameState(b.arena), faults: make([]*Fault, b.arena.game.Seats)}
		if f.ofAgents = make([]Counter, len(f.faults)); b.host != nil {
			f.engine = b.host.NewEngine()
		}
		b.flights = append(b.flights, f)
	}
	seats := b.arena.game.Seats
	b.actions = make([]A, games*seats)
	for slot, f := range b.flights {
		f.actions = b.actions[slot*seats:][:seats:seats]
	}
}

// deal gives a flight the wave's next game.
func (b *batcher[O, A]) deal(f *flight[O, A], seed, first uint64) {
	f.acting, f.started, f.faulted = 0, 0, 0
	clear(f.faults)
	f.resetCounters()
	f.Reset(seed, first+uint64(b.dealt))
	for seats := b.inProcess; seats != 0; seats = seats.Rest() {
		b.local.agents[seats.First()].Reset(seats.First(), rng.KeyOf(seed, f.game).Seat(seats.First()))
	}
	f.engine.Reset(seed, f.game)
	f.beginOpening(seed)
	b.dealt++
	b.recorder.dealt()
}

// advance takes each live flight to its next questions, and drops those for which no game is left.
func (b *batcher[O, A]) advance(seed, first uint64, out []Outcome) {
	for seat := range b.asked {
		b.asked[seat] = b.asked[seat][:0]
	}
	if b.host != nil {
		b.queueOnHost(seed, first, out)
	}
	live, kept := b.live, 0
	for i, f := range live {
		b.current = f
		if f.faulted != 0 || b.recorder != nil {
			b.applyCarefully(f)
		} else if f.acting != 0 {
			f.engine.Apply(f.actions)
		}
		if f.acting = f.engine.Acting(); f.acting == 0 && !b.replaceGame(f, seed, first, out) {
			continue
		}
		if kept != i {
			live[kept] = f
		}
		kept++
		b.collect(f, seed)
	}
	b.live = live[:kept]
}

// applyCarefully plays a step that may hold forfeits, or that a replay records.
func (b *batcher[O, A]) applyCarefully(f *flight[O, A]) {
	if f.acting == 0 {
		return
	}
	b.recorder.chose(f.actions, f.faults)
	b.recorder.counted(f.counters)
	for seats := f.faulted; seats != 0; seats = seats.Rest() {
		// One forfeit may have ended the game for all.
		if f.engine.Acting().Has(seats.First()) {
			f.engine.Forfeit(seats.First())
		}
	}
	if f.faulted == 0 || f.engine.Acting()&f.acting&^f.faulted != 0 {
		f.engine.Apply(f.actions)
	}
	f.faulted = 0
	b.recorder.endStep()
}

// replaceGame takes the outcome of a game that is over and deals another, unless the wave has none left.
func (b *batcher[O, A]) replaceGame(f *flight[O, A], seed, first uint64, out []Outcome) (dealt bool) {
	for ; f.acting == 0; f.acting = f.engine.Acting() {
		b.takeOutcome(f, &out[f.game-first])
		if b.dealt == len(out) {
			return false
		}
		b.deal(f, seed, first)
	}
	return true
}

func (b *batcher[O, A]) takeOutcome(f *flight[O, A], outcome *Outcome) {
	f.engine.Outcome(outcome)
	for seat, fault := range f.faults {
		outcome.Seats[seat].Fault, outcome.Seats[seat].Counts = fault, nil
	}
	f.takeCounts(outcome)
	for seats := f.started; seats != 0; seats = seats.Rest() {
		if finisher, ok := b.seated[seats.First()].(Finisher); ok {
			finisher.Finish(f.slot, seats.First(), outcome)
		}
	}
}

// collect lets a game's Go bots choose, and adds a question for each of the others.
func (b *batcher[O, A]) collect(f *flight[O, A], seed uint64) {
	inOpening := f.opening.left > 0
	if inOpening {
		f.chooseOpening(f.acting)
	}
	for acting := f.acting; acting != 0; acting = acting.Rest() {
		seat := acting.First()
		obs := f.observe(seat)
		if b.recorder != nil {
			b.recorder.observed(seat, obs)
		}
		if inOpening {
			continue
		}
		if !b.remote.Has(seat) {
			f.actions[seat] = f.Act(seat, obs)
			continue
		}
		// Filling the question in place saves copying it.
		b.asked[seat] = append(b.asked[seat], Question[O, A]{})
		question := &b.asked[seat][len(b.asked[seat])-1]
		question.Slot, question.Seat, question.Observation, question.Counter = f.slot, seat, obs, f.counters[seat]
		if !f.started.Has(seat) {
			stream := rng.KeyOf(seed, f.game).Seat(seat)
			question.First, question.Seed = true, stream.Uint64()
			f.started |= 1 << seat
		}
	}
}

func (b *batcher[O, A]) ask(ctx context.Context, seat int, alone bool) (*batchFault, error) {
	questions := b.asked[seat]
	if len(questions) == 0 {
		return nil, nil
	}
	switch fault, err := b.seated[seat].Answer(ctx, questions); {
	case err != nil:
		return nil, &AgentError{b.seating[seat], err}
	case fault != nil && !alone:
		return &batchFault{seat, fault}, nil
	case fault != nil:
		questions[0].Fault = fault
	}
	for i := range questions {
		question := &questions[i]
		if b.actions[question.Slot*len(b.asked)+seat] = question.Action; question.Fault != nil {
			f := b.flights[question.Slot]
			f.faults[seat], f.faulted = question.Fault, f.faulted|1<<seat
		}
	}
	b.recorder.heard(seat, questions[0].Printed)
	return nil, nil
}
