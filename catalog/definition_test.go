package catalog_test

import (
	"cmp"
	"context"
	"strings"
	"testing"

	"github.com/playout/playout/catalog"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

type tuning struct {
	MaxRounds uint8
	Rate      float64
	Fast      bool
	Colour    wumpus.Mode
	Rooms     []int
	hidden    int
}

type definition = catalog.Definition[tuning, wumpus.Observation, wumpus.Action]

func newDefinition() *definition {
	d := &definition{Name: "wumpus", Rules: wumpus.RulesVersion, Defaults: tuning{MaxRounds: 7, Colour: "red"}}
	d.Build = func(context.Context, *tuning, int, uint64) (*wumpus.Game, error) {
		return wumpus.New(wumpus.Standard(wumpus.SP, 1))
	}
	return d.With(wumpus.Idle()).WithBots(catalog.Bot[tuning, wumpus.Observation, wumpus.Action]{
		Name: "walker", Version: "1",
		New: func(_ tuning, options *catalog.Options) (wumpus.Entrant, error) {
			if catalog.Param(options, "risk", 0.4) > 0.5 {
				return wumpus.Entrant{New: wumpus.Random().New}, nil
			}
			return wumpus.Entrant{New: wumpus.Cautious().New}, nil
		},
	})
}

func open(t *testing.T, d *definition, flags string, bots ...string) (sim.Arena, error) {
	spec, err := d.Entry().Spec(t.Context(), strings.Fields(flags), bots...)
	if err != nil {
		return nil, err
	}
	return d.Entry().Open(t.Context(), spec)
}

func TestFieldsBecomeFlags(t *testing.T) {
	spec, err := newDefinition().Entry().Spec(t.Context(), strings.Fields("--rate 0.5 --fast --colour blue"))
	if want := `{"MaxRounds":7,"Rate":0.5,"Fast":true,"Colour":"blue","Rooms":null}`; err != nil || string(spec.Settings) != want || spec.Bots[0] != "idle" {
		t.Errorf("%s, %v, %v", spec.Settings, spec.Bots, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, c := range map[string]struct {
		change     func(*definition)
		flags, bot string
	}{
		"fits uint8":            {flags: "--max-rounds 300"},
		"hidden is lost":        {change: func(d *definition) { d.Defaults.hidden = 1 }},
		"with rules 9":          {change: func(d *definition) { d.Rules = 9 }},
		"needs a Build":         {change: func(d *definition) { d.Build = nil }},
		"it has no parameters":  {bot: "idle@risk=1"},
		"risk (a number, 0.4":   {bot: "walker@rsk=1"},
		"takes nothing after a": {bot: "walker+edge"},
	} {
		d := newDefinition()
		if c.change != nil {
			c.change(d)
		}
		if _, err := open(t, d, c.flags, cmp.Or(c.bot, "idle")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestHashesFollowVersionsAndParameters(t *testing.T) {
	seen := map[string]bool{"": true}
	for _, c := range []struct{ version, bot string }{{"", "idle"}, {"1", "walker"}, {"2", "walker@risk=0.9"}} {
		d := newDefinition()
		d.Version = c.version
		arena, err := open(t, d, "", c.bot)
		if err != nil {
			t.Fatal(err)
		}
		game, bot := arena.Info().Hash, arena.Roster()[0]
		if seen[game] || seen[bot.Hash] || bot.Name != c.bot {
			t.Errorf("%+v: the game's hash is %q, and the bot is %+v", c, game, bot)
		}
		seen[game], seen[bot.Hash] = true, true
	}
}
