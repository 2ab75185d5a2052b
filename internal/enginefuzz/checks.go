package enginefuzz

import (
	"errors"
	"slices"
	"time"

	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/rng"
)

// inspect checks the state after a request. A follower is a copy from before it.
func (t *tester) inspect(state *engine.State, request engine.Request, hasFollower bool) error {
	for _, process := range t.processes() {
		if err := t.checkInvariants(process, original); err != nil {
			return err
		}
	}
	if !hasFollower {
		return nil
	}
	request.ID = follower
	copies, err := t.states(t.main, "in a copy that gets the same actions", request)
	if err != nil {
		return err
	}
	return differ(sharesState, "a copy does not have the game's future", state, "in the game", copies[0], "in a copy that got the same actions")
}

func differ(k kind, meaning string, a *engine.State, here string, b *engine.State, there string) error {
	if difference := (engine.Comparison{Here: here, There: there}).States(a, b); difference != "" {
		return found(k, "%s: %s", meaning, difference)
	}
	return nil
}

func (t *tester) checkInvariants(p *engine.Process, id int) error {
	if !p.Knows("check") {
		return nil
	}
	answers, err := t.call(p, p.Timeout, engine.Request{Op: "check", ID: id})
	switch {
	case err != nil || answers[0].Error == "":
		return err
	case id != original:
		return found(raisesInCopy, "resample breaks an invariant:\n%s", answers[0].Error)
	}
	return found(breaksInvariant, "an invariant is broken in %s:\n%s", p.Text, answers[0].Error)
}

func (t *tester) draw() error {
	for _, p := range t.processes() {
		if !p.Knows("draw") {
			continue
		}
		answers, err := t.call(p, p.Timeout, engine.Request{Op: "draw"})
		if err != nil {
			return err
		}
		if _, err := engine.Picture(&answers[0]); err != nil {
			return found(raises, "%s cannot draw the game:\n%v", p.Text, err)
		}
	}
	return nil
}

// probe checks copies of a state, and leaves one as the follower.
func (t *tester) probe(state *engine.State, seed uint64) error {
	random, copyTo := rng.New(seed), func(id int) engine.Request { return engine.Request{Op: "copy", ID: id, From: new(original)} }
	look := copyTo(follower)
	if t.main.Knows("state") {
		look = engine.Request{Op: "state"}
	}
	stray := state.Apply(spare, t.main.Seats, func(turn *engine.Turn) int { return random.Below(len(turn.Legal)) })
	states, err := t.states(t.main, "when a copy is made and played", look, copyTo(spare), stray, look, copyTo(follower))
	if err != nil {
		return err
	}
	for _, err := range []error{
		differ(unsteady, "asking changes the answer", state, "at first", states[0], "when the engine is asked again"),
		differ(sharesState, "a copy is not the game", state, "in the game", states[1], "in its copy"),
		differ(sharesState, "copies share state", state, "at first", states[3], "after a copy was played on"),
	} {
		if err != nil {
			return err
		}
	}
	if !t.main.Knows("resample") {
		return nil
	}
	turn := rng.Pick(&random, state.Turns)
	redraw := engine.Request{Op: "resample", ID: spare, Seat: &turn.Seat, Seed: new(random.Uint64() >> 11)}
	if states, err = t.states(t.main, "when a copy is resampled", copyTo(spare), redraw, look); err != nil {
		return err
	}
	redrawn := states[1].Turn(turn.Seat)
	if redrawn == nil {
		return found(leaks, "seat %d acts in the game, but %s once what it cannot know is redrawn", turn.Seat, engine.SeatsInWords(states[1].Acting()))
	}
	if difference := (engine.Comparison{Here: "in the game", There: "once what it cannot know is redrawn"}).Turns(&turn, redrawn); difference != "" {
		return found(leaks, "hidden state leaks, or resample changes what the seat knows: %s", difference)
	}
	if err := differ(sharesState, "copies share state", state, "at first", states[2], "after a copy was resampled"); err != nil {
		return err
	}
	return t.checkInvariants(t.main, spare)
}

// repeat plays a game again with the same seed and actions, and with another one dealt beside it as in a run.
func (t *tester) repeat(game *record, when string) error {
	const maxRequests = 64
	requests := slices.Insert(slices.Clone(game.requests), len(game.requests)/2+1, engine.Request{Op: "new", ID: spare, Seed: new(*game.requests[0].Seed ^ 1)})
	game.at = 0
	for chunk := range slices.Chunk(requests, maxRequests) {
		answers, err := t.call(t.main, 2*t.main.Timeout+t.main.Timeout*time.Duration(len(chunk)/8), chunk...)
		if f, ok := errors.AsType[*finding](err); ok {
			game.at = len(game.requests) - 1
			return found(unrepeatable, "the same seed and actions fail %s: %v", when, f)
		} else if err != nil {
			return err
		}
		for i := range answers {
			if chunk[i].ID == spare {
				continue
			}
			state, err := t.main.StateOf(&answers[i])
			if err != nil {
				return found(unrepeatable, "the same seed and actions fail %s:\n%v", when, err)
			}
			if err := differ(unrepeatable, "the same seed and actions give another game", game.states[game.at], "the first time", state, when); err != nil {
				return err
			}
			game.at++
		}
	}
	return nil
}
