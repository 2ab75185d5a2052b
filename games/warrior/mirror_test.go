package warriorgame

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/warrior"
)

// checkPrints plays a tower's first level at random, and compares what a player prints in each turn with the truth.
func checkPrints(t *testing.T, file, text string, truth func(*warrior.Observation) any) {
	t.Helper()
	testenv.Program(t, "ruby")
	tower, err := warrior.ReadTower(strings.NewReader(text))
	noError(t, err)
	floor, err := tower.Floor(1, warrior.All)
	noError(t, err)
	game := &warrior.Game{Info: sim.Info{Name: "warrior", Seats: 1}}
	bot, err := openPlayer(t, game, warriorPlayers+file, struct{}{})
	noError(t, err)
	agent, random, actions := bot.Remote.NewAgent(true), rng.New(1), floor.Level().Abilities.Actions()
	defer agent.Close()
	state := floor.Start()
	for range 600 {
		obs := floor.ObserveAll(&state)
		questions := []sim.Question[warrior.Observation, warrior.Action]{{First: state.Turn() == 0, Observation: &obs}}
		fault, err := agent.Answer(t.Context(), questions)
		want, _ := json.Marshal(truth(&obs))
		var got any
		_ = json.Unmarshal([]byte(questions[0].Printed), &got)
		if text, _ := json.Marshal(got); string(text) != string(want) {
			t.Fatalf("turn %d on\n%sgot %+v, %v, %v; want %s", obs.Turn(), floor.Map(&state), questions[0], fault, err, want)
		}
		if floor.Step(&state, rng.Pick(&random, actions)); state.Ending() != warrior.Playing {
			state = floor.Start()
		}
	}
}

func TestRubySpacesInTheDarkAnswerAsTheEngineDoes(t *testing.T) {
	record := func(spaces ...warrior.Space) [][]string {
		records := [][]string{}
		for _, s := range spaces {
			flags := ""
			for i, set := range []bool{s.Wall(), s.Empty(), s.Stairs(), s.Enemy(), s.Captive(), s.Ticking()} {
				if set {
					flags += []string{"W", "_", ">", "E", "C", "T"}[i]
				}
			}
			if s.Known() {
				records = append(records, []string{string(s.Character()), s.String(), flags})
			}
		}
		return records
	}
	const level = "rules: dark\nlevel: 1\n|C@.s.|\n|..C.w|\n|S>.a.|\nunit: 2,1 bomb 30"
	checkPrints(t, "senses.rb", level, func(obs *warrior.Observation) any {
		var felt []warrior.Space
		var seen [][][]string
		for d := range warrior.Direction(4) {
			line := obs.Look(d)
			felt, seen = append(felt, obs.Feel(d)), append(seen, record(line[:]...))
		}
		return map[string]any{"health": obs.Health(), "feel": record(felt...), "look": seen, "listen": record(obs.Listen(nil)...)}
	})
}

func TestRubyUnitsMirrorTheStateAtItsLimits(t *testing.T) {
	level := "rescue points: 999\nlevel: 1\n" + strings.Repeat(fmt.Sprintf("|%32s|\n", ""), 27) +
		fmt.Sprintf("|%32s|\n|%32s|\n|%32s|\n|%32s|\n|%32s|\n", ">C ", "sCCa ", "w.@.C", "CSCCs", "CCC") + "unit: 29,31 bomb 1000"
	checkPrints(t, "units.rb", level, func(obs *warrior.Observation) any {
		floor, state, _ := obs.FullView()
		at := floor.Position(&state)
		truth := []any{[]any{at.X, at.Y, state.Facing(), state.Health(), state.Points(), 1000 - state.Turn()}}
		for i := range floor.Level().Units {
			truth = append(truth, []any{state.UnitHealth(i), state.Present()>>i&1 != 0, state.Bound()>>i&1 != 0})
		}
		if state.Present()&1 == 0 {
			truth[0].([]any)[5] = nil
		}
		return truth
	})
}
