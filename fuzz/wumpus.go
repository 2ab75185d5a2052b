package fuzz

import (
	"context"
	"fmt"
	"reflect"

	"github.com/playout/playout/fuzz/internal/plainwumpus"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

func init() {
	register(wumpusEngine("").WithTrials(2000), Property("wumpus/shortcut", checkWumpusShortcut).WithTrials(2000))
}

type wumpusSubject = Subject[wumpus.Observation, wumpus.Action]

// wumpusEngine compares the engine with a reference that has the named bug, if any.
func wumpusEngine(bug string) Suite {
	return Engine("wumpus/engine", func(random *rng.Stream, size int) (wumpusSubject, error) {
		return newWumpusSubject(wumpusSettings(random, size), random, bug)
	})
}

func newWumpusSubject(settings wumpus.Settings, random *rng.Stream, bug string) (wumpusSubject, error) {
	game, err := wumpus.New(settings)
	patience := random.Below(10) // patient players reach the later rounds
	return wumpusSubject{
		usual: func() (wumpusSubject, error) {
			return newWumpusSubject(wumpus.Standard(settings.Mode, settings.Players), random, bug)
		},
		Game: game, Settings: settings, Reference: &plainwumpus.Game{Settings: settings, Bug: bug},
		Action: func(random *rng.Stream, _ int, obs *wumpus.Observation) wumpus.Action {
			return wumpusAction(random, obs, patience)
		},
		Outcome: func(out *sim.Outcome) error { return checkWumpusPoints(game, settings.Mode, out) },
	}, err
}

func wumpusSettings(random *rng.Stream, size int) wumpus.Settings {
	mode := rng.Pick(random, []wumpus.Mode{wumpus.SP, wumpus.PVE, wumpus.PVP, wumpus.AU})
	least, most := mode.Players()
	s := wumpus.Standard(mode, min(most, least+random.Below(1+size*size/300)))
	if size > 30 && random.Below(4) == 0 {
		return s
	}
	s.Bats, s.Pits, s.Arrows = random.Below(2+size/10), random.Below(2+size/10), random.Below(6)
	s.RoundCap = random.Between(1, 20+2*size)
	s.Rooms = max(4, s.Bats+s.Pits+s.Players+2+random.Below(size))
	switch random.Below(40) {
	case 0, 1, 2:
		s.Rooms = max(s.Rooms, random.Between(62, 66)) // where one word no longer holds the cave
	case 3:
		s.Rooms = max(s.Rooms, wumpus.MaxRooms*size*size/(MaxSize*MaxSize))
	}
	if random.Below(6) == 0 {
		for room := range s.Rooms {
			s.Cave = append(s.Cave, [2]int{room, (room + 1) % s.Rooms}, [2]int{room, (room + 2) % s.Rooms})
			if other := random.Below(s.Rooms); other != room && random.Below(2) == 0 {
				s.Cave = append(s.Cave, [2]int{room, other}, [2]int{0, max(other, 1)}) // room 0 is a hub
			}
		}
	}
	return s
}

func wumpusAction(random *rng.Stream, obs *wumpus.Observation, patience int) wumpus.Action {
	switch roll := random.Below(100); {
	case random.Below(10) < patience:
		return wumpus.Wait()
	case roll < 70:
		return wumpus.Move(rng.Pick(random, obs.LegalMoves))
	case roll < 88:
		return wumpus.Shoot(rng.Pick(random, obs.LegalMoves))
	default:
		odd := []int{obs.Room, -1, 64 + obs.LegalMoves[0], 1 << 30, -1 << 30, random.Below(70), random.Below(1100)}
		return wumpus.Action{Shoot: random.Below(2) == 0, Room: rng.Pick(random, odd)}
	}
}

// checkWumpusPoints tests that winners share exactly one point or, in AU, get one each.
func checkWumpusPoints(game *wumpus.Game, mode wumpus.Mode, out *sim.Outcome) error {
	var points, winners int64
	for _, seat := range out.Seats {
		if seat.Won != (seat.Score > 0) {
			return fmt.Errorf("a win must be a score above 0")
		}
		if points += seat.Score; seat.Won {
			winners++
		}
	}
	if mode != wumpus.AU {
		winners = min(winners, 1)
	}
	if points != winners*game.Unit {
		return fmt.Errorf("the points add up to %v, not %d", game.Points(points), winners)
	}
	return nil
}

// checkWumpusShortcut plays tables of reference bots both by the shortcut and by stepping the engine.
func checkWumpusShortcut(random *rng.Stream, size int) error {
	settings := wumpusSettings(random, size)
	game, err := wumpus.New(settings)
	if err != nil {
		return err
	}
	stepped := *game
	stepped.Shortcut, stepped.Loop = nil, nil
	var bots []wumpus.Entrant
	var names []string
	for seat := range settings.Players {
		bots = append(bots, rng.Pick(random, []wumpus.Entrant{wumpus.Idle(), wumpus.Random(), wumpus.Random(), wumpus.Cautious()}))
		names = append(names, bots[seat].Name)
	}
	seed, first, games := random.Uint64(), uint64(random.Below(1<<40)), random.Between(1, 20)
	var outcomes [2][]sim.Outcome
	for i, g := range []*wumpus.Game{game, &stepped} {
		if outcomes[i], err = playGames(g, bots, seed, first, games); err != nil {
			return err
		}
	}
	for i, fast := range outcomes[0] {
		if !reflect.DeepEqual(fast, outcomes[1][i]) {
			return fmt.Errorf("with settings %s and bots %v, game %d of seed %d gives %+v by the shortcut and %+v by stepping",
				asJSON(settings), names, first+uint64(i), seed, fast, outcomes[1][i])
		}
	}
	return nil
}

func playGames[O, A any](game *sim.Game[O, A], bots []sim.Entrant[O, A], seed, first uint64, games int) ([]sim.Outcome, error) {
	arena, err := sim.NewArena(game, bots...)
	if err != nil {
		return nil, err
	}
	player, err := arena.NewPlayer()
	if err != nil {
		return nil, err
	}
	defer player.Close()
	outcomes := sim.NewOutcomes(games, game.Seats)
	return outcomes, player.Play(context.Background(), seed, first, sim.InOrder(game.Seats), outcomes)
}
