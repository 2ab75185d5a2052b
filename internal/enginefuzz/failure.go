package enginefuzz

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/internal/textio"
)

// Format is the version of a Failure's JSON.
const Format = 1

// A Case is one game.
type Case struct {
	Seed  uint64 `json:"seed"`
	Trial uint64 `json:"trial"` // it has the deal of the game with this number in a run
	Steps []Step `json:"steps"` // nil for the trial's own random ones
}

// A Step is what the seats play.
type Step struct {
	Actions []json.RawMessage `json:"actions"` // by seat
	Seed    uint64            `json:"seed"`    // for the copies that are checked before it
}

// choice falls back on the first legal action, since leaving out earlier steps may have made the step's own illegal.
func (s Step) choice(turn *engine.Turn) int {
	if turn.Seat >= len(s.Actions) || s.Actions[turn.Seat] == nil {
		return 0
	}
	return max(turn.Find(s.Actions[turn.Seat]), 0)
}

// A Block is the trials from First up to End, played in one process.
type Block struct {
	First uint64 `json:"first"`
	End   uint64 `json:"end"`
}

// A Failure is a game that fails a check.
type Failure struct {
	Format  int    `json:"format"`
	Engine  string `json:"engine"`
	Against string `json:"against,omitempty"`
	Case
	Block   *Block   `json:"block,omitempty"` // set if it fails only among these other games
	Step    int      `json:"step"`            // after which it fails; 0 for the deal
	Message string   `json:"message"`
	Story   []string `json:"story"` // the actions, in words

	kind kind
}

func (f *Failure) Error() string {
	where := "at the deal"
	if f.Step > 0 {
		where = fmt.Sprint("at step ", f.Step)
	}
	head := fmt.Sprintf("%s failed %s: %s", f.Engine, where, strings.ReplaceAll(f.Message, "\n", "\n    "))
	return strings.Join(append([]string{head}, f.Story...), "\n  ")
}

