package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/mazeverdict"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
)

func init() {
	register(
		mazeGen(mazegen.Easy, 8, 4000, "c56ebe2ae9f6099b", 5000),
		mazeGen(mazegen.Easy, 15, 500, "acbf1bd86d42f870", 500),
		mazeGen(mazegen.Easy, 30, 30, "6c93a33ba6cff4cb", 25),
		mazeGen(mazegen.Medium, 12, 200, "3d02451fd85c40d2", 0),
		mazeGen(mazegen.Hard, 12, 8, "22d10d8a2ce33e2d", 2),
		mazeGen(mazegen.Hard, 20, 6, "a070e144fae8ecde", 0.5),
		Workload{Name: "maze/dataset/hard-12x12", Unit: "mazes", Size: 40, Digest: "f8e6736e5b35abf3", Target: 40, Prepare: prepareHardRows},
		mazeGen(mazegen.Extreme, 12, 1, "8b5d03a05531d33a", extremeTarget),
		mazeGen(mazegen.Extreme, 30, 1, "20d0f5ea272ba637", extremeTarget),
		Workload{Name: "maze/solve/many-solutions-20x20", Unit: "mazes", Size: 30, Digest: "527c2b61f4ffdaad", Prepare: prepareMazeSolve},
		Workload{Name: "maze/verify/8x8", Unit: "responses", Size: 40_000, Digest: "a0ab9d9847b03b81", Target: 80_000, Prepare: prepareMazeVerify},
		Workload{Name: "maze/verify/unclosed-rows", Unit: "megabytes", Size: 30, Digest: "950be60b4e02a378", Target: 20, Prepare: prepareUnclosedRows},
	)
}

// Extreme mazes are timed at the least effort. At this rate, one of the default effort takes a minute.
const extremeTarget = mazegen.DefaultEffort / 60.0

func mazeJob(grade mazegen.Grade, side int, count uint64) mazegen.Job {
	job := mazegen.Job{Seed: 1, Count: count, Width: side, Height: side, Difficulty: grade, Language: mazegen.Mixed}
	if grade == mazegen.Extreme {
		job.Effort = 1
	}
	return job
}

// A textDigest is a digest of all that is written to it, write by write.
type textDigest uint64

func (d *textDigest) Write(text []byte) (int, error) {
	*d = textDigest(rng.Fold(uint64(*d), uint64(crc32.ChecksumIEEE(text))))
	return len(text), nil
}

// withoutKey passes lines of JSON on to a digest without one key, which is newer than the digests of saved runs.
type withoutKey struct {
	key    string
	digest textDigest
	line   []byte
}

func (w *withoutKey) Write(line []byte) (int, error) {
	start := bytes.LastIndex(line, []byte(w.key))
	end := start + 1 + bytes.IndexAny(line[start+1:], ",}")
	w.line = append(append(w.line[:0], line[:start]...), line[end:]...)
	_, err := w.digest.Write(w.line)
	return len(line), err
}

func mazeGen(grade mazegen.Grade, side int, size uint64, digest string, target float64) Workload {
	run := func(ctx context.Context, size uint64, workers int) (Work, error) {
		records := withoutKey{key: `,"hash":`}
		written, err := mazegen.Run(ctx, mazeJob(grade, side, size), workers, &records, nil)
		return Work{float64(written), sim.Digest(records.digest)}, err
	}
	name := fmt.Sprintf("maze/gen/%s-%dx%[2]d", grade, side)
	if grade == mazegen.Extreme {
		name += "-effort-1"
	}
	return Workload{
		Name: name, Unit: "mazes", Size: size, Digest: digest, Target: target,
		Parallel: true, Prepare: func() (Run, error) { return run, nil },
	}
}

// prepareHardRows does what maze dataset does for each row: it makes a maze, rates it and words its question.
func prepareHardRows() (Run, error) {
	return func(ctx context.Context, size uint64, _ int) (Work, error) {
		var (
			rater  mazesolve.Rater
			digest textDigest
			rows   float64
		)
		job := mazeJob(mazegen.Hard, 12, size)
		job.Quick = true
		for candidate, err := range mazegen.Candidates(ctx, job, 0, size, 1) {
			if err != nil {
				return Work{}, err
			} else if !candidate.Found() {
				continue
			}
			rating, err := rater.Rate(ctx, candidate.Maze, candidate.Solution)
			if err != nil {
				return Work{}, err
			}
			fmt.Fprint(&digest, job.Question(candidate), rating)
			rows++
		}
		return Work{rows, sim.Digest(digest)}, nil
	}, nil
}

