package doom

import (
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// loop plays any bot. It is stepping, with the environment's methods called directly.
func loop(engine sim.Engine[Observation, Buttons], table *sim.Table[Observation, Buttons]) sim.Shortcut {
	e, ok := engine.(*Env)
	if !ok {
		return nil
	}
	obs, fullView := new(Observation), table.FullView() != 0
	return func(seed, first uint64, out []sim.Outcome) {
		for i := range out {
			table.Reset(seed, first+uint64(i))
			for e.Reset(seed, first+uint64(i)); e.ending == Running; {
				if e.Observe(0, obs); fullView {
					obs.State = e.State()
				}
				e.hold(table.Act(0, obs), e.rules.settings.FrameSkip)
			}
			e.Outcome(&out[i])
		}
	}
}

// shortcut plays scripts and the built-in bots without making the observations that they would not read.
//
//  1. The random bot holds a button for whole steps, so one call of hold plays all the tics until its next draw.
//  2. A policy reads only the true state and the tic, and a script reads nothing.
//  3. Observing changes nothing in an environment, so leaving it out leaves the episode as it was.
func (r *rules) shortcut(bots []Bot) sim.Shortcut {
	var play func(e *Env)
	switch bot := bots[0].(type) {
	case *randomBot:
		skip := r.settings.FrameSkip
		tics := (randomHold + skip - 1) / skip * skip
		play = func(e *Env) {
			for e.ending == Running {
				e.hold(rng.Pick(&bot.random, bot.choices), tics)
			}
		}
	case *policyBot:
		play = func(e *Env) {
			for e.ending == Running {
				e.Step(bot.decide(bot, e.State(), e.Tics()))
			}
		}
	case sim.Blind[Observation, Buttons]:
		play = func(e *Env) {
			for e.ending == Running {
				e.Step(bot.Act(nil))
			}
		}
	default:
		return nil
	}
	e := r.newEnv()
	return func(seed, first uint64, out []sim.Outcome) {
		for i := range out {
			game := first + uint64(i)
			e.Reset(seed, game)
			bots[0].Reset(0, rng.KeyOf(seed, game).Seat(0))
			play(e)
			e.Outcome(&out[i])
		}
	}
}
