package battleship

import (
	"math/bits"
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// Legal lists the cells that the seat has neither shot nor aimed at. For placing, it lists only the fleet that was dealt.
func (e *Engine) Legal(seat int, list []Action) []Action {
	before := len(list)
	if e.unplaced == 0 {
		open := e.sides[1-seat].waters.unshot
		for _, cell := range e.pending {
			if cell < cellSpace {
				open.remove(cell)
			}
		}
		for y, row := range open[:e.settings.Height] {
			for ; row != 0; row &= row - 1 {
				list = append(list, Action{Shot: At(bits.TrailingZeros32(row), y)})
			}
		}
	}
	if len(list) == before {
		list = append(list, Action{Shot: NoCell})
	}
	return list
}

// CopyTo makes another engine of the same game a copy of this one.
func (e *Engine) CopyTo(other sim.Engine[Observation, Action]) {
	to := other.(*Engine)
	pending, fired, fitter := to.pending, [2][]Shot{to.sides[0].fired, to.sides[1].fired}, to.fitter
	*to = *e
	to.tell, to.pending, to.fitter = nil, append(pending[:0], e.pending...), fitter
	for seat := range to.sides {
		to.sides[seat].fired = append(fired[seat][:0], e.sides[seat].fired...)
	}
}

// Resample gives the other side a random fleet that would have answered the seat's shots in the same way. Once there are
// hits, such fleets are not all equally likely. Where none is found soon, as among many ships that sink silently, any fleet
// that is still afloat stands in. That side's guesses and any bonus that it has earned are forgotten.
func (e *Engine) Resample(seat int, random *rng.Stream) {
	rules, rival := &e.settings.Rules, &e.sides[1-seat]
	e.chance, e.dealing = rng.New(random.Uint64()), rng.Stream{}
	rival.guesses, rival.bonus = DefaultGuesses(), 0
	fleet := e.scratch[:len(rules.Fleet)]
	if e.fitter == nil {
		e.fitter = &fitter{rules: rules, all: newDealer(rules), fits: make(dealer, len(fleet))}
	}
	if e.unplaced > 0 {
		e.fitter.all.deal(random, fleet)
		e.sides[seat].waters.Place(rules, fleet)
	}
	shots := e.sides[seat].fired
	// The fleet is never one of Settings.Fleets, which no bot is shown.
	for fits := len(shots) > 0 && e.fitter.draw(shots, random, fleet); ; fits = false {
		if !fits {
			e.fitter.all.deal(random, fleet)
		}
		rival.waters.Place(rules, fleet)
		for _, shot := range shots {
			rival.waters.Fire(shot.Cell)
		}
		if rival.waters.afloat > 0 {
			return
		}
	}
}

// A fitter finds fleets that agree with some shots. An answer depends only on the ship that was hit, so a fleet agrees if each
// ship does, and they cover all the hits.
type fitter struct {
	rules     *Rules
	all, fits dealer // the footprints of each ship, and those that agree with shots
	shots     []Shot
	hits      []Cell // sinks first, since few footprints fit them

	denied []box        // by ship; 0 if it is not placed
	stack  []*footprint // those left to try, at each depth
	effort int          // the footprints that this attempt may still try
}

// draw reports whether it found a fleet in time.
func (f *fitter) draw(shots []Shot, random *rng.Stream, fleet []Placement) bool {
	maxEffort := 2_000_000 / (len(fleet) * len(fleet)) // footprints tried; each costs more in a large fleet
	if !slices.Equal(shots, f.shots) {
		f.learn(shots)
	}
	// An early bad choice can take very long to undo, so it starts again instead, with more patience each time.
	for effort, spent := 8*len(fleet), 0; spent < maxEffort; effort, spent = effort+effort/4, spent+effort {
		f.denied, f.effort = append(f.denied[:0], make([]box, len(fleet))...), effort
		if f.place(f.hits, random, fleet) {
			return true
		}
	}
	return false
}

func (f *fitter) learn(shots []Shot) {
	f.shots, f.hits = append(f.shots[:0], shots...), f.hits[:0]
	var order [cellSpace]int // one more than the index of the shot at each cell
	for i, shot := range shots {
		if shot.Result != Wasted {
			order[shot.Cell] = i + 1
		}
		switch shot.Result {
		case Sunk:
			f.hits = slices.Insert(f.hits, 0, shot.Cell)
		case Hit:
			f.hits = append(f.hits, shot.Cell)
		}
	}
	for ship := range f.all {
		f.fits[ship] = f.fits[ship][:0]
		for _, b := range f.all[ship] {
			if f.agrees(ship, b.Placement, &order) {
				f.fits[ship] = append(f.fits[ship], b)
			}
		}
	}
}

// agrees reports whether a ship that lay so would have given the answers of its cells.
func (f *fitter) agrees(ship int, p Placement, order *[cellSpace]int) bool {
	last, sunk := 0, !f.rules.Silent
	for i := range int(p.Size) {
		last, sunk = max(last, order[p.Cell(i)]), sunk && order[p.Cell(i)] > 0
	}
	for i := range int(p.Size) {
		at := order[p.Cell(i)]
		if at == 0 {
			continue
		}
		shot := f.shots[at-1]
		switch {
		case !shot.Struck(), (shot.Result == Sunk) != (sunk && at == last):
			return false
		case shot.Naming == SizeOnly:
			if f.rules.Fleet[shot.Ship].Size != int(p.Size) {
				return false
			}
		case shot.Naming == NamedHit, shot.Naming == 0 && shot.Result == Sunk:
			if int(shot.Ship) != ship {
				return false
			}
		}
	}
	return true
}

// place covers the hits in turn, and then places the ships that are left. It searches depth first, in random order.
func (f *fitter) place(hits []Cell, random *rng.Stream, fleet []Placement) bool {
	for len(hits) > 0 && f.covers(hits[0], fleet) {
		hits = hits[1:]
	}
	if len(hits) == 0 {
		ship := slices.Index(f.denied, 0)
		return ship < 0 || f.try(ship, ^box(0), nil, random, fleet)
	}
	if f.tooManyHits(hits, fleet) {
		return false
	}
	target, first := Placement{Start: hits[0], Size: 1}.box(), random.Below(len(fleet))
	for i := 0; i < len(fleet) && f.effort > 0; i++ {
		if ship := (first + i) % len(fleet); f.denied[ship] == 0 && f.try(ship, target, hits, random, fleet) {
			return true
		}
	}
	return false
}

// try gives a ship each footprint that meets the target and no other ship, until the rest of the fleet fits too.
func (f *fitter) try(ship int, target box, hits []Cell, random *rng.Stream, fleet []Placement) bool {
	start := len(f.stack)
	defer func() { f.stack = f.stack[:start] }()
	for i := range f.fits[ship] {
		if b := &f.fits[ship][i]; b.taken.meets(target) && !slices.ContainsFunc(f.denied, b.taken.meets) {
			f.stack = append(f.stack, b)
		}
	}
	for left := len(f.stack) - start; left > 0 && f.effort > 0; left-- {
		at := start + random.Below(left)
		b := f.stack[at]
		f.stack[at] = f.stack[start+left-1]
		f.denied[ship], fleet[ship] = b.denied, b.Placement
		if f.effort--; f.place(hits, random, fleet) {
			return true
		}
	}
	f.denied[ship] = 0
	return false
}

// tooManyHits reports whether more hits are uncovered than the ships that are left have cells.
func (f *fitter) tooManyHits(hits []Cell, fleet []Placement) bool {
	cells := 0
	for ship, denied := range f.denied {
		cells += f.rules.Fleet[ship].Size * bit(denied == 0)
	}
	for _, cell := range hits {
		cells -= bit(!f.covers(cell, fleet))
	}
	return cells < 0
}

func (f *fitter) covers(cell Cell, fleet []Placement) bool {
	target := Placement{Start: cell, Size: 1}.box()
	for ship, p := range fleet {
		if f.denied[ship] != 0 && p.box().meets(target) {
			return true
		}
	}
	return false
}
