package serve

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// In dice, two seats take turns to guess a roll, four times each. A seat sees the last roll, and scores its right guesses.
type dice struct {
	random     rng.Stream
	turn, last int
	scores     [2]int64
}

func (d *dice) Reset(seed, game uint64) {
	*d = dice{random: rng.KeyOf(seed, game).Chance()}
}

func (d *dice) Acting() sim.Seats {
	if d.turn == 8 {
		return 0
	}
	return 1 << (d.turn % 2)
}

func (d *dice) Observe(_ int, obs *int) { *obs = d.last }

func (d *dice) Apply(guesses []int) {
	if d.last = d.random.Below(3); guesses[d.turn%2] == d.last {
		d.scores[d.turn%2]++
	}
	d.turn++
}

func (d *dice) Forfeit(seat int)            { d.turn, d.scores[1-seat] = 8, d.scores[1-seat]+10 }
func (d *dice) Score(seat int) int64        { return d.scores[seat] }
func (d *dice) Clone() sim.Engine[int, int] { return new(*d) }

func (d *dice) Outcome(out *sim.Outcome) {
	out.Seats[0], out.Seats[1] = sim.SeatOutcome{Score: d.scores[0] - d.scores[1]}, sim.SeatOutcome{Score: d.scores[1]}
}

func diceGame() *sim.Game[int, int] {
	return &sim.Game[int, int]{
		Info:      sim.Info{Name: "dice", Rules: 1, Seats: 2, Unit: 2, Endings: []string{"done"}},
		NewEngine: func() sim.Engine[int, int] { return new(dice) },
		View: func(bool) *sim.View[int, int] {
			v := &sim.View[int, int]{
				Encode:   func(obs *int, record []byte) { record[0] = byte(*obs) },
				Discrete: &sim.Discrete[int, int]{Count: 3, Action: func(_ *int, number int) int { return number }},
			}
			v.Observation.Add(sim.Field{Name: "last", Type: sim.Uint8, Max: 2})
			return v
		},
	}
}

type botFunc func(obs int) int

func (botFunc) Reset(int, rng.Stream) {}
func (f botFunc) Act(obs *int) int    { return f(*obs) }

func goBot(act botFunc) sim.Entrant[int, int] {
	return sim.Entrant[int, int]{Name: "plain", New: func() sim.Bot[int, int] { return act }}
}

// A fragile agent guesses from all that it has seen in a game. It crashes, and forgets every game, when that sum is fatal.
type fragile struct {
	sums  map[int]int
	fatal func(sum int) bool
}

func (*fragile) Close() error { return nil }

func (f *fragile) Answer(_ context.Context, questions []sim.Question[int, int]) (*sim.Fault, error) {
	for i := range questions {
		q := &questions[i]
		if _, known := f.sums[q.Slot]; q.First {
			f.sums[q.Slot] = int(q.Seed % 7)
		} else if !known {
			return nil, errors.New("asked about a game that it has forgotten")
		}
		if f.sums[q.Slot] += *q.Observation; f.fatal(f.sums[q.Slot]) {
			clear(f.sums)
			return &sim.Fault{Kind: sim.FaultCrash, Detail: "ouch"}, nil
		}
		q.Action = f.sums[q.Slot] % 3
	}
	return nil, nil
}

func fragileBot(fatal func(int) bool) sim.Entrant[int, int] {
	return sim.Entrant[int, int]{Name: "fragile", Remote: &sim.Remote[int, int]{
		Batch: true, Flights: 25, NewAgent: func(bool) sim.Agent[int, int] { return &fragile{map[int]int{}, fatal} },
	}}
}

// A client plays seat 0 of each environment by guessing the last roll again.
type client struct {
	Batch
	buffer  []byte
	returns []float64
	notes   []string
}

