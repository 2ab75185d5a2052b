// Package bench measures workloads: repeated samples of CPU time and allocations, scaled to a reference core, with a
// digest that keeps a faster wrong answer from passing. It also records and sums up profiles.
package bench

import (
	"context"
	"slices"
	"strings"

	"github.com/playout/playout/sim"
)

// A Workload is a named, repeatable piece of work.
type Workload struct {
	// Name is a path in lower case that starts with the game, such as "wumpus/sp/random".
	Name string
	// Unit is what Work.Units counts, in the plural.
	Unit string
	// Size is how much work one sample asks of Run: a few tenths of a second is best.
	Size uint64
	// Digest is the digest of a sample of that size, as 16 hexadecimal digits. If it is empty, samples need only
	// agree with each other.
	Digest string
	// Target is the rate aimed at, in units for each CPU-second of the reference core; 0 if there is none.
	Target float64
	// Parallel says that Run makes use of several workers.
	Parallel bool
	// Prepare does whatever should not be timed. It is called before each sample, so that none finds another's caches.
	Prepare func() (Run, error)
}

// A Run does work of the given size. The digest must not depend on the number of workers.
type Run func(ctx context.Context, size uint64, workers int) (Work, error)

// Work is what a Run did.
type Work struct {
	Units  float64
	Digest sim.Digest
}

// Games returns a Prepare function for playing an arena's games through the runner. A unit is one game.
func Games(arena func() (sim.Arena, error)) func() (Run, error) {
	return play(arena, func(*sim.Result) float64 { return 1 })
}

// Steps is Games, with a unit for each turn, tic or whatever else the game's length counts.
func Steps(arena func() (sim.Arena, error)) func() (Run, error) {
	return play(arena, func(result *sim.Result) float64 { return result.MeanLength })
}

func play(open func() (sim.Arena, error), unitsPerGame func(*sim.Result) float64) func() (Run, error) {
	return func() (Run, error) {
		arena, err := open()
		if err != nil {
			return nil, err
		}
		return func(ctx context.Context, size uint64, workers int) (Work, error) {
			result, err := sim.Run(ctx, sim.Job{Arena: arena, Seed: 1, Games: size}, workers)
			if err != nil {
				return Work{}, err
			}
			return Work{float64(result.Games) * unitsPerGame(result), result.Digest}, nil
		}, nil
	}
}

var builtin []Workload

func register(workloads ...Workload) { builtin = append(builtin, workloads...) }

// Workloads returns Playout's own workloads, grouped by game.
func Workloads() []Workload {
	game := func(w Workload) string { return strings.Split(w.Name, "/")[0] }
	return slices.SortedStableFunc(slices.Values(builtin), func(a, b Workload) int { return strings.Compare(game(a), game(b)) })
}
