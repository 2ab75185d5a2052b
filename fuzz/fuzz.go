// Package fuzz tests rule engines and solvers with random cases, and shrinks a failure to a short one.
//
// [Engine] makes a suite for any game, a user's own included: it drives the engine with legal and illegal actions
// against a plain reference and its invariants, and checks copies, determinism, flat views and what observations give away.
// [Property] makes a suite of any other check. [Suites] returns Playout's own.
package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// MaxSize is the size of the largest cases. A suite should make small settings for size 1, and its largest for MaxSize.
const MaxSize = 100

// A Suite is a named check of random cases. It may be run by several goroutines at once.
type Suite struct {
	// Name is a path in lower case that starts with the game, such as "wumpus/engine".
	Name string
	// Trials is how many cases a run tries by default: a second or two of them. 0 means 1,000.
	Trials uint64
	check  func(c Case, log *journal) error
	rival  *rivals // set by Against
}

// A journal records what a case did, up to its failure.
type journal struct {
	steps   []int
	verbose bool
	story   []string
	rival   *rivals
}

func (j *journal) tell(format string, args ...any) {
	if j.verbose {
		j.story = append(j.story, fmt.Sprintf(format, args...))
	}
}

// Property returns a suite that calls check with a random stream and a size from 1 to MaxSize. An error or a panic
// is a failure, so the error should show the case.
func Property(name string, check func(random *rng.Stream, size int) error) Suite {
	return Suite{Name: name, check: func(c Case, _ *journal) error {
		random := c.stream(0)
		return check(&random, c.Size)
	}}
}

// WithTrials returns the suite with another default number of cases.
func (s Suite) WithTrials(trials uint64) Suite {
	s.Trials = trials
	return s
}

// Options say how much Run tries.
type Options struct {
	Seed    uint64
	Trials  uint64 // 0 for the suite's default
	Workers int    // 0 for one on each core
}

// Run tries random cases, and returns how many passed. If one fails, the error is a *Failure: the first in order,
// whatever the number of workers, shrunk.
func (s Suite) Run(ctx context.Context, options Options) (passed uint64, err error) {
	trials := options.Trials
	if trials == 0 {
		trials = s.Trials
	}
	if trials == 0 {
		trials = 1000
	}
	runner := sim.NewRunner(trialTask{s, options.Seed}, options.Workers)
	defer runner.Close()
	at, err := runner.Run(ctx, sim.Plan[noTally]{End: trials})
	if failure, ok := err.(*Failure); ok { //nolint:errorlint // the runner hands back our own error as it is
		return failure.Trial, s.shrink(ctx, failure)
	}
	return at.Next, err
}

// Replay tries one case, and returns its failure or nil.
func (s Suite) Replay(c Case) *Failure { return s.try(c, true) }

func (s Suite) try(c Case, verbose bool) (failure *Failure) {
	log := &journal{verbose: verbose, steps: []int{}, rival: s.rival}
	fail := func(message string) {
		c.Steps = log.steps
		failure = &Failure{Format: FailureFormat, Suite: s.Name, Case: c, Message: message, Story: log.story}
		if s.rival != nil {
			failure.Against = s.rival.program.Text
		}
	}
	defer func() {
		if value := recover(); value != nil {
			fail(fmt.Sprint("panic: ", value))
		}
	}()
	if err := s.check(c, log); err != nil {
		fail(err.Error())
	}
	return failure
}

type noTally struct{}

func (noTally) Merge(noTally) {}

// A trialTask has no state, so it is its own worker.
type trialTask struct {
	suite Suite
	seed  uint64
}

func (t trialTask) NewTally() noTally                       { return noTally{} }
func (t trialTask) NewWorker() (sim.Worker[noTally], error) { return t, nil }
func (t trialTask) Close() error                            { return nil }

func (t trialTask) Work(ctx context.Context, first, end uint64, _ noTally) error {
	for trial := first; trial < end; trial++ {
		// 37 is coprime to MaxSize, so even a short run meets small and large cases.
		size := 1 + int(trial%MaxSize*37%MaxSize)
		if failure := t.suite.try(Case{Seed: t.seed, Trial: trial, Size: size}, false); failure != nil {
			return cmp.Or(ctx.Err(), error(failure)) // an interruption ends a rival's process
		}
	}
	return nil
}

var builtin []Suite

func register(suites ...Suite) { builtin = append(builtin, suites...) }

// Suites returns Playout's own suites, in order of name.
func Suites() []Suite {
	return slices.SortedFunc(slices.Values(builtin), func(a, b Suite) int { return strings.Compare(a.Name, b.Name) })
}
