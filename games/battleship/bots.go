package battleshipgame

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/playout/playout/catalog"
	"github.com/playout/playout/games/battleship/internal/ansible"
	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

// shooters are the built-in bots. In a duel, SHOOTER+PLACER also says how one places its fleet.
var shooters = []shooter{
	{"random", "shoots the cells in random order", unshared(battleship.Random)},
	{"hunt", "shoots every neighbour of every hit, and otherwise at random", unshared(battleship.Hunt)},
	{"parity", "as hunt, but searches one colour of the checkerboard", unshared(battleship.Parity)},
	{"density", "counts each ship's placements on its own", unshared(battleship.Density)},
	{"exact", "shoots the likeliest cell by an exact count of the fleets", shipodds.Exact},
	{"master", "the strongest against a random fleet", shipodds.Master},
	{"wary", "the hardest to exploit; in a duel any bot takes +edge, +apart, +cunning or +FILE.yml to place its fleet", shipodds.Wary},
}

type shooter struct {
	name, summary string
	maker         func(battleship.Rules) func() battleship.Shooter
}

type bot = catalog.Bot[battleship.Settings, battleship.Observation, battleship.Action]

func bots() (list []bot) {
	for _, shooter := range shooters {
		list = append(list, bot{
			Name: shooter.name, Summary: shooter.summary, Version: catalog.Stable,
			OnRequest: shooter.name == "wary", // the field of a tournament that names no bots is fixed
			New: func(s battleship.Settings, options *catalog.Options) (battleship.Entrant, error) {
				placer, hasPlacer := options.Suffix()
				return shooter.entrant(s, placer, hasPlacer)
			},
		})
	}
	return append(list, catalog.MCTS[battleship.Settings, battleship.Observation, battleship.Action]())
}

func unshared(shooter func(battleship.Rules) battleship.Shooter) func(battleship.Rules) func() battleship.Shooter {
	return func(rules battleship.Rules) func() battleship.Shooter {
		return func() battleship.Shooter { return shooter(rules) }
	}
}

// namedBot returns the built-in bot SHOOTER or SHOOTER+PLACER, for valid settings.
func namedBot(s battleship.Settings, text string) (none battleship.Entrant, err error) {
	ref, err := botref.Parse(text)
	if err != nil {
		return none, err
	}
	names := make([]string, len(shooters))
	for i, shooter := range shooters {
		names[i] = shooter.name
	}
	i, err := textio.Choose("battleship bot", ref.Name+ref.ParamText(), names)
	if err != nil {
		return none, err
	}
	if ref.Suffix == nil {
		return shooters[i].entrant(s, "", false)
	}
	return shooters[i].entrant(s, *ref.Suffix, true)
}

func (sh shooter) entrant(s battleship.Settings, placerName string, hasPlacer bool) (none battleship.Entrant, err error) {
	var placer battleship.Placer
	var layout []battleship.Placement
	name := sh.name
	if hasPlacer {
		if !s.Duel {
			return none, fmt.Errorf("%s places a fleet, which needs --mode duel", textio.Quote("+"+placerName))
		}
		if !botref.IsPath(placerName) {
			placerName = strings.ToLower(placerName)
			placer, err = namedPlacer(s.Rules, placerName)
		} else if layout, err = ansible.ReadFleet(placerName, s.Rules); err == nil {
			placer, err = battleship.Fixed(s.Rules, layout)
		}
		if err != nil {
			return none, err
		}
		name += "+" + placerName
	}
	entrant := battleship.NewEntrant(name, sh.maker(s.Rules), placer)
	if layout != nil {
		entrant.Hash = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, layout)))
	}
	return entrant, nil
}

func namedPlacer(rules battleship.Rules, name string) (battleship.Placer, error) {
	i, err := textio.Choose("placer", name, []string{"uniform", "edge", "apart", "cunning"})
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w, or name a .yml file", err)
	case i == 0:
		return nil, nil //nolint:nilnil // the nil placer takes the engine's uniform deal
	case i == 1:
		return battleship.Edge(rules)
	case i == 2:
		return battleship.Apart(rules)
	}
	return shipodds.Cunning(rules)
}
