// Command maze prints, as Markdown, the solver's times on hard.jsonl and what generated mazes look like. It reads the
// output of BenchmarkHard and BenchmarkExtreme on standard input; make results-maze runs both.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/playout/playout/bench"
	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/sim/maze"
)

func main() {
	fmt.Print("# Arrow Maze\n\nMade by `make results-maze`. The speed of generating and verifying is in [speed.md](speed.md).\n")
	timings, extremes, cpu, err := readTimings(os.Stdin)
	if err == nil {
		pcgNanos := bench.PCGNanos()
		printTimings(os.Stdout, timings, cpu, pcgNanos)
		printExtremes(os.Stdout, extremes, pcgNanos)
		err = printLooks(os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "maze results:", err)
		os.Exit(1)
	}
}

// A timing is one maze under both solvers, in milliseconds.
type timing struct {
	name         []string // line, family, size, status
	own, cadical float64
}

func readTimings(r io.Reader) (timings, extremes []timing, cpu string, err error) {
	reader := benchfmt.NewReader(r, "the benchmark")
	for reader.Scan() {
		result, ok := reader.Result().(*benchfmt.Result)
		if !ok {
			continue
		}
		parts := strings.Split(result.Name.String(), "/")
		seconds, _ := result.Value("sec/op")
		if cpu = result.GetConfig("cpu"); parts[0] == "Extreme" {
			extremes = append(extremes, timing{name: parts[1:], own: 1000 * seconds})
		} else if strings.HasPrefix(parts[len(parts)-1], "own") {
			timings = append(timings, timing{name: parts[1 : len(parts)-1], own: 1000 * seconds})
		} else if len(timings) > 0 {
			timings[len(timings)-1].cadical = 1000 * seconds
		}
	}
	for _, t := range timings {
		if t.cadical == 0 {
			return nil, nil, "", fmt.Errorf("line %s has no time for cadical: is it installed?", t.name[0])
		}
	}
	if len(timings) == 0 {
		return nil, nil, "", errors.New("no timings: the benchmark needs ../shared/maze/hard.jsonl")
	}
	return timings, extremes, cpu, reader.Err()
}

func printTimings(w io.Writer, timings []timing, cpu string, pcgNanos float64) {
	var own, cadical, slowest float64
	for _, t := range timings {
		own, cadical, slowest = own+t.own, cadical+t.cadical, max(slowest, t.own)
	}
	scale := bench.ReferenceNanos / pcgNanos
	fmt.Fprintf(w, `
## Solving hard mazes

Elapsed time to settle each of the %d reference mazes in `+"`../shared/maze/hard.jsonl`"+`, uniqueness included, on one thread
(`+"`BenchmarkHard` in `solver/mazesolve`"+`). CaDiCaL gets the whole maze's formula through `+"`--sat`"+`, once for each solution
sought; its time includes the deductions, writing the file and starting the program. A maze whose numbers do not add up
reaches neither solver.

Machine: %s, %s; a call of `+"`PCG.Uint64`"+` takes %.2f ns, against %.1f on the reference core.

| | here | reference core | target |
|---|---:|---:|---:|
| slowest maze | %.0f ms | %.0f ms | under 500 ms |
| mean | %.1f ms | %.1f ms | under 250 ms |
| all, against CaDiCaL's %.0f ms | %.0f ms | %.1f times as fast | 3 times |

| line | family | size | status | own solver, ms | CaDiCaL, ms |
|---:|---|---|---|---:|---:|
`, len(timings), cpu, runtime.Version(), pcgNanos, bench.ReferenceNanos, slowest, slowest*scale,
		own/float64(len(timings)), own/float64(len(timings))*scale, cadical, own, cadical/own)
	for _, t := range timings {
		fmt.Fprintf(w, "| %s | %.2f | %.2f |\n", strings.Join(t.name, " | "), t.own, t.cadical)
	}
}

func printExtremes(w io.Writer, timings []timing, pcgNanos float64) {
	fmt.Fprint(w, `
## Solving extreme mazes

The same for `+"`extreme.jsonl` (`BenchmarkExtreme`)"+`. The target, for the pigeonhole mazes of 20x20 and 30x30, is 50 ms.

| line | size | here, ms | reference core, ms |
|---:|---|---:|---:|
`)
	for _, t := range timings {
		fmt.Fprintf(w, "| %s | %.1f | %.1f |\n", strings.Join(t.name, " | "), t.own, t.own*bench.ReferenceNanos/pcgNanos)
	}
}

// looks counts what makes mazes look like puzzles.
type looks struct{ mazes, cells, numbers, ones, largest, rays, onLongRays, diagonal, longest int }

func (l *looks) add(solution maze.Grid) {
	l.mazes++
	l.cells += len(solution.Cells)
	for i, cell := range solution.Cells {
		if !cell.IsNumber() {
			continue
		}
		l.numbers, l.largest = l.numbers+1, max(l.largest, cell.Value())
		if cell.Value() == 1 {
			l.ones++
		}
		for d := range maze.Direction(maze.Directions) {
			length := solution.RayLength(i/solution.Width, i%solution.Width, d)
			l.rays, l.longest = l.rays+min(length, 1), max(l.longest, length)
			if length >= 3 {
				l.onLongRays += length
			}
			if rows, columns := d.Step(); rows != 0 && columns != 0 {
				l.diagonal += length
			}
		}
	}
}

func printLooks(w io.Writer) error {
	fmt.Fprint(w, `
## What generated mazes look like

The first attempts of seed 1, before duplicates are dropped.

| grade | size | attempts | mazes | cells with a number | numbers that are 1 | largest number | mean ray | longest ray | arrows on rays of 3 or more | diagonal arrows |
|---|---|---:|---:|---:|---:|---:|---:|---:|---:|---:|
`)
	for _, c := range []struct {
		grade    mazegen.Grade
		side     int
		attempts uint64
	}{
		{mazegen.Easy, 8, 1000}, {mazegen.Easy, 15, 200}, {mazegen.Easy, 30, 20},
		{mazegen.Medium, 8, 200}, {mazegen.Medium, 15, 50}, {mazegen.Hard, 12, 10}, {mazegen.Hard, 20, 5},
	} {
		job := mazegen.Job{Seed: 1, Count: c.attempts, Width: c.side, Height: c.side, Difficulty: c.grade, Language: mazegen.Mixed}
		var l looks
		for candidate, err := range mazegen.Candidates(context.Background(), job, 0, c.attempts, 0) {
			if err != nil {
				return err
			} else if candidate.Found() {
				l.add(candidate.Solution)
			}
		}
		arrows := l.cells - l.numbers
		percent := func(part, whole int) string { return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(whole)) }
		fmt.Fprintf(w, "| %s | %dx%d | %d | %d | %s | %s | %d | %.1f | %d | %s | %s |\n", c.grade, c.side, c.side, c.attempts, l.mazes,
			percent(l.numbers, l.cells), percent(l.ones, l.numbers), l.largest, float64(arrows)/float64(l.rays), l.longest,
			percent(l.onLongRays, arrows), percent(l.diagonal, arrows))
	}
	return nil
}
