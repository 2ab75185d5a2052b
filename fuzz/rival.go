package fuzz

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/sim"
)

// A Comparison is an engine's suite that also steps an engine in another process, and fails where the two first differ
// in turn, observation, legal actions or scores. That one is told each game's settings, deal and chance.
type Comparison struct{ Suite }

// Against returns the comparison of a suite from Engine with a Python file or exec:COMMAND, which has the timeout for
// each step, or the default for 0. The context is that of its processes.
func (s Suite) Against(ctx context.Context, other string, timeout time.Duration) (Comparison, error) {
	program, err := engine.Open(ctx, other, engine.Options{Limits: engine.Limits{Timeout: timeout}, Follows: true})
	s.rival = &rivals{ctx: ctx, program: program}
	return Comparison{s}, err
}

// Declined returns in how many cases so far the other engine declined the settings, and a reason that it gave.
// Those cases pass.
func (c Comparison) Declined() (cases uint64, reason string) {
	c.rival.mutex.Lock()
	defer c.rival.mutex.Unlock()
	return c.rival.declined, c.rival.reason
}

// Close ends the other engine's processes.
func (c Comparison) Close() {
	for _, r := range c.rival.idle {
		r.Close()
	}
}

// rivals are the processes of the other engine: one for each case under way.
type rivals struct {
	ctx     context.Context
	program *engine.Program
	hung    atomic.Bool

	mutex    sync.Mutex
	idle     []*rival
	declined uint64
	reason   string
}

type rival struct {
	*engine.Process
	next     engine.Request // the deal or the step that it is to be told
	state    *engine.State
	declines string
}

func (all *rivals) take() *rival {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if len(all.idle) == 0 {
		return &rival{Process: all.program.NewProcess()}
	}
	r := all.idle[len(all.idle)-1]
	all.idle = all.idle[:len(all.idle)-1]
	return r
}

func (all *rivals) giveBack(r *rival) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if all.idle = append(all.idle, r); r.declines != "" {
		all.declined, all.reason, r.declines = all.declined+1, max(all.reason, r.declines), ""
	}
}

var errDeclined = errors.New("the other engine declines these settings")

func (t *trial[O, A]) tellRivalDeal(seed, game uint64) {
	t.rival.next = engine.Request{Op: "new", Seed: new(engine.SeedOf(seed, game)), Settings: t.Settings}
	if dealer, ok := t.engine.(sim.Dealer); ok && dealer.Deal() != nil {
		t.rival.next.Deal = dealer.Deal()
		t.log.tell("deal: %s", asJSON(t.rival.next.Deal))
	}
}

func (t *trial[O, A]) tellRivalStep(chose sim.Seats) {
	request := engine.Request{Op: "apply", Choices: slices.Repeat([]int{-1}, t.Game.Seats), Actions: make([]json.RawMessage, t.Game.Seats)}
	for ; chose != 0; chose = chose.Rest() {
		seat := chose.First()
		request.Actions[seat] = json.RawMessage(asJSON(&t.actions[seat]))
		request.Choices[seat] = t.rival.state.Turn(seat).Find(request.Actions[seat])
	}
	if teller, ok := t.Reference.(interface{ Chance() any }); ok {
		if request.Chance = teller.Chance(); t.log.verbose && asJSON(request.Chance) != "[]" {
			t.log.tell("step %d: chance: %s", len(t.log.steps), asJSON(request.Chance))
		}
	}
	t.rival.next = request
}

// compareRival tells the rival what has happened, and compares its answer with the engine, whose observations are in t.obs.
func (t *trial[O, A]) compareRival() error {
	r := t.rival
	answers, err := r.Call(t.log.rival.ctx, r.next)
	if fault, ok := errors.AsType[*engine.Fault](err); ok && fault.IsTimeout() {
		t.log.rival.hung.Store(true)
	}
	if err == nil && r.next.Op == "new" && answers[0].Declines != "" {
		r.declines = answers[0].Declines
		return errDeclined
	} else if err == nil {
		r.state, err = r.Following(t.Game.Seats).StateOf(&answers[0])
	}
	if err != nil {
		return fmt.Errorf("%s fails: %s", r.Text, strings.ReplaceAll(strings.TrimSpace(err.Error()), "\n", "\n    "))
	}
	var own engine.State
	for acting := t.engine.Acting(); acting != 0; acting = acting.Rest() {
		seat := acting.First()
		own.Turns = append(own.Turns, *turnOf(seat, &t.obs[seat], legalIn[A](t.engine, seat)))
	}
	if own.Over() {
		out := &sim.NewOutcomes(1, t.Game.Seats)[0]
		t.engine.Outcome(out)
		for _, seat := range out.Seats {
			own.Scores = append(own.Scores, t.Game.Points(seat.Score))
		}
	}
	if difference := (engine.Comparison{Here: "in " + t.Game.Name, There: "in " + r.Text, AnyOrder: true}).States(&own, r.state); difference != "" {
		return errors.New(difference)
	}
	if r.IsPython && len(own.Turns) > 0 && own.Turns[0].Legal == nil {
		return fmt.Errorf("%s lists no legal actions, and a class takes no others: use exec:COMMAND with a program that speaks the engine protocol", t.Game.Name)
	}
	return nil
}
