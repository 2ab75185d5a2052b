package mcts

import (
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// A toy is a small game whose rules are functions of a plain state. Actions are the numbers below choices.
type toy struct {
	seats   int
	deal    func(s *state, random *rng.Stream)
	choices func(s *state, seat int) int
	observe func(s *state, seat int) int
	apply   func(s *state, actions []int)
	redraw  func(s *state, seat int, random *rng.Stream) // besides the dice
}

type state struct {
	acting       sim.Seats
	step         int
	secret, open int
	scores       [3]int64
	dice         rng.Stream
}

func (t *toy) game() *sim.Game[int, int] {
	return &sim.Game[int, int]{
		Info:      sim.Info{Name: "toy", Seats: t.seats, Endings: []string{"over"}},
		NewEngine: func() sim.Engine[int, int] { return &toyEngine{toy: t} },
	}
}

type toyEngine struct {
	*toy
	state
}

func (e *toyEngine) Reset(seed, game uint64) {
	deal := rng.KeyOf(seed, game).Deal()
	if e.state = (state{acting: 1, dice: rng.KeyOf(seed, game).Chance()}); e.deal != nil {
		e.deal(&e.state, &deal)
	}
}

func (e *toyEngine) Acting() sim.Seats { return e.acting }

func (e *toyEngine) Observe(seat int, obs *int) {
	if *obs = e.open; e.observe != nil {
		*obs = e.observe(&e.state, seat)
	}
}

func (e *toyEngine) Legal(seat int, list []int) []int {
	for action := range e.choices(&e.state, seat) {
		list = append(list, action)
	}
	return list
}

func (e *toyEngine) Apply(actions []int) {
	e.apply(&e.state, actions)
	e.step++
}

func (e *toyEngine) Forfeit(int) { e.acting = 0 }

func (e *toyEngine) Outcome(out *sim.Outcome) {
	out.Length, out.Ending = e.step, 0
	for seat := range out.Seats {
		out.Seats[seat] = sim.SeatOutcome{Score: e.scores[seat], Won: e.scores[seat] > 0}
	}
}

func (e *toyEngine) Clone() sim.Engine[int, int] { return new(*e) }

func (e *toyEngine) CopyTo(other sim.Engine[int, int]) { *other.(*toyEngine) = *e }

func (e *toyEngine) Resample(seat int, random *rng.Stream) {
	if e.dice = rng.New(random.Uint64()); e.redraw != nil {
		e.redraw(&e.state, seat, random)
	}
}

func always(n int) func(*state, int) int { return func(*state, int) int { return n } }

func point(won bool) int64 {
	if won {
		return 1
	}
	return 0
}

// guessing pays 1 for naming a hidden number below 4, and 1 for naming the next roll of a die of 4 sides.
func guessing() *toy {
	return &toy{
		seats: 1, choices: always(4),
		deal:   func(s *state, random *rng.Stream) { s.secret = random.Below(4) },
		redraw: func(s *state, _ int, random *rng.Stream) { s.secret = random.Below(4) },
		apply: func(s *state, actions []int) {
			if s.step == 0 {
				s.open = actions[0]
				return
			}
			s.scores[0], s.acting = point(s.open == s.secret)+point(actions[0] == s.dice.Below(4)), 0
		},
	}
}

// gamble offers 6 points at once, or a toss of a coin and then 10 points for calling it. The coin is shown first, or it is not.
func gamble(shown bool) *toy {
	return &toy{
		seats: 1, choices: always(2),
		observe: func(s *state, _ int) int { return s.secret * int(point(shown)) },
		apply: func(s *state, actions []int) {
			switch {
			case s.step == 1:
				s.scores[0], s.acting = 10*point(actions[0] == s.secret), 0
			case actions[0] == 0:
				s.scores[0], s.acting = 6, 0
			default:
				s.secret = s.dice.Below(2)
			}
		},
		redraw: func(s *state, _ int, random *rng.Stream) {
			if !shown {
				s.secret = random.Below(2)
			}
		},
	}
}

// hiding offers seat 0 one point at once, or 3 unless seat 1 names the one of eight boxes in which it hides. They choose
// together. A search that let seat 1 see the choice would take the one point.
func hiding() *toy {
	return &toy{
		seats:   2,
		choices: func(s *state, _ int) int { return 2 + 6*s.step },
		apply: func(s *state, actions []int) {
			switch {
			case s.step == 1:
				s.scores[point(actions[0] == actions[1])], s.acting = 3, 0
			case actions[0] == 0:
				s.scores[0], s.acting = 1, 0
			default:
				s.acting = 0b11
			}
		},
	}
}

// pile has three seats take 1 to 3 of 7 stones in turn. The last stone scores.
func pile() *toy {
	return &toy{
		seats:   3,
		deal:    func(s *state, _ *rng.Stream) { s.open = 7 },
		choices: func(s *state, _ int) int { return min(s.open, 3) },
		apply: func(s *state, actions []int) {
			seat := s.step % 3
			s.open -= actions[seat] + 1
			if s.acting = 1 << ((seat + 1) % 3); s.open == 0 {
				s.scores[seat], s.acting = 1, 0
			}
		},
	}
}
