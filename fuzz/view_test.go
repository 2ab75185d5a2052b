package fuzz

import (
	"strings"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

func TestEachFaultOfAViewIsCaught(t *testing.T) {
	type view = sim.View[wumpus.Observation, wumpus.Action]
	after := func(change func(v *view, obs *wumpus.Observation, record []byte)) func(*view) {
		return func(v *view) {
			encode := v.Encode
			v.Encode = func(obs *wumpus.Observation, record []byte) { encode(obs, record); change(v, obs, record) }
		}
	}
	set := func(name string, value float64) func(*view) {
		return after(func(v *view, _ *wumpus.Observation, record []byte) { v.Observation.Field(name).Set(record, 0, value) })
	}
	for want, spoil := range map[string]func(*view){
		"pits is [0]":        set("pits", 0),
		"legal_moves is [":   set("legal_count", 3),
		"bats is 2":          set("bats", 2),
		"byte 15 is between": after(func(_ *view, _ *wumpus.Observation, record []byte) { record[15] = 1 }),
		"encoder does not":   func(v *view) { v.Encode = func(*wumpus.Observation, []byte) {} },
		"the same record":    func(v *view) { v.Observation, v.Encode = sim.Layout{}, func(*wumpus.Observation, []byte) {} },
		"is taken, although": func(v *view) { v.Decode = func([]byte) (wumpus.Action, error) { return wumpus.Wait(), nil } },
		"at least one action": func(v *view) {
			v.Discrete.Mask = func(_ *wumpus.Observation, mask []byte) { clear(mask[:v.Discrete.Count]) }
		},
		"both stand for {\"sh": func(v *view) {
			v.Discrete.Action = func(*wumpus.Observation, int) wumpus.Action { return wumpus.Wait() }
		},
	} {
		suite := Engine("view", func(random *rng.Stream, size int) (wumpusSubject, error) {
			s, err := wumpusLoop(random, size)
			sound := s.Game.View
			s.Game.View = func(full bool) *view {
				v := sound(full)
				spoil(v)
				return v
			}
			s.Action = func(random *rng.Stream, _ int, obs *wumpus.Observation) wumpus.Action {
				return wumpusAction(random, obs, 5)
			}
			return s, err
		})
		if _, err := suite.Run(t.Context(), Options{Workers: 1}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALoopThatShowsOrScoresOtherwiseIsCaught(t *testing.T) {
	for want, change := range map[string]func(*wumpus.Settings){
		"bots observe other things": func(s *wumpus.Settings) { s.Arrows += 1000 },
		"by the loop and":           func(s *wumpus.Settings) { s.RoundCap = 1 },
	} {
		suite := loopSuite("loop", func(*rng.Stream, int) (wumpusSubject, error) {
			settings := wumpus.Standard(wumpus.SP, 1)
			game, _ := wumpus.New(settings)
			change(&settings)
			other, err := wumpus.New(settings)
			game.View = other.View
			game.Loop = func(_ sim.Engine[wumpus.Observation, wumpus.Action], table *sim.Table[wumpus.Observation, wumpus.Action]) sim.Shortcut {
				return other.Loop(other.NewEngine(), table)
			}
			return wumpusSubject{Game: game, Action: func(*rng.Stream, int, *wumpus.Observation) wumpus.Action { return wumpus.Wait() }}, err
		})
		if _, err := suite.Run(t.Context(), Options{Trials: 5}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