// ParseFailure reads a Failure that was saved as JSON.
func ParseFailure(data []byte) (*Failure, error) {
	var f Failure
	switch err := textio.DecodeJSON(data, &f); {
	case f.Format > Format:
		return nil, fmt.Errorf("it has format %d, and this release reads up to %d: use a newer one", f.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("it is not a saved fuzz case: %w", err)
	case f.Format < 1 || f.Engine == "":
		return nil, errors.New("it is not a saved fuzz case: it lacks a format or an engine")
	case f.Block != nil && (f.Block.First >= f.Block.End || f.Block.End-f.Block.First > blockSize):
		return nil, fmt.Errorf("its block must hold 1 to %d games", blockSize)
	}
	return &f, nil
}

// failure makes a Failure of a finding. Any other error stays as it is.
func (t *tester) failure(game *record, err error) error {
	const maxTold = 60
	problem, ok := errors.AsType[*finding](err)
	if !ok {
		return err
	}
	f := &Failure{Format: Format, Engine: t.main.Text, Case: game.Case, Step: game.at, Message: strings.TrimSpace(problem.text), kind: problem.kind}
	if t.other != nil {
		f.Against = t.other.Text
	}
	f.Story = []string{fmt.Sprintf("the deal of seed %d, game %d", f.Seed, f.Trial)}
	first := max(f.Step-maxTold, 0)
	if first > 0 {
		f.Story = append(f.Story, "...")
	}
	for i := first; i < min(f.Step, len(f.Steps)); i++ {
		f.Story = append(f.Story, fmt.Sprintf("step %d: %s", i+1, engine.ActionsInWords(f.Steps[i].Actions)))
	}
	if len(f.Steps) > maxCheckedSteps {
		f.Steps = nil
	}
	return f
}

// Replay plays a saved failure's game in new processes. The error is a *Failure if it still fails.
func (s Subject) Replay(ctx context.Context, saved *Failure) error {
	if saved.Block != nil {
		return s.playBlock(ctx, saved.Seed, saved.Block.First, saved.Block.End, blockTask{}.NewTally())
	}
	t := s.newTester(ctx)
	defer t.close()
	_, err := t.try(saved.Case)
	return err
}

// again returns the failure of a case, if it is of the given kind.
func (t *tester) again(c Case, k kind) *Failure {
	_, err := t.try(c)
	if f, ok := errors.AsType[*Failure](err); ok && f.kind == k {
		return f
	}
	return nil
}

const (
	causeChance = "It takes chance from outside the seed, such as the clock or a generator of its own."
	causeState  = "State survives from an earlier game, or is shared between games: look for class attributes, globals, default arguments and caches."
	causeCopies = "It fails only once copies have been played, so copies share state, perhaps through a class attribute, a global or a cache."
)

// diagnose shrinks a failure and finds its cause, by playing it in new processes.
func (s Subject) diagnose(ctx context.Context, f *Failure) *Failure {
	t := s.newTester(ctx)
	defer t.close()
	if f.kind == hangs || f.kind == endless { // each further try would take as long
		return f
	}
	failsAlone := f.Block == nil && t.again(f.Case, f.kind) != nil
	if (!failsAlone || f.kind == unrepeatable || f.kind == sharesState) && t.isRandom(f.Case) {
		f.Message += "\n" + causeChance
		return f
	}
	if !failsAlone {
		if f.Block == nil {
			f.Block = &Block{f.Trial / blockSize * blockSize, f.Trial + 1}
		}
		f.Message += "\nAlone, this game passes. " + causeState
		return f
	}
	if shrunk := t.shrink(f); shrunk != f {
		f = cmp.Or(t.fresh(shrunk.Case, f.kind), f) // the tries before it may have left state behind
	}
	if t.noCopies = true; slices.Contains([]kind{raises, breaksInvariant, unrepeatable}, f.kind) && t.fresh(f.Case, f.kind) == nil {
		f.Message += "\n" + causeCopies
	} else if f.kind == unrepeatable {
		f.Message += "\n" + causeState
	}
	return f
}

func (t *tester) fresh(c Case, k kind) *Failure {
	t.close()
	return t.again(c, k)
}

// isRandom reports whether new processes, which play nothing else, differ over a game.
func (t *tester) isRandom(c Case) bool {
	const processes = 3
	var first []string
	for range processes {
		t.close()
		if states := t.glance(c); first == nil {
			first = states
		} else if !slices.Equal(first, states) {
			return true
		}
	}
	return false
}

// glance plays a case with no checks, and returns each state as text.
func (t *tester) glance(c Case) (texts []string) {
	request := engine.Request{Op: "new", Seed: new(engine.SeedOf(c.Seed, c.Trial))}
	for at := 0; ; at++ {
		states, err := t.states(t.main, "", request)
		if err != nil {
			return append(texts, "fails")
		}
		text, _ := json.Marshal(states[0])
		if texts = append(texts, engine.Canonical(text)); states[0].Over() || at >= len(c.Steps) {
			return texts
		}
		request = states[0].Apply(original, t.main.Seats, c.Steps[at].choice)
	}
}

// shrink removes ever shorter stretches of steps, as delta debugging does. Seats that take turns need an even number
// removed, and those may lie apart, so it then tries pairs.
func (t *tester) shrink(best *Failure) *Failure {
	stepsLeft := 3000 // of all tries together
	without := func(drop func([]Step) []Step) bool {
		shorter := best.Case
		if stepsLeft -= len(best.Steps); stepsLeft < 0 || t.ctx.Err() != nil {
			return false
		}
		shorter.Steps = drop(slices.Clone(best.Steps))
		f := t.again(shorter, best.kind)
		if f != nil && f.Steps != nil {
			best = f
		}
		return best == f
	}
	for length := len(best.Steps) / 2; length > 0; length /= 2 {
		for at := 0; at+length <= len(best.Steps); {
			if !without(func(steps []Step) []Step { return slices.Delete(steps, at, at+length) }) {
				at += length
			}
		}
	}
	for gap := 1; gap < len(best.Steps) && stepsLeft > 0; gap++ {
		for at := 0; at+gap < len(best.Steps); at++ {
			if without(func(steps []Step) []Step { return slices.Delete(slices.Delete(steps, at+gap, at+gap+1), at, at+1) }) {
				gap, at = 1, -1
			}
		}
	}
	return best
}
