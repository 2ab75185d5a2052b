// Package towergen makes Ruby Warrior floors that no player has seen, each shown passable by the planner.
package towergen

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/warrior"
	"github.com/playout/playout/solver/towerplan"
)

// A Style is a family of floors, named after the tower whose rules, shape and abilities it has.
type Style uint8

// The styles.
const (
	Beginner     Style = iota // corridors, under the released rules
	Intermediate              // rooms, under the released rules; the harder ones may hold a ticking captive
	Dark                      // rooms, under the early design's rules
)

var styleNames = []string{"beginner", "intermediate", "dark"}

func (s Style) String() string { return styleNames[s] }

// ParseStyle reads a style's name.
func ParseStyle(name string) (Style, error) {
	style, err := textio.Choose("tower", name, styleNames)
	return Style(style), err
}

// MaxDifficulty is the highest difficulty; the lowest is 1.
const MaxDifficulty = 9

// Options say which floors to make.
type Options struct {
	Style      Style
	Difficulty int // raises the size, the number of units and the share of the dangerous kinds
	Seed       uint64
}

// Tower makes floors 0 to count-1, as the levels of one tower. It uses every core.
func Tower(ctx context.Context, options Options, count int) (*warrior.Tower, error) {
	if count < 1 || count > warrior.MaxLevels {
		return nil, fmt.Errorf("cannot make %d floors: choose from 1 to %s", count, textio.Grouped(warrior.MaxLevels))
	}
	levels, errs := make([]warrior.Level, count), make([]error, min(runtime.GOMAXPROCS(0), count))
	var workers sync.WaitGroup
	for worker := range errs {
		workers.Go(func() {
			for number := worker; number < count && errs[worker] == nil; number += len(errs) {
				levels[number], errs[worker] = Level(ctx, options, number)
			}
		})
	}
	workers.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return &warrior.Tower{Name: fmt.Sprintf("%v-%d", options.Style, options.Difficulty), Levels: levels}, nil
}

// Level makes one floor, which depends on the options and its number alone.
func Level(ctx context.Context, options Options, number int) (warrior.Level, error) {
	if options.Style > Dark {
		return warrior.Level{}, fmt.Errorf("there is no style %d", options.Style)
	}
	if options.Difficulty < 1 || options.Difficulty > MaxDifficulty {
		return warrior.Level{}, fmt.Errorf("there is no difficulty %d: choose from 1 to %d", options.Difficulty, MaxDifficulty)
	}
	// The difficulty is part of the key, so that the levels of one seed are unrelated.
	random := rng.KeyOf(rng.Fold(options.Seed, uint64(options.Difficulty)), uint64(number)).Deal()
	for ctx.Err() == nil {
		level := draw(options, &random)
		floor, err := warrior.NewFloor(level)
		if err != nil || towerplan.Pass(floor).Passed {
			return level, err
		}
	}
	return warrior.Level{}, ctx.Err()
}

var abilitiesByStyle = sync.OnceValue(func() [Dark + 1]warrior.Abilities {
	epic := func(tower *warrior.Tower) warrior.Abilities { return tower.Levels[len(tower.Levels)-1].Abilities }
	return [...]warrior.Abilities{epic(warrior.Beginner()), epic(warrior.Intermediate()), warrior.DarkAbilities}
})

// draw lays out a floor, which may be impassable.
func draw(options Options, random *rng.Stream) warrior.Level {
	d := options.Difficulty
	level := warrior.Level{Dark: options.Style == Dark, Facing: warrior.Facing(random.Below(4))}
	level.Abilities = abilitiesByStyle()[options.Style]
	units := d + random.Between(0, 1)
	if options.Style == Beginner {
		level.Width, level.Height, level.Facing = 6+d+random.Between(0, 2), 1, level.Facing|warrior.East
		units = (units + 2) * 2 / 3
	} else {
		level.Width, level.Height = 4+d/3+random.Between(0, 2), 2+(d+1)/3+random.Between(0, 1)
	}

	squares := make([]warrior.Point, level.Width*level.Height)
	for i := range squares {
		squares[i] = warrior.Point{X: i % level.Width, Y: i / level.Width}
	}
	for level.Start.Distance(level.Stairs) < (level.Width+level.Height-1)/2 {
		level.Start, level.Stairs = rng.Pick(random, squares), rng.Pick(random, squares)
		if options.Style == Beginner {
			// Nobody can cross the stairs, so only at a corridor's end do they leave every unit in reach.
			level.Stairs.X = (level.Width - 1) * random.Below(2)
		}
	}

	level.TimeBonus = 10 + level.Width + level.Height
	if level.Dark {
		level.TimeBonus += len(squares) / 2 // for the search
	}
	rng.Shuffle(random, squares)
	for _, at := range squares {
		if at == level.Start || len(level.Units) == units {
			continue
		}
		u := warrior.Unit{Kind: drawKind(d, random), At: at, Facing: at.Bearing(level.Start)}
		if level.Dark && u.Kind.Shoots() && u.DamageAt(level.Start) > 0 {
			continue // no skill could dodge a shot from the dark in the first turn
		}
		level.Units = append(level.Units, u)
		level.TimeBonus += 4 + u.Kind.MaxHealth()/3
	}
	if options.Style == Intermediate && d >= 6 && random.Below(2) == 0 {
		u := &level.Units[0]
		u.Kind, u.Bomb = warrior.Captive, u.At.Distance(level.Start)+random.Between(4, 24-d)
	}
	return level
}

func drawKind(difficulty int, random *rng.Stream) warrior.Kind {
	weights := [...]int{
		warrior.Sludge:      8,
		warrior.ThickSludge: min(difficulty-1, 5),
		warrior.Archer:      max(difficulty-2, 0),
		warrior.Wizard:      max(difficulty-4, 0),
		warrior.Captive:     5,
	}
	total := 0
	for _, weight := range weights {
		total += weight
	}
	kind := warrior.Sludge
	for ticket := random.Below(total); ticket >= weights[kind]; kind++ {
		ticket -= weights[kind]
	}
	return kind
}
