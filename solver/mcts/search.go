package mcts

import (
	"cmp"
	"fmt"

	"github.com/playout/playout/internal/searchtree"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// A turn is what a seat is shown when it must choose.
type turn[O, A any] struct {
	obs   O
	legal []A
}

// A search is the working space for one choice at a time.
type search[O, A any] struct {
	Params
	info    *sim.Info
	hash    func(*turn[O, A]) uint64
	tree    searchtree.Tree
	path    searchtree.Path
	turn    turn[O, A]
	actions []A
	legal   [][]A // by seat, since an action may point into its list
	outcome sim.Outcome
	rewards []float64

	seat, choices int
	open          bool // the actions alone fix the state
}

func newSearch[O, A any](info *sim.Info, params Params, hash func(*turn[O, A]) uint64) *search[O, A] {
	return &search[O, A]{
		Params: params, info: info, hash: hash, actions: make([]A, info.Seats), legal: make([][]A, info.Seats),
		outcome: sim.NewOutcomes(1, info.Seats)[0], rewards: make([]float64, info.Seats),
	}
}

// choose returns the index of the best of a seat's legal actions.
func (s *search[O, A]) choose(position *sim.Position[O, A], seat, choices int, random *rng.Stream) int {
	s.seat, s.choices, s.open = seat, choices, position.HidesNothing()
	s.tree.Reset(s.info.Seats, s.Simulations, s.Exploration)
	s.tree.Root(seat, choices)
	for range s.Simulations {
		s.tree.Begin(&s.path)
		engine := position.Sample(random)
		lister := engine.(sim.Lister[A])
		steps := s.descend(engine, lister, random)
		s.score(engine, s.playOut(engine, lister, steps, random))
		s.tree.Finish(&s.path, s.rewards)
	}
	return s.tree.Decision(choices, random)
}

// descend plays while any seat may still be in its tree, and returns the number of steps.
func (s *search[O, A]) descend(engine sim.Engine[O, A], lister sim.Lister[A], random *rng.Stream) (steps int) {
	var played uint64 // a hash of all the choices so far
	for inside := sim.Seats(1)<<s.info.Seats - 1; inside != 0 && steps < searchtree.MaxSteps; steps++ {
		acting, seen := engine.Acting(), played
		if acting == 0 {
			break
		}
		var left sim.Seats
		for ; acting != 0; acting = acting.Rest() {
			seat := acting.First()
			legal := s.list(lister, seat)
			if !inside.Has(seat) {
				s.actions[seat] = rng.Pick(random, legal)
				continue
			}
			if steps == 0 && seat == s.seat {
				if seen = 0; len(legal) != s.choices {
					panic(fmt.Sprintf("seat %d has %d legal actions, but %d in a resampled copy: Resample must not change them", seat, s.choices, len(legal)))
				}
			} else if !s.open {
				engine.Observe(seat, &s.turn.obs)
				s.turn.legal = legal
				seen = s.hash(&s.turn)
			}
			choice := s.tree.Choose(&s.path, seat, seen, len(legal), random)
			s.actions[seat], played = legal[choice], rng.Fold(played, uint64(choice))
			if !s.path.Inside(seat) {
				left |= 1 << seat
			}
		}
		// Where all see everything, a node that is new to one seat has no known child for any.
		if inside &^= left; s.open && left != 0 {
			inside = 0
		}
		engine.Apply(s.actions)
	}
	return steps
}

// playOut plays on at random, and reports whether the game ended.
func (s *search[O, A]) playOut(engine sim.Engine[O, A], lister sim.Lister[A], steps int, random *rng.Stream) (ended bool) {
	for acting := engine.Acting(); acting != 0; acting = engine.Acting() {
		if steps++; steps > searchtree.MaxSteps {
			return false
		}
		for ; acting != 0; acting = acting.Rest() {
			seat := acting.First()
			legal := s.list(lister, seat)
			s.actions[seat] = legal[random.Below(len(legal))]
		}
		engine.Apply(s.actions)
	}
	return true
}

func (s *search[O, A]) list(lister sim.Lister[A], seat int) []A {
	legal := lister.Legal(seat, s.legal[seat][:0])
	if cap(legal) != cap(s.legal[seat]) {
		s.legal[seat] = legal
	}
	if len(legal) == 0 {
		panic(noLegalAction(seat))
	}
	return legal
}

// score sets the rewards by the measure on which the game compares bots.
func (s *search[O, A]) score(engine sim.Engine[O, A], ended bool) {
	out := &s.outcome
	if ended {
		engine.Outcome(out)
	} else {
		out.Length = searchtree.MaxSteps
		clear(out.Seats)
	}
	switch s.info.Measure {
	case sim.ShorterLength:
		s.rewards[0] = -float64(out.Length)
	case sim.DuelResult:
		result := float64(cmp.Compare(out.Seats[0].Score, out.Seats[1].Score))
		s.rewards[0], s.rewards[1] = result, -result
	default:
		for seat := range s.rewards {
			s.rewards[seat] = float64(out.Seats[seat].Score)
		}
		searchtree.Rewards(s.rewards, s.Rivalry)
	}
}
