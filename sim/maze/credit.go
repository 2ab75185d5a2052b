package maze

import "math"

// credit scores a wrong answer that has the maze's shape and numbers, by the rules alone, from 0 to below 1.
//
// Matching cells would be easy to game, as most arrows point away from a near number. So the score rests on the share
// of numbers whose rays are complete, on a curve that is low where guessing gets. Completing numbers greedily is caught
// by the cells that it strands, since a part of a solution strands none. What the maze gives away earns nothing.
func credit(puzzle, answer Grid) float64 {
	const (
		onCompleteRay = 1 + iota
		reachable
	)
	var small [20 * 20]uint8
	states := small[:min(len(small), len(puzzle.Cells))]
	if len(puzzle.Cells) > len(small) {
		states = make([]uint8, len(puzzle.Cells))
	}
	var someUnfinished [32]int
	unfinished := someUnfinished[:0]
	complete, onRays, empty := 0, 0, 0
	for i, cell := range puzzle.Cells {
		if cell == Empty {
			empty++
		}
		if !cell.IsNumber() {
			continue
		}
		var lengths [Directions]int
		total, drawn := 0, 0
		for d, room := range puzzle.room(i) {
			arrow, step := Arrow(Direction(d)), puzzle.step(d)
			for at := i + step; lengths[d] < room && answer.Cells[at] == arrow; at += step {
				if puzzle.Cells[at] == Empty {
					drawn++
				} else if puzzle.Cells[at] != arrow {
					break
				}
				lengths[d]++
			}
			total += lengths[d]
		}
		if total <= cell.Value() {
			onRays += drawn
		}
		if total != cell.Value() {
			unfinished = append(unfinished, i)
			continue
		}
		complete += min(drawn, 1)
		for d, length := range &lengths {
			for ; length > 0; length-- {
				states[i+length*puzzle.step(d)] = onCompleteRay
			}
		}
	}
	if onRays == 0 {
		return 0
	}
	for _, i := range unfinished {
		for d, room := range puzzle.room(i) {
			arrow, step := Arrow(Direction(d)), puzzle.step(d)
			room = min(room, puzzle.Cells[i].Value())
			for at := i + step; room > 0 && states[at] != onCompleteRay && (puzzle.Cells[at] == Empty || puzzle.Cells[at] == arrow); at += step {
				states[at] = reachable
				room--
			}
		}
	}
	stranded := 0
	for i, state := range states {
		if state == 0 && puzzle.Cells[i] == Empty {
			stranded++
		}
	}
	return creditOf(complete, complete+len(unfinished), float64(onRays)/float64(empty), float64(stranded)/float64(empty))
}

// creditOf takes the counts of the complete numbers and of all, and the shares of the empty cells that are on rays and stranded.
// The conversions prevent fused multiply-add, so that processors agree.
func creditOf(completed, numbers int, onRays, stranded float64) float64 {
	// Luck completes a larger share of a few numbers than of many.
	complete, luck := float64(completed)/float64(numbers), max(0.3, 50/float64(numbers*numbers))
	right, wrong := float64(complete*complete*complete*complete), float64(luck*(1-complete)*(1-complete)*(1-complete))
	progress := float64(0.85*right/(right+wrong)) + float64(0.05*(complete+onRays))
	fourth := (1 - stranded) * (1 - stranded) * (1 - stranded) * (1 - stranded)
	return math.Round(progress*fourth*fourth*fourth*1e4) / 1e4
}
