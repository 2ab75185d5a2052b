package warrior

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/playout/playout/internal/textio"
)

// A draft is a level that is being read.
type draft struct {
	Level
	line                int // of "level:"
	hasStart, hasStairs bool
	drawn               []Unit // from the map, in reading order
	details             []unitLine
	stairsLine          int
}

// A unitLine is a "unit:" line, whose kind the map supplies.
type unitLine struct {
	Unit
	line int
}

func (d *draft) addRow(line string) error {
	row, closed := strings.CutSuffix(line[1:], "|")
	squares := []rune(row)
	switch {
	case !closed:
		return errors.New("a row of the map must end with |")
	case len(squares) == 0 || len(squares) > MaxSide:
		return fmt.Errorf("the row has %d squares, and must have from 1 to %d", len(squares), MaxSide)
	case d.Height == MaxSide:
		return fmt.Errorf("the map has more than the limit of %d rows", MaxSide)
	case d.Height > 0 && len(squares) != d.Width:
		return fmt.Errorf("the row has %d squares, and the rows above have %d", len(squares), d.Width)
	}
	for x, character := range squares {
		if err := d.addSquare(character, Point{x, d.Height}); err != nil {
			return err
		}
	}
	d.Width, d.Height = len(squares), d.Height+1
	return nil
}

func (d *draft) addSquare(character rune, at Point) error {
	switch {
	case character == '.' || unicode.Is(unicode.Zs, character):
		return nil
	case character == '>':
		return d.setStairs(at)
	case character == '@' && d.hasStart:
		return fmt.Errorf("there is a second warrior at %v", at)
	case character == '@':
		d.Start, d.hasStart = at, true
		return nil
	}
	for kind := Sludge; kind <= Captive; kind++ {
		// Only the two sludges differ by letter case.
		letter := rune(kind.Character())
		if character != letter && (kind <= ThickSludge || unicode.SimpleFold(letter) != character) {
			continue
		}
		if len(d.drawn) == MaxUnits {
			return fmt.Errorf("the map has more than the limit of %d units", MaxUnits)
		}
		d.drawn = append(d.drawn, Unit{Kind: kind, At: at, Facing: West})
		return nil
	}
	return fmt.Errorf("unknown character %q at %v: a map holds . @ > s S a w C", character, at)
}

func (d *draft) setStairs(at Point) error {
	if d.hasStairs && d.Stairs != at {
		return fmt.Errorf("there are stairs at %v and at %v, and a floor has one flight", d.Stairs, at)
	}
	d.Stairs, d.hasStairs = at, true
	return nil
}

func (d *draft) set(key, value string, line int) (err error) {
	words := strings.FieldsFunc(value, func(c rune) bool { return c == ' ' || c == ',' })
	switch key {
	case "story":
		return extend(&d.Story, key, value)
	case "tip":
		return extend(&d.Tip, key, value)
	case "clue":
		return extend(&d.Clue, key, value)
	case "grants":
		return d.grant(words)
	case "time bonus":
		d.TimeBonus, err = parseNumber(key, value, 0, MaxPoints)
	case "ace score":
		d.AceScore, err = parseNumber(key, value, 1, 100*MaxPoints)
	case "warrior":
		d.Facing, err = parseFacing(value)
	case "stairs":
		at, err := parsePoint(words)
		if err != nil {
			return err
		}
		d.stairsLine = line
		return d.setStairs(at)
	case "unit":
		return d.addUnitLine(words, line)
	}
	return err
}

func extend(text *string, key, more string) error {
	if *text = strings.TrimSpace(*text + " " + more); len(*text) > maxText {
		return fmt.Errorf("the %s is longer than the limit of %d bytes", key, maxText)
	}
	return nil
}

func (d *draft) grant(words []string) error {
	known := abilitiesOfRules(d.Dark)
	for _, word := range words {
		list := known.List()
		at := slices.IndexFunc(list, func(a Ability) bool { return strings.EqualFold(strings.TrimSuffix(word, "!"), a.word()) })
		if at < 0 {
			return fmt.Errorf("these rules have no ability %s: choose from %s", textio.Quote(word), strings.Join(known.Names(), ", "))
		}
		d.Abilities |= 1 << list[at]
	}
	return nil
}

func (d *draft) addUnitLine(words []string, line int) (err error) {
	if len(words) < 3 {
		return errors.New(`write a unit as "unit: X,Y FACING", with "bomb TURN" after it for a ticking captive`)
	}
	u := Unit{Facing: West}
	if u.At, err = parsePoint(words[:2]); err != nil {
		return err
	}
	rest := words[2:]
	if !strings.EqualFold(rest[0], "bomb") {
		if u.Facing, err = parseFacing(rest[0]); err != nil {
			return err
		}
		rest = rest[1:]
	}
	if len(rest) > 0 {
		if len(rest) != 2 || !strings.EqualFold(rest[0], "bomb") {
			return fmt.Errorf(`expected "bomb TURN", not %s`, textio.Quote(strings.Join(rest, " ")))
		}
		if u.Bomb, err = parseNumber("a bomb's turn", rest[1], 1, TurnLimit); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(d.details, func(earlier unitLine) bool { return earlier.At == u.At }) {
		return fmt.Errorf("the unit at %v is given twice", u.At)
	}
	d.details = append(d.details, unitLine{u, line})
	return nil
}

func parseFacing(text string) (Facing, error) {
	facing, err := textio.Choose("facing", text, facingNames)
	return Facing(facing), err
}

func parsePoint(words []string) (p Point, err error) {
	if len(words) != 2 {
		return p, errors.New("write a square as X,Y, counted from 0,0 in the north-west corner")
	}
	if p.X, err = parseNumber("x", words[0], 0, MaxSide-1); err == nil {
		p.Y, err = parseNumber("y", words[1], 0, MaxSide-1)
	}
	return p, err
}

// finish puts the units in acting order: those with a "unit:" line first, then the others as the map reads.
func (d *draft) finish() error {
	switch {
	case d.Height == 0:
		return &LineError{d.line, errors.New("the level has no map: draw one in rows such as |@..s..>|")}
	case !d.hasStart:
		return &LineError{d.line, errors.New("the level's map has no warrior: draw an @")}
	case !d.hasStairs:
		return &LineError{d.line, errors.New(`the level has no stairs: draw a >, or write "stairs: X,Y" if a unit stands on them`)}
	case !d.Contains(d.Stairs) || d.Stairs == d.Start:
		return &LineError{d.stairsLine, fmt.Errorf("the stairs at %v must be inside the floor, and not under the warrior", d.Stairs)}
	}
	for _, unitLine := range d.details {
		at := slices.IndexFunc(d.drawn, func(u Unit) bool { return u.At == unitLine.At })
		if at < 0 {
			return &LineError{unitLine.line, fmt.Errorf("the map has no enemy or captive at %v (squares count from 0,0)", unitLine.At)}
		}
		unitLine.Kind = d.drawn[at].Kind
		d.Units, d.drawn = append(d.Units, unitLine.Unit), slices.Delete(d.drawn, at, at+1)
		if err := d.validate(); err != nil {
			return &LineError{unitLine.line, err}
		}
	}
	d.Units = slices.Concat(d.Units, d.drawn)
	return nil
}
