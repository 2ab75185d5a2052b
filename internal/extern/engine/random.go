package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// Random returns the bot that picks uniformly among the legal actions.
func Random() sim.Entrant[Observation, Action] {
	return sim.Entrant[Observation, Action]{Name: "random", New: func() sim.Bot[Observation, Action] { return &randomBot{} }}
}

// A randomBot draws from the high half of Knuth's 64-bit linear congruential generator, which the Python host repeats
// at little cost. So a table of them gives the same games in the engine's process as here.
type randomBot struct{ state uint64 }

func (b *randomBot) Reset(_ int, random rng.Stream) { b.state = random.Uint64() }

func (b *randomBot) Act(obs *Observation) Action {
	b.state = b.state*6364136223846793005 + 1442695040888963407
	return Action(obs.Legal[b.state>>32*uint64(len(obs.Legal))>>32])
}

// Play has the Python host play whole games of random bots.
func (h *host) Play(bots []sim.Bot[Observation, Action], seed, first uint64, out []sim.Outcome) bool {
	isOther := func(bot sim.Bot[Observation, Action]) bool { _, is := bot.(*randomBot); return !is }
	if !h.IsPython || h.maxPlayed == 0 || slices.ContainsFunc(bots, isOther) {
		return false
	}
	for len(out) > 0 {
		count := min(len(out), max(h.maxPlayed, 1))
		h.playRandom(seed, first, out[:count])
		first, out = first+uint64(count), out[count:]
	}
	return true
}

// playRandom steps through whatever the host could not play, which tells what is wrong with it.
func (h *host) playRandom(seed, first uint64, out []sim.Outcome) {
	request := Request{Op: "play", MaxSteps: h.MaxSteps, Games: make([][]uint64, len(out))}
	for i := range out {
		game := first + uint64(i)
		request.Games[i] = append(make([]uint64, 0, 1+h.Seats), SeedOf(seed, game))
		for seat := range h.Seats {
			stream := rng.KeyOf(seed, game).Seat(seat)
			request.Games[i] = append(request.Games[i], stream.Uint64())
		}
	}
	answers, err := h.Call(h.ctx, request)
	if err == nil {
		played := 0
		for _, result := range answers[0].Results {
			if err = h.checkScores(result[1:]); err != nil {
				break
			}
			h.score(int(result[0]), result[1:], 0, &out[played])
			played++
		}
		if played == len(out) {
			return
		} else if err == nil {
			err = errors.New(answers[0].Error)
		}
		first, out = first+uint64(played), out[played:played+1]
		h.Process.Close()
	}
	clear(h.holders)
	for i := range out {
		h.stepRandom(seed, first+uint64(i), &out[i])
	}
	if fault, ok := errors.AsType[*Fault](err); !ok || !isOverload(fault) {
		panic(&sim.HostError{Game: first, Err: untraced(len(out), fmt.Errorf("with random bots:\n%w", err))})
	}
	h.maxPlayed = len(out) / 4
}

func (h *host) stepRandom(seed, game uint64, out *sim.Outcome) {
	g, bots, actions := &Game{host: h, id: cloneID}, make([]randomBot, h.Seats), make([]Action, h.Seats)
	for seat := range bots {
		bots[seat].Reset(seat, rng.KeyOf(seed, game).Seat(seat))
	}
	for g.Reset(seed, game); g.Acting() != 0; g.Apply(actions) {
		for _, turn := range g.state.Turns {
			actions[turn.Seat] = bots[turn.Seat].Act(&Observation{Turn: turn})
		}
	}
	g.Outcome(out)
}
