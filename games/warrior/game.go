// Package warriorgame is the front end of Ruby Warrior: its flags, its bots, its Ruby and Python adapters, and the commands
// init, play, solve and gen.
package warriorgame

import (
	"cmp"
	"context"

	"github.com/playout/playout/catalog"
	"github.com/playout/playout/sim/warrior"
	"github.com/playout/playout/solver/towerplan"
)

// Game is Ruby Warrior.
var Game = &catalog.Definition[towerSettings, warrior.Observation, warrior.Action]{
	Name:    "warrior",
	Summary: "Ruby Warrior: fight through a floor of a tower, up to its stairs",
	Rules:   warrior.RulesVersion,
	Version: catalog.Stable,
	Examples: []string{
		"--tower intermediate --level 9 --bot veteran",
		"--tower dark --bot player.rb --games 1000",
	},
	Choices: map[string][]string{"tower": {"beginner", "intermediate", "dark"}, "abilities": {"normal", "epic", "all"}},
	Flags:   addFlags,
	Seats:   func(towerSettings) (least, most int, defaultBots []string) { return 1, 1, []string{"veteran"} },
	Build: func(ctx context.Context, s *towerSettings, _ int, seed uint64) (*warrior.Game, error) {
		return build(ctx, s, seed)
	},
	// A tower's text would give its layouts away.
	Public: func(s towerSettings) any {
		return map[string]any{"dark": s.dark, "rescue_points": cmp.Or(s.RescuePoints, warrior.RescuePoints)}
	},
	Bots: []bot{
		builtin("random", "picks any action that it owns", warrior.Random),
		{Name: "veteran", Summary: "maps the floor from its senses, and clears it with care", Version: catalog.Stable, New: veteran},
		search(),
	},
	Adapters: []catalog.Adapter{python, ruby},
	Starters: files,
	Command:  command,
}

type bot = catalog.Bot[towerSettings, warrior.Observation, warrior.Action]

func veteran(_ towerSettings, options *catalog.Options) (warrior.Entrant, error) {
	p := towerplan.DefaultVeteran()
	p.Patience = catalog.Ranged(options, "patience", p.Patience, 1, 200)
	p.ChargeCost = catalog.Ranged(options, "charge_cost", p.ChargeCost, 0, 20)
	return p.Entrant(), nil
}

// search knows the whole floor, so its results say that it took the full view.
func search() bot {
	search := catalog.MCTS[towerSettings, warrior.Observation, warrior.Action]()
	newEntrant := search.New
	search.New = func(s towerSettings, options *catalog.Options) (warrior.Entrant, error) {
		entrant, err := newEntrant(s, options)
		entrant.FullView = true
		return entrant, err
	}
	return search
}

func builtin(name, summary string, entrant func() warrior.Entrant) bot {
	return bot{
		Name: name, Summary: summary, Version: catalog.Stable,
		New: func(towerSettings, *catalog.Options) (warrior.Entrant, error) { return entrant(), nil },
	}
}
