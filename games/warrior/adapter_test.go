package warriorgame

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/warrior"
)

const (
	warriorPlayers = "testdata/players/"
	sludgeAhead    = "level: 1\ngrants: walk! attack! feel\ntime bonus: 20\n|@...s..>|"
	everyAbility   = "level: 1\ngrants: walk! attack! shoot! rescue! pivot! rest! feel look health listen\n"
)

func openPlayer(t *testing.T, game *warrior.Game, file string, settings any) (warrior.Entrant, error) {
	adapters := []extern.Adapter{extern.Adapter(python), extern.Adapter(ruby)}
	return extern.Open(t.Context(), game, botref.Ref{Text: file, Kind: botref.File, Name: file},
		extern.Options{Settings: settings, MoveTimeout: time.Minute, Adapters: adapters})
}

// warriorArena seats a player on the first level of a tower's text.
func warriorArena(t *testing.T, file, text string) (sim.Arena, error) {
	t.Helper()
	testenv.Program(t, map[string]string{".rb": "ruby", ".py": "python3"}[filepath.Ext(file)])
	tower, err := warrior.ReadTower(strings.NewReader(text))
	noError(t, err)
	floor, err := tower.Floor(1, warrior.Normal)
	noError(t, err)
	game, err := warrior.NewGame(floor)
	noError(t, err)
	settings := map[string]bool{"dark": tower.Levels[0].Dark}
	bot, err := openPlayer(t, game, file, settings)
	if err != nil {
		return nil, err
	}
	return sim.NewArena(game, bot)
}

func rubyFile(t *testing.T, source string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "player.rb")
	noError(t, os.WriteFile(file, []byte(source), 0o600))
	return file
}

func TestPlayersUseTheGemsInterface(t *testing.T) {
	for _, c := range []struct{ file, level, printed string }{
		{"reading.rb", everyAbility + "grants: bind!\n|@sS.|\n|Caw>|\nunit: 0,1 east bomb 9", "all read\n"},
		{"talks.rb", sludgeAhead, ".\nGo? [yn] false\n[1] Left\n[2] right\nChoose way by typing the number: right"},
		{"habits.rb", sludgeAhead, strings.Repeat("hello walk!\n", 3) + strings.Repeat("hello attack!\n", 3) + strings.Repeat("hello walk!\n", 4)},
		{"dark.rb", "rules: dark\n" + everyAbility + "grants: light! distance\n|@.s.>|\n|C...a|", "all read\n"},
	} {
		t.Run(c.file, func(t *testing.T) {
			arena, err := warriorArena(t, warriorPlayers+c.file, c.level)
			noError(t, err)
			replay, err := arena.Replay(t.Context(), 1, 0, sim.InOrder(1))
			noError(t, err)
			printed := ""
			for _, step := range replay.Steps {
				printed += step.Turns[0].Printed
			}
			if fault := replay.Seats[0].Fault; fault != nil || printed != c.printed {
				t.Errorf("printed %q, with the fault %v", printed, fault)
			}
			if fullView := arena.Roster()[0].FullView; fullView == (c.file == "dark.rb") {
				t.Errorf("the full view is %v", fullView)
			}
		})
	}
}

func TestPlayersSenseWhatTheGemRecorded(t *testing.T) {
	traces := testenv.ReadShared(t, "warrior/traces.jsonl")
	towers := map[string]*warrior.Tower{"beginner": warrior.Beginner(), "intermediate": warrior.Intermediate()}
	var floors []*warrior.Floor // so that the flat view has room for any of them
	for _, tower := range towers {
		for level := range tower.Levels {
			floor, err := tower.Floor(level+1, warrior.Epic)
			noError(t, err)
			floors = append(floors, floor)
		}
	}
	game, err := warrior.NewGame(floors...)
	noError(t, err)
	for file, program := range map[string]string{"senses.rb": "ruby", "senses.py": "python3"} {
		testenv.Program(t, program)
		bot, err := openPlayer(t, game, warriorPlayers+file, struct{}{})
		noError(t, err)
		agent, turns := bot.Remote.NewAgent(true), 0
		defer agent.Close()
		for line := range bytes.Lines(traces) {
			var trace struct {
				ID, Tower, Abilities string
				Level                int
				Actions              []warrior.Action
				Senses               []any
			}
			noError(t, json.Unmarshal(line, &trace))
			kit, _ := warrior.ParseKit(trace.Abilities)
			floor, err := towers[trace.Tower].Floor(trace.Level, kit)
			noError(t, err)
			state := floor.Start()
			for turn, want := range trace.Senses {
				questions := []sim.Question[warrior.Observation, warrior.Action]{{First: turn == 0, Observation: new(floor.ObserveAll(&state))}}
				fault, err := agent.Answer(t.Context(), questions)
				var got any
				if _ = json.Unmarshal([]byte(questions[0].Printed), &got); !reflect.DeepEqual(got, want) {
					t.Fatalf("%s, %s, turn %d: got %+v, %v, %v; want %v", file, trace.ID, turn+1, questions[0], fault, err, want)
				}
				floor.Step(&state, trace.Actions[turn])
				turns++
			}
		}
		if turns < 500 {
			t.Errorf("only %d turns were compared", turns)
		}
	}
}

