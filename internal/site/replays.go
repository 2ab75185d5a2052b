package site

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/match"
)

// An example is a typical game of an entry: the first with the ending that its wins, or its other games, most often had.
type example struct {
	match.EndingResult
	Replay *replay
}

// A replay is the page of one game, which the entries at its table share.
type replay struct {
	Page    string
	Written bool
	result  *job.Result
	game    match.Game
}

// replays gives each entry its examples, and returns the games that those are.
func (c *contest) replays() (list []*replay) {
	perOutcome := 1
	if len(c.Modes) == 1 {
		perOutcome = 2
	}
	byPage := map[string]*replay{}
	for _, m := range c.Modes {
		for _, p := range m.Ranked {
			for _, won := range []bool{true, false} {
				left := perOutcome
				for _, ending := range p.Standing.Endings {
					if ending.Won != won || left == 0 {
						continue
					}
					page := replayPage(m.result.Job, ending.Game)
					if byPage[page] == nil {
						byPage[page] = &replay{Page: page, result: m.result, game: ending.Game}
						list = append(list, byPage[page])
					}
					p.Examples, left = append(p.Examples, example{ending, byPage[page]}), left-1
				}
			}
		}
	}
	return list
}

// replayPage names a page by all that its game depends on, so that one which is there already need not be played again.
func replayPage(j job.Job, game match.Game) string {
	spec := j.Spec
	spec.Bots = nil
	for _, bot := range game.Seating {
		spec.Bots = append(spec.Bots, j.Spec.Bots[bot], j.Hashes[bot])
	}
	text, _ := json.Marshal([]any{spec, j.Rules, j.GameHash, game.Deal}) // the job has been through JSON before
	hash := sha256.Sum256(text)
	return fmt.Sprintf("replays/%x.html", hash[:10])
}

func (w *writer) writeReplays(ctx context.Context, replays []*replay, notes io.Writer) {
	var next atomic.Uint64
	var workers sync.WaitGroup
	failures := make([]error, len(replays))
	stop := cmdkit.ShowProgress(notes, "replays", uint64(len(replays)), func() uint64 { return min(next.Load(), uint64(len(replays))) })
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < uint64(len(replays)) && !w.failed(); i = next.Add(1) - 1 {
				failures[i] = w.writeReplay(ctx, replays[i])
			}
		})
	}
	workers.Wait()
	stop()
	for _, err := range failures {
		if err != nil && !errors.Is(err, errors.ErrUnsupported) && ctx.Err() == nil {
			fmt.Fprintln(notes, textio.Printable("warning: the site lacks a replay: "+err.Error()))
		}
	}
}

func (w *writer) writeReplay(ctx context.Context, r *replay) error {
	if _, err := os.Stat(w.path(r.Page)); err == nil {
		w.keep(r.Page, nil)
		r.Written = true
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	record, err := r.result.Arena.Replay(ctx, r.result.Job.Spec.Seed, r.game.Deal, r.game.Seating)
	if r.Written = err == nil; r.Written {
		w.write(r.Page, func(out io.Writer) error { return report.ReplayHTML(out, record) })
	}
	return err
}
