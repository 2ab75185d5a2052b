package wumpus

import (
	"slices"
	"testing"

	"github.com/playout/playout/sim"
)

// A scene is a hand-set game in a ring of 20 rooms, each also joined to the one opposite: r leads to r±1 and r+10.
// Bats are in room 8, a pit in 12 and the Wumpus in 15.
type scene struct {
	*engine
	t *testing.T
}

func newScene(t *testing.T, mode Mode, rooms ...int) scene {
	s := Standard(mode, len(rooms))
	s.Rooms, s.Bats, s.Pits = 20, 1, 1
	for room := range 20 {
		s.Cave = append(s.Cave, [2]int{room, (room + 1) % 20}, [2]int{room, (room + 10) % 20})
	}
	e := newEngine(newRules(s))
	e.Reset(1, 0)
	e.bats.AssignWord(1 << 8)
	e.pits.AssignWord(1 << 12)
	e.wumpus = 15
	for seat, room := range rooms {
		e.players[seat] = player{room: room, arrows: 5}
	}
	if mode == AU {
		e.impostors = 1
	}
	return scene{e, t}
}

func (s scene) play(actions ...Action) {
	for len(actions) < len(s.players) {
		actions = append(actions, Wait())
	}
	s.Apply(actions)
}

func (s scene) sense(seat int) (obs Observation) {
	s.Observe(seat, &obs)
	return obs
}

func (s scene) want(ok bool, what string) {
	s.t.Helper()
	if !ok {
		s.t.Errorf("%s: round %d, Wumpus in %d, players %+v", what, s.round, s.wumpus, s.players)
	}
}

func (s scene) wantEnd(ending fate, points ...float64) {
	s.t.Helper()
	s.want(s.Acting() == 0, "the game should be over")
	out := &sim.NewOutcomes(1, len(points))[0]
	s.Outcome(out)
	for seat, got := range out.Seats {
		if float64(got.Score)/float64(s.unit) != points[seat] || got.Won != (points[seat] > 0) || out.Ending != int(ending) {
			s.t.Errorf("outcome %+v, want ending %d and points %v", out, ending, points)
		}
	}
}

func TestSenses(t *testing.T) {
	s := newScene(t, PVE, 7, 2, 5, 0)
	bats, pit, lair := s.sense(0), s.sense(1), s.sense(2)
	s.want(slices.Equal(bats.LegalMoves, []int{6, 8, 17}) && bats.Arrows == 5 && bats.Mode == PVE, "exits ascend")
	s.want(bats.Bats && !bats.Pits && !bats.Wumpus && pit.Pits && !pit.Bats && lair.Wumpus, "hazards are sensed next door")
	for room, want := range map[int]bool{0: true, 1: true, 2: true, 11: true, 3: false} {
		s := newScene(t, PVP, 0, room)
		s.want(s.sense(0).Others == want, "others are sensed within two tunnels")
	}
	s = newScene(t, AU, 0, 1, 5)
	s.want(s.sense(0).Mode == Impostor && s.sense(1).Mode == Crewmate, "a player is told its role")
	s.kill(1<<1, eaten)
	s.want(!s.sense(0).Others, "the dead are not others")
}

func TestIllegalActionsDoNothing(t *testing.T) {
	for _, action := range []Action{Move(0), Move(2), Move(77), Move(65), Move(-3), Shoot(2), Shoot(-1)} {
		s := newScene(t, SP, 0)
		s.play(action)
		s.want(s.players[0] == player{room: 0, arrows: 5} && s.wumpus == 15, action.String())
	}
	s := newScene(t, SP, 5)
	s.players[0].arrows = 0
	s.play(Shoot(15))
	s.want(!s.over && s.wumpus == 15, "a shot needs an arrow")
}

func TestHazards(t *testing.T) {
	s := newScene(t, SP, 2)
	s.play(Move(12))
	s.wantEnd(fellInPit, 0)
	s.want(s.corpses == 0, "a pit leaves no corpse")

	s = newScene(t, SP, 2)
	s.wumpus = 12
	s.play(Move(12))
	s.wantEnd(eaten, 0)

	landings := map[int]bool{}
	for range 400 {
		next := newScene(t, PVE, 7, 3)
		next.chance = s.chance
		s = next
		s.play(Move(8))
		landings[s.players[0].room] = true
	}
	s.want(len(landings) == 16 && !landings[8] && !landings[12] && !landings[15] && !landings[3], "bats fly to any empty room")
}

func TestShootingTheWumpus(t *testing.T) {
	s := newScene(t, SP, 5)
	s.play(Shoot(15))
	s.wantEnd(slewWumpus, 1)

	s = newScene(t, PVE, 5, 14, 16, 0)
	s.play(Shoot(15), Shoot(15), Shoot(15))
	s.wantEnd(slewWumpus, 1.0/3, 1.0/3, 1.0/3, 0)

	s = newScene(t, SP, 0)
	s.play(Shoot(1))
	s.want(s.players[0] == player{room: 0, arrows: 4} && s.cave[15].Has(s.wumpus), "a miss costs an arrow and stirs the Wumpus")

	s = newScene(t, AU, 5, 0, 1)
	s.play(Shoot(15))
	s.want(s.slayers == 0, "the Wumpus is immortal")
}

