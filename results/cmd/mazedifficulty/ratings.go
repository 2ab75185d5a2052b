package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/solver/mazesolve"
)

var (
	grades = []mazegen.Grade{mazegen.Easy, mazegen.Medium, mazegen.Hard}
	sides  = []int{4, 5, 6, 7, 8, 10, 12, 20}
)

// A sample is a maze with its rating, and the limited solvers that fail on it.
type sample struct {
	side, grade int
	rating      float64
	failed      []bool
}

func rateSamples() (samples []sample, _ error) {
	var rater mazesolve.Rater
	random := rng.New(1)
	for _, side := range sides {
		for g, grade := range grades {
			job := mazegen.Job{Count: 100, Width: side, Height: side, Difficulty: grade}
			if grade == mazegen.Hard {
				job.Count = 15
			}
			if grade == mazegen.Hard && side < 8 {
				continue
			}
			mazes, err := mazesOf(job)
			if err != nil {
				return nil, err
			}
			for _, c := range mazes {
				s := sample{side: side, grade: g}
				if s.rating, err = rater.Rate(context.Background(), c.Maze, c.Solution); err != nil {
					return nil, err
				}
				for _, solver := range limitedSolvers {
					s.failed = append(s.failed, !solver.solves(c.Maze, &random))
				}
				samples = append(samples, s)
			}
		}
	}
	return samples, nil
}

func where(samples []sample, holds func(sample) bool) []sample {
	return slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return !holds(s) })
}

func spread(ratings []float64) string {
	if len(ratings) == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f (%.1f to %.1f)", median(ratings), slices.Min(ratings), slices.Max(ratings))
}

func printRatings(w io.Writer, samples []sample, points []point) {
	fmt.Fprint(w, `
## Ratings by grade

The median, least and greatest rating among the first attempts of seed 1: 100 for easy and medium, 15 for hard, and the
extreme mazes above at the default effort.

| size | easy | medium | hard | extreme | with `+"`--resist-matching`"+` |
|---|---|---|---|---|---|
`)
	for _, side := range sides {
		columns := make([][]float64, len(grades)+2)
		for _, s := range where(samples, func(s sample) bool { return s.side == side }) {
			columns[s.grade] = append(columns[s.grade], s.rating)
		}
		for _, p := range points {
			if p.Kind.Side == side && p.Effort == mazegen.DefaultEffort {
				columns[len(grades)+slices.Index([]bool{false, true}, p.Kind.ResistMatching)] = p.Ratings
			}
		}
		fmt.Fprintf(w, "| %dx%[1]d |", side)
		for _, ratings := range columns {
			fmt.Fprintf(w, " %s |", spread(ratings))
		}
		fmt.Fprintln(w)
	}
	printFailures(w, samples)
	printPredictions(w, samples)
}

func printFailures(w io.Writer, samples []sample) {
	fmt.Fprint(w, "\n## What the rating predicts\n\nThree limited solvers each had one try at those easy, medium and hard mazes. The rating was not fitted to them.\n\n")
	header := "| rating | mazes |"
	for _, solver := range limitedSolvers {
		fmt.Fprintf(w, "- The *%s* %s.\n", solver.name, solver.about)
		header += " " + solver.name + " fails |"
	}
	fmt.Fprintf(w, "\n%s\n|---|---:|%s\n", header, strings.Repeat("---:|", len(limitedSolvers)))
	edges := []float64{0, 6, 7, 8, 9, 10, 12, 14, 17, 30}
	for i, high := range edges[1:] {
		band := where(samples, func(s sample) bool { return s.rating >= edges[i] && s.rating < high })
		fmt.Fprintf(w, "| %.0f to %.1f | %d |", edges[i], high-0.1, len(band))
		for k := range limitedSolvers {
			fmt.Fprintf(w, " %d%% |", 100*len(where(band, func(s sample) bool { return s.failed[k] }))/max(1, len(band)))
		}
		fmt.Fprintln(w)
	}
}

func printPredictions(w io.Writer, samples []sample) {
	fmt.Fprint(w, `
Of a maze that a solver fails on and one that it solves, how often does the first have the higher value? This is the area
under the ROC curve: 0.5 is chance, and a tie counts half. The last two columns take only pairs that are alike in the
other ways, and so show what the rating adds to them. Size foretells the two solvers that make no deduction, and the grade
the one that does. The rating foretells all three, each a little less well.

| solver | size | grade | rating | rating, at one size | rating, at one size and grade |
|---|---:|---:|---:|---:|---:|
`)
	rating, anyPair := func(s sample) float64 { return s.rating }, func(_, _ sample) bool { return true }
	for k, solver := range limitedSolvers {
		fmt.Fprintf(w, "| %s | %.2f | %.2f | %.2f | %.2f | %.2f |\n", solver.name,
			areaUnderCurve(samples, k, func(s sample) float64 { return float64(s.side) }, anyPair),
			areaUnderCurve(samples, k, func(s sample) float64 { return float64(s.grade) }, anyPair),
			areaUnderCurve(samples, k, rating, anyPair),
			areaUnderCurve(samples, k, rating, func(a, b sample) bool { return a.side == b.side }),
			areaUnderCurve(samples, k, rating, func(a, b sample) bool { return a.side == b.side && a.grade == b.grade }))
	}
}

func areaUnderCurve(samples []sample, solver int, value func(sample) float64, alike func(a, b sample) bool) float64 {
	halves, pairs := 0, 0
	for _, a := range samples {
		for _, b := range samples {
			if a.failed[solver] && !b.failed[solver] && alike(a, b) {
				halves, pairs = halves+1+cmp.Compare(value(a), value(b)), pairs+1
			}
		}
	}
	return float64(halves) / float64(2*pairs)
}
