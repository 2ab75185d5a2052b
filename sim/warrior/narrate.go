package warrior

import (
	"fmt"

	"github.com/playout/playout/sim"
)

// StepAloud is Step, with each event of the turn told in order. The sentences call the warrior by the name given.
func (f *Floor) StepAloud(s *State, action Action, warrior string, tell func(sim.Event)) {
	f.step(s, action, &narrator{f, warrior, tell})
}

// A narrator puts a turn into words. The rules call it just before an action, and just after damage.
type narrator struct {
	floor   *Floor
	warrior string
	tell    func(sim.Event)
}

func (n *narrator) say(kind, who, format string, args ...any) {
	seat := sim.NoSeat
	if who == n.warrior {
		seat = 0
	}
	n.tell(sim.Event{Kind: kind, Seat: seat, Text: who + " " + fmt.Sprintf(format, args...)})
}

func (n *narrator) nameAt(s *State, at int) string {
	if at == int(s.cell) && s.health > 0 {
		return n.warrior
	}
	return n.floor.spaceOf(s, at).Kind().String()
}

func (n *narrator) idles(action Action) {
	if action.Do == None {
		n.say("idle", n.warrior, "does nothing")
	} else {
		n.say("illegal", n.warrior, "has no action %v, and wastes the turn", action.Do)
	}
}

func (n *narrator) acts(s *State, action Action, next, stride int) {
	say := func(format string, args ...any) { n.say(action.Do.word(), n.warrior, format, args...) }
	space, toward := n.floor.spaceOf(s, next), action.Toward
	switch action.Do {
	case Walk:
		if space.Empty() {
			say("walks %v", toward)
		} else {
			say("walks %v and bumps into %v", toward, space)
		}
	case Attack:
		say("attacks %v and hits %v", toward, space.Kind())
	case Shoot:
		say("shoots %v and hits %s", toward, n.nameAt(s, n.floor.firstInLine(s, int(s.cell), stride)))
	case Rescue:
		if space.Captive() {
			say("reaches %v and unties %v", toward, space)
		} else {
			say("reaches %v and finds nobody to untie", toward)
		}
	case Bind:
		say("reaches %v and ties up %v", toward, space.Kind())
	case Pivot:
		say("pivots %v, to face %v", toward, s.facing.Turn(toward))
	case Detonate:
		say("sets off a blast %v", toward)
	case Throw:
		say("throws a bomb %v", toward)
	case Rest:
		if gain := min(RestHealth, MaxHealth-s.Health()); gain > 0 {
			say("rests and gains %d health, up to %d", gain, s.Health()+gain)
		} else {
			say("rests, at full health already")
		}
	case Light:
		say("lights the torch, for %d turns", TorchTurns)
	}
}

func (n *narrator) strikes(s *State, unit, target, at int) {
	u := n.floor.level.Units[unit]
	toward := u.Facing.DirectionOf(u.At.Bearing(n.floor.cells[target].space.point()))
	verb := Attack
	if u.Kind.Shoots() {
		verb = Shoot
	}
	n.say(verb.word(), u.Kind.String(), "%ss %v and hits %s", verb.word(), toward, n.nameAt(s, at))
}

func (n *narrator) hurt(who string, wasBound bool, damage, left int) {
	if wasBound {
		n.say("freed", who, "is no longer bound")
	}
	n.say("damage", who, "takes %d damage, %d health left", damage, left)
	if left <= 0 {
		n.say("death", who, "dies")
	}
}

func (n *narrator) earns(points int) {
	if points == 1 {
		n.say("points", n.warrior, "earns 1 point")
	} else {
		n.say("points", n.warrior, "earns %d points", points)
	}
}

func (n *narrator) ticks(left int) { n.say("tick", Captive.String(), "ticks: %d to go", left) }

func (n *narrator) explodes(carrier Kind) {
	n.say("explosion", carrier.String(), "blows up, and the whole floor with it")
}