// sampleMazes returns the mazes among a job's first candidates.
func sampleMazes(job mazegen.Job) (found []mazegen.Candidate, _ error) {
	for candidate, err := range mazegen.Candidates(context.Background(), job, 0, job.Count, 1) {
		if err != nil {
			return nil, err
		} else if candidate.Found() {
			found = append(found, candidate)
		}
	}
	return found, nil
}

// prepareMazeSolve takes mazes as they fall, where deduction does little and the SAT solver the rest.
func prepareMazeSolve() (Run, error) {
	mazes, err := sampleMazes(mazeJob(mazegen.Any, 20, 10))
	return func(ctx context.Context, size uint64, _ int) (Work, error) {
		var digest textDigest
		for i := range size {
			result, err := mazesolve.Solve(ctx, mazes[i%uint64(len(mazes))].Maze, mazesolve.Options{})
			if err != nil {
				return Work{}, err
			}
			fmt.Fprint(&digest, result.Status, result.Solutions, result.Needs)
		}
		return Work{float64(size), sim.Digest(digest)}, nil
	}, err
}

// prepareMazeVerify fills whole generated records, prompts included, with responses of which a third are wrong.
func prepareMazeVerify() (Run, error) {
	var generated bytes.Buffer
	if _, err := mazegen.Run(context.Background(), mazeJob(mazegen.Easy, 8, 300), 1, &generated, nil); err != nil {
		return nil, err
	}
	var records [][]byte
	for line := range bytes.Lines(generated.Bytes()) {
		var record struct{ Answer string }
		if err := json.Unmarshal(line, &record); err != nil {
			return nil, err
		}
		if len(records)%3 == 0 {
			record.Answer = strings.Replace(record.Answer, "→", "↘", 1)
		}
		response, _ := json.Marshal("I started from the cells that a single number can reach, and then shared out the rest.\n\n" +
			"The completed grid:\n\n```python\n" + strings.ReplaceAll(record.Answer, "], ", "],\n ") + "\n```")
		records = append(records, bytes.Replace(line, []byte(`"gpt_response":""`), append([]byte(`"gpt_response":`), response...), 1))
	}
	return verifyRecords(records), nil
}

func prepareUnclosedRows() (Run, error) {
	const row = `[\"→\", \"3\", \"↘\", \"↓\", \"←\", \"↑\", \"1\", \"↙\"],\n`
	rows := strings.Repeat(row, 1_000_000/(len(row)-strings.Count(row, `\`))+1)
	return verifyRecords([][]byte{[]byte(`{"maze": [["1", "X"]], "response": "[` + rows + "\"}\n")}), nil
}

// verifyRecords does all that maze verify --json does between its input and its output.
func verifyRecords(records [][]byte) Run {
	return func(ctx context.Context, size uint64, _ int) (Work, error) {
		var (
			verifier maze.Verifier
			summary  mazeverdict.Summary
			verdicts = withoutKey{key: `,"credit":`}
			line     []byte
		)
		for reader := maze.NewReader(&repeatedLines{lines: records, left: size}); ctx.Err() == nil; {
			record, err := reader.Next()
			if errors.Is(err, io.EOF) {
				return Work{float64(size), sim.Digest(verdicts.digest)}, nil
			} else if err != nil {
				return Work{}, err
			}
			verdict := verifier.Verify(record.Maze, record.Response)
			summary.Add(record, verdict)
			line = mazeverdict.AppendVerdictJSON(line[:0], record, verdict)
			_, _ = verdicts.Write(line)
		}
		return Work{}, ctx.Err()
	}
}

// repeatedLines is a file that goes round some lines until it has given a count of them.
type repeatedLines struct {
	lines [][]byte
	left  uint64
	rest  []byte
}

func (r *repeatedLines) Read(p []byte) (int, error) {
	if len(r.rest) == 0 {
		if r.left == 0 {
			return 0, io.EOF
		}
		r.left--
		r.rest = r.lines[r.left%uint64(len(r.lines))]
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}
