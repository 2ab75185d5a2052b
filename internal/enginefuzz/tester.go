package enginefuzz

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/rng"
)

// The ids of the games in a process.
const (
	original = iota
	follower // a copy that gets the same actions
	spare
)

// maxCheckedSteps is where a long game is only played on, to see that it ends.
const maxCheckedSteps = 1000

// A kind tells bugs apart, so that shrinking keeps to one.
type kind int

const (
	raises kind = iota
	raisesInCopy
	hangs
	endless
	breaksInvariant
	unsteady
	sharesState
	leaks
	unrepeatable
	disagrees
)

// A finding is a check that failed.
type finding struct {
	kind
	text string
}

func (f *finding) Error() string { return f.text }

func found(k kind, format string, args ...any) error {
	return &finding{k, fmt.Sprintf(format, args...)}
}

// A record is a game as it was played.
type record struct {
	Case
	requests []engine.Request // the deal, and then the steps
	states   []*engine.State  // after each request, as far as they are checked
	at       int              // the step that is being checked
}

// A tester plays games in one process of each engine.
type tester struct {
	ctx         context.Context
	main, other *engine.Process
	noCopies    bool
}

func (s Subject) newTester(ctx context.Context) *tester {
	t := &tester{ctx: ctx, main: s.Engine.NewProcess()}
	if s.Against != nil {
		t.other = s.Against.NewProcess()
	}
	return t
}

func (t *tester) processes() []*engine.Process {
	if t.other == nil {
		return []*engine.Process{t.main}
	}
	return []*engine.Process{t.main, t.other}
}

// close ends the processes. The next game starts new ones.
func (t *tester) close() {
	for _, process := range t.processes() {
		process.Close()
	}
}

// call words the end of a process as a finding.
func (t *tester) call(p *engine.Process, limit time.Duration, requests ...engine.Request) ([]engine.Answer, error) {
	answers, err := p.CallWithin(t.ctx, limit, requests...)
	if fault, ok := errors.AsType[*engine.Fault](err); ok {
		if fault.IsTimeout() {
			return nil, found(hangs, "%s hangs: %v", p.Text, fault)
		}
		return nil, found(raises, "%s fails: %v", p.Text, fault)
	}
	return answers, err
}

// states sends requests that are each answered with a state. For a copy, doing says what for.
func (t *tester) states(p *engine.Process, doing string, requests ...engine.Request) (states []*engine.State, err error) {
	answers, err := t.call(p, p.Timeout*time.Duration(1+len(requests)/8), requests...)
	for i := range answers {
		state, err := p.StateOf(&answers[i])
		if err != nil && doing != "" {
			return nil, found(raisesInCopy, "%s fails %s:\n%v", p.Text, doing, err)
		} else if err != nil {
			return nil, found(raises, "%s fails:\n%v", p.Text, err)
		}
		states = append(states, state)
	}
	return states, err
}

// try plays one case. Its error is a *Failure, unless no game is at fault.
func (t *tester) try(c Case) (*record, error) {
	game := &record{Case: Case{Seed: c.Seed, Trial: c.Trial, Steps: []Step{}}}
	err := t.play(game, c.Steps)
	if err == nil {
		err = t.repeat(game, "the second time")
	}
	return game, t.failure(game, err)
}

// play takes the given steps or, if they are nil, random ones to the end.
func (t *tester) play(game *record, steps []Step) error {
	random := rng.KeyOf(game.Seed, game.Trial).Seat(0)
	choose := newPolicy(&random)
	request := engine.Request{Op: "new", Seed: new(engine.SeedOf(game.Seed, game.Trial))}
	var theirs *engine.State
	for hasFollower := false; ; game.at++ {
		state, err := t.advance(&request, &theirs)
		if err != nil {
			return err
		}
		isChecked := game.at <= maxCheckedSteps
		if isChecked {
			game.requests, game.states = append(game.requests, request), append(game.states, state)
			if err := t.inspect(state, request, hasFollower); err != nil {
				return err
			}
		}
		step := Step{Seed: random.Uint64() >> 11}
		switch {
		case state.Over() || steps != nil && game.at == len(steps):
			return t.draw()
		case game.at == t.main.MaxSteps:
			return found(endless, "%v", engine.EndlessError(game.at))
		case steps != nil:
			step = steps[game.at]
			request = state.Apply(original, t.main.Seats, step.choice)
		default:
			request = state.Apply(original, t.main.Seats, choose)
		}
		step.Actions = request.Actions
		if hasFollower = isChecked && step.Seed%3 == 0 && t.main.Knows("copy") && !t.noCopies; hasFollower {
			// The probes belong to this step, so a failure among them needs it.
			if err := t.probe(state, step.Seed); err != nil {
				game.Steps = append(game.Steps, step)
				return err
			}
		}
		game.Steps = append(game.Steps, step)
	}
}

// advance deals or steps in each engine, and compares them. One that tells what chance it drew goes first, and
// that is added to the other's request.
func (t *tester) advance(request *engine.Request, theirs **engine.State) (*engine.State, error) {
	processes, requests := t.processes(), []*engine.Request{request, new(*request)}
	if t.other != nil && request.Op == "apply" {
		*requests[1] = (*theirs).Apply(original, t.main.Seats, Step{Actions: request.Actions}.choice)
	}
	order, states := []int{0, 1}[:len(processes)], make([]*engine.State, 2)
	if t.other != nil && t.other.IsPython && !t.main.IsPython {
		slices.Reverse(order)
	}
	var chance json.RawMessage
	for _, i := range order {
		if chance != nil {
			requests[i].Chance = chance
		}
		answered, err := t.states(processes[i], "", *requests[i])
		if err != nil {
			return nil, err
		}
		states[i], chance = answered[0], answered[0].Chance
	}
	if *theirs = states[1]; t.other != nil {
		c := engine.Comparison{Here: "in " + t.main.Text, There: "in " + t.other.Text, AnyOrder: true}
		if difference := c.States(states[0], states[1]); difference != "" {
			return nil, found(disagrees, "%s", difference)
		}
	}
	return states[0], nil
}

// newPolicy returns a way to choose for one game. Half of all games favour some actions, which gets them to places that
// uniform choice seldom does, such as a full column or a long run of small raises.
func newPolicy(random *rng.Stream) func(*engine.Turn) int {
	style, taste := random.Below(4), random.Uint64()
	liking := func(action json.RawMessage) uint64 {
		hash := fnv.New64a()
		hash.Write(action)
		return rng.Fold(taste, hash.Sum64())
	}
	return func(turn *engine.Turn) int {
		choice, rival := random.Below(len(turn.Legal)), random.Below(len(turn.Legal))
		switch {
		case style == 0 && random.Below(3) > 0:
			return int(taste%2) * (len(turn.Legal) - 1)
		case style == 1 && liking(turn.Legal[rival]) > liking(turn.Legal[choice]):
			return rival
		}
		return choice
	}
}
