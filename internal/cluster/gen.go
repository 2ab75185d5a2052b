package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/registry"
)

// A GenJob asks for some of a game's puzzles.
type GenJob struct {
	Game    string          `json:"game,omitempty"`
	Job     json.RawMessage `json:"job"`     // as a registry.Generator reads it
	Version int             `json:"version"` // of the generator
}

// A GenState counts the candidates made for a gen command. The candidates themselves stay in the workflow's histories.
type GenState struct {
	GenJob
	Next  uint64 `json:"next"`  // every candidate below it has been made
	Found uint64 `json:"found"` // how many of those are puzzles, duplicates included
	// MinEnd is how far to go whatever is found. A reader raises it if the duplicates leave it short.
	MinEnd uint64 `json:"least,omitempty"`
	// Slow says that a candidate may outlast a shard, which must then still have one for each core of its worker.
	Slow bool `json:"slow,omitempty"`
}

// ForGen returns the state in which a game's gen command starts.
func ForGen(game *registry.Game, job json.RawMessage, tuning Tuning) *State {
	return &State{Format: Format, Gen: &GenState{GenJob: GenJob{game.Name, job, game.Generator.Version()}, Slow: game.Generator.IsSlow(job)}, Tuning: tuning}
}

// Generator finds the one that the job was made for. A stored job that names no game is for the program's first.
func (j GenJob) Generator(games registry.Games) (registry.Generator, error) {
	at := slices.IndexFunc(games, func(g *registry.Game) bool { return cmp.Or(j.Game, g.Name) == g.Name && g.Generator != nil })
	if at < 0 {
		return nil, fmt.Errorf("%s has no command %s", program.Cluster, j.title())
	}
	generator := games[at].Generator
	if generator.Version() != j.Version {
		return nil, otherVersion(games[at].Name+" generator version", j.Version, generator.Version())
	}
	return generator, generator.Validate(j.Job)
}

// title returns the job's command, which starts with what it makes. Only one command stored jobs that name no game.
func (j GenJob) title() string {
	if j.Game == "" {
		return "maze gen"
	}
	return j.Game + " gen"
}

func (j GenJob) unit() string { return strings.TrimSuffix(j.title(), " gen") + "s" }

// genLimits are the keys that every generator's job has.
type genLimits struct {
	Count       uint64 `json:"count"`
	MaxAttempts uint64 `json:"max_attempts"`
}

func (j GenJob) limits() (limits genLimits) {
	_ = json.Unmarshal(j.Job, &limits) // a worker refuses a job that it cannot read
	return limits
}

func (w *shardWorker) generate(ctx context.Context, s shard, y *shardResult) error {
	generator, err := GenJob{s.GenGame, s.Gen, s.GenVersion}.Generator(w.Games)
	if err != nil {
		return refusal{err}
	}
	start := time.Now()
	shouldStop := stopCondition(ctx, start, s.Limit)
	made, err := generator.Try(ctx, s.Gen, s.First, s.End, y.Cores, func(bytes int) bool { return bytes >= maxResultBytes || shouldStop() })
	if err != nil {
		return err
	}
	p := piece{span: span{s.First, s.First + made.Tried}, Found: made.Found, Candidates: made.Encoded}
	y.Pieces, y.Bytes, y.Elapsed = []piece{p}, len(made.Encoded), time.Since(start)
	return nil
}
