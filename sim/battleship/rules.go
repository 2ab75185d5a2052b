// Package battleship is the game of Battleships: its rules, an engine on bit boards, and simple bots.
//
// Ships are straight and do not overlap. A shot is answered with miss, hit, or, when it hits a ship's last whole cell,
// the name of the ship sunk. A shot that is repeated or off the board is wasted. [Rules] has the house rules.
//
// In a solo game one seat sinks a uniformly random fleet, in at most as many shots as the board has cells. In a duel
// two seats place their fleets and then take turns; seat 0 starts the games with even numbers. When a ship sinks in a
// duel, its owner's two guesses are compared with two codes drawn from [SpysubCodes], for 1 and 2 bonus shots in the
// owner's next turn.
package battleship

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/playout/playout/internal/textio"
)

// The limits on rules.
const (
	MaxSide     = 26 // columns, and rows
	MaxShips    = 64
	maxNameSize = 64
)

// A Ship is one member of a fleet.
type Ship struct {
	Name string `json:"name"`
	Size int    `json:"size"`
}

// Rules are what both sides know about the hidden fleet, and about how shots at it are answered.
type Rules struct {
	Width   int    `json:"width"`
	Height  int    `json:"height"`
	Fleet   []Ship `json:"fleet"`
	NoTouch bool   `json:"no_touch,omitempty"` // ships may not touch, even at a corner
	Silent  bool   `json:"silent,omitempty"`   // a sink is answered as a plain hit

	Announce Announcement `json:"announce,omitempty"`
	NameHits bool         `json:"name_hits,omitempty"` // a hit names its ship
	Again    bool         `json:"again,omitempty"`     // a hit earns another shot in the same turn
	// Salvo makes each turn a volley, which is answered only when it is whole, shot by shot in the order of aiming. So a
	// Shooter is asked to Aim for each of its shots before it can Learn of any. In a duel a volley has one shot for each
	// of the shooter's ships afloat.
	Salvo bool `json:"salvo,omitempty"`
}

// Standard returns the usual rules: five ships on a board of 10 by 10.
func Standard() Rules {
	return Rules{Width: 10, Height: 10, Fleet: []Ship{
		{"carrier", 5}, {"battleship", 4}, {"destroyer", 3}, {"submarine", 3}, {"patrolboat", 2},
	}}
}

// Cells returns the number of cells on the board.
func (r *Rules) Cells() int { return r.Width * r.Height }

// Contains reports whether a cell is on the board.
func (r *Rules) Contains(c Cell) bool { return c.Col() < r.Width && c.Row() < r.Height }

// Index returns a cell's number in reading order: a1 is 0 and b1 is 1.
func (r *Rules) Index(c Cell) int { return c.Row()*r.Width + c.Col() }

// CellAt is the inverse of Index.
func (r *Rules) CellAt(index int) Cell { return At(index%r.Width, index/r.Width) }

// Validate checks the limits, and that every ship has a name of its own and fits on the board alone.
func (r *Rules) Validate() error {
	if min(r.Width, r.Height) < 1 || max(r.Width, r.Height) > MaxSide {
		return fmt.Errorf("the board is %dx%d: each side must be from 1 to %d", r.Width, r.Height, MaxSide)
	}
	if len(r.Fleet) < 1 || len(r.Fleet) > MaxShips {
		return fmt.Errorf("the fleet has %d ships: it must have from 1 to %d", len(r.Fleet), MaxShips)
	}
	for i, ship := range r.Fleet {
		var err error
		switch longest := max(r.Width, r.Height); {
		case plainName(ship.Name) == "" || len(ship.Name) > maxNameSize || strings.ContainsFunc(ship.Name, unprintable):
			err = fmt.Errorf("needs a printable name of 1 to %d bytes", maxNameSize)
		case ship.Size < 1 || ship.Size > longest:
			err = fmt.Errorf("has size %d: on this board a size must be from 1 to %d", ship.Size, longest)
		case slices.ContainsFunc(r.Fleet[:i], func(other Ship) bool { return sameName(other.Name, ship.Name) }):
			err = errors.New("has the name of an earlier ship")
		default:
			continue
		}
		return &ShipError{Ship: i, Name: ship.Name, Err: err}
	}
	return r.checkAnnounce()
}

