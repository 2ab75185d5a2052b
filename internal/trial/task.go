package trial

import (
	"context"
	"slices"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/measure"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/sim"
)

// A Task is a sim.Task that plays a round, with the arena's entrants seated in order and then in each rotation of that.
// The round may be replaced while the runner is at rest, and the same workers then go on.
type Task struct {
	Arena registry.Tunable
	Seed  uint64
	Round *Round
}

// NewTally returns an empty tally.
func (t *Task) NewTally() *Tally { return t.Round.NewTally() }

// NewWorker returns a worker with its own engine and bots.
func (t *Task) NewWorker() (sim.Worker[*Tally], error) {
	player, err := t.Arena.NewTunablePlayer()
	if err != nil {
		return nil, err
	}
	w := &worker{task: t, info: t.Arena.Info(), player: player}
	order := sim.InOrder(w.info.Seats)
	for seat := range order {
		w.seatings = append(w.seatings, slices.Concat(order[len(order)-seat:], order[:len(order)-seat]))
	}
	return w, nil
}

// A CandidateError is an error of a sim.Player, with the parameters and the seating under which it came.
type CandidateError struct {
	Values  []botref.Assignment
	Seating []int
	Err     error
}

func (e *CandidateError) Error() string { return e.Err.Error() }

func (e *CandidateError) Unwrap() error { return e.Err }

type worker struct {
	task     *Task
	info     *sim.Info
	player   registry.TunablePlayer
	seatings [][]int // by the candidate's seat
	values   []botref.Assignment
	outcomes []sim.Outcome
}

func (w *worker) Close() error { return w.player.Close() }

func (w *worker) Grain() uint64 { return sim.GrainOf(w.player) }

func (w *worker) Work(ctx context.Context, first, end uint64, tally *Tally) error {
	r := w.task.Round
	ctx = sim.WithoutEarlyStop(ctx) // values under which a bot breaks are only bad values
	if batch := max(128, int(w.Grain())); batch > len(w.outcomes) {
		w.outcomes = sim.NewOutcomes(batch, w.info.Seats)
	}
	for assigned := -1; first < end; {
		candidate, deal := int(first/r.Deals), first%r.Deals
		if candidate != assigned {
			if err := w.assign(r.Assignments(candidate)); err != nil {
				return err
			}
			assigned = candidate
		}
		game, run := r.game(deal, w.info.Pool)
		outcomes, sums := w.outcomes[:min(end-first, r.Deals-deal, run, uint64(len(w.outcomes)))], tally.Sums[candidate*r.Blocks:]
		for seat, seating := range w.seatings {
			if err := w.player.Play(ctx, w.task.Seed, game, seating, outcomes); err != nil {
				return &CandidateError{w.values, seating, err}
			}
			for i := range outcomes {
				sums[(deal+uint64(i))%uint64(r.Blocks)] += measure.Of(w.info, &outcomes[i], seat)
				if outcomes[i].Seats[seat].Fault != nil {
					tally.Faults[candidate]++
				}
			}
		}
		tally.Count += uint64(len(outcomes))
		first += uint64(len(outcomes))
	}
	return nil
}

func (w *worker) assign(values []botref.Assignment) error {
	if slices.Equal(values, w.values) {
		return nil
	}
	w.values = values
	return w.player.Assign(values)
}
