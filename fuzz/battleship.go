package fuzz

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/playout/playout/fuzz/internal/plainbattleship"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

func init() {
	register(
		battleshipEngine("").WithTrials(2000),
		battleshipOdds("").WithTrials(3000),
		Property("battleship/bots", checkBattleshipBots).WithTrials(300),
	)
}

type (
	battleshipSubject = Subject[battleship.Observation, battleship.Action]
	anyBattleship     = sim.Engine[battleship.Observation, battleship.Action]
)

// battleshipRules returns rules under which a fleet is easy to deal: the ships are those that fitted as they were drawn.
func battleshipRules(random *rng.Stream, longestSide, mostShips, smallest int) battleship.Rules {
	rules := battleship.Rules{
		Width: random.Between(smallest, longestSide), Height: random.Between(1, longestSide),
		NoTouch: random.Below(4) == 0, Silent: random.Below(4) == 0,
	}
	if random.Below(2) == 0 {
		rules.NameHits, rules.Again, rules.Salvo = random.Below(3) == 0, random.Below(3) == 0, random.Below(3) == 0
		if !rules.Silent {
			rules.Announce = rng.Pick(random, []battleship.Announcement{"", battleship.AnnounceSize, battleship.AnnounceSunk})
		}
	}
	var fleet []battleship.Placement
	for misfits := 0; len(fleet) == 0 || len(fleet) < mostShips && misfits < 3*mostShips; {
		size := random.Between(smallest, 4)
		if random.Below(8) == 0 {
			size = random.Between(smallest, longestSide)
		}
		cell := rules.CellAt(random.Below(rules.Cells()))
		fleet = append(fleet, battleship.Placement{Start: cell, Size: uint8(size), Down: random.Below(2) == 0})
		rules.Fleet = append(rules.Fleet, battleship.Ship{Name: fmt.Sprintf(`ship "%d"`, len(fleet)), Size: size})
		if rules.CheckFleet(fleet) != nil {
			fleet, rules.Fleet = fleet[:len(fleet)-1], rules.Fleet[:len(fleet)-1]
			misfits++
		}
	}
	return rules
}

func battleshipSettings(random *rng.Stream, size int) battleship.Settings {
	settings := battleship.Settings{Rules: battleshipRules(random, 2+size*size*24/(MaxSize*MaxSize), 1+size/18, 1)}
	if settings.Duel = random.Below(3) > 0; settings.Duel {
		settings.ShotsPerTurn, settings.NoSpysubs = random.Below(min(4, settings.Cells()+1)), random.Below(4) == 0
	}
	if settings.Salvo && settings.Duel {
		settings.ShotsPerTurn = 0
	} else if settings.Salvo {
		settings.ShotsPerTurn = random.Below(min(7, settings.Cells()+1))
	}
	return settings
}

// battleshipEngine compares the engine with a reference that has the named bug, if any.
func battleshipEngine(bug string) Suite {
	return Engine("battleship/engine", func(random *rng.Stream, size int) (battleshipSubject, error) {
		return newBattleshipSubject(battleshipSettings(random, size), 150, bug)
	})
}

func newBattleshipSubject(settings battleship.Settings, maxSteps int, bug string) (battleshipSubject, error) {
	game, err := battleship.New(settings)
	if err != nil {
		return battleshipSubject{}, err
	}
	deal, err := battleship.Uniform(settings.Rules)
	newEngine := game.NewEngine
	game.NewEngine = func() anyBattleship { return fleetScrambler{newEngine().(*battleship.Engine), &settings.Rules, deal} }
	return battleshipSubject{
		Game: game, Settings: settings, Reference: plainbattleship.New(settings, bug), MaxSteps: maxSteps,
		usual: func() (battleshipSubject, error) {
			return newBattleshipSubject(battleship.Settings{Rules: battleship.Standard(), Duel: settings.Duel}, 250, bug)
		},
		Action: func(random *rng.Stream, _ int, obs *battleship.Observation) battleship.Action {
			return battleshipAction(random, obs, deal)
		},
	}, err
}