// A ShipError says what is wrong with one ship of a fleet.
type ShipError struct {
	Ship int // an index into Rules.Fleet
	Name string
	Err  error
}

func (e *ShipError) Error() string { return "ship " + textio.Quote(e.Name) + " " + e.Err.Error() }

func unprintable(r rune) bool {
	const joiner = '\u200d' // part of many emoji
	return !unicode.IsGraphic(r) && r != joiner || r == unicode.ReplacementChar
}

// plainName lets "Patrol Boat" stand for "patrolboat".
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func sameName(a, b string) bool { return a == b || plainName(a) == plainName(b) }

// shipNamed returns the index in Fleet of a ship, whatever the letter case and spacing of its name.
func (r *Rules) shipNamed(name string) (int, error) {
	names := make([]string, len(r.Fleet))
	for i, ship := range r.Fleet {
		if sameName(ship.Name, name) {
			return i, nil
		}
		names[i] = ship.Name
	}
	return textio.Choose("ship", name, names)
}

// CheckFleet returns why the placements, one for each ship in order, are not a legal fleet, or nil.
func (r *Rules) CheckFleet(fleet []Placement) error {
	if len(fleet) != len(r.Fleet) {
		return fmt.Errorf("%s placed, but the fleet has %d", textio.Counted(len(fleet), "ship"), len(r.Fleet))
	}
	for i, ship := range r.Fleet {
		if err := r.checkPlacement(fleet[i], ship.Size, fleet[:i]); err != nil {
			return &ShipError{Ship: i, Name: ship.Name, Err: err}
		}
	}
	return nil
}

func (r *Rules) checkPlacement(p Placement, size int, earlier []Placement) error {
	switch {
	case int(p.Size) != size:
		return fmt.Errorf("has size %d, but %v is %s long", size, p, textio.Counted(int(p.Size), "cell"))
	case !r.Contains(p.Start) || !r.Contains(p.End()) || !p.Down && p.End().Row() != p.Start.Row():
		return fmt.Errorf("at %v is off the %dx%d board", p, r.Width, r.Height)
	}
	for i, other := range earlier {
		switch {
		case p.box().meets(other.box()):
			return fmt.Errorf("at %v overlaps %s at %v", p, r.Fleet[i].Name, other)
		case r.NoTouch && p.box().grown().meets(other.box()):
			return fmt.Errorf("at %v touches %s at %v", p, r.Fleet[i].Name, other)
		}
	}
	return nil
}

// ParseFleet reads a list of ships, each a size or NAME:SIZE, as in "4,3,tug:2". Ships without a name take the
// standard names of their size while those last, and then names such as "ship6".
func ParseFleet(text string) ([]Ship, error) {
	items := strings.SplitN(text, ",", MaxShips+1)
	if len(items) > MaxShips {
		return nil, fmt.Errorf("a fleet may have at most %d ships", MaxShips)
	}
	fleet := make([]Ship, len(items))
	for i, item := range items {
		name, size, named := strings.Cut(item, ":")
		if !named {
			name, size = "", item
		}
		n, err := strconv.Atoi(strings.TrimSpace(size))
		if err != nil {
			return nil, fmt.Errorf("%s is not a ship: write a fleet like 5,4,3,3,2 or barge:4,tug:2", textio.Quote(item))
		}
		fleet[i] = Ship{Name: strings.TrimSpace(name), Size: n}
	}
	for i := range fleet {
		for _, usual := range append(Standard().Fleet, Ship{"ship" + strconv.Itoa(i+1), fleet[i].Size}) {
			taken := slices.ContainsFunc(fleet, func(s Ship) bool { return sameName(s.Name, usual.Name) })
			if fleet[i].Name == "" && usual.Size == fleet[i].Size && !taken {
				fleet[i].Name = usual.Name
			}
		}
	}
	return fleet, nil
}
