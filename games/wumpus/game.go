// Package wumpusgame is the front end of WumpusWars: its flags, its bots and its Python adapter.
package wumpusgame

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/playout/playout/catalog"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/wumpus"
	"github.com/playout/playout/solver/caveodds"
)

// Game is WumpusWars.
var Game = &catalog.Definition[wumpus.Settings, wumpus.Observation, wumpus.Action]{
	Name:    "wumpus",
	Summary: "WumpusWars: hunt the Wumpus, or each other, in a dark cave",
	Rules:   wumpus.RulesVersion,
	Version: catalog.Stable,
	Examples: []string{
		"--bot hunter",
		"--mode PVP --bot cautious --bot random --games 10M",
	},
	Choices:      map[string][]string{"mode": {"SP", "PVE", "PVP", "AU"}},
	DivisionFlag: "mode",
	Flags:        addFlags,
	Seats: func(s wumpus.Settings) (least, most int, defaultBots []string) {
		least, most = s.Mode.Players()
		return least, most, []string{"cautious", "random", "idle"}[:least]
	},
	Build: func(_ context.Context, s *wumpus.Settings, seats int, _ uint64) (*wumpus.Game, error) {
		s.Players = seats
		return wumpus.New(*s)
	},
	Public: func(s wumpus.Settings) any {
		s.Cave = nil
		return s
	},
	Bots: []bot{
		builtin("idle", "does nothing", func(wumpus.Settings) wumpus.Entrant { return wumpus.Idle() }),
		builtin("random", "walks at random, and shoots at random when its quarry is near",
			func(wumpus.Settings) wumpus.Entrant { return wumpus.Random() }),
		builtin("cautious", "as random, but steps back when it senses a pit", func(wumpus.Settings) wumpus.Entrant { return wumpus.Cautious() }),
		{Name: "hunter", Summary: "charts the cave, and tracks the odds of pits, bats and the Wumpus", Version: catalog.Stable, New: hunter},
		{
			Name: "stalker", Summary: "the strongest: also shoots to make the Wumpus move, ambushes it, and follows its rivals",
			Version: catalog.Stable, OnRequest: true, New: stalker,
		},
	},
	Adapters: []catalog.Adapter{python},
	Starters: files,
}

type bot = catalog.Bot[wumpus.Settings, wumpus.Observation, wumpus.Action]

func builtin(name, summary string, entrant func(wumpus.Settings) wumpus.Entrant) bot {
	return bot{
		Name: name, Summary: summary, Version: catalog.Stable,
		New: func(s wumpus.Settings, _ *catalog.Options) (wumpus.Entrant, error) { return entrant(s), nil },
	}
}

func hunter(s wumpus.Settings, options *catalog.Options) (wumpus.Entrant, error) {
	p := caveodds.DefaultHunter()
	p.PitRisk = catalog.Ranged(options, "pit_risk", p.PitRisk, 0, 1)
	p.BatRisk = catalog.Ranged(options, "bat_risk", p.BatRisk, 0, 1)
	p.UnseenShots = catalog.Ranged(options, "unseen_shots", p.UnseenShots, 0, 1)
	p.ReturnRounds = catalog.Ranged(options, "return_rounds", p.ReturnRounds, 0, 100)
	return p.Entrant(s), nil
}

func stalker(s wumpus.Settings, options *catalog.Options) (wumpus.Entrant, error) {
	p := caveodds.DefaultStalker()
	p.Sure = catalog.Ranged(options, "sure", p.Sure, 0, 1)
	p.FreeRun = catalog.Ranged(options, "free_run", p.FreeRun, 0.5, 2)
	p.ChartWorth = catalog.Ranged(options, "chart_worth", p.ChartWorth, 0, 1)
	p.BatRisk = catalog.Ranged(options, "bat_risk", p.BatRisk, 0, 1)
	p.Reserve = catalog.Ranged(options, "reserve", p.Reserve, 0, 10)
	p.Margin = catalog.Ranged(options, "margin", p.Margin, 0, 100)
	p.RaceSure = catalog.Ranged(options, "race_sure", p.RaceSure, 0, 1)
	p.RaceFreeRun = catalog.Ranged(options, "race_free_run", p.RaceFreeRun, 0.5, 2)
	p.Kill = catalog.Ranged(options, "kill", p.Kill, 0, 1)
	p.Explore = catalog.Ranged(options, "explore", p.Explore, 0, 0.1)
	p.Pursue = catalog.Ranged(options, "pursue", p.Pursue, 0, 0.2)
	p.Fear = catalog.Ranged(options, "fear", p.Fear, 0, 1)
	p.MinHit = catalog.Ranged(options, "min_hit", p.MinHit, 0, 1)
	return p.Entrant(s), nil
}

func addFlags(flags *pflag.FlagSet) func(io.Writer) (wumpus.Settings, error) {
	s := wumpus.Standard(wumpus.SP, 0)
	mode := flags.String("mode", string(s.Mode), "the `MODE`: SP, PVE, PVP or AU")
	cave := flags.String("cave", "", "play every game in the cave of this edge-list `FILE`")
	cmdkit.IntVar(flags, &s.Rooms, "rooms", "rooms in each new cave, from 4 to 1024")
	cmdkit.IntVar(flags, &s.Bats, "bats", "rooms with bats")
	cmdkit.IntVar(flags, &s.Pits, "pits", "rooms with a pit")
	cmdkit.IntVar(flags, &s.Arrows, "arrows", "arrows of each player at the start; in AU, of each impostor, and 3 unless set")
	cmdkit.IntVar(flags, &s.RoundCap, "round-cap", "the round after which a game scores nothing")

	return func(notes io.Writer) (_ wumpus.Settings, err error) {
		if s.Mode, err = wumpus.ParseMode(*mode); err != nil {
			return s, fmt.Errorf("--mode: %w", err)
		}
		if !flags.Changed("arrows") {
			s.Arrows = wumpus.Standard(s.Mode, 0).Arrows
		}
		if !flags.Changed("cave") {
			return s, nil
		}
		if s.Cave, err = readCave(*cave, notes); err != nil {
			return s, err
		}
		if flags.Changed("rooms") && s.Rooms != s.Cave.Rooms() {
			return s, fmt.Errorf("--rooms is %d, but %s has %d rooms: leave --rooms out", s.Rooms, *cave, s.Cave.Rooms())
		}
		s.Rooms = s.Cave.Rooms()
		return s, nil
	}
}

func readCave(file string, notes io.Writer) (wumpus.Cave, error) {
	text, err := textio.ReadFile(file, wumpus.MaxCaveBytes)
	if err != nil {
		return nil, fmt.Errorf("--cave: %w", err)
	}
	cave, renumbered, err := wumpus.ParseCave(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if renumbered {
		fmt.Fprintf(notes, "%s numbers its rooms from 1; here each is one lower\n", textio.Printable(file))
	}
	return cave, nil
}
