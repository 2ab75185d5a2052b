package warrior

import "github.com/playout/playout/sim"

// Legal lists the actions that the warrior owns, or doing nothing if he has none.
func (e *engine) Legal(_ int, list []Action) []Action {
	if owned := e.floor.level.Abilities; owned != e.owned || e.actions == nil {
		if e.owned, e.actions = owned, owned.Actions(); e.actions == nil {
			e.actions = []Action{{}}
		}
	}
	return append(list, e.actions...)
}

// CopyTo makes another engine of the same game a copy of this one.
func (e *fullViewEngine) CopyTo(other sim.Engine[Observation, Action]) {
	to := other.(*fullViewEngine)
	to.floor, to.state = e.floor, e.state
}
