package sim

import (
	"context"
	"errors"
	"fmt"
)

// A Host runs the engines of one Player in another process. They may put off a Reset or an Apply until any of them is
// asked a question, so that one message serves many games. One that fails panics with a *HostError.
type Host[O, A any] interface {
	NewEngine() Engine[O, A]
	// SetContext gives the context of the calls that follow.
	SetContext(ctx context.Context)
	// Refuse returns the fault for which an acting seat's choice forfeits, or nil.
	Refuse(engine Engine[O, A], seat int, action A) *Fault
	// Play may play games first, first+1, ... with these very bots in a faster way, as a Shortcut does.
	Play(bots []Bot[O, A], seed, first uint64, out []Outcome) (played bool)
	Close() error
}

// A HostError is the failure of an engine in another process. It ends the job as the Value of a PanicError.
type HostError struct {
	Game uint64
	Err  error
}

func (e *HostError) Error() string {
	return fmt.Sprintf("the engine failed in game %d, %v", e.Game, e.Err)
}

func (e *HostError) asError() error {
	if errors.Is(e.Err, context.Canceled) || errors.Is(e.Err, context.DeadlineExceeded) {
		return e.Err
	}
	return &PanicError{Game: e.Game, Seat: NoSeat, Value: e}
}

// playOnHost offers a wave's games to the host.
func (b *batcher[O, A]) playOnHost(seed, first uint64, out []Outcome) bool {
	if b.host == nil || b.remote|b.flights[0].counting != 0 || b.recorder != nil || b.arena.game.Openings > 0 {
		return false
	}
	return b.host.Play(b.flights[0].bots, seed, first, out)
}

// queueOnHost plays every flight's step and then deals every new game, before advance asks any of them a question.
func (b *batcher[O, A]) queueOnHost(seed, first uint64, out []Outcome) {
	for _, f := range b.live {
		b.current = f
		for seats := f.acting &^ f.faulted; seats != 0; seats = seats.Rest() {
			seat := seats.First()
			if fault := b.host.Refuse(f.engine, seat, f.actions[seat]); fault != nil {
				f.faults[seat], f.faulted = fault, f.faulted|1<<seat
			}
		}
		b.applyCarefully(f)
		f.acting = 0
	}
	for _, f := range b.live {
		if b.current = f; b.dealt < len(out) && f.engine.Acting() == 0 {
			b.takeOutcome(f, &out[f.game-first])
			b.deal(f, seed, first)
		}
	}
}
