package play

import (
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/games/battleship/internal/view"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

// Advisers are the bots that can advise on any history.
var Advisers = []string{"wary", "master", "exact"}

// Hints say how to advise.
type Hints struct {
	Bot   string          // one of Advisers
	Prior *shipodds.Prior // or nil. It weighs the odds that are shown, and wary shoots by it.
	Seed  uint64          // for wary's random choices
}

// Weigh returns the odds to show, given the uniform ones.
func (h *Hints) Weigh(uniform *shipodds.Odds, shots []battleship.Shot) *shipodds.Odds {
	if h.Prior == nil {
		return uniform
	}
	return h.Prior.Weigh(uniform, shots)
}

func (h *Hints) shooter(rules *battleship.Rules) battleship.Shooter {
	switch {
	case h.Bot == "master":
		return shipodds.Master(*rules)()
	case h.Bot == "exact":
		return shipodds.Exact(*rules)()
	case h.Prior != nil:
		return h.Prior.Wary()()
	}
	return shipodds.Wary(*rules)()
}

// Advice returns the next shot, or under salvo a volley of up to size shots, given the uniform odds. It is empty if no
// unshot cell can hold a ship.
func (h *Hints) Advice(rules *battleship.Rules, shots []battleship.Shot, odds *shipodds.Odds, size int) []battleship.Cell {
	return h.advice(h.shooter(rules), rules, shots, odds, size)
}

func (h *Hints) advice(shooter battleship.Shooter, rules *battleship.Rules, shots []battleship.Shot, odds *shipodds.Odds, size int) []battleship.Cell {
	best, cells := odds.Best(), []battleship.Cell{}
	if odds.Exact && len(best) == 0 {
		return cells
	}
	if !rules.Salvo {
		size = 1
	}
	const maxCountedByBots = 5 // beyond that they go by a few samples, and the odds are far better
	if h.Bot != "wary" && size == 1 && len(best) > 0 && (rules.NoTouch || rules.Silent) && len(rules.Fleet) > maxCountedByBots {
		return best[:1]
	}
	random := rng.KeyOf(h.Seed, uint64(len(shots))).Chance() // so that asking again gives the same advice
	shooter.Reset(&random)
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
	// wary takes the ships as independent, so on a crowded board it can pick a cell that the count rules out.
	if len(cells) == 1 && odds.Exact && odds.Cells[rules.Index(cells[0])] == 0 {
		return best[:1]
	}
	return cells
}

// An adviser works out the odds, and the shots to take.
type adviser struct {
	rules   *battleship.Rules
	solver  *shipodds.Solver
	hints   Hints
	shooter battleship.Shooter
}

func newAdviser(rules *battleship.Rules, hints Hints) (*adviser, error) {
	solver, err := shipodds.NewSolver(*rules)
	if err != nil {
		return nil, err
	}
	solver.Budget, solver.Samples = 250_000_000, 100_000 // so that a person waits less than a second
	return &adviser{rules, solver, hints, hints.shooter(rules)}, nil
}

// advise shows the odds, and returns the shot or the rest of a volley of which some cells may be pending.
func (a *adviser) advise(c *Console, shots []battleship.Shot, uniform *shipodds.Odds, pending []battleship.Cell, left int) []battleship.Cell {
	odds := a.hints.Weigh(uniform, shots)
	fmt.Fprint(c.Out, "\n", view.Odds(a.rules, shots, odds, c.Colour))
	cells := a.hints.advice(a.shooter, a.rules, shots, uniform, len(pending)+left)
	cells = slices.DeleteFunc(cells, func(cell battleship.Cell) bool { return slices.Contains(pending, cell) })
	if cells = cells[:min(len(cells), left)]; len(cells) == 0 {
		return nil
	}
	if c.sayAfloat(a.rules, shots); a.rules.Salvo {
		c.say("Advice: fire the volley %s, as %s would.", view.Cells(a.rules, cells, odds), a.hints.Bot)
	} else {
		c.say("Advice: shoot %v (%.1f%%), as %s would.", cells[0], 100*odds.Chance[a.rules.Index(cells[0])], a.hints.Bot)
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
		c.say("To sink: %s, minus %s sunk without a name.", list, textio.Counted(unknown, "ship"))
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
