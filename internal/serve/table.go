package serve

import (
	"encoding"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// A schedule names the games that an environment is yet to play.
type schedule struct {
	Seed   uint64 `json:"seed"`
	Game   uint64 `json:"game"`
	Stride uint64 `json:"stride"`
}

// An episode is all that is needed to play a game again up to where it stands, so that neither engines nor bots need
// to be able to save themselves.
type episode struct {
	Actions  []byte    `json:"actions"` // the learner's records, for each acting seat of each step
	Steps    int       `json:"steps"`   // the learner's
	Paid     []int64   `json:"paid"`    // for each of its seats
	Seed     uint64    `json:"seed"`
	Game     uint64    `json:"game"`
	Start    []byte    `json:"start,omitempty"` // the engine's saved state, if it was loaded and not dealt
	Forfeits []forfeit `json:"forfeits,omitempty"`
	Next     schedule  `json:"next"`
}

// A forfeit is a bot's fault, which is not asked for again when the game is.
type forfeit struct {
	Move int `json:"move"`
	Seat int `json:"seat"`
}

// A table is one environment. Between steps it waits for the learner, or its game is over.
type table[O, A any] struct {
	// What each step uses comes first, in as few cache lines as can be.
	acting, faulted, encoded sim.Seats // encoded: those with a record that the view can update
	moves                    int       // calls of Apply
	played                   int       // bytes of Actions
	waiting                  int       // questions without an answer
	engine                   sim.Engine[O, A]
	scorer                   sim.Scorer // like native and timed, the engine or nil
	native                   Native
	obs                      []O // by seat, like actions and players
	actions                  []A
	episode
	records []byte // the last of each of the learner's seats, if the view has Update
	players []player[O, A]
	timed   sim.Timed
	started sim.Seats
	outcome sim.Outcome
	lost    bool // an agent has forgotten the game
}

// A player is a Go bot, or a place with an agent, or both for an agent that must be Reset. The learner's has neither.
type player[O, A any] struct {
	bot   sim.Bot[O, A]
	agent *agent[O, A]
	slot  int
}

// makeTables lays their parts out in the order of the tables, so that the processor fetches them ahead.
func (s *shard[O, A]) makeTables() {
	count, seats := len(s.own), s.game.Seats
	tables, outcomes, paid := make([]table[O, A], count), sim.NewOutcomes(count, seats), make([]int64, count*len(s.seats))
	obs, actions, players := make([]O, count*seats), make([]A, count*seats), make([]player[O, A], count*seats)
	size := 0
	if s.view.Update != nil {
		size = len(s.seats) * s.recordSize
	}
	records, histories := make([]byte, count*size), make([]byte, count*2*cacheLine)
	for i := range tables {
		t := &tables[i]
		t.records, t.Actions = part(records, i, size), part(histories, i, 2*cacheLine)[:0]
		t.engine, t.outcome, t.Paid = s.game.NewEngine(), outcomes[i], part(paid, i, len(s.seats))
		t.obs, t.actions, t.players = part(obs, i, seats), part(actions, i, seats), part(players, i, seats)
		t.scorer, _ = t.engine.(sim.Scorer)
		t.timed, _ = t.engine.(sim.Timed)
		t.native, _ = t.engine.(Native)
		s.own[i] = t
	}
}

func part[T any](all []T, i, size int) []T { return all[i*size : (i+1)*size : (i+1)*size] }

// deal starts a table's next game.
func (s *shard[O, A]) deal(t *table[O, A]) {
	clear(t.Paid)
	t.episode = episode{Seed: t.Next.Seed, Game: t.Next.Game, Actions: t.Actions[:0], Paid: t.Paid, Next: t.Next}
	t.Next.Game += t.Next.Stride
	s.begin(t)
}

// begin plays a table's episode from its start.
func (s *shard[O, A]) begin(t *table[O, A]) {
	s.current = t
	t.faulted, t.encoded, t.started, t.moves, t.played, t.waiting, t.lost = 0, 0, 0, 0, 0, 0, false
	key := rng.KeyOf(t.Seed, t.Game)
	for seat := range t.players {
		if bot := t.players[seat].bot; bot != nil {
			s.botSeat = seat
			bot.Reset(seat, key.Seat(seat))
		}
	}
	s.botSeat = sim.NoSeat
	if t.Start != nil {
		if err := t.engine.(encoding.BinaryUnmarshaler).UnmarshalBinary(t.Start); err != nil {
			panic(Refusal{err})
		}
	} else if t.engine.Reset(t.Seed, t.Game); s.game.Openings > 0 {
		s.open(t, key.Seat(sim.MaxSeats))
	}
	s.advance(t)
}

// open plays the random steps that the runner does.
func (s *shard[O, A]) open(t *table[O, A], random rng.Stream) {
	var legal []A
	for range s.game.Openings {
		if t.engine.Acting() == 0 {
			return
		}
		for acting := t.engine.Acting(); acting != 0; acting = acting.Rest() {
			legal = t.engine.(sim.Lister[A]).Legal(acting.First(), legal[:0])
			t.actions[acting.First()] = rng.Pick(&random, legal)
		}
		t.engine.Apply(t.actions)
	}
}

// advance plays on until the game is over, or waits for an agent, or needs an action that the learner has yet to give.
func (s *shard[O, A]) advance(t *table[O, A]) {
	for t.acting = t.engine.Acting(); t.acting != 0; t.acting = t.engine.Acting() {
		if mine := t.acting & s.options.Learners; mine != 0 {
			if s.show(t, mine); t.played == len(t.Actions) {
				return
			}
		}
		if !s.move(t) {
			return
		}
	}
	s.finish(t)
}

func (s *shard[O, A]) show(t *table[O, A], seats sim.Seats) {
	for ; seats != 0 && t.native == nil; seats = seats.Rest() {
		s.observe(t, seats.First())
	}
}

func (s *shard[O, A]) observe(t *table[O, A], seat int) *O {
	obs := &t.obs[seat]
	if s.entrants[seat].FullView {
		t.engine.(sim.FullViewer[O]).ObserveAll(seat, obs)
	} else {
		t.engine.Observe(seat, obs)
	}
	return obs
}

// move collects the choices of all acting seats and applies them, unless it must wait for an agent.
func (s *shard[O, A]) move(t *table[O, A]) (applied bool) {
	for acting := t.acting; acting != 0; acting = acting.Rest() {
		switch seat := acting.First(); {
		case s.options.Learners.Has(seat):
			t.actions[seat] = s.decode(&t.obs[seat], t.Actions[t.played:][:s.Action.Size])
			t.played += s.Action.Size
		case t.players[seat].agent != nil:
			s.queue(t, seat)
		default:
			obs := s.observe(t, seat)
			s.botSeat = seat
			t.actions[seat], s.botSeat = t.players[seat].bot.Act(obs), sim.NoSeat
		}
	}
	if t.waiting > 0 {
		return false
	}
	t.apply()
	return true
}

// decode reads a record that has been checked.
func (b *batch[O, A]) decode(obs *O, record []byte) A {
	if b.Numbered {
		return b.view.Discrete.Action(obs, int(le.Uint32(record)))
	}
	action, _ := b.view.Decode(record)
	return action
}

func (t *table[O, A]) apply() {
	for seats := t.faulted; seats != 0; seats = seats.Rest() {
		// One forfeit may have ended the game for all.
		if t.engine.Acting().Has(seats.First()) {
			t.engine.Forfeit(seats.First())
		}
	}
	if t.faulted == 0 || t.engine.Acting()&t.acting&^t.faulted != 0 {
		t.engine.Apply(t.actions)
	}
	t.faulted = 0
	t.moves++
}

func (s *shard[O, A]) finish(t *table[O, A]) {
	t.engine.Outcome(&t.outcome)
	if t.timed != nil {
		s.show(t, s.options.Learners)
	}
	for _, f := range t.Forfeits {
		t.started &^= 1 << f.Seat
	}
	for seats := t.started; seats != 0; seats = seats.Rest() {
		p := &t.players[seats.First()]
		if finisher, ok := p.agent.Agent.(sim.Finisher); ok {
			finisher.Finish(p.slot, seats.First(), &t.outcome)
		}
	}
}

// earned returns a seat's return so far, in units of its score.
func (b *batch[O, A]) earned(t *table[O, A], seat int) int64 {
	switch byLength := b.game.Measure == sim.ShorterLength; {
	case byLength && t.acting == 0:
		return -int64(t.outcome.Length) * max(b.game.Unit, 1)
	case byLength:
		return -int64(t.Steps) * max(b.game.Unit, 1)
	case t.acting == 0:
		return t.outcome.Seats[seat].Score
	case t.scorer != nil:
		return t.scorer.Score(seat)
	}
	return 0
}
