package warrior

import (
	"slices"
	"strings"
)

// A unitSet has bit i for the level's unit i.
type unitSet = uint16

// A cell is what never changes about a square.
type cell struct {
	space     Space   // as it is while its unit is there
	unit      unitSet // the unit that starts here
	threats   unitSet // the enemies that reach here when nobody is in the way
	blockers  unitSet // the units that stand between here and one of those
	backhands unitSet // the threats that strike here backward
}

// A unitInfo is what never changes about a unit.
type unitInfo struct {
	cell int
	kind Kind
	bomb int
}

// A Floor is a level prepared for play. It never changes, so goroutines can share it.
type Floor struct {
	level Level

	// cells holds the rectangle row by row inside a border of Range walls, so that no ability can index past it.
	cells        []cell
	stride       [4]int // from a cell to its neighbour, by Facing
	stairs       uint16
	actions      Abilities
	units        [MaxUnits]unitInfo
	shooters     unitSet
	wizards      unitSet
	bombCarriers unitSet
	firstBomb    int   // no bomb goes off before this turn
	sensed       Space // the bits of a Space that senses reveal
	start        State
}

// NewFloor checks a level and prepares it for play.
func NewFloor(level Level) (*Floor, error) {
	if err := level.validate(); err != nil {
		return nil, err
	}
	level.Units = slices.Clone(level.Units)
	return prepare(level), nil
}

func (l *Level) cellCount() int { return (l.Width + 2*Range) * (l.Height + 2*Range) }

// prepare makes the floor of a valid level, and shares its units.
func prepare(level Level) *Floor {
	row := level.Width + 2*Range
	f := &Floor{
		level:     level,
		cells:     make([]cell, level.cellCount()),
		stride:    [4]int{-row, 1, row, -1},
		actions:   level.Abilities & (1<<Feel - 1),
		firstBomb: TurnLimit + 1,
		sensed:    ^Space(0),
	}
	if level.Dark {
		f.sensed &^= locationBits
	}
	for y := range level.Height + 2*Range {
		cells := f.cells[y*row:][:row]
		for x := range cells {
			p := Point{x - Range, y - Range}
			if cells[x].space = spaceAt(p); !level.Contains(p) {
				cells[x].space |= wallBit
			}
		}
	}
	f.stairs = uint16(f.cellOf(level.Stairs))
	f.cells[f.stairs].space |= stairsBit
	f.start = State{cell: uint16(f.cellOf(level.Start)), facing: level.Facing & 3, health: MaxHealth}
	for i, u := range level.Units {
		f.place(i, u)
	}
	for i, u := range level.Units {
		f.aim(1<<i, u)
	}
	return f
}

func (f *Floor) place(i int, u Unit) {
	at, bit := f.cellOf(u.At), unitSet(1)<<i
	f.units[i] = unitInfo{at, u.Kind, u.Bomb}
	f.cells[at].unit = bit
	f.cells[at].space |= Space(u.Kind)
	f.start.present |= bit
	f.start.unitHealth[i] = int8(u.Kind.MaxHealth())
	if u.Kind == Captive {
		f.start.bound |= bit
	}
	if u.Kind.Shoots() {
		f.shooters |= bit
	}
	if u.Kind == Wizard {
		f.wizards |= bit
	}
	if u.Bomb > 0 {
		f.bombCarriers |= bit
		f.firstBomb = min(f.firstBomb, u.Bomb)
		f.cells[at].space |= tickingBit
	}
}

// aim marks the cells that an enemy reaches, once every unit has been placed.
func (f *Floor) aim(bit unitSet, u Unit) {
	for toward := range Facing(4) {
		var between unitSet
		for p := u.At.Step(toward, 1); u.DamageAt(p) > 0; p = p.Step(toward, 1) {
			c := &f.cells[f.cellOf(p)]
			c.threats, c.blockers, between = c.threats|bit, c.blockers|between, between|c.unit
			if u.DamageAt(p) < u.Kind.Damage() {
				c.backhands |= bit
			}
		}
	}
}

func (f *Floor) cellOf(p Point) int { return (p.Y+Range)*f.stride[South] + p.X + Range }

// Level returns a copy of the floor's level.
func (f *Floor) Level() Level {
	level := f.level
	level.Units = slices.Clone(level.Units)
	return level
}

// Start returns the state before the first turn.
func (f *Floor) Start() State { return f.start }

// Position returns the warrior's square: after his death, the last that he stood on.
func (f *Floor) Position(s *State) Point { return f.cells[s.cell].space.point() }

// spaceOf returns what is on a cell now, the warrior apart.
func (f *Floor) spaceOf(s *State, at int) Space {
	c := &f.cells[at]
	if c.unit&s.present == 0 {
		return c.space &^ (kindBits | tickingBit)
	}
	if c.unit&s.bound != 0 {
		return c.space | boundBit
	}
	return c.space
}

// Map draws the true state as the gem does: a character for each square, inside a frame.
func (f *Floor) Map(s *State) string {
	edge := " " + strings.Repeat("-", f.level.Width) + "\n"
	var out strings.Builder
	out.WriteString(edge)
	for y := range f.level.Height {
		out.Write(f.row(s, y, ' '))
		out.WriteByte('\n')
	}
	return out.String() + edge
}

func (f *Floor) row(s *State, y int, blank byte) []byte {
	row := []byte{'|'}
	for x := range f.level.Width {
		at := f.cellOf(Point{x, y})
		character := f.spaceOf(s, at).Character()
		if at == int(s.cell) && s.health > 0 {
			character = '@'
		} else if character == ' ' {
			character = blank
		}
		row = append(row, character)
	}
	return append(row, '|')
}
