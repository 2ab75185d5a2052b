package sim

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"
)

const (
	// More games in flight would not fit in the cache of a bot that keeps an object for each.
	defaultFlights = 256
	// A wave ends in small messages about its longest games, so it should have many more games than flights.
	maxGamesPerFlight = 64
	// A small wave is nearly all such messages, so waves grow quickly while that is safe.
	maxGrowth = 16
	// Waves grow until one takes this long. That spreads the cost of a message over many turns of a quick bot, and
	// keeps progress and checkpoints frequent with a slow one.
	usualWaveTime = 200 * time.Millisecond
)

// A batcher is the Player for an arena with remote bots. It plays a wave of games with many in flight, so that each agent
// is asked about all of those at once.
type batcher[O, A any] struct {
	arena   *arena[O, A]
	local   *stepper[O, A] // for seatings in which every bot is in this process
	host    Host[O, A]     // nil unless the engines are in another process
	agents  map[agentKey[O, A]]Agent[O, A]
	flights []*flight[O, A]
	live    []*flight[O, A]
	actions []A           // those of all flights, so that an answer is stored without a visit to its flight
	current *flight[O, A] // whom to ask about a panic
	// The games in the next wave, and the most in flight that have not overwhelmed a bot.
	width, ceiling int
	dealt          int // games of the wave under way
	played         int64
	spent          time.Duration
	recorder       *recorder[O, A] // set for a replay

	maxProcesses int              // 0 for no limit
	recent       []agentKey[O, A] // under that limit, the agents with a process; the last was seated last

	seating    []int
	remote     Seats
	inProcess  Seats // the remote seats whose agents are also Bots
	maxFlights int   // 1 unless every remote bot at the table can follow many games
	seated     []Agent[O, A]
	asked      [][]Question[O, A] // by seat
}

// An agentKey names a bot's first, second, ... seat at a table, so that moving to another seat needs no new agent.
type agentKey[O, A any] struct {
	remote *Remote[O, A]
	nth    int
}

// A batchFault is a fault that may be that of any of several games.
type batchFault struct {
	seat  int
	fault *Fault
}

func newBatcher[O, A any](a *arena[O, A]) *batcher[O, A] {
	b := &batcher[O, A]{
		arena: a, local: newStepper(a), agents: map[agentKey[O, A]]Agent[O, A]{}, width: 1, ceiling: math.MaxInt,
		seated: make([]Agent[O, A], a.game.Seats), asked: make([][]Question[O, A], a.game.Seats), maxProcesses: a.maxProcesses(),
	}
	if b.local.mayHoldCounts = true; a.game.NewHost != nil {
		b.host = a.game.NewHost()
	}
	return b
}

// Grain grows as the bots prove quick. It heeds the mean over all seatings, since a caller may play a range in each.
func (b *batcher[O, A]) Grain() uint64 {
	perGame := max(b.spent/time.Duration(b.played+1), 1)
	if b.maxProcesses > 0 {
		return uint64(min(max(evictingTime/perGame, 1), evictingGrain))
	}
	return uint64(max(min(int64(b.width), int64(2*b.waveTime()/perGame)), 1))
}

func (b *batcher[O, A]) Close() error {
	var errs []error
	for _, agent := range b.agents {
		errs = append(errs, agent.Close())
	}
	if b.host != nil {
		errs = append(errs, b.host.Close())
	}
	clear(b.agents)
	b.seating, b.recent = nil, nil
	return errors.Join(errs...)
}

func (b *batcher[O, A]) Play(ctx context.Context, seed, first uint64, seating []int, out []Outcome) error {
	if err := b.sit(seating); err != nil {
		return err
	}
	if b.remote == 0 && b.host == nil {
		return b.local.Play(ctx, seed, first, seating, out)
	}
	play, stopsEarly := b.playWave, ctx.Value(noEarlyStopKey{}) == nil
	if b.inProcess == b.remote && b.host == nil {
		play = b.playInProcess
	}
	for len(out) > 0 {
		start := time.Now()
		games, err := play(ctx, seed, first, out)
		for seats := b.remote; seats != 0 && err == nil && stopsEarly; seats = seats.Rest() {
			entrant := b.entrant(seats.First())
			err = entrant.Remote.record.add(entrant.Name, first, seating, seats.First(), out[:games])
		}
		if err != nil {
			return err
		}
		b.played, b.spent = b.played+int64(games), b.spent+time.Since(start)
		first, out = first+uint64(games), out[games:]
	}
	return nil
}

