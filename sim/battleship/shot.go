package battleship

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// A Result is the answer to a shot.
type Result uint8

// The results.
const (
	Miss Result = iota
	Hit
	Sunk
	Wasted // the cell was shot before, or is off the board
)

var resultNames = [...]string{"miss", "hit", "sunk", "wasted"}

func (r Result) String() string { return resultNames[r%Result(len(resultNames))] }

// A Naming says what a shot's Ship stands for. The zero value is the standard game's: the ship sunk, or else nothing.
type Naming uint8

// The namings of house rules.
const (
	NamedHit Naming = iota + 1 // Ship is the ship that was hit
	SizeOnly                   // Ship is the fleet's first of the size that sank
	Nameless                   // nothing is told of the ship that sank
)

// A Shot is a cell with its answer.
type Shot struct {
	Cell   Cell
	Result Result
	Ship   uint8 // the ship named, as an index into Rules.Fleet; 0 if none is
	Naming Naming
}

// Struck reports whether the shot hit or sank a ship.
func (s Shot) Struck() bool { return s.Result-Hit <= Sunk-Hit }

// Describe writes a shot as ParseShots reads it, as in "f7 sunk patrolboat".
func (r *Rules) Describe(s Shot) string {
	text := s.Cell.String() + " " + s.Result.String()
	if ship := r.told(s); ship != "" {
		text += " " + ship
	}
	return text
}

// told returns the name or the size that an answer gives, if any.
func (r *Rules) told(s Shot) string {
	switch {
	case s.Naming == SizeOnly:
		return strconv.Itoa(r.Fleet[s.Ship].Size)
	case s.Naming == NamedHit, s.Naming == 0 && s.Result == Sunk:
		return r.Fleet[s.Ship].Name
	}
	return ""
}

// ParseShots reads shots with their answers, parted by commas, semicolons or line ends:
// "e5 miss, f6 hit, f7 sunk patrolboat".
func (r *Rules) ParseShots(text string) ([]Shot, error) {
	var shots []Shot
	for item := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(",;\r\n", c) }) {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		shot, err := r.ParseShot(firstWord(item))
		if err != nil {
			return nil, fmt.Errorf("shot %d: %w", len(shots)+1, err)
		}
		shots = append(shots, shot)
	}
	return shots, nil
}

func firstWord(text string) (word, rest string) {
	const gaps = " \t\u00a0:="
	text = strings.TrimSpace(text)
	if at := strings.IndexAny(text, gaps); at >= 0 {
		return text[:at], strings.TrimLeft(text[at:], gaps)
	}
	return text, ""
}

// ParseShot reads a cell and its answer: miss, hit, sunk or wasted. After a space or a colon, a hit may have a ship's
// name, and a sink a name or a size. A sink may tell less than the rules announce, but not more.
func (r *Rules) ParseShot(cell, answer string) (Shot, error) {
	word, name := firstWord(answer)
	result, resultErr := textio.Choose("result", word, resultNames[:])
	shot := Shot{Result: Result(result)}
	if err := shot.Cell.UnmarshalText([]byte(cell)); err != nil {
		return shot, err
	}
	switch {
	case word == "":
		return shot, fmt.Errorf("%v has no result: add miss, hit or sunk", shot.Cell)
	case resultErr != nil:
		return shot, resultErr
	case shot.Result != Wasted && !r.Contains(shot.Cell):
		return shot, fmt.Errorf("%v is off the %dx%d board", shot.Cell, r.Width, r.Height)
	case shot.Result == Sunk:
		return r.parseSink(shot, name)
	case name == "":
		return shot, nil
	}
	ship, err := r.shipNamed(name)
	next, _ := firstWord(name)
	if _, notCell := ParseCell(next); shot.Result != Hit || err != nil && notCell == nil {
		return shot, fmt.Errorf("%s follows \"%v %v\": put a comma between shots", textio.Quote(name), shot.Cell, shot.Result)
	}
	shot.Ship, shot.Naming = uint8(ship), NamedHit
	return shot, err
}

func (r *Rules) parseSink(shot Shot, told string) (Shot, error) {
	named, err := r.shipNamed(told)
	sized := slices.IndexFunc(r.Fleet, func(s Ship) bool { return strconv.Itoa(s.Size) == told })
	_, notNumber := strconv.Atoi(told)
	switch naming := r.sinkNaming(); {
	case r.Silent:
		return shot, fmt.Errorf("%v is a sink, but under these rules sinks are not announced: write hit", shot.Cell)
	case told == "":
		shot.Naming = Nameless
	case naming == Nameless:
		return shot, fmt.Errorf("under these rules a sink has no name or size: write \"%v sunk\"", shot.Cell)
	case naming == 0 && err == nil:
		shot.Ship = uint8(named)
	case sized >= 0:
		shot.Ship, shot.Naming = uint8(sized), SizeOnly
	case notNumber == nil:
		return shot, fmt.Errorf("no ship has the size %s", textio.Quote(told))
	case naming == SizeOnly:
		return shot, fmt.Errorf("under these rules a sink tells only the ship's size, as in \"%v sunk %d\"", shot.Cell, r.Fleet[named].Size)
	default:
		return shot, err
	}
	return shot, nil
}
