package sim

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/playout/playout/rng"
)

const (
	// More games in flight would not fit in the cache, the bot's own least of all.
	maxFlights = 256
	// A wave ends in small messages about its longest games, so it should have many more games than flights.
	maxWave = 4096
	// Waves double until one takes this long. That spreads the cost of a message over many turns of a quick bot, and
	// keeps progress and checkpoints frequent with a slow one.
	waveTime = 200 * time.Millisecond
)

// A batcher is the Player for an arena with remote bots. It plays a wave of games with many in flight, so that each agent
// is asked about all of those at once.
type batcher[O, A any] struct {
	arena   *arena[O, A]
	local   *stepper[O, A] // for seatings of Go bots alone
	agents  map[agentKey[O, A]]Agent[O, A]
	flights []*flight[O, A]
	live    []*flight[O, A]
	current *flight[O, A] // whom to ask about a panic
	// The games in the next wave, and the most in flight that have not overwhelmed a bot.
	width, ceiling int
	dealt          int // games of the wave under way
	played         int64
	spent          time.Duration
	recorder       *recorder[O, A] // set for a replay

	seating []int
	remote  Seats
	batch   bool // every remote bot at the table can follow many games
	seated  []Agent[O, A]
	asked   [][]Question[O, A] // by seat
}

// An agentKey names a bot's first, second, ... seat at a table, so that moving to another seat needs no new agent.
type agentKey[O, A any] struct {
	remote *Remote[O, A]
	nth    int
}

// A flight plays one game of a wave after another, with its own engine and Go bots.
type flight[O, A any] struct {
	*stepper[O, A]
	slot                     int
	acting, started, faulted Seats
	faults                   []*Fault // by seat
}

// A mishap is a fault that may be that of any of several games.
type mishap struct {
	seat  int
	fault *Fault
}

func newBatcher[O, A any](a *arena[O, A]) *batcher[O, A] {
	return &batcher[O, A]{
		arena: a, local: newStepper(a), agents: map[agentKey[O, A]]Agent[O, A]{}, width: 1, ceiling: maxFlights,
		seated: make([]Agent[O, A], a.game.Seats), asked: make([][]Question[O, A], a.game.Seats),
	}
}

// Grain grows as the bots prove quick. It heeds the mean over all seatings, since a caller may play a range in each.
func (b *batcher[O, A]) Grain() uint64 {
	perGame := max(b.spent/time.Duration(b.played+1), 1)
	return uint64(max(min(int64(b.width), int64(2*waveTime/perGame)), 1))
}

func (b *batcher[O, A]) Close() error {
	var errs []error
	for _, agent := range b.agents {
		errs = append(errs, agent.Close())
	}
	clear(b.agents)
	b.seating = nil
	return errors.Join(errs...)
}

func (b *batcher[O, A]) Play(ctx context.Context, seed, first uint64, seating []int, out []Outcome) error {
	if err := b.sit(seating); err != nil {
		return err
	}
	if b.remote == 0 {
		return b.local.Play(ctx, seed, first, seating, out)
	}
	for len(out) > 0 {
		size, start := 1, time.Now()
		if b.batch {
			size = min(b.width, len(out))
		}
		trouble, err := b.wave(ctx, seed, first, out[:size])
		if trouble != nil {
			size = b.dealt
			err = b.trace(ctx, seed, first, out[:size], trouble)
		} else if b.batch {
			b.pace(size, time.Since(start))
		}
		for seats := b.remote; seats != 0 && err == nil; seats = seats.Rest() {
			entrant := b.entrant(seats.First())
			err = entrant.Remote.record.add(entrant.Name, first, seating, seats.First(), out[:size])
		}
		if err != nil {
			return err
		}
		b.played, b.spent = b.played+int64(size), b.spent+time.Since(start)
		first, out = first+uint64(size), out[size:]
	}
	return nil
}

func (b *batcher[O, A]) entrant(seat int) *Entrant[O, A] { return &b.arena.entrants[b.seating[seat]] }

func (b *batcher[O, A]) sit(seating []int) error {
	if b.seating != nil && slices.Equal(seating, b.seating) {
		return nil
	}
	if err := b.arena.checkSeating(seating); err != nil {
		return err
	}
	b.seating, b.remote, b.batch = append(b.seating[:0], seating...), 0, true
	for seat := range seating {
		key := agentKey[O, A]{remote: b.entrant(seat).Remote}
		if key.remote == nil {
			continue
		}
		for earlier := range seat {
			if b.entrant(earlier).Remote == key.remote {
				key.nth++
			}
		}
		if b.agents[key] == nil {
			b.agents[key] = key.remote.NewAgent(b.recorder != nil)
		}
		b.seated[seat], b.remote, b.batch = b.agents[key], b.remote|1<<seat, b.batch && key.remote.Batch
	}
	return nil
}

// pace sizes the next wave by the time that this one took.
func (b *batcher[O, A]) pace(size int, took time.Duration) {
	if took < waveTime {
		b.width = min(max(b.width, 2*size), maxWave)
	} else if took > 4*waveTime {
		b.width = max(size/2, 1)
	}
}

