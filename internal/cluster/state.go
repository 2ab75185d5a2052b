// Package cluster carries out jobs on Temporal, with one workflow and one activity.
//
// The workflow cuts a job's numbers into shards and keeps a window of them in flight. The activity does one shard on
// all of a worker's cores. The workflow takes the pieces that come back in order of number, so a job ends with the
// tally that it would have on one machine, however it was cut and whatever was retried.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// Format is the version of what travels through Temporal, and of the way in which the workflow schedules shards.
const Format = 1

const (
	// maxPairs keeps the tallies of a command's tournaments, which grow with the pairs of bots, inside one payload.
	maxPairs = 20_000
	// maxTracedBots does the same for their traces.
	maxTracedBots = 32
)

// A State is what was asked for and how far it has come. It is the workflow's input, the answer to its query, and what
// it ends with, even if it fails or is cancelled. It has either Jobs or Gen.
type State struct {
	Format int         `json:"format"`
	Jobs   []*JobState `json:"jobs,omitempty"` // carried out in order
	Gen    *GenState   `json:"mazes,omitempty"`
	Tuning
	Throughput throughput `json:"pace,omitzero"`
	// Previous is the run of the workflow that came before this one.
	Previous string `json:"previous,omitempty"`

	unknownKey error
}

// UnmarshalJSON leaves a key of a later release for check to refuse, since Temporal would hide the reason.
func (s *State) UnmarshalJSON(data []byte) (err error) {
	type plain State
	s.unknownKey, err = decodeKnown(data, (*plain)(s))
	return err
}

// decodeKnown decodes all that it can, and tells an unknown key apart from other errors.
func decodeKnown(data []byte, v any) (unknownKey, err error) {
	if err = textio.DecodeJSON(data, v); errors.Is(err, textio.ErrUnknownKey) {
		return fmt.Errorf("the job has the %w, from a later %s than this: use one version everywhere", err, program.Cluster), nil
	}
	return nil, err
}

// Tuning says how to spread a job. No result depends on it.
type Tuning struct {
	ShardTime time.Duration `json:"shard_time_ns"`
	Cores     int           `json:"cores,omitempty"` // the most to use on each worker; 0 for all
}

// A JobState is one run, comparison or tournament.
type JobState struct {
	Job job.Job `json:"job"`
	// Info and Roster describe the arena, so that a tally can be read where the bots cannot be started.
	Info     sim.Info      `json:"info"`
	Roster   []sim.Member  `json:"roster"`
	Tally    job.Tally     `json:"tally"` // of every number below some point
	Trace    []job.Point   `json:"trace,omitempty"`
	Finished bool          `json:"finished"`
	Elapsed  time.Duration `json:"elapsed_ns"`
	Cores    int           `json:"cores"` // the most that worked on it at once
}

// ForJobs returns the state in which jobs start.
func ForJobs(works []*job.Work, tuning Tuning) (*State, error) {
	s, pairs := &State{Format: Format, Tuning: tuning}, 0
	for _, w := range works {
		s.Jobs = append(s.Jobs, &JobState{Job: w.Job, Info: *w.Arena.Info(), Roster: w.Arena.Roster()})
		if bots := len(w.Job.Spec.Bots); w.Job.Kind == job.Tournament {
			pairs += bots * (bots - 1) / 2
		}
	}
	if pairs > maxPairs {
		return nil, fmt.Errorf("the tournaments have %s of bots, and a cluster takes %s: enter fewer bots, or choose one mode",
			textio.Counted(pairs, "pair"), textio.Grouped(maxPairs))
	}
	return s, nil
}

func (s *State) check() error {
	switch {
	case s == nil || slices.Contains(s.Jobs, nil):
		return errors.New("the job is empty")
	case s.Format != Format:
		return otherVersion("cluster format", s.Format, Format)
	case s.unknownKey != nil:
		return s.unknownKey
	case (s.Gen == nil) == (len(s.Jobs) == 0) || s.ShardTime <= 0:
		return errors.New("the job needs a shard time, and either games or puzzles")
	}
	return nil
}

func otherVersion(what string, jobs, ours int) error {
	return fmt.Errorf("the job has %s %d, and this %s has %d: use one version everywhere", what, jobs, program.Cluster, ours)
}

// Title names the command in a few words, such as "run wumpus".
func (s *State) Title() string {
	if s.Gen != nil {
		return s.Gen.title()
	}
	first := s.Jobs[0].Job
	return strings.Join([]string{string(first.Kind), first.Spec.Game}, " ")
}

// Results reads the tallies. The result of a job that has not finished is marked as partial.
func (s *State) Results() (results []*job.Result, err error) {
	for _, j := range s.Jobs {
		work, err := j.describe()
		if err != nil {
			return results, err
		}
		results = append(results, work.Result(&j.Tally,
			job.Circumstances{Partial: !j.Finished, Workers: j.Cores, Elapsed: j.Elapsed, Trace: j.Trace}))
	}
	return results, nil
}

// describe returns a work that can read and judge tallies, but not play.
func (j *JobState) describe() (*job.Work, error) { return j.Job.On(describedArena{&j.Info, j.Roster}) }

func traced(j job.Job) bool { return j.Kind != job.Tune && len(j.Spec.Bots) <= maxTracedBots }

type describedArena struct {
	info   *sim.Info
	roster []sim.Member
}

func (a describedArena) Info() *sim.Info                { return a.info }
func (a describedArena) Roster() []sim.Member           { return a.roster }
func (a describedArena) NewPlayer() (sim.Player, error) { return nil, errors.ErrUnsupported }

func (a describedArena) Replay(context.Context, uint64, uint64, []int) (*sim.Replay, error) {
	return nil, errors.ErrUnsupported
}

// Progress is what the workflow keeps in its memo, where it can be read without a worker.
type Progress struct {
	Title   string `json:"title"`
	Unit    string `json:"unit"` // games or puzzles
	Done    uint64 `json:"done"`
	Total   uint64 `json:"total"` // the most there can be; 0 if there is no set end
	Workers int    `json:"workers"`
	// HandedBack says why a worker could not do a shard, if one has handed any back.
	HandedBack string `json:"handed_back,omitempty"`
}

// progress counts what is in the state itself.
func (s *State) progress() (Progress, error) {
	p := Progress{Title: s.Title(), Unit: "games", Workers: len(s.Throughput.Workers)}
	if s.Gen != nil {
		p.Unit, p.Done, p.Total = s.Gen.unit(), s.Gen.Found, s.Gen.limits().Count
	}
	for _, j := range s.Jobs {
		work, err := j.describe()
		if err != nil {
			return p, err
		}
		p.Done += j.Tally.Count() * work.GamesEach()
		p.Total += work.Plan().End * work.GamesEach()
	}
	if p.Total > sim.MaxGames/2 {
		p.Total = 0
	}
	return p, nil
}
