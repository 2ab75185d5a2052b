package engine

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
)

// An Observation is a seat's turn, as a bot gets it. Its JSON is the engine's observation alone.
type Observation struct {
	Turn
	game *Game
}

// Game returns the game in progress, for one of Playout's own searches.
func (o *Observation) Game() *Game { return o.game }

// AppendJSON appends the engine's observation.
func (o *Observation) AppendJSON(text []byte) []byte { return append(text, o.Observation...) }

// MarshalJSON writes the engine's observation.
func (o Observation) MarshalJSON() ([]byte, error) { return o.AppendJSON(nil), nil }

// AppendLegal appends the legal actions as a JSON array.
func (o *Observation) AppendLegal(text []byte) []byte {
	text = append(text, '[')
	for i, action := range o.Legal {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, action...)
	}
	return append(text, ']')
}

func (o Observation) String() string {
	return string(o.Observation) + ", may play " + shortened(string(o.AppendLegal(nil)))
}

// An Action is the text of a JSON value.
type Action string

// MayBeNull tells the reader of a bot's answers that null is an action like any other.
func (Action) MayBeNull() {}

// MarshalJSON writes the value.
func (a Action) MarshalJSON() ([]byte, error) { return []byte(a), nil }

// UnmarshalJSON takes any value.
func (a *Action) UnmarshalJSON(text []byte) error {
	*a = Action(bytes.TrimSpace(text))
	return nil
}

func (a Action) String() string { return string(a) }

// parseAction reads an item of a script: JSON, or else a string without its quotes.
func parseAction(text string) (Action, error) {
	if text = strings.TrimSpace(text); json.Valid([]byte(text)) {
		return Action(text), nil
	}
	return Action(encode(text)), nil
}

// ActionsInWords tells what a step's seats play, given an action or nil for each.
func ActionsInWords(actions []json.RawMessage) string {
	var words []string
	for seat, action := range actions {
		if action != nil {
			words = append(words, "seat "+strconv.Itoa(seat)+" plays "+shortened(string(action)))
		}
	}
	return strings.Join(words, " and ")
}
