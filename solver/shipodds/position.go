package shipodds

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
)

// A Position is a set of rules with a history of shots.
//
// Its JSON, format 1, is an object with the keys width, height, fleet (a list of name and size), touching (a boolean),
// announce ("name" or "none"), shots (a list of cell and result) and id. A result is "miss", "hit", "sunk:NAME" or
// "wasted". Other keys are ignored, so an observation is a position.
type Position struct {
	ID    string
	Rules battleship.Rules
	Shots []battleship.Shot
}

const (
	positionFormat = 1
	mostShots      = 100_000
)

type positionJSON struct {
	Format   int               `json:"format"`
	ID       json.RawMessage   `json:"id"`
	Width    *int              `json:"width"`
	Height   *int              `json:"height"`
	Fleet    []battleship.Ship `json:"fleet"`
	Touching *bool             `json:"touching"`
	Announce *string           `json:"announce"`
	Shots    []struct {
		Cell   string `json:"cell"`
		Result string `json:"result"`
	} `json:"shots"`
}

// ParsePosition reads one position's JSON. The rules that it leaves out are taken from defaults.
func ParsePosition(data []byte, defaults battleship.Rules) (*Position, error) {
	var in positionJSON
	if err := json.Unmarshal(data, &in); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return nil, fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
		} else if ok {
			return nil, fmt.Errorf("a position is a JSON object, not a JSON %s", wrong.Value)
		}
		return nil, fmt.Errorf("not valid JSON: %w", err)
	}
	switch {
	case in.Format > positionFormat:
		return nil, fmt.Errorf("the position has format %d, and this version reads format %d", in.Format, positionFormat)
	case in.Shots == nil:
		return nil, errors.New(`a position needs "shots", a list that may be empty`)
	case len(in.Shots) > mostShots:
		return nil, fmt.Errorf("a position may have at most %s shots", textio.Grouped(mostShots))
	}
	p := &Position{Rules: defaults, Shots: make([]battleship.Shot, len(in.Shots))}
	if json.Unmarshal(in.ID, &p.ID) != nil {
		p.ID = string(in.ID)
	}
	err := in.override(&p.Rules)
	if err != nil {
		return nil, err
	}
	for i, shot := range in.Shots {
		if p.Shots[i], err = p.Rules.ParseShot(shot.Cell, shot.Result); err != nil {
			return nil, fmt.Errorf("shot %d: %w", i+1, err)
		}
	}
	return p, nil
}

func (in *positionJSON) override(rules *battleship.Rules) error {
	if in.Width != nil {
		rules.Width = *in.Width
	}
	if in.Height != nil {
		rules.Height = *in.Height
	}
	if in.Fleet != nil {
		rules.Fleet = in.Fleet
	}
	if in.Touching != nil {
		rules.NoTouch = !*in.Touching
	}
	if in.Announce != nil {
		choice, err := textio.Choose("announce", *in.Announce, []string{"name", "none"})
		if err != nil {
			return err
		}
		rules.Silent = choice == 1
	}
	return rules.Validate()
}