func TestShootingPlayers(t *testing.T) {
	s := newScene(t, PVE, 0, 1)
	s.play(Shoot(1))
	s.want(s.alive == 0b11, "arrows do not hurt others in PVE")

	s = newScene(t, PVE, 0, 0)
	s.play(Shoot(0))
	s.want(s.alive == 0b10 && s.players[0].fate == shotSelf, "an arrow into one's own room kills the shooter alone")

	s = newScene(t, PVP, 0, 1, 2)
	s.play(Shoot(1), Move(11), Move(1))
	s.want(s.alive == 0b011, "arrows land after the moves")

	s = newScene(t, PVP, 0, 1, 1)
	s.play(Shoot(1))
	s.wantEnd(shotByOther, 1, 0, 0)

	s = newScene(t, PVP, 0, 1)
	s.play(Shoot(1), Shoot(0))
	s.wantEnd(shotByOther, 0.5, 0.5)
}

func TestAmongUs(t *testing.T) {
	s := newScene(t, AU, 3, 0, 1)
	s.play(Wait(), Shoot(1))
	s.want(s.alive == 0b111, "a crewmate's arrow spares crewmates")

	s = newScene(t, AU, 0, 1, 2)
	s.play(Wait(), Shoot(0), Move(12))
	s.wantEnd(shotByOther, 0, 1, 1)

	s = newScene(t, AU, 0, 1, 1)
	s.play(Shoot(1), Shoot(0))
	s.wantEnd(shotByOther, 1, 1, 1)

	s = newScene(t, AU, 0, 1, 10, 3)
	s.impostors = 0b11
	s.play(Shoot(1))
	s.want(s.alive == 0b1101, "an impostor's arrow kills anyone")

	for players, impostors := range map[int]int{3: 1, 9: 1, 10: 2, 32: 6} {
		e := newEngine(newRules(Standard(AU, players)))
		e.Reset(1, 2)
		for seat, p := range e.players {
			if e.impostors.Count() != impostors || (p.arrows == 3) != e.impostors.Has(seat) || p.arrows%3 != 0 {
				t.Fatalf("impostors %b among %+v", e.impostors, e.players)
			}
		}
	}
}

func TestCorpsesAndLooseArrows(t *testing.T) {
	s := newScene(t, PVE, 0, 1)
	s.play(Shoot(0), Move(0))
	s.wumpus = 15
	s.want(slices.Equal(s.sense(1).Corpse, []int{4}) && s.players[1].arrows == 5, "a corpse holds its arrows")
	s.play(Wait(), Move(1))
	s.want(s.players[1].arrows == 9, "corpses are robbed before the moves")
	s.loose[0] = 2
	s.play(Wait(), Move(0))
	s.want(s.players[1].arrows == 11 && slices.Equal(s.sense(1).Corpse, []int{0}), "loose arrows are taken after the moves")
	for s.round < 9 {
		s.play()
	}
	s.want(slices.Max(s.loose) == 0, "no arrow appears before round 10")
	s.play()
	s.want(slices.Max(s.loose) == 1 && s.loose[0]+s.loose[8]+s.loose[12]+s.loose[15] == 0, "an arrow appears in an empty room")
}

func TestDeathmatchAndRoundCap(t *testing.T) {
	for first, s := range map[int]scene{101: newScene(t, SP, 0), 61: newScene(t, PVE, 0, 1, 2), 1: newScene(t, PVP, 0, 1)} {
		for s.wumpus == 15 {
			s.play()
		}
		s.want(s.round == first, "the Wumpus starts to roam")
	}
	s := newScene(t, AU, 0, 1, 2)
	for !s.over {
		s.play()
	}
	s.want(s.round == 1000 && s.wumpus == 15, "AU has no deathmatch")
	s.wantEnd(survived, 0, 0, 0)

	s = newScene(t, PVP, 5, 14, 16, 16)
	s.play()
	s.want(len(s.sense(s.alive.First()).Corpse) == 0 && s.in(s.wumpus, s.everyone) == s.corpses && s.corpses != 0,
		"the Wumpus eats everyone where it goes")
}

func TestAForfeitNeverScores(t *testing.T) {
	s := newScene(t, AU, 2, 0, 1)
	s.Forfeit(1)
	s.play(Move(12))
	s.wantEnd(fellInPit, 0, 0, 1)

	s = newScene(t, PVP, 0, 2)
	s.Forfeit(0)
	s.play(Wait(), Move(12))
	s.wantEnd(fellInPit, 0, 1)

	s = newScene(t, SP, 0)
	s.Forfeit(0)
	s.wantEnd(forfeited, 0)
}
