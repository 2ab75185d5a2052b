package sim_test

import (
	"context"
	"errors"
	"reflect"
	"sync/atomic"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

type caveQuestion = sim.Question[wumpus.Observation, wumpus.Action]

// pacer takes each exit in turn, so its play shows whether it has kept count of the right game's rounds.
type pacer struct{ rounds int }

func (p *pacer) Reset(int, rng.Stream) { p.rounds = 0 }

func (p *pacer) Act(obs *wumpus.Observation) wumpus.Action {
	p.rounds++
	return wumpus.Action{Shoot: obs.SensesQuarry() && obs.Arrows > 0, Room: obs.LegalMoves[p.rounds%len(obs.LegalMoves)]}
}

var localPacer = wumpus.Entrant{Name: "pacer", New: func() wumpus.Bot { return &pacer{} }}

// A stage makes pacers that play as remote bots, and fail as it says.
type stage struct {
	raises, crashes func(*caveQuestion, int) bool // given the size of the message
	made, closed    atomic.Int64
	widest          atomic.Int64
	untraced        atomic.Int64
}

func (s *stage) entrant(batch bool) wumpus.Entrant {
	return wumpus.Entrant{Name: "pacer", Remote: &sim.Remote[wumpus.Observation, wumpus.Action]{
		Batch: batch,
		NewAgent: func(bool) sim.Agent[wumpus.Observation, wumpus.Action] {
			s.made.Add(1)
			return &remotePacer{s, map[int]*pacer{}}
		},
		Untraced: func(sim.Fault) { s.untraced.Add(1) },
	}}
}

type remotePacer struct {
	*stage
	games map[int]*pacer
}

func (r *remotePacer) Answer(_ context.Context, questions []caveQuestion) (*sim.Fault, error) {
	r.widest.Store(max(r.widest.Load(), int64(len(questions))))
	for i := range questions {
		q := &questions[i]
		if q.First {
			r.games[q.Slot] = &pacer{}
		}
		q.Action = r.games[q.Slot].Act(q.Observation)
		if r.crashes != nil && r.crashes(q, len(questions)) {
			clear(r.games)
			return &sim.Fault{Kind: sim.FaultCrash}, nil
		}
		if r.raises != nil && r.raises(q, len(questions)) {
			q.Fault = &sim.Fault{Kind: sim.FaultException}
		}
	}
	return nil, nil
}

func (r *remotePacer) Close() error {
	r.closed.Add(1)
	return nil
}

func inRoom7(q *caveQuestion, _ int) bool { return q.Observation.Room == 7 }

func caveArena(t *testing.T, mode wumpus.Mode, seats int, entrants ...wumpus.Entrant) sim.Arena {
	t.Helper()
	game, err := wumpus.New(wumpus.Standard(mode, seats))
	if err != nil {
		t.Fatal(err)
	}
	arena, err := sim.NewArena(game, entrants...)
	if err != nil {
		t.Fatal(err)
	}
	return arena
}

func playSeatings(t *testing.T, arena sim.Arena, games int, seatings ...[]int) (all []sim.Outcome) {
	t.Helper()
	player, err := arena.NewPlayer()
	if err != nil {
		t.Fatal(err)
	}
	for _, seating := range seatings {
		out := sim.NewOutcomes(games, len(seating))
		if err := player.Play(t.Context(), 1, 0, seating, out); err != nil {
			t.Fatal(err)
		}
		all = append(all, out...)
	}
	if err := player.Close(); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestRemoteBotsPlayAsGoBotsDo(t *testing.T) {
	seatings := [][]int{{0, 1, 0}, {1, 0, 1}, {1, 1, 1}, {1, 0, 0}}
	want := playSeatings(t, caveArena(t, wumpus.PVP, 3, localPacer, wumpus.Random()), 1100, seatings...)
	for _, batch := range []bool{false, true} {
		var s stage
		got := playSeatings(t, caveArena(t, wumpus.PVP, 3, s.entrant(batch), wumpus.Random()), 1100, seatings...)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("batch %v: the outcomes differ", batch)
		}
		if s.made.Load() != 2 || s.closed.Load() != 2 || (s.widest.Load() > 1) != batch {
			t.Errorf("batch %v: %d agents made and %d closed, up to %d questions at once",
				batch, s.made.Load(), s.closed.Load(), s.widest.Load())
		}
	}
}

func TestAFaultForfeitsItsOwnGameAlone(t *testing.T) {
	const games = 1500
	seating, healthy := []int{0, 1}, caveArena(t, wumpus.PVP, 2, localPacer, wumpus.Cautious())
	want := playSeatings(t, healthy, games, seating)
	for kind, s := range map[string]*stage{sim.FaultCrash: {crashes: inRoom7}, sim.FaultException: {raises: inRoom7}} {
		arena, faults := caveArena(t, wumpus.PVP, 2, s.entrant(true), wumpus.Cautious()), 0
		for game, got := range playSeatings(t, arena, games, seating) {
			if !standsInRoom7(t, healthy, uint64(game)) {
				if !reflect.DeepEqual(got, want[game]) {
					t.Fatalf("%s: game %d is %+v, want %+v", kind, game, got, want[game])
				}
				continue
			}
			faults++
			if mine := got.Seats[0]; mine.Fault == nil || mine.Fault.Kind != kind || mine.Score != 0 || got.Seats[1].Fault != nil {
				t.Fatalf("%s: game %d is %+v, want a forfeit by seat 0", kind, game, got)
			}
			replay, err := arena.Replay(t.Context(), 1, uint64(game), seating)
			if err != nil || replay.Length != got.Length || replay.Steps[got.Length-1].Turns[0].Fault == nil {
				t.Fatalf("%s: the replay of game %d does not end in the fault (%v)", kind, game, err)
			}
		}
		if faults == 0 || s.untraced.Load() != 0 {
			t.Errorf("%s: %d faults, and %d that were not traced", kind, faults, s.untraced.Load())
		}
	}
}

func standsInRoom7(t *testing.T, arena sim.Arena, game uint64) bool {
	replay, err := arena.Replay(t.Context(), 1, game, []int{0, 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range replay.Steps {
		if turn := step.Turns[0]; turn.Seat == 0 && turn.Knew[:len("in room 7 ")] == "in room 7 " {
			return true
		}
	}
	return false
}

func TestARareCrashIsTracedInTheMiddleOfALongWave(t *testing.T) {
	rare := func(q *caveQuestion, _ int) bool { return q.First && q.Seed%1000 == 0 }
	crashed := playSeatings(t, caveArena(t, wumpus.SP, 1, (&stage{crashes: rare}).entrant(true)), 20_000, []int{0})
	raised := playSeatings(t, caveArena(t, wumpus.SP, 1, (&stage{raises: rare}).entrant(true)), 20_000, []int{0})
	for game := range crashed {
		if crashed[game].Digest(0) != raised[game].Digest(0) {
			t.Fatalf("game %d is %+v, want %+v", game, crashed[game], raised[game])
		}
	}
}

func TestABotThatLargeMessagesOverwhelmGetsSmallerOnes(t *testing.T) {
	s := &stage{crashes: func(_ *caveQuestion, size int) bool { return size > 10 }}
	got := playSeatings(t, caveArena(t, wumpus.SP, 1, s.entrant(true)), 1000, []int{0})
	if want := playSeatings(t, caveArena(t, wumpus.SP, 1, localPacer), 1000, []int{0}); !reflect.DeepEqual(got, want) {
		t.Error("the outcomes differ")
	}
	if s.untraced.Load() != 1 {
		t.Errorf("told of %d untraced faults, want 1", s.untraced.Load())
	}
}

func TestOnlyAHopelessBotEndsTheRun(t *testing.T) {
	for percent, hopeless := range map[uint64]bool{100: true, 96: true, 50: false} {
		s := &stage{raises: func(q *caveQuestion, _ int) bool { return q.First && q.Seed%100 < percent }}
		result, err := sim.Run(t.Context(), sim.Job{Arena: caveArena(t, wumpus.SP, 1, s.entrant(true)), Seed: 1, Games: 5000}, 1)
		faulty, stopped := errors.AsType[*sim.FaultyError](err)
		if stopped != hopeless || stopped && (faulty.Games > 200 || faulty.Fault.Kind != sim.FaultException) {
			t.Errorf("%d%% faults: %v", percent, err)
		}
		if faults := result.Seats[0].Faults; !hopeless && (faults < 2300 || faults > 2700) {
			t.Errorf("%d faults counted in 5000 games, want about half", faults)
		}
	}
}

type panicker struct{ pacer }

func (p *panicker) Act(obs *wumpus.Observation) wumpus.Action {
	if obs.Room == 7 {
		panic("room 7")
	}
	return p.pacer.Act(obs)
}

func TestAGoBotsPanicIsBlamedBesideARemoteBot(t *testing.T) {
	bad := wumpus.Entrant{Name: "bad", New: func() wumpus.Bot { return &panicker{} }}
	arena := caveArena(t, wumpus.PVP, 2, new(stage).entrant(true), bad)
	_, err := sim.Run(t.Context(), sim.Job{Arena: arena, Seed: 1, Games: 1000}, 1)
	failure, ok := errors.AsType[*sim.PanicError](err)
	if !ok || failure.Bot != "bad" || failure.Seat != 1 {
		t.Fatalf("got %v", err)
	}
	if _, err := arena.Replay(t.Context(), 1, failure.Game, []int{0, 1}); err == nil {
		t.Errorf("game %d does not panic when it is replayed", failure.Game)
	}
}

// An inProcessPacer is an agent and a Bot, which faults in room 7.
type inProcessPacer struct {
	pacer
	answers *atomic.Int64
}

func (p *inProcessPacer) Act(obs *wumpus.Observation) wumpus.Action {
	if obs.Room == 7 {
		panic(&sim.Fault{Kind: sim.FaultException})
	}
	return p.pacer.Act(obs)
}

func (p *inProcessPacer) Answer(_ context.Context, questions []caveQuestion) (*sim.Fault, error) {
	p.answers.Add(1)
	if q := &questions[0]; q.Observation.Room == 7 {
		q.Fault = &sim.Fault{Kind: sim.FaultException}
	} else {
		q.Action = p.Act(q.Observation)
	}
	return nil, nil
}

func (*inProcessPacer) Close() error { return nil }

func TestAnAgentThatIsABotIsAskedOnlyInGamesThatItForfeits(t *testing.T) {
	var answers atomic.Int64
	inProcess := wumpus.Entrant{Name: "pacer", Remote: &sim.Remote[wumpus.Observation, wumpus.Action]{
		NewAgent: func(bool) sim.Agent[wumpus.Observation, wumpus.Action] { return &inProcessPacer{answers: &answers} },
	}}
	asked := (&stage{raises: inRoom7}).entrant(true)
	for _, seatings := range [][][]int{{{0, 1}, {1, 0}}, {{0, 0}, {0, 2}, {1, 1}}} {
		answers.Store(0)
		got := playSeatings(t, caveArena(t, wumpus.PVP, 2, inProcess, wumpus.Cautious(), asked), 500, seatings...)
		want := playSeatings(t, caveArena(t, wumpus.PVP, 2, asked, wumpus.Cautious(), asked), 500, seatings...)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("seatings %v: the outcomes differ", seatings)
		}
		rounds := 0
		for _, outcome := range got {
			if outcome.Seats[0].Fault != nil || outcome.Seats[1].Fault != nil {
				rounds += outcome.Length
			}
		}
		if len(seatings) == 2 && (rounds == 0 || answers.Load() != int64(rounds)) {
			t.Errorf("%d answers, in forfeited games of %d rounds", answers.Load(), rounds)
		}
	}
}

func TestAnAgentChoosesHowManyGamesAreInFlight(t *testing.T) {
	for flights, want := range map[int]int64{0: 256, 7: 7, 600: 600} {
		var s stage
		entrant := s.entrant(true)
		entrant.Remote.Flights = flights
		if playSeatings(t, caveArena(t, wumpus.SP, 1, entrant), 2100, []int{0}); s.widest.Load() > want || s.widest.Load() <= want/2 {
			t.Errorf("with Flights %d, up to %d questions at once", flights, s.widest.Load())
		}
	}
}