// A fleetScrambler is the engine, with a check of its invariants and a way to move the hidden fleet.
type fleetScrambler struct {
	*battleship.Engine
	rules *battleship.Rules
	deal  battleship.Placer
}

func (f fleetScrambler) Clone() anyBattleship {
	return fleetScrambler{f.Engine.Clone().(*battleship.Engine), f.rules, f.deal}
}

func (f fleetScrambler) Scramble(seat int, random *rng.Stream) {
	fleet := make([]battleship.Placement, len(f.rules.Fleet))
	f.deal(random, fleet)
	f.Target(seat).Place(f.rules, fleet)
}

// Check wants a legal fleet whose damage is the hits on it.
func (f fleetScrambler) Check() error {
	waters, unexplained := f.Target(0), 0
	for ship, p := range waters.Fleet() {
		unexplained += int(p.Size) - waters.Health(ship)
	}
	for _, shot := range f.Fired(0) {
		if shot.Struck() {
			unexplained--
		}
	}
	if unexplained != 0 {
		return errors.New("the damage is not the number of hits")
	}
	return f.rules.CheckFleet(waters.Fleet())
}

func battleshipAction(random *rng.Stream, obs *battleship.Observation, deal battleship.Placer) (a battleship.Action) {
	s := obs.Settings
	if codes := battleship.SpysubCodes(); random.Below(4) == 0 {
		a.Guesses = [2]int{rng.Pick(random, codes[:]), random.Below(22)}
	}
	a.Shot = s.CellAt(random.Below(s.Cells()))
	switch roll := random.Below(20); {
	case obs.Placing && roll < 15:
		a.Fleet = make([]battleship.Placement, len(s.Fleet))
		deal(random, a.Fleet)
		switch p := &a.Fleet[random.Below(len(a.Fleet))]; roll {
		case 0, 1, 2:
			p.Start = a.Shot
		case 3:
			p.Start, p.Size, p.Down = p.Start+battleship.Cell(random.Below(40)), p.Size+uint8(random.Below(2)), !p.Down
		case 4:
			a.Fleet = a.Fleet[1:]
		}
	case roll == 0:
		a.Shot = rng.Pick(random, []battleship.Cell{battleship.NoCell, battleship.At(random.Below(32), random.Below(70))})
	case roll > 1: // a fresh cell, so that games end
		for range s.Cells() {
			if !slices.ContainsFunc(obs.Shots, func(shot battleship.Shot) bool { return shot.Cell == a.Shot }) &&
				!slices.Contains(obs.Pending, a.Shot) {
				break
			}
			a.Shot = s.CellAt((s.Index(a.Shot) + 1) % s.Cells())
		}
	}
	return a
}

// battleshipHistory shoots at a real fleet, often at its ships, and sometimes makes one answer a lie. Some
// histories mix the ways to name a ship, as typed ones may.
func battleshipHistory(random *rng.Stream, referee *plainbattleship.Referee) (shots []battleship.Shot, err error) {
	deal, err := battleship.Uniform(referee.Rules)
	if err != nil {
		return nil, err
	}
	fleet, aim := make([]battleship.Placement, len(referee.Fleet)), random.Below(4)
	mixed := random.Below(4) == 0
	anyNaming := func() battleship.Naming { return battleship.Naming(random.Below(int(battleship.Nameless) + 1)) }
	deal(random, fleet)
	for range random.Below(1 + random.Below(referee.Cells()+1)) {
		cell := referee.CellAt(random.Below(referee.Cells()))
		if p := rng.Pick(random, fleet); random.Below(4) < aim {
			cell = p.Cell(random.Below(int(p.Size)))
		}
		shot := referee.Answer(fleet, shots, cell)
		if mixed {
			shot = referee.Tell(referee.Truth(fleet, shots, cell), anyNaming())
		}
		shots = append(shots, shot)
	}
	if len(shots) > 0 && random.Below(4) == 0 {
		if lie := &shots[random.Below(len(shots))]; lie.Result != battleship.Wasted {
			if lie.Result, lie.Ship = battleship.Result(random.Below(2)), uint8(random.Below(len(fleet))); !referee.Silent && random.Below(2) == 0 {
				lie.Result = battleship.Sunk
			}
			*lie = referee.Tell(*lie, anyNaming())
		}
	}
	return shots, nil
}

