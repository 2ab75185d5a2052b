package battleship

import "math/bits"

// Waters is one side's hidden fleet and the shots that it has taken: the referee for that side.
type Waters struct {
	ships                 grid
	unshot                grid
	owner                 [cellSpace]uint8 // which ship is in a cell; stale where ships has no bit
	health                [MaxShips]uint8
	fleet                 [MaxShips]Placement
	count                 int
	afloat                int
	silent                bool
	hitNaming, sinkNaming Naming
}

// Place starts afresh with a fleet that Rules.CheckFleet accepts.
func (w *Waters) Place(rules *Rules, fleet []Placement) {
	w.ships, w.unshot = grid{}, rules.board()
	w.count, w.afloat, w.silent = copy(w.fleet[:], fleet), len(fleet), rules.Silent
	w.hitNaming, w.sinkNaming = Naming(bit(rules.NameHits))*NamedHit, rules.sinkNaming()
	for ship, p := range fleet {
		w.health[ship] = p.Size
		cell, step := p.Start, p.step()
		for range p.Size {
			w.ships.add(cell)
			w.owner[cell] = uint8(ship)
			cell += step
		}
	}
}

// board returns all the cells.
func (r *Rules) board() (all grid) {
	for y := range all[:r.Height] {
		all[y] = 1<<r.Width - 1
	}
	return all
}

// Fire takes a shot and returns the answer that the attacker is given.
func (w *Waters) Fire(c Cell) Shot {
	if c >= cellSpace || !w.unshot.has(c) {
		return Shot{Cell: c, Result: Wasted}
	}
	w.unshot.remove(c)
	if !w.ships.has(c) {
		return Shot{Cell: c, Result: Miss}
	}
	ship := w.owner[c] % MaxShips
	if w.health[ship]--; w.health[ship] == 0 {
		if w.afloat--; !w.silent {
			return Shot{Cell: c, Result: Sunk, Ship: w.announced(ship), Naming: w.sinkNaming}
		}
	}
	if w.hitNaming == 0 {
		ship = 0
	}
	return Shot{Cell: c, Result: Hit, Ship: ship, Naming: w.hitNaming}
}

// announced returns the Ship of a sink, which must give away no more than the rules tell.
func (w *Waters) announced(ship uint8) (first uint8) {
	if w.sinkNaming == 0 {
		return ship
	}
	for w.sinkNaming == SizeOnly && w.fleet[first].Size != w.fleet[ship].Size {
		first++
	}
	return first
}

func (w *Waters) unshotCells() (n int) {
	for _, row := range w.unshot {
		n += bits.OnesCount32(row)
	}
	return n
}

// Fleet returns where the ships lie. The caller must not change it.
func (w *Waters) Fleet() []Placement { return w.fleet[:w.count:w.count] }

// Afloat returns the number of ships not yet sunk.
func (w *Waters) Afloat() int { return w.afloat }

// Health returns how many of a ship's cells are whole.
func (w *Waters) Health(ship int) int { return int(w.health[ship]) }

// ShipAt returns the ship that lies in a cell, if one does.
func (w *Waters) ShipAt(c Cell) (ship int, ok bool) {
	if c >= cellSpace || !w.ships.has(c) {
		return 0, false
	}
	return int(w.owner[c]), true
}
