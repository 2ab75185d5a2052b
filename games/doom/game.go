// Package doomgame is the front end of the Doom scenarios: their flags, their bots, their Python adapter, and the command serve.
package doomgame

import (
	"context"

	"github.com/playout/playout/catalog"
	"github.com/playout/playout/games/doom/internal/gym"
	"github.com/playout/playout/sim/doom"
)

// Game is the Doom scenarios.
var Game = &catalog.Definition[gameSettings, doom.Observation, doom.Buttons]{
	Name:    "doom",
	Summary: "The eight classic ViZDoom scenarios, without a screen",
	Rules:   doom.RulesVersion,
	Version: catalog.Stable,
	Examples: []string{
		"--scenario defend_the_center --bot aim --games 10k",
		"--scenario basic --bot 'script:MOVE_LEFT+ATTACK*12,NOOP*4'",
	},
	Choices: map[string][]string{
		"scenario": doomScenarios(), "preset": {"current", "classic"}, "observe": {"objects", "rays", "frame"},
		"config-defaults": configDefaults, "layout": gym.Layouts, "planes": gym.PlaneNames, "channels": gym.ChannelOrders,
	},
	Flags: gameFlags,
	Seats: func(gameSettings) (least, most int, defaultBots []string) { return 1, 1, []string{"random"} },
	Build: func(_ context.Context, s *gameSettings, _ int, _ uint64) (*doom.Game, error) {
		return gym.NewGame(s.Settings, s.Options)
	},
	Bots: []bot{
		builtin("noop", "presses nothing"),
		builtin("random", "holds one random button for 4 tics at a time"),
		builtin("align", "basic: steps in front of the monster and fires"+seeing),
		builtin("clear_and_run", "deadly_corridor: shoots what is near, then runs on"+seeing),
		builtin("aim", "defend_the_center, defend_the_line, predict_position: fires at the nearest monster"+seeing),
		builtin("seek", "health_gathering: runs to the nearest medkit"+seeing),
		builtin("route", "my_way_home: follows waypoints to the vest"+seeing),
		builtin("lead", "predict_position: fires ahead of the monster"+seeing),
		builtin("dodge", "take_cover: steps out of the way of the next fireball"+seeing),
	},
	Adapters: []catalog.Adapter{python},
	Starters: files,
	Command:  command,
}

const seeing = " (sees the true state)"

type bot = catalog.Bot[gameSettings, doom.Observation, doom.Buttons]

func builtin(name, summary string) bot {
	return bot{
		Name: name, Summary: summary, Version: catalog.Stable,
		New: func(s gameSettings, _ *catalog.Options) (doom.Entrant, error) {
			return doom.NewEntrant(name, s.Settings)
		},
	}
}
