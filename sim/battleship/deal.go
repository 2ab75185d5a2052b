package battleship

import (
	"fmt"
	"math"
	"slices"

	"github.com/playout/playout/rng"
)

// A footprint is a placement, with the cells that it takes and those that it denies to other ships.
type footprint struct {
	taken, denied box
	Placement
}

// A dealer lists the footprints of each ship.
type dealer [][]footprint

func newDealer(rules *Rules) dealer {
	d := make(dealer, len(rules.Fleet))
	for i, ship := range rules.Fleet {
		for index := range rules.Cells() {
			cell := rules.CellAt(index)
			if cell.Col()+ship.Size <= rules.Width {
				d[i] = append(d[i], newFootprint(rules, Placement{Start: cell, Size: uint8(ship.Size)}))
			}
			if cell.Row()+ship.Size <= rules.Height && ship.Size > 1 {
				d[i] = append(d[i], newFootprint(rules, Placement{Start: cell, Size: uint8(ship.Size), Down: true}))
			}
		}
	}
	return d
}

func newFootprint(rules *Rules, p Placement) footprint {
	if rules.NoTouch {
		return footprint{p.box(), p.box().grown(), p}
	}
	return footprint{p.box(), p.box(), p}
}

// try draws whole fleets until one fits, and reports whether one did in time. Starting again from the first ship after
// any clash is what makes every fleet equally likely.
func (d dealer) try(random *rng.Stream, fleet []Placement, attempts int) bool {
	var denied [MaxShips]box
attempt:
	for range attempts {
		for i, footprints := range d {
			b := &footprints[random.Below(len(footprints))]
			var clash uint64
			for _, earlier := range denied[:i] {
				clash |= earlier.shared(b.taken)
			}
			if clash != 0 {
				continue attempt
			}
			denied[i], fleet[i] = b.denied, b.Placement
		}
		return true
	}
	return false
}

func (d dealer) deal(random *rng.Stream, fleet []Placement) { d.try(random, fleet, math.MaxInt) }

// practical reports whether fleets fit often enough for deal to return soon.
func (d dealer) practical() bool {
	const trials, attempts = 3, 5_000_000
	random, fleet := rng.New(0), make([]Placement, len(d))
	for range trials {
		if !d.try(&random, fleet, attempts) {
			return false
		}
	}
	return true
}

// A Placer lays out a bot's fleet for a duel, one placement for each ship. Workers call it at the same time.
// The nil Placer leaves the choice to the engine, which deals a uniformly random fleet.
type Placer func(random *rng.Stream, fleet []Placement)

func (d dealer) placer(rules *Rules, manner string) (Placer, error) {
	if !d.practical() {
		return nil, fmt.Errorf("the fleet is too crowded on a %dx%d board to be placed %s: use fewer or smaller ships, or a larger board",
			rules.Width, rules.Height, manner)
	}
	return d.deal, nil
}

// Uniform returns a placer for which every legal fleet is equally likely.
func Uniform(rules Rules) (Placer, error) {
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	return newDealer(&rules).placer(&rules, "at random")
}

// Edge returns a placer that is uniform over the fleets in which every ship has a cell on the rim of the board.
func Edge(rules Rules) (Placer, error) {
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	d := newDealer(&rules)
	for i := range d {
		d[i] = slices.DeleteFunc(d[i], func(b footprint) bool {
			return b.Start.Col() > 0 && b.Start.Row() > 0 && b.End().Col() < rules.Width-1 && b.End().Row() < rules.Height-1
		})
	}
	return d.placer(&rules, "on the edge")
}

// Apart returns a placer that is uniform over the fleets in which no two ships touch.
func Apart(rules Rules) (Placer, error) {
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	rules.NoTouch = true
	return newDealer(&rules).placer(&rules, "apart")
}

// Fixed returns a placer that always gives one fleet.
func Fixed(rules Rules, fleet []Placement) (Placer, error) {
	if err := rules.CheckFleet(fleet); err != nil {
		return nil, err
	}
	fixed := slices.Clone(fleet)
	return func(_ *rng.Stream, fleet []Placement) { copy(fleet, fixed) }, nil
}