func newClient(tb testing.TB, bot sim.Entrant[int, int], envs, workers int) *client {
	tb.Helper()
	batch, err := New(tb.Context(), diceGame(), []sim.Entrant[int, int]{bot}, Options{Envs: envs, Learners: 1, Workers: workers})
	if err != nil {
		tb.Fatal(err)
	}
	for env := range envs {
		batch.Seed(env, 9, uint64(env), 0)
	}
	return &client{Batch: batch, buffer: make([]byte, batch.Description().Size), returns: make([]float64, envs)}
}

func (c *client) do(ctx context.Context, commands ...Command) error {
	d := c.Description()
	for _, command := range commands {
		var actions []byte
		for env := range d.Envs {
			actions = le.AppendUint32(actions, uint32(d.Observation[0].Get(c.buffer, env)))
		}
		notes, err := c.Step(ctx, bytes.Repeat([]byte{command}, d.Envs), actions, c.buffer, nil)
		if err != nil {
			return err
		}
		c.notes = append(c.notes, notes...)
		for env := range d.Envs {
			c.returns[env] += d.Status[0].Get(c.buffer, env)
		}
	}
	return nil
}

func TestReturnsAreTheScoresOfARunEvenWithCrashes(t *testing.T) {
	const envs = 70
	bot, want := fragileBot(func(sum int) bool { return sum == 8 }), sim.NewOutcomes(envs, 2)
	arena, _ := sim.NewArena(diceGame(), goBot(func(last int) int { return last }), bot)
	player, _ := arena.NewPlayer()
	if err := player.Play(t.Context(), 9, 0, sim.InOrder(2), want); err != nil {
		t.Fatal(err)
	}
	for _, workers := range []int{1, 3} {
		c, twin := newClient(t, bot, envs, workers), newClient(t, bot, envs, 2)
		err := c.do(t.Context(), Reset, Step, Stay, Step)
		saved, saveErr := c.Save()
		copy(twin.returns, c.returns)
		err = errors.Join(err, saveErr, twin.Load(t.Context(), saved), twin.do(t.Context(), Stay, Step, Step), c.do(t.Context(), Step, Step, Step))
		if err != nil {
			t.Fatal(err)
		}
		for env, outcome := range want {
			if score := float64(outcome.Seats[0].Score) / 2; c.returns[env] != score || twin.returns[env] != score {
				t.Errorf("game %d on %d workers returns %v and its copy %v, but scores %v", env, workers, c.returns[env], twin.returns[env], score)
			}
		}
		if len(c.notes) < 3 || len(c.notes) > 5 || !strings.Contains(c.notes[0], "ouch") {
			t.Errorf("the notes are %q", c.notes)
		}
	}
}

