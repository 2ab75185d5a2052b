package battleship

import (
	"slices"

	"github.com/playout/playout/sim"
)

// loop plays any bots. The fuzz suite battleship/loop holds it to the games that stepping gives.
func loop(anyEngine sim.Engine[Observation, Action], table *sim.Table[Observation, Action]) sim.Shortcut {
	e, ok := anyEngine.(*Engine)
	if !ok {
		return nil
	}
	obs, actions := new(Observation), make([]Action, len(e.sides))
	return func(seed, first uint64, out []sim.Outcome) {
		for i := range out {
			table.Reset(seed, first+uint64(i))
			e.Reset(seed, first+uint64(i))
			if !e.settings.Duel && !e.settings.Salvo {
				e.playSolo(table.Bot(0), obs)
			}
			for e.mover != nobody {
				e.Observe(e.mover, obs)
				actions[e.mover] = table.Act(e.mover, obs)
				e.Apply(actions)
			}
			e.Outcome(&out[i])
		}
	}
}

// playSolo is Observe and Apply over and over, for a solo game without volleys that has just been dealt.
//
//  1. There is no fleet to place, and no turn or spysub. So only an action's shot counts, and only the observation's
//     Shots and ShotsLeft change.
//  2. It answers a plain miss on the spot, and leaves any other shot to the engine's own waters.
//  3. It ends the game when they are sunk or the shots run out.
func (e *Engine) playSolo(bot sim.Bot[Observation, Action], obs *Observation) {
	own, waters := &e.sides[0], &e.sides[1].waters
	e.Observe(0, obs)
	own.fired = slices.Grow(own.fired, e.shotsLeft)[:e.shotsLeft]
	fired := own.fired
	for n := range fired {
		obs.Shots, obs.ShotsLeft = fired[:n], len(fired)-n
		cell := bot.Act(obs).Shot
		if cell < cellSpace && waters.unshot.has(cell) && !waters.ships.has(cell) {
			waters.unshot.remove(cell)
			fired[n] = Shot{Cell: cell, Result: Miss}
		} else if fired[n] = waters.Fire(cell); waters.afloat == 0 {
			own.fired = fired[:n+1]
			e.end(EndSunk, 0)
			return
		}
	}
	e.end(EndLimit, nobody)
}
