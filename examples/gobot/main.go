// Gobot is a WumpusWars bot written against the library. It walks only into rooms that cannot hold a pit.
//
//	go run ./examples/gobot
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

type careful struct {
	random  rng.Stream
	pitFree [wumpus.MaxRooms]bool
	choices []int
}

// Reset forgets the last game, so that the result is the same on any number of workers.
func (c *careful) Reset(_ int, random rng.Stream) {
	c.random = random
	clear(c.pitFree[:])
}

func (c *careful) Act(obs *wumpus.Observation) wumpus.Action {
	if obs.Wumpus && obs.Arrows > 0 {
		return wumpus.Shoot(rng.Pick(&c.random, obs.LegalMoves))
	}
	c.pitFree[obs.Room] = true
	c.choices = c.choices[:0]
	for _, room := range obs.LegalMoves {
		c.pitFree[room] = c.pitFree[room] || !obs.Pits
		if c.pitFree[room] {
			c.choices = append(c.choices, room)
		}
	}
	if len(c.choices) == 0 {
		return wumpus.Wait()
	}
	return wumpus.Move(rng.Pick(&c.random, c.choices))
}

func main() {
	game, err := wumpus.New(wumpus.Standard(wumpus.SP, 1))
	if err != nil {
		log.Fatal(err)
	}
	arena, err := sim.NewArena(game, wumpus.Entrant{Name: "careful", New: func() wumpus.Bot { return &careful{} }})
	if err != nil {
		log.Fatal(err)
	}
	result, err := sim.Run(context.Background(), sim.Job{Arena: arena, Seed: 1, Precision: 0.005}, 0)
	if err != nil {
		log.Fatal(err)
	}
	seat := result.Seats[0]
	fmt.Printf("%s wins %.3f of %d games (%.3f to %.3f)\n", seat.Bot, seat.WinRate, result.Games, seat.WinCI95.Low, seat.WinCI95.High)
	for _, ending := range result.Endings {
		fmt.Printf("%s: %.3f, as in game %d\n", ending.Name, ending.Rate, ending.Example)
	}
}
