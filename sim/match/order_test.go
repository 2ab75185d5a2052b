package match

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

type (
	processCount struct{ started, live, most atomic.Int64 }
	countedAgent struct {
		count   *processCount
		running bool
		exit    int
	}
)

func (a *countedAgent) Answer(_ context.Context, questions []sim.Question[wumpus.Observation, wumpus.Action]) (*sim.Fault, error) {
	if !a.running {
		a.running = true
		a.count.started.Add(1)
		a.count.most.Store(max(a.count.most.Load(), a.count.live.Add(1)))
	}
	for i := range questions {
		exits := questions[i].Observation.LegalMoves
		questions[i].Action = wumpus.Action{Room: exits[a.exit%len(exits)]}
	}
	return nil, nil
}

func (a *countedAgent) Close() error {
	a.count.live.Add(-1)
	return nil
}

func TestALargeFieldKeepsFewProcessesAndSeldomRestartsThem(t *testing.T) {
	const bots, deals = 30, 8
	for _, c := range []struct {
		mode                 wumpus.Mode
		seats                int
		mostLive, mostStarts int64
	}{{wumpus.SP, 1, 4, bots}, {wumpus.PVP, 2, 8, bots * bots / 8}} {
		settings := wumpus.Standard(c.mode, c.seats)
		settings.RoundCap = 10
		game, err := wumpus.New(settings)
		if err != nil {
			t.Fatal(err)
		}
		play := func(isProcess bool) (*TournamentResult, *processCount) {
			count, entrants := &processCount{}, make([]wumpus.Entrant, bots)
			for i := range entrants {
				entrants[i] = wumpus.Entrant{Name: fmt.Sprint(i), Remote: &sim.Remote[wumpus.Observation, wumpus.Action]{
					Batch: true, Process: isProcess,
					NewAgent: func(bool) sim.Agent[wumpus.Observation, wumpus.Action] { return &countedAgent{count: count, exit: i} },
				}}
			}
			arena, _ := sim.NewArena(game, entrants...)
			games := uint64(deals * len(balancedSeatings(bots, c.seats)))
			result, err := Rank(t.Context(), arena, TournamentOptions{Seed: 1, Games: games}, 1)
			if err != nil {
				t.Fatal(err)
			}
			return result, count
		}
		free, _ := play(false)
		bounded, count := play(true)
		if bounded.Digest != free.Digest || count.live.Load() != 0 {
			t.Errorf("%v: the digest is %v, not %v, and %d agents are left", c.mode, bounded.Digest, free.Digest, count.live.Load())
		}
		if count.most.Load() > c.mostLive || count.started.Load() > c.mostStarts {
			t.Errorf("%v: %d agents ran at once, and %d in all", c.mode, count.most.Load(), count.started.Load())
		}
	}
}
