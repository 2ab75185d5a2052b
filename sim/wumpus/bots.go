package wumpus

import "github.com/playout/playout/rng"

// Idle returns the bot that does nothing.
func Idle() Entrant { return reference("idle", idle) }

// Random returns the bot that picks a random adjacent room, and shoots into it if it senses its quarry and has an
// arrow, or else walks there.
func Random() Entrant { return reference("random", random) }

// Cautious returns the bot that plays as Random does, except that it walks back from a room where it senses a pit.
func Cautious() Entrant { return reference("cautious", cautious) }

// A botKind tells the three reference bots apart.
type botKind uint8

const (
	idle botKind = iota
	random
	cautious
)

func reference(name string, kind botKind) Entrant {
	return Entrant{Name: name, New: func() Bot { return &referenceBot{kind: kind} }}
}

type referenceBot struct {
	kind   botKind
	stream rng.Stream
	// The latest move. It was a walk if the bot is in the room that it made for; else bats carried it.
	from, to int
}

func (b *referenceBot) Reset(_ int, stream rng.Stream) { b.stream, b.to = stream, -1 }

func (b *referenceBot) Act(obs *Observation) Action {
	switch {
	case b.kind == idle:
		return Wait()
	case obs.Arrows > 0 && obs.SensesQuarry():
		return Shoot(rng.Pick(&b.stream, obs.LegalMoves))
	case b.kind == cautious && obs.Pits && obs.Room == b.to:
		b.from, b.to = obs.Room, b.from
	default:
		b.from, b.to = obs.Room, rng.Pick(&b.stream, obs.LegalMoves)
	}
	return Move(b.to)
}
