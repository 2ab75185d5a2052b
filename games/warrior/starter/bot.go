//go:build ignore

// A Ruby Warrior player to start from. It fights what it meets, frees captives, and rests when nothing hurts it.
package main

import "slices"

// Variables are initialized once, and every level starts from those values. Try --bot FILE@rest_below=12.
var restBelow, lastHealth = ParamInt("rest_below", 20), 20

// Act chooses each action. Prints show in replays. RandomBelow and RandomFloat draw from the seat's own stream, and
// math/rand does not.
func Act(obs *Observation) Action {
	// Abilities come level by level, and a sense that the warrior lacks reads as 0.
	health := 20
	if obs.Abilities[AbilitiesHealth] {
		health = int(obs.Health)
	}
	underFire := health < lastHealth
	lastHealth = health
	for way, kind := range obs.FeelKind {
		if kind > FeelKindEmpty && kind != FeelKindWall && !obs.FeelBound[way] {
			return Action{ActionAttack, uint8(way)}
		}
	}
	switch captive := slices.Index(obs.FeelBound[:], true); {
	case health < restBelow && !underFire:
		return Action{Action: ActionRest}
	case captive >= 0:
		return Action{ActionRescue, uint8(captive)}
	case obs.Abilities[AbilitiesDirectionOfStairs]:
		return Action{ActionWalk, obs.DirectionOfStairs}
	case obs.FeelKind[DirectionForward] == FeelKindWall:
		return Action{ActionPivot, uint8(1 + RandomBelow(3))}
	}
	return Action{ActionWalk, DirectionForward}
}