// trace finds the game at fault by playing alone, from its start, each game that a wave left unfinished.
func (b *batcher[O, A]) trace(ctx context.Context, seed, first uint64, out []Outcome, trouble *mishap) error {
	var unfinished []int
	for _, f := range b.live {
		unfinished = append(unfinished, int(f.game-first))
	}
	slices.Sort(unfinished)
	found := false
	for _, i := range unfinished {
		if _, err := b.wave(ctx, seed, first+uint64(i), out[i:i+1]); err != nil {
			return err
		}
		fault := out[i].Seats[trouble.seat].Fault
		found = found || fault != nil && fault.Kind == trouble.fault.Kind
	}
	if b.width = max(min(len(out), maxFlights)/4, 1); !found {
		b.ceiling = max(min(len(out), b.ceiling)/2, 1)
		if tell := b.entrant(trouble.seat).Remote.Untraced; tell != nil {
			tell(*trouble.fault)
		}
	}
	return nil
}

// wave plays games first, first+1, ... to their ends. After a mishap, which a lone game never has, only b.dealt games
// were begun, and b.live holds those that are unfinished.
func (b *batcher[O, A]) wave(ctx context.Context, seed, first uint64, out []Outcome) (trouble *mishap, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = b.current.panicked(value)
		}
	}()
	if err := b.board(seed, first, min(len(out), b.ceiling)); err != nil {
		return nil, err
	}
	for b.retire(seed, first, out); len(b.live) > 0; b.retire(seed, first, out) {
		for _, b.current = range b.live {
			b.observe(b.current, seed)
		}
		for seats := b.remote; seats != 0; seats = seats.Rest() {
			if trouble, err := b.ask(ctx, seats.First(), len(out) == 1); trouble != nil || err != nil {
				return trouble, err
			}
		}
		for _, b.current = range b.live {
			b.recorder.chose(b.current.actions, b.current.faults)
			b.current.apply()
			b.recorder.endStep()
		}
	}
	return nil, nil
}

// board deals the first games of a wave.
func (b *batcher[O, A]) board(seed, first uint64, games int) error {
	b.grow(games)
	b.live, b.dealt = append(b.live[:0], b.flights[:games]...), 0
	for _, f := range b.live {
		b.current, f.game = f, first+uint64(b.dealt)
		if err := f.sit(b.seating); err != nil {
			return err
		}
		b.deal(f, seed, first)
	}
	return nil
}

// deal gives a flight the wave's next game.
func (b *batcher[O, A]) deal(f *flight[O, A], seed, first uint64) {
	f.started = 0
	clear(f.faults)
	f.reset(seed, first+uint64(b.dealt))
	b.dealt++
	b.recorder.dealt()
}

func (b *batcher[O, A]) grow(games int) {
	for slot := len(b.flights); slot < games; slot++ {
		f := &flight[O, A]{stepper: newStepper(b.arena), slot: slot, faults: make([]*Fault, b.arena.game.Seats)}
		b.flights = append(b.flights, f)
	}
}

// retire takes the outcomes of the games that are over, deals others in their place, and readies all for a step.
func (b *batcher[O, A]) retire(seed, first uint64, out []Outcome) {
	for seat := range b.asked {
		b.asked[seat] = b.asked[seat][:0]
	}
	b.live = slices.DeleteFunc(b.live, func(f *flight[O, A]) bool {
		b.current, f.faulted = f, 0
		for f.acting = f.engine.Acting(); f.acting == 0; f.acting = f.engine.Acting() {
			outcome := &out[f.game-first]
			f.engine.Outcome(outcome)
			for seat, fault := range f.faults {
				outcome.Seats[seat].Fault = fault
			}
			if b.dealt == len(out) {
				return true
			}
			b.deal(f, seed, first)
		}
		return false
	})
}

// observe lets a game's Go bots choose, and adds a question for each of the others.
func (b *batcher[O, A]) observe(f *flight[O, A], seed uint64) {
	for acting := f.acting; acting != 0; acting = acting.Rest() {
		seat := acting.First()
		f.observe(seat)
		b.recorder.observed(seat, &f.obs[seat])
		if !b.remote.Has(seat) {
			f.act(seat)
			continue
		}
		question := Question[O, A]{Slot: f.slot, First: !f.started.Has(seat), Seat: seat, Observation: &f.obs[seat]}
		if question.First {
			stream := rng.KeyOf(seed, f.game).Seat(seat)
			question.Seed = stream.Uint64()
		}
		b.asked[seat] = append(b.asked[seat], question)
	}
	f.started |= f.acting
}

func (b *batcher[O, A]) ask(ctx context.Context, seat int, alone bool) (*mishap, error) {
	questions := b.asked[seat]
	if len(questions) == 0 {
		return nil, nil
	}
	switch fault, err := b.seated[seat].Answer(ctx, questions); {
	case err != nil:
		return nil, err
	case fault != nil && !alone:
		return &mishap{seat, fault}, nil
	case fault != nil:
		questions[0].Fault = fault
	}
	for i := range questions {
		question := &questions[i]
		f := b.flights[question.Slot]
		if f.actions[seat] = question.Action; question.Fault != nil {
			f.faults[seat], f.faulted = question.Fault, f.faulted|1<<seat
		}
		b.recorder.heard(seat, question.Printed)
	}
	return nil, nil
}

func (f *flight[O, A]) apply() {
	for seats := f.faulted; seats != 0; seats = seats.Rest() {
		// One forfeit may have ended the game for all.
		if f.engine.Acting().Has(seats.First()) {
			f.engine.Forfeit(seats.First())
		}
	}
	if f.faulted == 0 || f.engine.Acting()&f.acting&^f.faulted != 0 {
		f.engine.Apply(f.actions)
	}
}
