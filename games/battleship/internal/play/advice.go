package play

import (
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/games/battleship/internal/view"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

// Advice returns the next shot, or under salvo a volley of up to size shots. It is empty if no unshot cell can hold a ship.
func Advice(rules *battleship.Rules, shots []battleship.Shot, odds *shipodds.Odds, size int) []battleship.Cell {
	return advice(shipodds.Master(*rules)(), rules, shots, odds, size)
}

func advice(shooter battleship.Shooter, rules *battleship.Rules, shots []battleship.Shot, odds *shipodds.Odds, size int) []battleship.Cell {
	best, cells := odds.Best(), []battleship.Cell{}
	if odds.Exact && len(best) == 0 {
		return cells
	}
	if !rules.Salvo {
		size = 1
	}
	const maxCountedByBots = 5 // beyond that they go by a few samples, and the odds are far better
	if size == 1 && len(best) > 0 && (rules.NoTouch || rules.Silent) && len(rules.Fleet) > maxCountedByBots {
		return best[:1]
	}
	shooter.Reset(nil)
	for _, shot := range shots {
		shooter.Learn(shot)
	}
	for range size {
		cell := shooter.Aim()
		if cell == battleship.NoCell {
			break
		}
		cells = append(cells, cell)
	}
	return cells
}

// An adviser works out the odds, and the shots to take.
type adviser struct {
	rules  *battleship.Rules
	solver *shipodds.Solver
	master battleship.Shooter
}

func newAdviser(rules *battleship.Rules) (*adviser, error) {
	solver, err := shipodds.NewSolver(*rules)
	if err != nil {
		return nil, err
	}
	solver.Budget, solver.Samples = 250_000_000, 100_000 // so that a person waits less than a second
	return &adviser{rules, solver, shipodds.Master(*rules)()}, nil
}

// advise shows the odds, and returns the shot or the rest of a volley of which some cells may be pending.
func (a *adviser) advise(c *Console, shots []battleship.Shot, odds *shipodds.Odds, pending []battleship.Cell, left int) []battleship.Cell {
	fmt.Fprint(c.Out, "\n", view.Odds(a.rules, shots, odds, c.Colour))
	cells := advice(a.master, a.rules, shots, odds, len(pending)+left)
	cells = slices.DeleteFunc(cells, func(cell battleship.Cell) bool { return slices.Contains(pending, cell) })
	if cells = cells[:min(len(cells), left)]; len(cells) == 0 {
		return nil
	}
	if c.sayAfloat(a.rules, shots); a.rules.Salvo {
		c.say("Advice: fire the volley %s.", view.Cells(a.rules, cells, odds))
	} else {
		c.say("Advice: shoot %v (%.1f%%), to finish soonest.", cells[0], 100*odds.Chance[a.rules.Index(cells[0])])
	}
	return cells
}

// sayAfloat lists the ships that are still to be sunk, as far as the answers tell that.
func (c *Console) sayAfloat(rules *battleship.Rules, shots []battleship.Shot) {
	afloat, unknown := slices.Clone(rules.Fleet), 0
	var sizes []int
	for i, shot := range shots {
		switch {
		case shot.Result != battleship.Sunk || slices.Contains(shots[:i], shot):
		case shot.Naming == battleship.SizeOnly:
			sizes = append(sizes, rules.Fleet[shot.Ship].Size)
		case shot.Naming == battleship.Nameless && rules.NoTouch:
			sizes = append(sizes, joinedHits(shots, shot.Cell))
		case shot.Naming == battleship.Nameless:
			unknown++
		default:
			afloat = slices.DeleteFunc(afloat, func(ship battleship.Ship) bool { return ship == rules.Fleet[shot.Ship] })
		}
	}
	for _, size := range sizes {
		if i := slices.IndexFunc(afloat, func(ship battleship.Ship) bool { return ship.Size == size }); i >= 0 {
			afloat = slices.Delete(afloat, i, i+1)
		}
	}
	words := make([]string, len(afloat))
	for i, ship := range afloat {
		if words[i] = fmt.Sprint(ship.Size); rules.NameHits || rules.Announce == "" && len(sizes) == 0 {
			words[i] = ship.Name + " " + words[i]
		}
	}
	switch list := strings.Join(words, ", "); {
	case rules.Silent:
		c.say("The fleet: %s.", list)
	case unknown > 0:
		c.say("To sink: %s, less %s sunk without a name.", list, textio.Counted(unknown, "ship"))
	default:
		c.say("To sink: %s.", list)
	}
}

// joinedHits returns the size of the ship that sank at a cell, where ships may not touch.
func joinedHits(shots []battleship.Shot, cell battleship.Cell) int {
	size := 1
	for _, step := range [][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		x, y := cell.Col()+step[0], cell.Row()+step[1]
		for slices.ContainsFunc(shots, func(s battleship.Shot) bool { return s.Struck() && s.Cell.Col() == x && s.Cell.Row() == y }) {
			x, y, size = x+step[0], y+step[1], size+1
		}
	}
	return size
}
