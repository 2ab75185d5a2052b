package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/trial"
	"github.com/playout/playout/internal/tune"
)

// searchState is the content of the checkpoint of a search. Resuming runs the search from its start, with the tallies
// of the rounds that were played taken from here.
type searchState struct {
	Job    job.Job       `json:"tune"`
	Method string        `json:"method"`
	Params []string      `json:"params"`
	Rounds []playedRound `json:"rounds"`
}

type playedRound struct {
	Round *trial.Round `json:"round"`
	Tally *trial.Tally `json:"tally"` // of the round's first numbers
}

// A Search keeps the rounds of a search in a file.
type Search struct {
	name  string // or empty, for no file
	state searchState
	next  int
	saved time.Time
}

// OpenSearch reads the checkpoint of a stamped job's search, or starts one if the file is absent or empty. It refuses a
// file that is damaged or belongs to another search.
func OpenSearch(name string, j job.Job, options tune.Options) (*Search, error) {
	s := &Search{name: name, state: searchState{Job: j, Method: options.Method}}
	for _, p := range options.Params {
		s.state.Params = append(s.state.Params, p.Name+"="+p.Range())
	}
	if name == "" {
		return s, nil
	}
	text, err := readFile(name)
	if err != nil {
		return nil, err
	}
	if text != nil {
		if err := s.resume(text); err != nil {
			return nil, refused(name, err)
		}
	}
	return s, s.Save()
}

func (s *Search) resume(text []byte) error {
	var was searchState
	if err := unseal(text, &was, "tune"); err != nil {
		return err
	}
	list := job.Differences(was.Job, s.state.Job)
	for _, flag := range [][3]any{
		{"--games", was.Job.Games, s.state.Job.Games}, {"--method", was.Method, s.state.Method}, {"--param", was.Params, s.state.Params},
	} {
		if !reflect.DeepEqual(flag[1], flag[2]) {
			list = append(list, fmt.Sprintf("%s was %v, and is now %v", flag[:]...))
		}
	}
	if list != nil {
		return fmt.Errorf("is the checkpoint of another search:\n  %s", strings.Join(list, "\n  "))
	}
	for _, played := range was.Rounds {
		if err := played.Round.Validate(); err != nil {
			return damaged(err)
		}
		if err := played.Round.CheckTally(played.Tally); err != nil {
			return damaged(err)
		}
	}
	s.state.Rounds = was.Rounds
	return nil
}

// Done returns how many numbers the checkpoint holds.
func (s *Search) Done() (done uint64) {
	for _, played := range s.state.Rounds {
		done += played.Tally.Count
	}
	return done
}

// Player returns a player that has the executor play what the checkpoint lacks.
func (s *Search) Player(executor tune.Executor) tune.Player {
	return func(ctx context.Context, round *trial.Round) (*trial.Tally, error) {
		if s.next == len(s.state.Rounds) {
			s.state.Rounds = append(s.state.Rounds, playedRound{round, round.NewTally()})
		}
		played := s.state.Rounds[s.next]
		if s.next++; !sameRound(played.Round, round) {
			return nil, refused(s.name, fmt.Errorf("has other candidates in round %d than this %s chooses here: resume it where it was made", s.next, program.Name))
		}
		if played.Tally.Count == round.Size() {
			return played.Tally, ctx.Err()
		}
		return played.Tally, executor.Play(ctx, round, played.Tally, func() error {
			if time.Since(s.saved) < saveEvery {
				return nil
			}
			return s.Save()
		})
	}
}

func sameRound(a, b *trial.Round) bool {
	return a.First == b.First && a.Deals == b.Deals && a.Blocks == b.Blocks && a.Check == b.Check &&
		slices.EqualFunc(a.Candidates, b.Candidates, slices.Equal)
}

// Save replaces the file in one step, if there is one.
func (s *Search) Save() error {
	if s.name == "" {
		return nil
	}
	err := writeFile(s.name, s.state)
	if err != nil && !s.saved.IsZero() {
		return errors.Join(err, errors.New("the last checkpoint is whole, and the same command resumes from it"))
	}
	s.saved = time.Now()
	return err
}
