// Command mazedifficulty writes results/maze-difficulty.md and its plot: how hard extreme mazes are for each effort,
// and what the rating predicts. Every figure is a count, so none depends on the machine or its load.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/textio"
)

func main() {
	cache := flag.String("cache", "", "a `folder` that keeps the extreme mazes and their measurements for the next run")
	flag.Parse()
	if err := run(*cache); err != nil {
		fmt.Fprintln(os.Stderr, "mazedifficulty:", err)
		os.Exit(1)
	}
}

func run(cache string) error {
	points, err := measureExtremes(cache)
	if err != nil {
		return err
	}
	samples, err := rateSamples()
	if err != nil {
		return err
	}
	if err := drawHardness("results/maze-hardness.svg", points); err != nil {
		return err
	}
	return textio.WriteFile("results/maze-difficulty.md", func(w io.Writer) error {
		fmt.Fprint(w, "# Arrow Maze: difficulty\n\nMade by `make results-maze-difficulty`, in about 12 CPU-minutes. "+
			"Every figure is a count, and is the same on any machine\nwith the same CaDiCaL. "+
			"[docs/maze-difficulty.md](../docs/maze-difficulty.md) has the methods.\n")
		printExtremes(w, points)
		printRatings(w, samples, points)
		return nil
	})
}

// mazesOf returns the mazes among a job's first Count candidates.
func mazesOf(job mazegen.Job) (found []mazegen.Candidate, _ error) {
	job.Seed, job.Language = 1, mazegen.English
	for candidate, err := range mazegen.Candidates(context.Background(), job, 0, job.Count, 0) {
		if err != nil {
			return nil, err
		} else if candidate.Found() {
			found = append(found, candidate)
		}
	}
	return found, nil
}

// median takes the lower of two middle values.
func median[N int64 | float64](values []N) N {
	return slices.Sorted(slices.Values(values))[(len(values)-1)/2]
}
