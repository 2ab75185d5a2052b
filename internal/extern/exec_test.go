package extern_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	wumpusgame "github.com/playout/playout/games/wumpus"
	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

// Run as "BINARY bot HABIT...", the test binary is a bot.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "bot" {
		serveTestBot(os.Args[2:])
		return
	}
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	os.Exit(m.Run())
}

type testTurn struct {
	Observation wumpus.Observation
}

// unlucky is where a test bot shows its bad habit. It is rare enough that most games never meet it.
func unlucky(o *wumpus.Observation) bool { return o.Room == 7 && o.Pits }

func serveTestBot(habits []string) {
	batch, in := slices.Contains(habits, "batch"), bufio.NewReader(os.Stdin)
	_, _ = in.ReadBytes('\n')
	if slices.Contains(habits, "buffered") {
		_, _ = in.ReadBytes('\n')
	}
	fmt.Printf(`{"protocol":1,"batch":%v}`+"\r\n", batch)
	for {
		line, err := in.ReadString('\n')
		if err != nil {
			return
		}
		if !batch {
			line = "[" + line + "]"
		}
		var turns []testTurn
		_ = json.Unmarshal([]byte(line), &turns)
		var answers []string
		for _, turn := range turns {
			answers = append(answers, testAnswer(&turn.Observation, habits[0]))
		}
		if line = strings.Join(answers, ", "); batch {
			line = "[" + line + "]"
		}
		fmt.Println(line)
	}
}

func testAnswer(o *wumpus.Observation, habit string) string {
	action, _ := json.Marshal(wumpus.Action{Shoot: o.Wumpus && o.Arrows > 0, Room: o.LegalMoves[o.Room%len(o.LegalMoves)]})
	if unlucky(o) {
		switch habit {
		case "raises":
			return `{"error":"out of luck"}`
		case "crashes":
			fmt.Fprintln(os.Stderr, "last words")
			os.Exit(3)
		case "hangs":
			time.Sleep(time.Hour)
		case "floods", "rambles":
			for stream := map[string]*os.File{"floods": os.Stderr, "rambles": os.Stdout}[habit]; ; {
				fmt.Fprint(stream, strings.Repeat("x", 1<<16))
			}
		case "chatters":
			fmt.Println("debugging")
		case "mumbles":
			return `{"action":{"shoot":true}}`
		case "prints":
			fmt.Fprint(os.Stderr, "in room 7")
		}
	}
	return fmt.Sprintf(`{"action":%s}`, action)
}

func testBot(habits string) string { return fmt.Sprintf(`exec:"%s" bot %s`, os.Args[0], habits) }

func open(t *testing.T, game *wumpus.Game, text string, options extern.Options) (wumpus.Entrant, error) {
	ref, err := botref.Parse(text)
	if err != nil {
		return wumpus.Entrant{}, err
	}
	options.Adapters = []extern.Adapter{extern.Adapter(wumpusgame.Game.Adapters[0])}
	return extern.Open(t.Context(), game, ref, options)
}

func openArena(t *testing.T, mode wumpus.Mode, timeout time.Duration, names ...string) (sim.Arena, error) {
	t.Helper()
	settings := wumpus.Standard(mode, len(names))
	settings.RoundCap = 30
	game, err := wumpus.New(settings)
	if err != nil {
		t.Fatal(err)
	}
	var entrants []wumpus.Entrant
	for _, name := range names {
		entrant, err := open(t, game, name, extern.Options{Settings: settings, MoveTimeout: timeout})
		if err != nil {
			return nil, err
		}
		entrants = append(entrants, entrant)
	}
	return sim.NewArena(game, entrants...)
}

func solo(t *testing.T, timeout time.Duration, name string) sim.Arena {
	t.Helper()
	arena, err := openArena(t, wumpus.SP, timeout, name)
	if err != nil {
		t.Fatal(err)
	}
	return arena
}

