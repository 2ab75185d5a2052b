package extern

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/playout/playout/sim"
)

// A Trial is what a few games show of the bots in an arena, seated in order.
type Trial struct {
	Result *sim.Result `json:"result"`
	// Repeated is how many games were played a second time, and Differs one of them that then went otherwise.
	Repeated uint64  `json:"repeated"`
	Differs  *uint64 `json:"differs,omitempty"`
	// Illegal holds, for each seat that has one, an illegal action from the first few games.
	Illegal []IllegalAction `json:"illegal,omitempty"`
}

// An IllegalAction is well formed, and so no fault, but is seldom what its author meant.
type IllegalAction struct {
	Game uint64 `json:"game"`
	sim.Event
}

// Sound reports whether the bots played without faults, and the same way twice.
func (t *Trial) Sound() bool {
	return t.Differs == nil && !slices.ContainsFunc(t.Result.Seats, func(seat sim.SeatResult) bool { return seat.Faults > 0 })
}

// Try plays the first games of a seed, or as many as fit in about the given time, and then plays them again.
func Try(ctx context.Context, arena sim.Arena, seed, games uint64, wait time.Duration) (*Trial, error) {
	trial, start := &Trial{}, time.Now()
	tally, digests, err := playFirst(ctx, arena, seed, games, start.Add(wait))
	if err != nil {
		return nil, err
	}
	trial.Result = tally.Result(arena, seed)
	trial.Result.SetTiming(1, time.Since(start))
	trial.Result.Costs = sim.Costs(arena)
	if !trial.Sound() {
		return trial, nil
	}
	if err := trial.repeat(ctx, arena, digests, time.Now().Add(wait)); err != nil {
		return nil, err
	}
	return trial, trial.findIllegal(ctx, arena, time.Now().Add(wait))
}

func playFirst(ctx context.Context, arena sim.Arena, seed, games uint64, deadline time.Time) (_ *sim.Tally, digests []sim.Digest, err error) {
	player, err := arena.NewPlayer()
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, player.Close()) }()
	tally, seats := sim.NewTally(arena.Info()), arena.Info().Seats
	for first := uint64(0); first < games && (first == 0 || time.Now().Before(deadline)); first = tally.Games() {
		out := sim.NewOutcomes(int(min(games-first, first+1, 512)), seats)
		if err := player.Play(ctx, seed, first, sim.InOrder(seats), out); err != nil {
			return nil, nil, err
		}
		tally.Add(first, out)
		for i := range out {
			digests = append(digests, out[i].Digest(first+uint64(i)))
		}
	}
	return tally, digests, nil
}

// repeat uses new processes, and plays the games one at a time and backwards, which exposes whatever they share.
func (t *Trial) repeat(ctx context.Context, arena sim.Arena, digests []sim.Digest, deadline time.Time) (err error) {
	player, err := arena.NewPlayer()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, player.Close()) }()
	seats := arena.Info().Seats
	out := sim.NewOutcomes(1, seats)
	for i, digest := range slices.Backward(digests) {
		game := uint64(i)
		if err := player.Play(ctx, t.Result.Seed, game, sim.InOrder(seats), out); err != nil {
			return err
		}
		if t.Repeated++; out[0].Digest(game) != digest {
			t.Differs = &game
		}
		if t.Differs != nil || time.Now().After(deadline) {
			break
		}
	}
	return nil
}

func (t *Trial) findIllegal(ctx context.Context, arena sim.Arena, deadline time.Time) error {
	const replays = 3
	var seen sim.Seats
	for game := uint64(0); game < min(replays, t.Result.Games) && time.Now().Before(deadline); game++ {
		replay, err := arena.Replay(ctx, t.Result.Seed, game, sim.InOrder(arena.Info().Seats))
		if err != nil {
			return err
		}
		for _, step := range replay.Steps {
			for _, event := range step.Events {
				if strings.HasPrefix(event.Kind, "illegal") && event.Seat != sim.NoSeat && !seen.Has(event.Seat) {
					t.Illegal, seen = append(t.Illegal, IllegalAction{game, event}), seen|1<<event.Seat
				}
			}
		}
	}
	return nil
}
