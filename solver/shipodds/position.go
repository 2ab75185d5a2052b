package shipodds

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
)

// A Position is a set of rules with a history of shots.
//
// Its JSON, format 1, is an object with the keys width, height, fleet (a list of name and size), touching (a boolean),
// announce ("name", "size", "sunk" or "none"), name_hits, again and salvo (booleans), shots_per_turn, rules (a preset,
// which the other keys override), shots (a list of cell, result and perhaps ship) and id. A result is "miss", "hit",
// "hit:NAME", "sunk", "sunk:NAME", "sunk:SIZE" or "wasted".
//
// Labels such as note, keys that start with _, and the keys of an observation or of an answer are ignored. Any
// other key is an error.
type Position struct {
	ID    string
	Rules battleship.Rules
	Shots []battleship.Shot
	// ShotsPerTurn is the size of the next volley under Rules.Salvo, or 0 if the position does not say.
	ShotsPerTurn int
}

const (
	positionFormat = 1
	maxShots       = 100_000
)

type positionJSON struct {
	Format   whole           `json:"format"`
	ID       json.RawMessage `json:"id"`
	Width    *whole          `json:"width"`
	Height   *whole          `json:"height"`
	Touching *bool           `json:"touching"`
	Announce *string         `json:"announce"`
	NameHits *bool           `json:"name_hits"`
	Again    *bool           `json:"again"`
	Salvo    *bool           `json:"salvo"`
	PerTurn  *whole          `json:"shots_per_turn"`
	Preset   *string         `json:"rules"`
	Fleet    []struct {
		Name string `json:"name"`
		Size whole  `json:"size"`
	} `json:"fleet"`
	Shots []struct {
		Cell   string `json:"cell"`
		Result string `json:"result"`
		Ship   string `json:"ship"`
	} `json:"shots"`

	// The names that the flags and battleship.Rules give these variants. Ignoring them would answer another question.
	NoTouch bool `json:"no_touch"`
	Silent  bool `json:"silent"`
}

// A whole number may also be written 4.0 or "4", as data frames and spreadsheets export it.
type whole int

func (w *whole) UnmarshalJSON(data []byte) error {
	var text json.Number
	if json.Unmarshal(data, &text) == nil {
		if n, err := strconv.Atoi(strings.TrimSuffix(text.String(), ".0")); err == nil {
			*w = whole(n)
			return nil
		}
	}
	return &json.UnmarshalTypeError{Value: "value of " + textio.Quote(string(data)), Type: reflect.TypeFor[int]()}
}

func explainJSON(err error) error {
	switch wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); {
	case !ok:
		return fmt.Errorf("not valid JSON: %w", err)
	case wrong.Field == "":
		return fmt.Errorf("a position is a JSON object, not a JSON %s", wrong.Value)
	case wrong.Field == "shots":
		return errors.New(`shots must be a list like [{"cell": "e5", "result": "miss"}]`)
	case wrong.Field == "fleet":
		return errors.New(`fleet must be a list like [{"name": "tug", "size": 2}]`)
	default:
		return fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
	}
}

// ParsePosition reads one position's JSON. The rules that it leaves out are taken from defaults.
func ParsePosition(data []byte, defaults battleship.Rules) (*Position, error) {
	var in positionJSON
	if err := json.Unmarshal(data, &in); err != nil {
		return nil, explainJSON(err)
	}
	switch {
	case in.Format > positionFormat:
		return nil, fmt.Errorf("the position has format %d, and this version reads format %d", in.Format, positionFormat)
	case in.NoTouch || in.Silent:
		return nil, errors.New(`a position has no key no_touch or silent: write "touching": false or "announce": "none"`)
	case in.Shots == nil:
		return nil, errors.New(`a position needs "shots", a list that may be empty`)
	case len(in.Shots) > maxShots:
		return nil, fmt.Errorf("a position may have at most %s shots", textio.Grouped(maxShots))
	}
	if err := positionKeys.check(json.NewDecoder(bytes.NewReader(data))); err != nil {
		return nil, err
	}
	p := &Position{Rules: defaults, Shots: make([]battleship.Shot, len(in.Shots))}
	if json.Unmarshal(in.ID, &p.ID) != nil {
		p.ID = string(in.ID)
	}
	err := in.override(&p.Rules)
	if err != nil {
		return nil, err
	}
	if in.PerTurn != nil {
		if p.ShotsPerTurn = int(*in.PerTurn); p.ShotsPerTurn < 1 || p.ShotsPerTurn > p.Rules.Cells() {
			return nil, fmt.Errorf("shots_per_turn is %d: it must be from 1 to %d", p.ShotsPerTurn, p.Rules.Cells())
		}
	}
	for i, shot := range in.Shots {
		if shot.Ship != "" && !strings.HasSuffix(shot.Result, ":"+shot.Ship) {
			shot.Result += " " + shot.Ship
		}
		if p.Shots[i], err = p.Rules.ParseShot(shot.Cell, shot.Result); err != nil {
			return nil, fmt.Errorf("shot %d: %w", i+1, err)
		}
	}
	return p, nil
}

func (in *positionJSON) override(rules *battleship.Rules) (err error) {
	if in.Preset != nil {
		if *rules, err = battleship.Preset(*in.Preset); err != nil {
			return err
		}
	}
	for rule, given := range map[*bool]*bool{&rules.NameHits: in.NameHits, &rules.Again: in.Again, &rules.Salvo: in.Salvo} {
		if given != nil {
			*rule = *given
		}
	}
	if in.Width != nil {
		rules.Width = int(*in.Width)
	}
	if in.Height != nil {
		rules.Height = int(*in.Height)
	}
	if in.Fleet != nil {
		rules.Fleet = make([]battleship.Ship, len(in.Fleet))
		for i, ship := range in.Fleet {
			rules.Fleet[i] = battleship.Ship{Name: ship.Name, Size: int(ship.Size)}
		}
	}
	if in.Touching != nil {
		rules.NoTouch = !*in.Touching
	}
	if in.Announce != nil {
		if err := rules.SetAnnounces(*in.Announce); err != nil {
			return fmt.Errorf("announce: %w", err)
		}
	}
	return rules.Validate()
}
