package job

import (
	"math/bits"
	"time"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
	"github.com/playout/playout/stats"
)

// A Result is all that a report needs. One of Run, Compare and Tournament is set.
type Result struct {
	Job        Job                     `json:"job"`
	Run        *sim.Result             `json:"run,omitempty"`
	Compare    *match.ComparisonResult `json:"compare,omitempty"`
	Tournament *match.TournamentResult `json:"tournament,omitempty"`
	// ByLength says that the game's measure is its length.
	ByLength bool `json:"by_length,omitempty"`
	// Example is the first game of a comparison or a tournament.
	Example match.Game `json:"example,omitzero"`
	Trace   []Point    `json:"trace,omitempty"`
	// Stored says that some games came from a store, and Arena, if set, can replay its games.
	Stored bool      `json:"-"`
	Arena  sim.Arena `json:"-"`
}

// Excluded returns the bots that could not play in a tournament.
func (r *Result) Excluded() []match.Exclusion { return r.Job.Excluded }

// Circumstances are what a result says besides its tally.
type Circumstances struct {
	Partial     bool   // the job was cut short
	ResumedFrom uint64 // how many of the job's numbers came from a checkpoint
	Reused      uint64 // and how many games came from a store
	Workers     int
	Elapsed     time.Duration
	Trace       []Point // earlier states of the job, if any were noted
	Costs       []sim.Cost
}

// Result reads the tally of every number below some point.
func (w *Work) Result(t *Tally, c Circumstances) *Result {
	if *t == (Tally{}) {
		t = w.NewTally()
	}
	r := &Result{Job: w.Job, ByLength: w.Arena.Info().Measure == sim.ShorterLength, Trace: c.Trace, Arena: w.Arena}
	var overview *match.Overview
	switch w.Job.Kind {
	case Run:
		r.Run = w.run.Result(t.Run)
		r.Run.Partial, r.Run.ResumedFrom = c.Partial, c.ResumedFrom
		r.Run.SetTiming(c.Workers, c.Elapsed)
		r.Run.Costs = c.Costs
		return r
	case Compare:
		r.Compare = w.comparison.Result(t.Match)
		overview = &r.Compare.Overview
	case Tournament:
		r.Tournament = w.tournament.Result(t.Match)
		r.Tournament.Declined, r.Tournament.Gauntlet = w.Job.Declined, w.Job.Gauntlet
		r.Tournament.Excluded = append(r.Tournament.Excluded, w.Job.Excluded...)
		for i := range r.Tournament.Standings {
			standing := &r.Tournament.Standings[i]
			credit := w.Job.Credits[w.Job.Spec.Bots[standing.Entrant]]
			standing.Name, standing.Author = credit.Name, credit.Author
		}
		overview = &r.Tournament.Overview
	}
	r.Example = w.schedule.Game(0)
	overview.Partial, overview.ResumedFrom = c.Partial, min(c.ResumedFrom*w.GamesEach()+c.Reused, overview.Games)
	r.Stored = c.Reused > 0
	overview.SetTiming(c.Workers, c.Elapsed)
	overview.Costs = c.Costs
	return r
}

// Value returns the result of the job's own kind: what --json prints.
func (r *Result) Value() any {
	switch {
	case r.Run != nil:
		return r.Run
	case r.Compare != nil:
		return r.Compare
	default:
		return r.Tournament
	}
}

// A Point is the headline figures of a job after some games: each seat's measure in a run, the difference in a
// comparison, and each entrant's measure in a tournament.
type Point struct {
	Games     uint64           `json:"games"`
	Estimates []match.Estimate `json:"estimates"`
}

// NextMark returns the first number above n at which to note a Point. There are two in each doubling, and each is
// one of sim.NextLook's.
func NextMark(n uint64) uint64 {
	step := max(uint64(1)<<bits.Len64(n)/4, 32)
	return (n/step + 1) * step
}

// Point returns the result's headline figures.
func (r *Result) Point() Point {
	var p Point
	add := func(mean float64, span stats.Interval) {
		p.Estimates = append(p.Estimates, match.Estimate{Mean: mean, CI95: span})
	}
	switch {
	case r.Compare != nil:
		p.Games = r.Compare.Games
		add(r.Compare.Difference, r.Compare.CI95)
	case r.Tournament != nil:
		p.Games, p.Estimates = r.Tournament.Games, make([]match.Estimate, len(r.Tournament.Standings))
		for _, standing := range r.Tournament.Standings {
			p.Estimates[standing.Entrant] = standing.Estimate
		}
	case r.ByLength:
		p.Games = r.Run.Games
		add(r.Run.MeanLength, r.Run.LengthCI95)
	default:
		p.Games = r.Run.Games
		for _, seat := range r.Run.Seats {
			add(seat.MeanScore, seat.CI95)
		}
	}
	return p
}
