package warriorgame

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/playout/playout/gen/towergen"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/warrior"
	"github.com/playout/playout/solver/towerplan"
)

const (
	defaultPool       = 10_000
	defaultDifficulty = 5
	maxTowerBytes     = 64 << 20
	largeTowerBytes   = 16 << 20
	// reportBudget keeps the search for a report's best score to a fraction of a second.
	reportBudget = 200_000
)

// towerSettings say which floors are played.
type towerSettings struct {
	Tower        string `json:"tower"`
	Text         string `json:"text,omitempty"`  // the tower's file, from registry.Hold; empty if it is built in
	Level        int    `json:"level,omitempty"` // 0 for all the levels of a file; the difficulty of a pool
	Abilities    string `json:"abilities"`
	Pool         int    `json:"pool,omitempty"` // how many floors to generate
	RescuePoints int    `json:"rescue_points,omitempty"`

	dark bool // known once the game is built
}

// addFlags adds the flags that choose floors, which the warrior commands share with run.
func addFlags(flags *pflag.FlagSet) func(io.Writer) (towerSettings, error) {
	var s towerSettings
	flags.StringVar(&s.Tower, "tower", "beginner", "the `TOWER`: beginner, intermediate, dark, or a tower file")
	cmdkit.IntVar(flags, &s.Level, "level", "the level; of unseen floors, the difficulty from 1 to 9 (default 1; 5 for unseen floors)")
	flags.StringVar(&s.Abilities, "abilities", "normal",
		"the warrior's `KIT`: normal (the level's), epic (the tower's) or all (that the rules have)")
	cmdkit.IntVar(flags, &s.Pool, "pool", "play this many unseen floors in the tower's style, made from the seed (default 10000 in dark)")
	floors := flags.String("floors", "", "play all the floors of this `FILE` in turn, as from 'warrior gen'")
	cmdkit.IntVar(flags, &s.RescuePoints, "rescue-points", "what a rescue earns (default 20)")

	return func(io.Writer) (_ towerSettings, err error) {
		kit, err := warrior.ParseKit(s.Abilities)
		if err != nil {
			return s, fmt.Errorf("--abilities: %w", err)
		}
		s.Abilities = kit.String()
		if flags.Changed("rescue-points") && (s.RescuePoints < 1 || s.RescuePoints > warrior.MaxPoints) {
			return s, fmt.Errorf("--rescue-points is %d: it must be from 1 to %d", s.RescuePoints, warrior.MaxPoints)
		}
		if !flags.Changed("floors") {
			err = s.chooseLevel(flags)
			return s, err
		}
		if flags.Changed("level") || flags.Changed("pool") {
			return s, errors.New("--floors plays every floor of its file: leave --level and --pool out, or name the file with --tower")
		}
		named := s.Tower
		tower, err := s.readFile(*floors)
		if err == nil && flags.Changed("tower") {
			if style, unknown := towergen.ParseStyle(named); unknown != nil || (style == towergen.Dark) != tower.Levels[0].Dark {
				err = fmt.Errorf("%s does not hold floors for --tower %s: leave --tower out", *floors, named)
			}
		}
		return s, err
	}
}

func (s *towerSettings) chooseLevel(flags *pflag.FlagSet) error {
	if style, unknown := towergen.ParseStyle(s.Tower); unknown == nil {
		if s.Tower = style.String(); style == towergen.Dark && !flags.Changed("pool") {
			s.Pool = defaultPool
		}
	} else if _, missing := os.Stat(s.Tower); missing != nil && s.Tower != "-" {
		return fmt.Errorf("--tower: %w, or name a tower file", unknown)
	} else if _, err := s.readFile(s.Tower); err != nil {
		return err
	}
	switch {
	case flags.Changed("pool") && s.Text != "":
		return errors.New("--pool makes floors in the style of a built-in tower, not of a file")
	case flags.Changed("pool") && (s.Pool < 1 || s.Pool > warrior.MaxLevels):
		return fmt.Errorf("--pool is %d: it must be from 1 to %d", s.Pool, warrior.MaxLevels)
	case flags.Changed("level") && s.Level == 0:
		return errors.New("--level is 0: levels count from 1")
	case s.Level == 0 && s.Pool > 0:
		s.Level = defaultDifficulty
	case s.Level == 0:
		s.Level = 1
	}
	return nil
}