func TestRubyMistakesNameTheirLine(t *testing.T) {
	for body, want := range map[string]string{
		"w.walk!(:up)":              "player.rb:3:in `play_turn': Unknown direction :up",
		"w.walk!(nil)":              "Unknown direction nil",
		"w.rest!(:forward)":         "wrong number of arguments for rest! (given 1, at most 0) (ArgumentError)",
		"w.bind!":                   "The warrior does not have that ability here.",
		"w.feel.unit.health = 0":    "player.rb:3:in `play_turn': RubyWarrior::Units::Sludge#health= would change the game",
		"exit":                      "SystemExit",
		`raise "\xff and the rest"`: "and the rest",
	} {
		t.Run(body, func(t *testing.T) {
			file := rubyFile(t, "class Player\n  def play_turn(w)\n    "+body+"\n  end\nend\n")
			arena, err := warriorArena(t, file, everyAbility+"|@s>|")
			noError(t, err)
			out := outcomes(t, arena, 1)[0]
			// Ruby 3.4 quotes a method's name differently.
			want := strings.Split(want, "in `play_turn': ")
			if fault := out.Seats[0].Fault; fault == nil || !strings.Contains(fault.Detail, want[0]) ||
				!strings.Contains(fault.Detail, want[len(want)-1]) || strings.Contains(fault.Detail, "<playout>") {
				t.Errorf("the fault is %+v", fault)
			}
		})
	}
}

func TestRubyFilesThatCannotRunTwice(t *testing.T) {
	const player = "class Player\n  def play_turn(w) = w.feel.to_s == 'stairs!' || w.feel.empty? ? w.walk! : w.attack!\nend\n"
	for name, source := range map[string]string{
		"alias":          "class RubyWarrior::Space; alias plain to_s; def to_s = stairs? ? 'stairs!' : plain; end",
		"alias_method":   "RubyWarrior::Space.class_eval { alias_method :plain, :to_s; def to_s = plain }",
		"sent alias":     "RubyWarrior::Space.send(:alias_method, :plain, :to_s); class RubyWarrior::Space; def to_s = plain; end",
		"removed method": "RubyWarrior::Space.remove_method(:golem?)",
		"reopened Turn":  "class RubyWarrior::Turn; def feel = raise('the owned ability comes first'); end",
		"the gem's name": "require 'ruby_warrior'; RubyWarrior::Abilities::Detonate",
	} {
		t.Run(name, func(t *testing.T) {
			arena, err := warriorArena(t, rubyFile(t, source+"\n"+player), sludgeAhead)
			noError(t, err)
			for _, out := range outcomes(t, arena, 3) {
				if !out.Seats[0].Won {
					t.Fatalf("the game is lost, with the fault %v", out.Seats[0].Fault)
				}
			}
		})
	}
}

func TestRubyFilesThatCannotStart(t *testing.T) {
	for source, want := range map[string]string{
		"class Player\n  def play_turn(w\nend\n": "player.rb:3",
		"class Hero; end":                        "must define a class Player",
		"require 'no_such_neighbour'":            "no_such_neighbour",
	} {
		if _, err := warriorArena(t, rubyFile(t, source), sludgeAhead); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func TestRubyGamesAreIndependentOfTheWorkers(t *testing.T) {
	// The global is set afresh for each game, and rand is seeded by it.
	file := rubyFile(t, "\ufeff$turns = 0\r\nclass Player\r\n  def play_turn(w)\r\n"+
		"    ($turns += 1) > 20 || rand < 0.5 ? w.walk! : w.walk!([:left, :backward].sample)\r\n  end\r\nend\r\n")
	arena, err := warriorArena(t, file, "level: 1\ngrants: walk!\n|@...>|")
	noError(t, err)
	one, three := runGames(t, arena, 200, 1), runGames(t, arena, 200, 3)
	if one.Digest != three.Digest || one.SDLength < 1 || one.Seats[0].WinRate != 1 {
		t.Errorf("one worker gives %+v, and three %+v", one, three)
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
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

func runGames(t *testing.T, arena sim.Arena, games uint64, workers int) *sim.Result {
	t.Helper()
	result, err := sim.Run(t.Context(), sim.Job{Arena: arena, Seed: 1, Games: games}, workers)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
