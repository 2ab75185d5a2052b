package catalog

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/shiprole"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

type battleshipGame = sim.Game[battleship.Observation, battleship.Action]

// battleshipShooters are the built-in bots. In a duel, SHOOTER+PLACER also says how one places its fleet.
var battleshipShooters = []struct {
	name, summary string
	maker         func(battleship.Rules) func() battleship.Shooter
}{
	{"random", "shoots the cells in random order", unshared(battleship.Random)},
	{"hunt", "shoots every neighbour of every hit, and otherwise at random", unshared(battleship.Hunt)},
	{"parity", "as hunt, but searches one colour of the checkerboard", unshared(battleship.Parity)},
	{"density", "counts each ship's placements on its own", unshared(battleship.Density)},
	{"exact", "shoots the likeliest cell by exact count, with the cover rule", shipodds.Exact},
	{"master", "the strongest; in a duel any bot takes +edge, +apart or +FILE.yml to place its fleet", shipodds.Master},
}

func unshared(shooter func(battleship.Rules) battleship.Shooter) func(battleship.Rules) func() battleship.Shooter {
	return func(rules battleship.Rules) func() battleship.Shooter {
		return func() battleship.Shooter { return shooter(rules) }
	}
}

func init() {
	d := &definition[battleship.Settings, battleship.Observation, battleship.Action]{
		name:    "battleship",
		summary: "Battleships: sink a hidden fleet in the fewest shots, alone or in a duel",
		rules:   battleship.RulesVersion,
		examples: []string{
			"--bot density",
			"--mode duel --bot density+edge --bot parity",
		},
		choices: map[string][]string{"mode": {"solo", "duel"}},
		flags: func(flags *pflag.FlagSet) func(io.Writer) (battleship.Settings, error) {
			read := BattleshipSettings(flags, "solo")
			return func(io.Writer) (battleship.Settings, error) { return read() }
		},
		seats: func(s battleship.Settings) (least, most int, defaultBots []string) {
			if s.Duel {
				return 2, 2, []string{"density", "parity"}
			}
			return 1, 1, []string{"density"}
		},
		build: func(s *battleship.Settings, _ int, _ uint64) (*battleshipGame, error) { return battleship.New(*s) },
		otherBot: func(s battleship.Settings, _ *battleshipGame, name string) (battleship.Entrant, bool, error) {
			if !strings.Contains(name, "+") {
				return battleship.Entrant{}, false, nil
			}
			entrant, err := BattleshipBot(s, name)
			return entrant, true, err
		},
	}
	for _, shooter := range battleshipShooters {
		d.bots = append(d.bots, builtin[battleship.Settings, battleship.Observation, battleship.Action]{
			shooter.name, shooter.summary,
			func(s battleship.Settings, _ *battleshipGame) (battleship.Entrant, error) {
				return BattleshipBot(s, shooter.name)
			},
		})
	}
	register(d)
}

// BattleshipBot returns the built-in bot SHOOTER or SHOOTER+PLACER, for valid settings.
func BattleshipBot(s battleship.Settings, name string) (none battleship.Entrant, err error) {
	shooterName, placerName, hasPlacer := strings.Cut(name, "+")
	names := make([]string, len(battleshipShooters))
	for i, shooter := range battleshipShooters {
		names[i] = shooter.name
	}
	i, err := textio.Choose("battleship bot", shooterName, names)
	if err != nil {
		return none, err
	}
	var placer battleship.Placer
	var layout []battleship.Placement
	if name = names[i]; hasPlacer {
		if !s.Duel {
			return none, fmt.Errorf("%s places a fleet, which needs --mode duel", textio.Quote("+"+placerName))
		}
		if !strings.ContainsAny(placerName, `./\`) {
			placerName = strings.ToLower(placerName)
			placer, err = battleshipPlacer(s.Rules, placerName)
		} else if layout, err = shiprole.ReadFleet(placerName, s.Rules); err == nil {
			placer, err = battleship.Fixed(s.Rules, layout)
		}
		if err != nil {
			return none, err
		}
		name += "+" + placerName
	}
	entrant := battleship.NewEntrant(name, battleshipShooters[i].maker(s.Rules), placer)
	if layout != nil {
		entrant.Hash = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, layout)))
	}
	return entrant, nil
}

func battleshipPlacer(rules battleship.Rules, name string) (battleship.Placer, error) {
	i, err := textio.Choose("placer", name, []string{"uniform", "edge", "apart"})
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w, or name a .yml file", err)
	case i == 0:
		return nil, nil //nolint:nilnil // the nil placer takes the engine's uniform deal
	case i == 1:
		return battleship.Edge(rules)
	}
	return battleship.Apart(rules)
}

// BattleshipRules adds the flags for the board, the fleet and the variants.
func BattleshipRules(flags *pflag.FlagSet) (read func() (battleship.Rules, error)) {
	size := flags.String("size", "10x10", "the board, as `COLUMNSxROWS` or one number, up to 26x26")
	fleet := flags.String("fleet", "5,4,3,3,2", "the `SHIPS`, each a size or NAME:SIZE")
	noTouch := flags.Bool("no-touch", false, "ships may not touch, even at a corner")
	silent := flags.Bool("silent", false, "sinks are not announced")
	return func() (rules battleship.Rules, err error) {
		rules.NoTouch, rules.Silent = *noTouch, *silent
		columns, rows, both := strings.Cut(strings.ToLower(*size), "x")
		if !both {
			rows = columns
		}
		var widthErr, heightErr error
		rules.Width, widthErr = strconv.Atoi(strings.TrimSpace(columns))
		rules.Height, heightErr = strconv.Atoi(strings.TrimSpace(rows))
		if errors.Join(widthErr, heightErr) != nil {
			return rules, fmt.Errorf("--size is %s: write it like 10x10", textio.Quote(*size))
		}
		if rules.Fleet, err = battleship.ParseFleet(*fleet); err != nil {
			return rules, fmt.Errorf("--fleet: %w", err)
		}
		return rules, nil
	}
}

// BattleshipSettings adds all the game's flags.
func BattleshipSettings(flags *pflag.FlagSet, defaultMode string) (read func() (battleship.Settings, error)) {
	s := battleship.Settings{ShotsPerTurn: 1}
	mode := flags.String("mode", defaultMode, "the `MODE`: solo or duel")
	readRules := BattleshipRules(flags)
	IntVar(flags, &s.ShotsPerTurn, "shots-per-turn", "shots in each turn of a duel")
	flags.BoolVar(&s.NoSpysubs, "no-spysubs", false, "no bonus shots in a duel when a ship sinks")
	return func() (battleship.Settings, error) {
		i, err := textio.Choose("mode", *mode, []string{"solo", "duel"})
		if err != nil {
			return s, fmt.Errorf("--mode: %w", err)
		}
		if s.Duel = i == 1; s.ShotsPerTurn < 1 {
			return s, errors.New("--shots-per-turn must be at least 1")
		}
		if s.Rules, err = readRules(); err != nil {
			return s, err
		}
		return s, s.Validate()
	}
}
