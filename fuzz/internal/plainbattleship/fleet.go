// Package plainbattleship is Battleships written for clarity alone, with lists of squares in place of bit boards.
// It shares only types with the fast engine and the solver, which are tested against it.
package plainbattleship

import (
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

type square struct{ x, y int }

func squareOf(c battleship.Cell) square { return square{c.Col(), c.Row()} }

func squaresOf(p battleship.Placement) (squares []square) {
	for at, i := squareOf(p.Start), 0; i < int(p.Size); i++ {
		squares = append(squares, at)
		if p.Down {
			at.y++
		} else {
			at.x++
		}
	}
	return squares
}

// A Referee knows the rules. Bug names a rule to get wrong on purpose, to show that tests can fail.
type Referee struct {
	battleship.Rules
	Bug string
}

func (r *Referee) onBoard(s square) bool { return s.x < r.Width && s.y < r.Height }

func (r *Referee) inside(p battleship.Placement) bool {
	return !slices.ContainsFunc(squaresOf(p), func(s square) bool { return !r.onBoard(s) })
}

func (r *Referee) placements(size int) (all []battleship.Placement) {
	for y := range r.Height {
		for x := range r.Width {
			for _, down := range []bool{false, true} {
				if p := (battleship.Placement{Start: battleship.At(x, y), Size: uint8(size), Down: down}); r.inside(p) && (size > 1 || !down) {
					all = append(all, p)
				}
			}
		}
	}
	return all
}

func (r *Referee) clash(a, b []square) bool {
	for _, s := range a {
		for _, t := range b {
			dx, dy := max(s.x-t.x, t.x-s.x), max(s.y-t.y, t.y-s.y)
			if r.Bug == "corners may touch" && dx == 1 && dy == 1 {
				continue
			}
			if s == t || r.NoTouch && dx <= 1 && dy <= 1 {
				return true
			}
		}
	}
	return false
}

func (r *Referee) fits(p battleship.Placement, others []battleship.Placement) bool {
	return !slices.ContainsFunc(others, func(other battleship.Placement) bool { return r.clash(squaresOf(p), squaresOf(other)) })
}

func (r *Referee) legal(fleet []battleship.Placement) bool {
	if len(fleet) != len(r.Fleet) {
		return false
	}
	for i, p := range fleet {
		if int(p.Size) != r.Fleet[i].Size || !r.inside(p) || !r.fits(p, fleet[:i]) {
			return false
		}
	}
	return true
}

func (r *Referee) deal(random *rng.Stream) (fleet []battleship.Placement) {
	var choices [][]battleship.Placement
	for _, ship := range r.Fleet {
		choices = append(choices, r.placements(ship.Size))
	}
	for len(fleet) < len(r.Fleet) {
		if p := rng.Pick(random, choices[len(fleet)]); r.fits(p, fleet) {
			fleet = append(fleet, p)
		} else if r.Bug != "only the clashing ship is redrawn" || random.Below(50) == 0 {
			fleet = nil
		}
	}
	return fleet
}

func allShot(squares []square, shots []battleship.Shot) bool {
	for _, s := range squares {
		if !slices.ContainsFunc(shots, func(shot battleship.Shot) bool { return squareOf(shot.Cell) == s }) {
			return false
		}
	}
	return true
}

func afloat(fleet []battleship.Placement, shots []battleship.Shot) (n int) {
	for _, p := range fleet {
		if !allShot(squaresOf(p), shots) {
			n++
		}
	}
	return n
}

// Truth is all that could be told of one more shot: a hit names its ship, and so does a sink.
func (r *Referee) Truth(fleet []battleship.Placement, earlier []battleship.Shot, cell battleship.Cell) battleship.Shot {
	shot, target := battleship.Shot{Cell: cell, Result: battleship.Miss}, squareOf(cell)
	if !r.onBoard(target) || allShot([]square{target}, earlier) && r.Bug != "a repeated shot counts" {
		shot.Result = battleship.Wasted
		return shot
	}
	for ship, p := range fleet {
		if squares := squaresOf(p); slices.Contains(squares, target) {
			if shot.Result, shot.Ship = battleship.Hit, uint8(ship); !r.Silent && allShot(squares, append(slices.Clone(earlier), shot)) {
				shot.Result = battleship.Sunk
			}
		}
	}
	return shot
}

// Tell leaves out of the truth about a shot what one way of naming does not tell. A way that does not go with the
// result is the standard one.
func (r *Referee) Tell(truth battleship.Shot, naming battleship.Naming) battleship.Shot {
	told := battleship.Shot{Cell: truth.Cell, Result: truth.Result}
	switch hit, sunk := truth.Result == battleship.Hit, truth.Result == battleship.Sunk; {
	case hit && naming == battleship.NamedHit:
		told.Ship, told.Naming = truth.Ship, naming
	case sunk && naming == battleship.Nameless:
		told.Naming = naming
	case sunk && naming == battleship.SizeOnly:
		first := slices.IndexFunc(r.Fleet, func(s battleship.Ship) bool { return s.Size == r.Fleet[truth.Ship].Size })
		told.Ship, told.Naming = uint8(first), naming
	case sunk:
		told.Ship = truth.Ship
	}
	return told
}

// Answer referees one more shot.
func (r *Referee) Answer(fleet []battleship.Placement, earlier []battleship.Shot, cell battleship.Cell) battleship.Shot {
	var naming battleship.Naming
	switch {
	case r.NameHits:
		naming = battleship.NamedHit
	case r.Announce == battleship.AnnounceSize:
		naming = battleship.SizeOnly
	case r.Announce == battleship.AnnounceSunk:
		naming = battleship.Nameless
	}
	return r.Tell(r.Truth(fleet, earlier, cell), naming)
}

// agrees reports whether one ship, lying here, would have drawn the answers given on its own squares, and no others
// that name it.
func (r *Referee) agrees(ship int, p battleship.Placement, shots []battleship.Shot) bool {
	for i, given := range shots {
		earlier := shots[:i]
		if r.Bug == "later hits count toward a sink" && given.Result == battleship.Sunk {
			earlier = slices.Delete(slices.Clone(shots), i, i+1)
		}
		if r.Bug == "the name of a hit tells nothing" && given.Naming == battleship.NamedHit {
			given.Ship, given.Naming = 0, 0
		}
		own := r.Truth([]battleship.Placement{p}, earlier, given.Cell)
		own.Ship = uint8(ship)
		names := given.Naming == battleship.NamedHit || given.Result == battleship.Sunk && given.Naming == 0
		if (own.Struck() || names && int(given.Ship) == ship) && r.Tell(own, given.Naming) != given {
			return false
		}
	}
	return true
}

// Count visits every fleet that agrees with the shots, in which no cell may come twice unless it is marked as wasted.
// It gives up, and is not ok, if it might have to visit more than limit.
func (r *Referee) Count(shots []battleship.Shot, limit float64) (total uint64, cells []uint64, ok bool) {
	choices, bound := make([][][]square, len(r.Fleet)), 1.0
	for ship := range choices {
		for _, p := range r.placements(r.Fleet[ship].Size) {
			if r.agrees(ship, p, shots) {
				choices[ship] = append(choices[ship], squaresOf(p))
			}
		}
		if bound *= float64(len(choices[ship])); bound > limit {
			return 0, nil, false
		}
	}
	cells = make([]uint64, r.Width*r.Height)
	var extend func(ship int, taken []square)
	extend = func(ship int, taken []square) {
		if ship < len(choices) {
			for _, squares := range choices[ship] {
				if !r.clash(squares, taken) {
					extend(ship+1, append(taken, squares...))
				}
			}
			return
		}
		if !slices.ContainsFunc(shots, func(s battleship.Shot) bool { return s.Struck() && !slices.Contains(taken, squareOf(s.Cell)) }) {
			total++
			for _, s := range taken {
				cells[s.y*r.Width+s.x]++
			}
		}
	}
	extend(0, make([]square, 0, len(cells)))
	return total, cells, true
}
