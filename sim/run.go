package sim

import (
	"context"
	"fmt"
	"math"
	"time"
)

// A Job is a run of an arena's games, with its entrants seated in order: a Task for a Runner.
type Job struct {
	Arena Arena  `json:"-"`
	Seed  uint64 `json:"seed"`
	// Games is the number to play or, with a Precision, the most to play. With a Precision, 0 means no limit.
	Games uint64 `json:"games"`
	// Precision, if above 0, ends the run once every 95% interval reaches no further than this from its middle, and
	// there are enough games to trust them all.
	Precision float64 `json:"precision,omitempty"`
}

// Run plays a job with the given number of workers, or one for each core if that is 0. If it is cancelled or a bot
// panics, it returns the error together with the result so far, marked as partial.
func Run(ctx context.Context, job Job, workers int) (*Result, error) {
	if err := job.Validate(); err != nil {
		return nil, err
	}
	runner, start := NewRunner(job, workers), time.Now()
	at, err := runner.Run(ctx, job.Plan())
	result := job.Result(at.Tally)
	result.Partial = err != nil
	result.SetTiming(runner.Workers(), time.Since(start))
	if closeErr := runner.Close(); err == nil {
		err = closeErr
	}
	return result, err
}

// Validate tells whether the job can be run.
func (j Job) Validate() error {
	switch {
	case j.Arena == nil:
		return fmt.Errorf("the job has no arena")
	case len(j.Arena.Roster()) != j.Arena.Info().Seats:
		return fmt.Errorf("the game has %d seats, but %d bots were given", j.Arena.Info().Seats, len(j.Arena.Roster()))
	case j.Precision < 0 || math.IsNaN(j.Precision) || math.IsInf(j.Precision, 0):
		return fmt.Errorf("the precision is %v: it must be a number above 0, such as 0.001", j.Precision)
	case j.Games > MaxGames || j.Games == 0 && j.Precision == 0:
		return fmt.Errorf("the number of games is %d: it must be from 1 to 10^15", j.Games)
	}
	return nil
}

// Plan returns the plan that runs the whole job.
func (j Job) Plan() Plan[*Tally] {
	plan := Plan[*Tally]{End: j.Games}
	if j.Precision > 0 {
		plan.Settled = j.settled
		if j.Games == 0 {
			plan.End = MaxGames
		}
	}
	return plan
}

// minGamesForPrecision keeps a run from stopping on a short streak of equal scores, whose interval has no width.
const minGamesForPrecision = 256

func (j Job) settled(tally *Tally) bool {
	info, games := j.Arena.Info(), tally.Games()
	if games < minGamesForPrecision {
		return false
	}
	// Once the deals recur, more games cannot narrow the intervals.
	return j.precisionMet(tally) || j.Games == 0 && info.Pool > 0 && games >= info.Pool
}

func (j Job) precisionMet(tally *Tally) bool {
	info := j.Arena.Info()
	return tally.maxHalfWidth(info) <= j.Precision && !tally.caveats(info).FewGames
}

// Result reads a tally of the job's games.
func (j Job) Result(tally *Tally) *Result {
	result := tally.Result(j.Arena, j.Seed)
	if j.Precision > 0 {
		result.Precision, result.PrecisionMet = j.Precision, new(j.precisionMet(tally))
	}
	return result
}

// SetTiming records how long the games took, leaving out those that came from a checkpoint.
func (r *Result) SetTiming(workers int, elapsed time.Duration) {
	r.Workers, r.Seconds = workers, elapsed.Seconds()
	if elapsed > 0 {
		r.GamesPerSecond = float64(r.Games-r.ResumedFrom) / r.Seconds
	}
}

// NewTally returns an empty tally.
func (j Job) NewTally() *Tally { return NewTally(j.Arena.Info()) }

// NewWorker returns a worker with its own engine and bots.
func (j Job) NewWorker() (Worker[*Tally], error) {
	player, err := j.Arena.NewPlayer()
	if err != nil {
		return nil, err
	}
	const batch = 128 // small enough for the outcomes to stay in the first-level cache
	seats := j.Arena.Info().Seats
	return &jobWorker{player, j.Seed, InOrder(seats), NewOutcomes(max(batch, int(GrainOf(player))), seats)}, nil
}

type jobWorker struct {
	Player
	seed     uint64
	seating  []int
	outcomes []Outcome
}

func (w *jobWorker) Grain() uint64 { return GrainOf(w.Player) }

func (w *jobWorker) Work(ctx context.Context, first, end uint64, tally *Tally) error {
	if grain := int(w.Grain()); grain > len(w.outcomes) {
		w.outcomes = NewOutcomes(grain, len(w.seating))
	}
	for first < end {
		outcomes := w.outcomes[:min(end-first, uint64(len(w.outcomes)))]
		if err := w.Play(ctx, w.seed, first, w.seating, outcomes); err != nil {
			return err
		}
		tally.Add(first, outcomes)
		first += uint64(len(outcomes))
	}
	return nil
}