// playInProcess treats the agents as Bots, and plays up to the end of the first game in which one forfeits.
func (b *batcher[O, A]) playInProcess(ctx context.Context, seed, first uint64, out []Outcome) (games int, err error) {
	err = b.local.Play(ctx, seed, first, b.seating, out)
	if failure, ok := errors.AsType[*PanicError](err); ok && failure.Seat != NoSeat && b.remote.Has(failure.Seat) {
		if _, forfeits := failure.Value.(*Fault); forfeits {
			games = int(failure.Game - first)
			_, err = b.wave(ctx, seed, failure.Game, out[games:games+1])
			return games + 1, err
		}
	}
	return len(out), err
}

// playWave plays as many of the games as the bots have proved quick enough for.
func (b *batcher[O, A]) playWave(ctx context.Context, seed, first uint64, out []Outcome) (games int, err error) {
	games, start := 1, time.Now()
	if b.maxFlights > 1 {
		games = min(b.width, len(out))
	}
	fault, err := b.wave(ctx, seed, first, out[:games])
	if fault != nil {
		games = b.dealt
		return games, b.trace(ctx, seed, first, out[:games], fault)
	}
	// Waves stay small while a bot forfeits most games, so that one that is hopeless is stopped early.
	if b.maxFlights > 1 && (games < maxGrowth || 4*forfeits(out[:games]) < 3*games) {
		b.pace(games, time.Since(start))
	}
	return games, err
}

// forfeits counts the games that have a fault.
func forfeits(out []Outcome) (games int) {
	for i := range out {
		for seat := range out[i].Seats {
			if out[i].Seats[seat].Fault != nil {
				games++
				break
			}
		}
	}
	return games
}

func (b *batcher[O, A]) entrant(seat int) *Entrant[O, A] { return &b.arena.entrants[b.seating[seat]] }

func (b *batcher[O, A]) sit(seating []int) error {
	if b.seating != nil && slices.Equal(seating, b.seating) {
		return nil
	}
	if err := b.arena.checkSeating(seating); err != nil {
		return err
	}
	b.seating, b.remote, b.inProcess, b.maxFlights = append(b.seating[:0], seating...), 0, 0, math.MaxInt
	clear(b.local.agents)
	if b.local.seating = nil; b.host != nil {
		b.maxFlights = defaultFlights
	}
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
		b.use(key)
		b.seated[seat], b.remote = b.agents[key], b.remote|1<<seat
		b.maxFlights = min(b.maxFlights, cmp.Or(max(key.remote.Flights, 0), defaultFlights))
		if !key.remote.Batch {
			b.maxFlights = 1
			if bot, ok := b.agents[key].(Bot[O, A]); ok {
				b.local.agents[seat], b.inProcess = bot, b.inProcess|1<<seat
			}
		}
	}
	return b.evict()
}

// waveTime is longer for bots that ask for many flights, since each of their messages has a high fixed cost.
func (b *batcher[O, A]) waveTime() time.Duration {
	if b.remote != 0 && b.maxFlights > defaultFlights {
		return 3 * usualWaveTime
	}
	return usualWaveTime
}

// pace sizes the next wave by the time that this one took.
func (b *batcher[O, A]) pace(size int, took time.Duration) {
	if limit := b.waveTime(); took < limit {
		growth := int(min(max(limit/max(took, 1), 2), maxGrowth))
		b.width = min(max(b.width, growth*size), maxGamesPerFlight*b.maxFlights)
	} else if took > 4*limit {
		b.width = max(size/2, 1)
	}
}

// trace finds the game at fault by playing alone, from its start, each game that a wave left unfinished.
func (b *batcher[O, A]) trace(ctx context.Context, seed, first uint64, out []Outcome, trouble *batchFault) error {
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
	inFlight := min(len(out), b.maxFlights)
	if b.width = max(inFlight/4, 1); !found {
		b.ceiling = max(min(inFlight, b.ceiling)/2, 1)
		if tell := b.entrant(trouble.seat).Remote.Untraced; tell != nil {
			tell(*trouble.fault)
		}
	}
	return nil
}