// battleshipOdds compares the solver with visiting every fleet, by a referee that has the named bug, if any.
func battleshipOdds(bug string) Suite {
	const mostFleets = 300_000
	return Property("battleship/odds", func(random *rng.Stream, size int) error {
		referee := &plainbattleship.Referee{Rules: battleshipRules(random, 3+size/25, 2+size/20, random.Between(1, 2)), Bug: bug}
		shots, err := battleshipHistory(random, referee)
		if err != nil {
			return err
		}
		total, cells, ok := referee.Count(shots, mostFleets)
		if !ok {
			return nil
		}
		solver, err := shipodds.NewSolver(referee.Rules)
		if err != nil {
			return err
		}
		_, _ = solver.Solve(shots[:len(shots)/2]) // whatever this leaves behind must not matter
		odds, err := solver.Solve(shots)
		switch {
		case err != nil:
		case !odds.Exact || odds.Total != total || !slices.Equal(odds.Cells, cells):
			err = fmt.Errorf("the solver counts %d %v, and brute force %d %v", odds.Total, odds.Cells, total, cells)
		case total == 0:
			before, _, countable := referee.Count(shots[:max(odds.Contradiction.Shot, 0)], mostFleets)
			if after, _, _ := referee.Count(shots[:odds.Contradiction.Shot+1], mostFleets); countable && before == 0 || after != 0 {
				err = fmt.Errorf("%s; but %d fleets fit before it and %d after", odds.Contradiction.Reason, before, after)
			}
		}
		if err != nil {
			return fmt.Errorf("with rules %s and shots %v: %w", asJSON(referee.Rules), shots, err)
		}
		return nil
	})
}

// checkBattleshipBots wants each bot to sink every fleet, and to play the same games by the shortcut as by stepping.
func checkBattleshipBots(random *rng.Stream, size int) error {
	simple := []func(battleship.Rules) battleship.Shooter{battleship.Random, battleship.Hunt, battleship.Parity, battleship.Density}
	counting := []func(battleship.Rules) func() battleship.Shooter{shipodds.Exact, shipodds.Master}
	rules, kind := battleshipRules(random, 2+size*24/MaxSize, 1+size/18, 1), random.Below(len(simple)+len(counting))
	newShooter := func() battleship.Shooter { return simple[kind](rules) }
	if kind >= len(simple) {
		rules = battleshipRules(random, 2+size/16, 1+size/25, 1)
		newShooter = counting[kind-len(simple)](rules)
	}
	game, err := battleship.New(battleship.Settings{Rules: rules})
	if err != nil {
		return err
	}
	stepped, bots := *game, []battleship.Entrant{battleship.NewEntrant("bot", newShooter, nil)}
	stepped.Shortcut, stepped.Loop = nil, nil
	const games = 4
	seed := random.Uint64()
	fast, fastErr := playGames(game, bots, seed, 0, games)
	slow, slowErr := playGames(&stepped, bots, seed, 0, games)
	err = errors.Join(fastErr, slowErr)
	if err == nil && (!reflect.DeepEqual(fast, slow) || slices.ContainsFunc(slow, func(o sim.Outcome) bool { return !o.Seats[0].Won })) {
		err = fmt.Errorf("the shortcut gives %+v, and stepping %+v", fast, slow)
	}
	if err != nil {
		return fmt.Errorf("bot %d with rules %s and seed %d: %w", kind, asJSON(rules), seed, err)
	}
	return nil
}
