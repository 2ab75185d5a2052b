package dataset

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/solver/mazesolve"
	"github.com/playout/playout/solver/mazetrace"
)

// An item is a maze that may become a row.
type item struct {
	mazegen.Candidate
	source  int
	hash    uint64
	rating  int    // in tenths
	answer  string // the worked one
	tooLong bool   // its worked answer is past the limit
}

// A chooser draws mazes by a plan and keeps those that the bins and splits have room for.
type chooser struct {
	*plan
	splits    []Share
	splitRoom []int
	seen      map[uint64]struct{}
	tooLong   int
	excluded  int
}

func newChooser(spec Spec) *chooser {
	splits := spec.splitsInOrder()
	return &chooser{plan: newPlan(spec), splits: splits, splitRoom: apportion(spec.Count, weightsOf(splits)), seen: map[uint64]struct{}{}}
}

// run calls keep with each chosen maze and its split, until the count is reached or nothing more can be had.
func (c *chooser) run(ctx context.Context, workers int, keep func(it *item, split int) error) error {
	for counts := c.next(); counts != nil; counts = c.next() {
		items, stopped := c.draw(ctx, counts, workers)
		for i, s := range c.sources {
			if counts[i] > 0 {
				c.drew(s, counts[i])
			}
		}
		// In the order of the sources, the last of them would get only the splits that still had room.
		slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(c.shuffled(a.hash), c.shuffled(b.hash)) })
		for i := range items {
			if split, kept := c.offer(&items[i]); kept {
				if err := keep(&items[i], split); err != nil {
					return err
				}
			}
		}
		if stopped != nil {
			return stopped
		}
	}
	return nil
}

func (c *chooser) shuffled(hash uint64) uint64 { return rng.Mix(hash ^ rng.Mix(c.spec.Job.Seed)) }

func (c *chooser) offer(it *item) (split int, kept bool) {
	s, bin := c.sources[it.source], c.binOf(it.source, it.rating)
	s.found, s.lowest, s.highest = s.found+1, min(s.lowest, it.rating), max(s.highest, it.rating)
	if _, seen := c.seen[it.hash]; seen || bin < 0 {
		return 0, false
	}
	if _, excluded := c.spec.Exclude[it.hash]; excluded {
		// The source has not run out: a set made with the same seed excludes the start of its stream.
		c.seen[it.hash] = struct{}{}
		c.excluded++
		s.hits[bin]++
		return 0, false
	}
	if it.tooLong {
		c.tooLong++
		return 0, false
	}
	if s.hits[bin]++; !c.wants(bin) {
		return 0, false
	}
	c.seen[it.hash], split = struct{}{}, splitOf(c.splits, it.hash)
	if c.splitRoom[split] == 0 {
		return 0, false
	}
	c.splitRoom[split]--
	c.bins[bin].have++
	c.have++
	return split, true
}

// draw makes the candidates of a round. When the context ends, it returns those that are ready.
func (c *chooser) draw(ctx context.Context, counts []int, workers int) ([]item, error) {
	type task struct {
		source   int
		from, to uint64
		items    []item
		err      error
	}
	var tasks []task
	for i, s := range slices.Backward(c.sources) { // the slow ones first
		for from, end := s.next, s.next+uint64(counts[i]); from < end; from += uint64(s.batch) {
			tasks = append(tasks, task{source: i, from: from, to: min(end, from+uint64(s.batch))})
		}
	}
	var (
		running sync.WaitGroup
		taken   atomic.Int64
	)
	for range min(len(tasks), cmp.Or(workers, runtime.GOMAXPROCS(0))) {
		running.Go(func() {
			var rater mazesolve.Rater
			for next := int(taken.Add(1)) - 1; next < len(tasks); next = int(taken.Add(1)) - 1 {
				t := &tasks[next]
				t.items, t.err = c.make(ctx, &rater, t.source, t.from, t.to)
			}
		})
	}
	running.Wait()
	var (
		items   []item
		stopped error
	)
	for _, t := range tasks {
		items, stopped = append(items, t.items...), cmp.Or(stopped, t.err)
	}
	return items, stopped
}

// make returns the mazes among some candidates of a source. It only reads the chooser.
func (c *chooser) make(ctx context.Context, rater *mazesolve.Rater, source int, from, to uint64) (items []item, _ error) {
	job := c.sources[source].job
	for candidate, err := range mazegen.Candidates(ctx, job, from, to, 1) {
		if err != nil {
			return items, err
		} else if !candidate.Found() {
			continue
		}
		rating, err := rater.Rate(ctx, candidate.Maze, candidate.Solution)
		it := item{Candidate: candidate, source: source, hash: mazegen.Hash(candidate.Maze), rating: tenths(rating)}
		_, seen := c.seen[it.hash]
		if _, excluded := c.spec.Exclude[it.hash]; seen || excluded || !c.wants(c.binOf(source, it.rating)) {
			it.Candidate = mazegen.Candidate{} // it is only counted
		} else if err == nil && c.spec.MaxTrace > 0 {
			it.answer, err = workedAnswer(ctx, candidate, job.Question(candidate).Language, c.spec.MaxTrace)
			if it.tooLong = errors.Is(err, mazesolve.ErrTraceTooLong); it.tooLong {
				err = nil
			}
		}
		if err != nil {
			return items, err
		}
		items = append(items, it)
	}
	return items, nil
}

var answerWords = map[mazegen.Language]struct{ opening, closing string }{
	mazegen.English: {"Rows and columns count from 1, from the top left.\n\n", "\nEvery cell is now filled:\n\n"},
	mazegen.Chinese: {"行和列都从左上角起、从1开始数。\n\n", "\n所有格子都已填好：\n\n"},
}

// workedAnswer gives the whole reasoning and then the grid as the prompt asks for it, within a count of characters.
func workedAnswer(ctx context.Context, c mazegen.Candidate, language mazegen.Language, maxCharacters int) (string, error) {
	const shortestStep = 10 // characters
	solved := mazesolve.Result{Status: c.Status, Solution: c.Solution}
	steps, err := mazesolve.Trace(ctx, c.Maze, mazesolve.TraceOptions{Solved: &solved, MaxSteps: 1 + maxCharacters/shortestStep})
	if err != nil {
		return "", err
	}
	mazetrace.Narrate(c.Maze, steps, mazetrace.Language(language))
	words := answerWords[language]
	text := words.opening + mazetrace.Text(steps) + words.closing + codeBlock(c.Solution)
	if utf8.RuneCountInString(text) > maxCharacters {
		return "", mazesolve.ErrTraceTooLong
	}
	return text, nil
}
