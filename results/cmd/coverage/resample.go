package main

import (
	"context"
	"fmt"

	"github.com/playout/playout/results/internal/must"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// wholePopulation is the seed under which a population gives each of its deals in turn.
const wholePopulation = 0

// A population plays a fixed number of an arena's deals once, and is then an arena whose deals are drawn from those,
// with replacement. So the true value of each figure is known exactly, and a trial costs only its tally. It serves one
// worker.
type population struct {
	sim.Arena
	deals     int
	info      sim.Info
	bySeating map[string][]sim.Outcome
}

func newPopulation(arena sim.Arena, deals int) *population {
	return &population{arena, deals, *arena.Info(), map[string][]sim.Outcome{}}
}

// withPool returns the same population, of which each trial meets just so many deals, over and over; 0 for no limit.
func (p *population) withPool(pool uint64) *population {
	pooled := *p
	pooled.info.Pool = pool
	return &pooled
}

func (p *population) Info() *sim.Info { return &p.info }

func (p *population) NewPlayer() (sim.Player, error) { return p, nil }

func (p *population) Close() error { return nil }

func (p *population) Play(ctx context.Context, seed, first uint64, seating []int, out []sim.Outcome) error {
	played := p.outcomes(ctx, seating)
	for i := range out {
		deal := first + uint64(i)
		if p.info.Pool > 0 {
			deal %= p.info.Pool
		}
		if seed != wholePopulation {
			stream := rng.KeyOf(seed, deal).Deal()
			deal = uint64(stream.Below(p.deals))
		}
		out[i].Length, out[i].Ending = played[deal].Length, played[deal].Ending
		copy(out[i].Seats, played[deal].Seats)
	}
	return nil
}

func (p *population) outcomes(ctx context.Context, seating []int) []sim.Outcome {
	key := fmt.Sprint(seating)
	if p.bySeating[key] == nil {
		player, outcomes := must.Get(p.Arena.NewPlayer()), sim.NewOutcomes(p.deals, p.info.Seats)
		p.bySeating[key] = must.Get(outcomes, player.Play(ctx, 1, 0, seating, outcomes))
		must.Do(player.Close())
	}
	return p.bySeating[key]
}
