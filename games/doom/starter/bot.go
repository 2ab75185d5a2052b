//go:build ignore

// A Doom bot to start from. It fires at monsters, runs to items, and steps away from fireballs.
package main

// Variables are initialized once, and every episode starts from those values. Try --bot FILE@aim=6.
var aim = ParamFloat("aim", 3)

// Act chooses each action. Prints show in replays. RandomBelow and RandomFloat draw from the seat's own stream, and
// math/rand does not.
func Act(obs *Observation) (action Action) {
	hold, left, right := &action.Buttons, ButtonsMoveLeft, ButtonsMoveRight
	if obs.Buttons[ButtonsTurnLeft] {
		left, right = ButtonsTurnLeft, ButtonsTurnRight
	}
	for i, kind := range obs.ObjectKind[:obs.ObjectCount] {
		switch bearing := obs.ObjectBearing[i]; {
		case kind == ObjectKindFireball && obs.Ammo == 0:
			hold[ButtonsMoveRight], hold[ButtonsMoveLeft] = bearing > 0, bearing <= 0
		case kind == ObjectKindFireball || kind == ObjectKindRocket:
			continue
		case bearing > aim:
			hold[left] = true
		case bearing < -aim:
			hold[right] = true
		case kind == ObjectKindMedkit || kind == ObjectKindVest:
			hold[ButtonsMoveForward] = true
		default:
			hold[ButtonsAttack] = obs.Tic > 0 // the rocket launcher needs a fresh press
		}
		return action
	}
	hold[left], hold[ButtonsMoveForward] = true, true
	return action
}
