package shipodds

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// A keySet says which keys an object may have, besides labels.
type keySet struct {
	what    string
	read    []string
	ignored []string           // known not to change the odds
	lists   map[string]*keySet // for the objects in a list under a key
}

var positionKeys = keySet{
	what: "a position",
	read: []string{"shots", "width", "height", "fleet", "touching", "announce", "name_hits", "again", "salvo", "shots_per_turn", "rules", "format"},
	ignored: []string{
		"mode", "phase", "shots_left", "spysubs", "own_fleet", "incoming", "pending", // of an observation
		"exact", "total", "cells", "best", "volley", "contradiction", "total_error", "chance", "chance_error", "samples", "effective_samples", "prior",
	},
	lists: map[string]*keySet{
		"fleet": {what: "a ship", read: []string{"name", "size"}},
		"shots": {what: "a shot", read: []string{"cell", "result", "ship"}, ignored: []string{"new"}},
	},
}

// check refuses the keys that decoding would drop: unknown ones, and all but the last of a repeated one. The decoder
// stands before an object or null, in JSON that is known to have the right shape.
func (k *keySet) check(decoder *json.Decoder) error {
	if open, err := decoder.Token(); open == nil {
		return err
	}
	var seen []string
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		key := strings.ToLower(fmt.Sprint(token))
		if slices.Contains(seen, key) {
			return fmt.Errorf("%s has the key %s twice: keep one", k.what, textio.Quote(key))
		} else if slices.Contains(k.read, key) {
			seen = append(seen, key)
		}
		if err := k.checkValue(decoder, key); err != nil {
			return err
		}
	}
	_, err := decoder.Token()
	return err
}

func (k *keySet) checkValue(decoder *json.Decoder, key string) error {
	if items := k.lists[key]; items != nil {
		open, err := decoder.Token()
		for open != nil && err == nil && decoder.More() {
			err = items.check(decoder)
		}
		if open != nil && err == nil {
			_, err = decoder.Token()
		}
		return err
	}
	var value json.RawMessage
	if err := decoder.Decode(&value); err != nil {
		return err
	}
	if slices.Contains(k.read, key) || slices.Contains(k.ignored, key) || textio.IsLabel(key) || bytes.Equal(value, []byte("null")) {
		return nil
	}
	return textio.UnknownKey(k.what, key, k.read)
}
