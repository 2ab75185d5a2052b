package wumpus

import "github.com/playout/playout/sim"

func (r *rules) shortcut(bots []Bot) sim.Shortcut { return nil }
