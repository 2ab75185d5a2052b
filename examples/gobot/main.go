// Gobot is WumpusWars with one more bot, written in Go. It walks only into rooms that cannot hold a pit.
//
//	go run ./examples/gobot compare wumpus --bot careful --bot hunter
package main

import (
	"os"

	"github.com/playout/playout"
	"github.com/playout/playout/catalog"
	wumpusgame "github.com/playout/playout/games/wumpus"
	"github.com/playout/playout/rng"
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
	mine := wumpus.Entrant{Name: "careful", New: func() wumpus.Bot { return &careful{} }}
	os.Exit(playout.App{Name: "gobot", Games: catalog.Catalog{wumpusgame.Game.With(mine)}}.Main())
}