func outcomes(t *testing.T, arena sim.Arena, games int) []sim.Outcome {
	t.Helper()
	player, _ := arena.NewPlayer()
	out := sim.NewOutcomes(games, 1)
	if err := errors.Join(player.Play(t.Context(), 1, 0, []int{0}, out), player.Close()); err != nil {
		t.Fatal(err)
	}
	return out
}

func firstFault(t *testing.T, out []sim.Outcome) int {
	t.Helper()
	game := slices.IndexFunc(out, func(o sim.Outcome) bool { return o.Seats[0].Fault != nil })
	if game < 0 {
		t.Fatal("no game has a fault")
	}
	return game
}

func TestFaultsForfeitTheirOwnGames(t *testing.T) {
	const games = 100
	healthy := outcomes(t, solo(t, time.Minute, testBot("behaves")), games)
	marked := outcomes(t, solo(t, time.Minute, testBot("raises")), games)
	firstFault(t, marked)
	for _, c := range []struct{ habit, kind, detail string }{
		{"raises", sim.FaultException, "out of luck"},
		{"crashes", sim.FaultCrash, "exit status 3)\nlast words"},
		{"hangs", sim.FaultTimeout, "no answer within 1s"},
		{"floods", sim.FaultFlood, "printed more than 1 MiB"},
		{"rambles", sim.FaultFlood, "a line of more than 4 MiB"},
		{"chatters", sim.FaultGarbage, `"debugging"`},
		{"mumbles", sim.FaultGarbage, `it has no "room"`},
	} {
		for _, habits := range []string{c.habit, c.habit + " batch"} {
			t.Run(habits, func(t *testing.T) {
				t.Parallel()
				timeout := time.Minute
				if c.kind == sim.FaultTimeout {
					timeout = time.Second
				}
				for game, got := range outcomes(t, solo(t, timeout, testBot(habits)), games) {
					fault := got.Seats[0].Fault
					if marked[game].Seats[0].Fault == nil {
						if !reflect.DeepEqual(got, healthy[game]) {
							t.Errorf("game %d is %+v (%v), want %+v", game, got, fault, healthy[game])
						}
					} else if fault == nil || fault.Kind != c.kind || !strings.Contains(fault.Detail, c.detail) {
						t.Errorf("game %d has fault %+v, want %s with %q", game, fault, c.kind, c.detail)
					}
				}
			})
		}
	}
}

func TestReplayPutsPrintsInTheirTurns(t *testing.T) {
	game := firstFault(t, outcomes(t, solo(t, time.Minute, testBot("raises")), 100))
	replay, err := solo(t, time.Minute, testBot("prints batch")).Replay(t.Context(), 1, uint64(game), []int{0})
	if err != nil {
		t.Fatal(err)
	}
	printed := 0
	for _, step := range replay.Steps {
		var o wumpus.Observation
		turn := step.Turns[0]
		if err := json.Unmarshal(turn.Observation, &o); err != nil || (turn.Printed == "in room 7") != unlucky(&o) {
			t.Errorf("step %d printed %q %s (%v)", step.Number, turn.Printed, turn.Knew, err)
		}
		printed += len(turn.Printed)
	}
	if printed == 0 {
		t.Error("nothing was printed")
	}
}

func TestAMissingFlushIsNamed(t *testing.T) {
	defer func(usual time.Duration) { *extern.StartTime = usual }(*extern.StartTime)
	*extern.StartTime = time.Second
	if _, err := openArena(t, wumpus.SP, time.Second, testBot("buffered")); err == nil || !strings.Contains(err.Error(), "flush") {
		t.Errorf("got %v", err)
	}
}

func TestCancellingIsNoFault(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	result, err := sim.Run(ctx, sim.Job{Arena: solo(t, time.Hour, testBot("hangs batch")), Seed: 1, Games: 1000}, 2)
	if !errors.Is(err, context.DeadlineExceeded) || result.Seats[0].Faults != 0 {
		t.Errorf("got %v, with %d faults", err, result.Seats[0].Faults)
	}
}
