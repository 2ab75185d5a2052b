package mazegen

import "context"

// quick tells whether the job's mazes come from search.quick. A larger maze has too many cases for its proof, and
// harden is as fast there.
func (j Job) quick() bool {
	const maxCells = 400
	return j.Quick && j.Width*j.Height <= maxCells
}

// quick leaves a hard maze in the layout, or reports false. It anneals towards open mazes, goes back whenever one has
// a second solution, and stops at the first that defeats probing. Any change to its numbers gives other mazes.
func (s *search) quick(ctx context.Context) bool {
	const (
		maxRounds   = 400
		firstStride = 8
		maxCases    = 2000
		// Probing costs as much as some hundred cases, and nearly always solves a maze whose proof has few.
		cellsPerCase = 5
	)
	c := climb{annealer: annealer{search: s, recipe: recipe{cool: bit}}}
	if !c.start(ctx) {
		return false
	}
	base := stage{layout: newLayout(s.layout.Width, s.layout.Height, nil)}
	c.record(&base, 0)
	for round, stride := 0, firstStride; round < maxRounds && ctx.Err() == nil; round++ {
		c.round(stride)
		s.layout.copyFrom(s.saved)
		s.propagate()
		s.layout.writeSolution(s.solution)
		cases, unique := s.prover.Prove(s.board, &s.solution, maxCases)
		if !unique {
			stride = max(1, stride*2/3)
			c.goBack(&base)
			continue
		}
		if cases*cellsPerCase >= len(s.puzzle.Cells) && s.stalls(ctx, Hard) {
			return true
		}
		stride++
		c.record(&base, 0)
	}
	return false
}
