// Package match tells which bots are better: two in a [Comparison], or any number in a [Tournament].
//
// Both work on any sim.Arena, and both are tasks for a sim.Runner whose numbers are deals. Each deal is played under
// every seating of a balanced schedule, so luck in the deal or the seat falls on all bots alike. The games of one deal
// are not independent, and so every interval is drawn from one value for each deal.
package match

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/playout/playout/internal/measure"
	"github.com/playout/playout/sim"
)

// ResultFormat is the version of the JSON of a ComparisonResult and of a TournamentResult.
const ResultFormat = 1

// A Schedule is what a Comparison and a Tournament share: the seatings under which each deal is played. It is a
// sim.Task.
type Schedule struct {
	arena        sim.Arena
	info         *sim.Info
	seed         uint64
	deals        uint64
	precision    float64
	untilVerdict bool // the results so far decide when it ends
	ranks        bool // it is a tournament

	seatings [][]int
	entrants int
	rivals   int     // the first entrants, who are measured against each other
	turns    []int64 // how many seats each entrant has in one deal
	meetings []int64 // how often each pair of rivals meets in one deal
}

func newSchedule(arena sim.Arena, seed, games uint64, precision float64, seatings [][]int, rivals int) (*Schedule, error) {
	s := &Schedule{
		arena: arena, info: arena.Info(), seed: seed, deals: games / uint64(len(seatings)), precision: precision,
		seatings: seatings, entrants: len(arena.Roster()), rivals: rivals,
	}
	switch {
	case precision < 0 || math.IsNaN(precision) || math.IsInf(precision, 0):
		return nil, fmt.Errorf("the precision is %v: it must be a number above 0, such as 0.001", precision)
	case games > sim.MaxGames:
		return nil, fmt.Errorf("the number of games is %d: it must be at most 10^15", games)
	case games > 0 && s.deals == 0:
		return nil, fmt.Errorf("one deal takes %d games here, to give every bot every seat: ask for at least that many, not %d",
			len(seatings), games)
	case s.info.Measure == sim.DuelResult && s.info.Seats != 2, s.info.Measure == sim.ShorterLength && s.info.Seats != 1:
		return nil, fmt.Errorf("%s has %d seats: a duel needs two, and a game measured by its length one", s.info.Name, s.info.Seats)
	}
	s.turns, s.meetings = make([]int64, s.entrants), make([]int64, pairs(rivals))
	for _, seating := range seatings {
		for seat, bot := range seating {
			s.turns[bot]++
			for _, other := range seating[:seat] {
				if s.areRivals(bot, other) {
					s.meetings[pairOf(bot, other)]++
				}
			}
		}
	}
	most := slices.Max(s.turns[:rivals])
	if most > slices.Min(s.turns[:rivals]) {
		most *= most // as in pairWeights
	}
	if float64(most)*float64(measure.Unit(s.info))*max(s.info.MaxScore, -s.info.MinScore, 1) > 1<<61 {
		return nil, fmt.Errorf("%d bots are too many to add up their scores exactly with %d seats: use fewer seats", rivals, s.info.Seats)
	}
	return s, nil
}

// pairWeights returns what brings two bots' sums over a deal to the same number of turns. Only a gauntlet needs more than 1.
func (s *Schedule) pairWeights(a, b int) (ofA, ofB int64) {
	if s.turns[a] == s.turns[b] {
		return 1, 1
	}
	return s.turns[b], s.turns[a]
}

func (s *Schedule) areRivals(a, b int) bool { return a != b && a < s.rivals && b < s.rivals }

// pairs returns the number of pairs among n.
func pairs(n int) int { return n * (n - 1) / 2 }

// pairOf numbers the pairs of different entrants, in either order.
func pairOf(a, b int) int { return pairs(max(a, b)) + min(a, b) }

// GamesPerDeal returns the number of seatings under which each deal is played.
func (s *Schedule) GamesPerDeal() uint64 { return uint64(len(s.seatings)) }

// unlimited returns the most deals that can be played.
func (s *Schedule) unlimited() uint64 { return sim.MaxGames / s.GamesPerDeal() }

// A Game names one game of a match: Arena.Replay plays it again from the deal's number and the seating.
type Game struct {
	Deal    uint64 `json:"deal"`
	Seating []int  `json:"seating"`
}

// Game finds a game by its serial number. Results give their example games by these numbers.
func (s *Schedule) Game(serial uint64) Game {
	return Game{serial / s.GamesPerDeal(), s.seatings[serial%s.GamesPerDeal()]}
}

// A SeatingError is an error of a sim.Player, with the seating under which it came.
type SeatingError struct {
	Seating []int
	Err     error
}

func (e *SeatingError) Error() string { return e.Err.Error() }

func (e *SeatingError) Unwrap() error { return e.Err }

// run carries out a plan, and returns what Overview needs to know about the run itself.
func (s *Schedule) run(ctx context.Context, plan sim.Plan[*Tally], workers int) (*Tally, func(*Overview), error) {
	runner, start := sim.NewRunner(s, workers), time.Now()
	at, err := runner.Run(ctx, plan)
	elapsed := time.Since(start)
	stamp := func(o *Overview) {
		o.Partial = err != nil
		o.SetTiming(runner.Workers(), elapsed)
	}
	return at.Tally, stamp, errors.Join(err, runner.Close())
}
