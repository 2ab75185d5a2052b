package serve

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

const (
	defaultFlights = 256 // as for the runner
	// Tracing a fault is slow, so a bot that is at fault in this many games in a row is given up on.
	maxTracedInARow = 20
)

// An agent answers for one seat at some of a shard's tables.
type agent[O, A any] struct {
	sim.Agent[O, A]
	seat      int
	tables    []*table[O, A] // by slot
	questions []sim.Question[O, A]
}

// gamesOf returns how many games one of a bot's agents follows at once.
func gamesOf[O, A any](remote *sim.Remote[O, A]) int {
	if !remote.Batch {
		return 1
	}
	return cmp.Or(max(remote.Flights, 0), defaultFlights)
}

// queue adds a question for a seat, unless it is known to forfeit now.
func (s *shard[O, A]) queue(t *table[O, A], seat int) {
	if slices.Contains(t.Forfeits, forfeit{t.moves, seat}) {
		t.faulted |= 1 << seat
		return
	}
	a := t.players[seat].agent
	if len(a.questions) == 0 {
		s.asked = append(s.asked, a)
	}
	question := sim.Question[O, A]{Slot: t.players[seat].slot, Seat: seat, Observation: s.observe(t, seat)}
	if !t.started.Has(seat) {
		stream := rng.KeyOf(t.Seed, t.Game).Seat(seat)
		question.First, question.Seed = true, stream.Uint64()
		t.started |= 1 << seat
	}
	a.questions = append(a.questions, question)
	t.waiting++
}

// settle asks the agents until no table waits for one.
func (s *shard[O, A]) settle() error {
	if len(s.asked) == 0 {
		return nil
	}
	anyLost, err := s.ask(nil)
	for anyLost && err == nil {
		anyLost, err = s.trace()
	}
	return err
}

// ask puts all questions, and those that follow from their answers. If an agent forgets its games, they are marked as
// lost. Its fault is then that of the table that plays alone, if there is one.
func (s *shard[O, A]) ask(alone *table[O, A]) (anyLost bool, err error) {
	var ready []*table[O, A]
	for len(s.asked) > 0 {
		ready = ready[:0]
		for _, a := range s.asked {
			s.botSeat = a.seat
			fault, err := a.Answer(s.ctx, a.questions)
			if s.botSeat = sim.NoSeat; err != nil {
				return false, err
			}
			if fault != nil && s.lose(a, fault, alone) {
				anyLost = true
			}
			for i := range a.questions {
				if t := a.tables[a.questions[i].Slot]; !t.lost && s.take(t, &a.questions[i]) {
					ready = append(ready, t)
				}
			}
			a.questions = a.questions[:0]
		}
		s.asked = s.asked[:0]
		for _, t := range ready {
			if s.current = t; !t.lost {
				t.apply()
				s.advance(t)
			}
		}
	}
	return anyLost, nil
}

func (s *shard[O, A]) lose(a *agent[O, A], fault *sim.Fault, alone *table[O, A]) (anyLost bool) {
	if len(a.tables) == 1 {
		alone = a.tables[0]
	}
	if alone != nil {
		a.questions[0].Fault = fault
	} else {
		s.notes = append(s.notes, fmt.Sprintf("bot %s in seat %d failed in a batch of games, so each is played again alone, which is slow (%s): %s",
			s.entrants[a.seat].Name, a.seat, fault.Kind, fault.Detail))
	}
	for _, t := range a.tables {
		if t != alone && t.acting != 0 && t.started.Has(a.seat) {
			t.lost, anyLost = true, true
		}
	}
	return anyLost
}

// take notes an answer, and reports whether the table has all that it waited for.
func (s *shard[O, A]) take(t *table[O, A], q *sim.Question[O, A]) bool {
	if t.actions[q.Seat] = q.Action; q.Fault != nil {
		t.faulted, t.Forfeits = t.faulted|1<<q.Seat, append(t.Forfeits, forfeit{t.moves, q.Seat})
		s.notes = append(s.notes, fmt.Sprintf("bot %s in seat %d forfeited game %d of seed %d (%s): %s",
			s.entrants[q.Seat].Name, q.Seat, t.Game, t.Seed, q.Fault.Kind, q.Fault.Detail))
	}
	t.waiting--
	return t.waiting == 0
}

// trace plays each lost game again alone. A fault that it finds loses the others again, so it may need another pass.
func (s *shard[O, A]) trace() (anyLost bool, err error) {
	inARow := 0
	for _, t := range s.own {
		if !t.lost {
			continue
		}
		known := len(t.Forfeits)
		s.begin(t)
		lost, err := s.ask(t)
		if err != nil {
			return false, err
		}
		anyLost = anyLost || lost
		if inARow++; len(t.Forfeits) == known {
			inARow = 0
		} else if inARow == maxTracedInARow {
			return false, fmt.Errorf("stopped, since %d games in a row had a fault. Last, %s", inARow, s.notes[len(s.notes)-1])
		}
	}
	return anyLost, nil
}
