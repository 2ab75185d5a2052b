package battleship

import (
	"fmt"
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

// A Shot is a cell with its answer.
type Shot struct {
	Cell   Cell
	Result Result
	Ship   uint8 // the ship sunk, as an index into Rules.Fleet; 0 for other results
}

// Struck reports whether the shot hit or sank a ship.
func (s Shot) Struck() bool { return s.Result-Hit <= Sunk-Hit }

// Describe writes a shot as ParseShots reads it, as in "f7 sunk patrolboat".
func (r *Rules) Describe(s Shot) string {
	text := s.Cell.String() + " " + s.Result.String()
	if s.Result == Sunk {
		text += " " + r.Fleet[s.Ship].Name
	}
	return text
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

// ParseShot reads a cell and its answer: miss, hit, wasted, or sunk with a ship's name after a space or a colon.
func (r *Rules) ParseShot(cell, answer string) (Shot, error) {
	word, name := firstWord(answer)
	result, resultErr := textio.Choose("result", word, resultNames[:])
	shot := Shot{Result: Result(result)}
	if err := shot.Cell.UnmarshalText([]byte(cell)); err != nil {
		return shot, err
	}
	switch {
	case word == "":
		return shot, fmt.Errorf("%v has no result: add miss, hit or sunk NAME", shot.Cell)
	case resultErr != nil:
		return shot, resultErr
	case shot.Result != Wasted && !r.Contains(shot.Cell):
		return shot, fmt.Errorf("%v is off the %dx%d board", shot.Cell, r.Width, r.Height)
	case shot.Result != Sunk && name != "":
		return shot, fmt.Errorf("%s follows \"%v %v\": put a comma between shots, and name a ship only when it sinks",
			textio.Quote(name), shot.Cell, shot.Result)
	case shot.Result != Sunk:
		return shot, nil
	case r.Silent:
		return shot, fmt.Errorf("%v is a sink, but under these rules sinks are not announced: write hit", shot.Cell)
	case name == "":
		return shot, fmt.Errorf("%v sank a ship: name it, as in \"sunk %s\"", shot.Cell, r.Fleet[len(r.Fleet)-1].Name)
	}
	ship, err := r.shipNamed(name)
	shot.Ship = uint8(ship)
	return shot, err
}