func TestFailuresAreNamed(t *testing.T) {
	ctx, blind, crowd := t.Context(), diceGame(), fragileBot(nil)
	blind.View, crowd.Remote.Batch, crowd.Remote.Process = nil, false, true
	_, noView := New(ctx, blind, nil, Options{Envs: 1, Learners: 3})
	_, tooMany := New(ctx, diceGame(), []sim.Entrant[int, int]{crowd}, Options{Envs: maxProcesses + 1, Learners: 1})
	for cause, err := range map[string]error{
		"dice has no flat view": noView,
		"257 processes":         tooMany,
		"20 games in a row":     newClient(t, fragileBot(func(int) bool { return true }), 30, 1).do(ctx, Reset, Step),
		"bot plain in seat 1 panicked in game 0 of seed 9: oops": newClient(t, goBot(func(int) int { panic("oops") }), 4, 2).do(ctx, Reset, Step),
	} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

const savedInFormatOne = `{"format":1,"rules":1,"envs":[{"seed":9,"game":0,"actions":"AAAAAAIAAAA=","steps":2,"paid":[1],` +
	`"next":{"seed":9,"game":0,"stride":0},"check":1193269799}]}`

func TestAStateOfFormatOneLoads(t *testing.T) {
	c, fresh := newClient(t, goBot(func(int) int { return 1 }), 1, 1), newClient(t, goBot(func(int) int { return 1 }), 1, 1)
	if err := errors.Join(fresh.do(t.Context(), Reset, Step, Step, Stay), c.Load(t.Context(), []byte(savedInFormatOne)), c.do(t.Context(), Stay)); err != nil {
		saved, _ := fresh.Save()
		t.Fatalf("%v\nA batch now saves %s", err, saved)
	}
	if !bytes.Equal(c.buffer, fresh.buffer) {
		t.Error("the loaded game differs")
	}
	if err := c.Load(t.Context(), []byte(`{"format":2,"envs":{}}`)); err == nil || !strings.Contains(err.Error(), "saved in format 2") {
		t.Errorf("a later format gives %v", err)
	}
}

func converse(tb testing.TB, requests string) (replies []byte, err error) {
	tb.Helper()
	var out bytes.Buffer
	c := newClient(tb, goBot(func(int) int { return 1 }), 1, 1)
	err = Serve(tb.Context(), c, Greeting{}, nil, bufio.NewReader(strings.NewReader(requests)), &out)
	_, replies, _ = bytes.Cut(out.Bytes(), []byte("\n"))
	return replies, err
}

// After a reset, it guesses 2 and fetches the buffer.
const sampleRequests = "M\x02" + "S\x00\x01\x01\x00\x00\x00\x00" + "S\x00\x01\x00\x02\x00\x00\x00" + "B\x00"

func TestAConversationWithoutSharedMemory(t *testing.T) {
	var rolls dice
	rolls.Reset(9, 0)
	rolls.Apply([]int{2, 0})
	rolls.Apply([]int{0, 1})
	replies, err := converse(t, sampleRequests)
	if err != nil || len(replies) != 4*8+11*cacheLine {
		t.Fatalf("got %d bytes and %v", len(replies), err)
	}
	buffer := replies[4*8:]
	if reward := math.Float64frombits(le.Uint64(buffer)); reward != float64(rolls.scores[0])/2 || int(buffer[10*cacheLine]) != rolls.last {
		t.Errorf("the buffer is %x after %+v", buffer, rolls)
	}
}

func TestBadRequestsAreNamed(t *testing.T) {
	for request, cause := range map[string]string{
		"hello": "unknown request", "M": "ends within", "M\x00": "1 to 8", "B\x00": "no buffer 0", "E\x01\x00\x00\x00": "no environment 1",
		"M\x01S\x00\x00\x04\x00\x00\x00\x00": "unknown command 4", "M\x01S\x00\x00\x00\x03\x00\x00\x00": "number is 3",
		"E\x00\x00\x00\x00": "no MarshalBinary", "L\x00\x00\x00\x00\x00\x00\x00\x00": "only an engine", "P\x02\x00\x00\x00{}": "format 0",
		"F\x00\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00": "draws no picture", "P\xff\xff\xff\xff": "ends within",
	} {
		replies, err := converse(t, request)
		if !bytes.Contains(replies, []byte(cause)) && (err == nil || !strings.Contains(err.Error(), cause)) {
			t.Errorf("%q: got %q and %v, want %q", request, replies, err, cause)
		}
	}
}

func FuzzServe(f *testing.F) {
	f.Add(sampleRequests)
	f.Add("P" + string(le.AppendUint32(nil, uint32(len(savedInFormatOne)))) + savedInFormatOne + sampleRequests + "G")
	f.Fuzz(func(t *testing.T, requests string) {
		replies, err := converse(t, requests)
		if err != nil && strings.Contains(err.Error(), "panicked") {
			t.Fatal(err)
		}
		for in := bytes.NewReader(replies); in.Len() > 0; {
			if _, err := in.Seek(4, io.SeekCurrent); err != nil {
				t.Fatal(err)
			}
			if _, err := ReadState(in, math.MaxUint32, ""); err != nil {
				t.Fatalf("a reply is cut short: %.40x", replies)
			}
		}
	})
}