func (s *towerSettings) readFile(file string) (*warrior.Tower, error) {
	text, err := textio.ReadFile(file, maxTowerBytes)
	if err != nil {
		return nil, err
	}
	if len(text) > largeTowerBytes {
		// The levels last as long as the command, and the collector would let as much again pile up in garbage.
		debug.SetGCPercent(8)
	}
	tower, err := warrior.ReadTower(bytes.NewReader(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	s.Tower, s.Text = tower.Name, registry.Hold(text, tower)
	return tower, nil
}

// openTower returns all the levels that the settings draw on: those of a file, a released tower or a pool.
func (s *towerSettings) openTower(ctx context.Context, seed uint64) (tower *warrior.Tower, err error) {
	style, err := towergen.ParseStyle(s.Tower)
	switch held, isHeld := registry.Held(s.Text).(*warrior.Tower); {
	case isHeld && s.RescuePoints == 0:
		return held, nil
	case isHeld:
		tower, err = &warrior.Tower{Name: held.Name, Levels: slices.Clone(held.Levels)}, nil
	case s.Text != "":
		tower, err = warrior.ReadTower(strings.NewReader(s.Text))
	case err != nil:
	case s.Pool > 0 || style == towergen.Dark:
		tower, err = towergen.Tower(ctx, towergen.Options{Style: style, Difficulty: s.Level, Seed: seed}, s.Pool)
	case style == towergen.Beginner:
		tower = warrior.Beginner()
	default:
		tower = warrior.Intermediate()
	}
	for i := 0; err == nil && s.RescuePoints != 0 && i < len(tower.Levels); i++ {
		tower.Levels[i].RescuePoints = s.RescuePoints
	}
	return tower, err
}

// pooled reports whether games go through all the tower's levels in turn.
func (s *towerSettings) pooled() bool { return s.Pool > 0 || s.Level == 0 }

// floor prepares one of the tower's levels.
func (s *towerSettings) floor(tower *warrior.Tower, level int) (*warrior.Floor, error) {
	kit, err := warrior.ParseKit(s.Abilities)
	if err != nil {
		return nil, err
	}
	return tower.Floor(level, kit)
}

func build(ctx context.Context, s *towerSettings, seed uint64) (*warrior.Game, error) {
	tower, err := s.openTower(ctx, seed)
	if err != nil {
		return nil, err
	}
	kit, err := warrior.ParseKit(s.Abilities)
	if err != nil {
		return nil, err
	}
	var (
		game  *warrior.Game
		floor *warrior.Floor
	)
	if s.pooled() {
		game, err = tower.Game(kit)
	} else if floor, err = tower.Floor(s.Level, kit); err == nil {
		game, err = warrior.NewGame(floor)
	}
	if err != nil {
		return nil, err
	}
	switch game.Variant = fmt.Sprintf("%s, level %d", s.Tower, s.Level); {
	case s.Pool > 0:
		game.Variant, game.Pool = fmt.Sprintf("%s, unseen floors of difficulty %d", s.Tower, s.Level), uint64(s.Pool)
	case s.pooled():
		game.Variant, game.Pool = s.Tower+", "+textio.Counted(len(tower.Levels), "floor"), uint64(len(tower.Levels))
	default:
		if plan := towerplan.Solve(ctx, floor, reportBudget); plan.Optimal {
			game.BestScore = new(float64(plan.Score))
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if s.Abilities != warrior.Normal.String() {
		game.Variant += ", " + s.Abilities + " abilities"
	}
	if s.RescuePoints != 0 {
		game.Variant += fmt.Sprintf(", %d for a rescue", s.RescuePoints)
	}
	s.dark, s.RescuePoints = tower.Levels[0].Dark, tower.Levels[0].RescuePoints
	return game, nil
}
