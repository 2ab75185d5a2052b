package mazesolve

import (
	"context"
	"math"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/maze"
)

// A repair looks for one solution by local search. In a large maze with many solutions, a cell too many in one region
// must be passed from number to number to another, which clause learning does very slowly.
//
// The rays of each number always add up, and a fault is a cell that is covered twice or not at all. A move mends one
// fault and makes up the number's total on its other rays, if that lowers the weighted sum of the faults; otherwise
// the fault gains weight (the breakout method of Morris, 1993).
type repair struct {
	board   *mazelogic.Board
	random  rng.Stream
	lengths []int8  // by ray
	covers  []int8  // by spot
	weights []int32 // by spot
	faults  []int32 // every spot at fault, and some that no longer are
	listed  []bool  // by spot: in faults
}

// lengths are those of one number's rays.
type lengths [maze.Directions]int8

func newRepair(b *mazelogic.Board, seed uint64) *repair {
	size := b.Size()
	r := &repair{
		board: b, random: rng.New(seed), lengths: make([]int8, size*maze.Directions),
		covers: make([]int8, size), weights: make([]int32, size), listed: make([]bool, size),
	}
	for spot := range size {
		if r.weights[spot] = 1; b.Reach(spot).Several() {
			r.list(spot)
		}
	}
	for _, spot := range b.Numbers {
		var start lengths
		for d := range maze.Direction(maze.Directions) {
			least, _ := b.Bounds(mazelogic.RayOf(int(spot), d))
			start[d] = int8(least)
		}
		r.apply(int(spot), start)
	}
	for _, spot := range b.Numbers {
		plan := r.lengthsOf(int(spot))
		spare, _ := b.Slack(int(spot))
		r.makeUp(int(spot), &plan, maze.Directions, spare)
		r.apply(int(spot), plan)
	}
	return r
}

func (r *repair) lengthsOf(number int) lengths { return lengths(r.lengths[number*maze.Directions:]) }

func (r *repair) list(spot int) {
	if !r.listed[spot] {
		r.listed[spot], r.faults = true, append(r.faults, int32(spot))
	}
}

// run makes up to a count of tries, and tells whether no fault is left.
func (r *repair) run(ctx context.Context, tries int) bool {
	for try := 0; len(r.faults) > 0 && try < tries && (try%4096 > 0 || ctx.Err() == nil); try++ {
		i := r.random.Below(len(r.faults))
		if spot := int(r.faults[i]); r.covers[spot] != 1 {
			r.mend(spot)
		} else {
			r.listed[spot], r.faults[i] = false, r.faults[len(r.faults)-1]
			r.faults = r.faults[:len(r.faults)-1]
		}
	}
	return len(r.faults) == 0
}

// mend makes the best move that covers a bare spot, or that takes one ray off a crowded one.
func (r *repair) mend(spot int) {
	bestCost, bestNumber, bestPlan := int32(0), 0, lengths{}
	for reach := r.board.Reach(spot); reach != 0; reach &= reach - 1 {
		d := reach.First()
		ray, length := r.board.RayTo(spot, d)
		plan := r.lengthsOf(ray.Spot())
		if r.covers[spot] > 0 {
			if length--; int(plan[d]) <= length {
				continue
			}
		}
		cost, change := int32(0), length-int(plan[d])
		for step := int8(max(-1, min(change, 1))); int(plan[d]) != length; plan[d] += step {
			cost += r.cost(ray, plan[d], step)
		}
		if rest, ok := r.makeUp(ray.Spot(), &plan, d, -change); ok && cost+rest < bestCost {
			bestCost, bestNumber, bestPlan = cost+rest, ray.Spot(), plan
		}
	}
	if bestNumber != 0 {
		r.apply(bestNumber, bestPlan)
	} else {
		r.weights[spot]++
	}
}

// cost returns what it adds to the weighted faults if a ray of some length grows (step 1) or shrinks (step -1).
func (r *repair) cost(ray mazelogic.Ray, length, step int8) int32 {
	spot := ray.Spot() + int(max(length, length+step))*r.board.Steps[ray.Direction()]
	if covers := r.covers[spot]; step > 0 && covers == 0 || step < 0 && covers > 1 {
		return -r.weights[spot]
	}
	return r.weights[spot]
}

// makeUp adds units to a plan, or takes them away, one at a time where it costs least. It leaves one direction alone.
func (r *repair) makeUp(number int, plan *lengths, fixed maze.Direction, units int) (total int32, ok bool) {
	step := int8(max(-1, min(units, 1)))
	for ; units != 0; units -= int(step) {
		cheapest, chosen := int32(math.MaxInt32), fixed
		first := maze.Direction(r.random.Uint64())
		for turn := range maze.Direction(maze.Directions) {
			d := (first + turn) % maze.Directions
			ray := mazelogic.RayOf(number, d)
			if least, most := r.board.Bounds(ray); d != fixed && least <= int(plan[d]+step) && int(plan[d]+step) <= most {
				if cost := r.cost(ray, plan[d], step); cost < cheapest {
					cheapest, chosen = cost, d
				}
			}
		}
		if chosen == fixed {
			return 0, false
		}
		plan[chosen] += step
		total += cheapest
	}
	return total, true
}

func (r *repair) apply(number int, plan lengths) {
	for d, old := range r.lengthsOf(number) {
		for k := min(old, plan[d]) + 1; k <= max(old, plan[d]); k++ {
			spot := number + int(k)*r.board.Steps[d]
			r.covers[spot] += max(-1, min(plan[d]-old, 1))
			r.list(spot)
		}
	}
	copy(r.lengths[number*maze.Directions:], plan[:])
}

// fill writes the rays into a copy of the maze.
func (r *repair) fill(g maze.Grid) {
	for _, number := range r.board.Numbers {
		for d, length := range r.lengthsOf(int(number)) {
			for k := 1; k <= int(length); k++ {
				g.Cells[r.board.Index(int(number)+k*r.board.Steps[d])] = maze.Arrow(maze.Direction(d))
			}
		}
	}
}
