package engine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/playout/playout/sim"
)

// decode reads JSON so that equal values are equal, however they are written. Whole numbers keep all their digits.
func decode(text []byte) any {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return string(text)
	}
	return normalized(value)
}

func normalized(value any) any {
	switch v := value.(type) {
	case json.Number:
		if number, err := v.Float64(); err == nil && (number == 0 || strings.ContainsAny(string(v), ".eE")) {
			return json.Number(strconv.FormatFloat(cmp.Or(number, 0), 'f', -1, 64)) // -0 becomes 0
		}
	case []any:
		for i := range v {
			v[i] = normalized(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = normalized(v[key])
		}
	}
	return value
}

func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSuffix(text.String(), "\n")
}

// Canonical returns the one text that all ways to write a JSON value share.
func Canonical(text []byte) string { return encode(decode(text)) }

func shortened(text string) string {
	const most = 300
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "..."
	}
	return text
}

// SeatsInWords names the seats that act.
func SeatsInWords(seats sim.Seats) string {
	var numbers []string
	for rest := seats; rest != 0; rest = rest.Rest() {
		numbers = append(numbers, strconv.Itoa(rest.First()))
	}
	switch last := len(numbers) - 1; last {
	case -1:
		return "the game is over"
	case 0:
		return "seat " + numbers[0] + " acts"
	default:
		return "seats " + strings.Join(numbers[:last], ", ") + " and " + numbers[last] + " act"
	}
}

// A Comparison words the first difference between two states. Here and There say where each is, as "in the copy" does.
type Comparison struct {
	Here, There string
	AnyOrder    bool // the same legal actions in another order are no difference
}

// States returns the first difference in turn, observation, legal actions or scores, or nothing.
func (c Comparison) States(a, b *State) string {
	if a.Acting() != b.Acting() {
		return fmt.Sprintf("%s %s, but %s %s", SeatsInWords(a.Acting()), c.Here, SeatsInWords(b.Acting()), c.There)
	}
	for i := range a.Turns {
		if difference := c.Turns(&a.Turns[i], &b.Turns[i]); difference != "" {
			return difference
		}
	}
	for seat := 0; a.Over() && seat < min(len(a.Scores), len(b.Scores)); seat++ {
		if millionths(a.Scores[seat]) != millionths(b.Scores[seat]) {
			return fmt.Sprintf("seat %d scores %v %s, but %v %s", seat, a.Scores[seat], c.Here, b.Scores[seat], c.There)
		}
	}
	return ""
}

// Turns is States for one seat's turn. Legal actions count only if both have them.
func (c Comparison) Turns(a, b *Turn) string {
	if difference := c.Observations(a.Seat, a.Observation, b.Observation); difference != "" {
		return difference
	}
	if a.Legal == nil || b.Legal == nil || slices.EqualFunc(a.Legal, b.Legal, func(x, y json.RawMessage) bool { return bytes.Equal(x, y) }) {
		return ""
	}
	mine, theirs := canonicalList(a.Legal), canonicalList(b.Legal)
	for _, side := range []struct {
		has, lacks  []string
		here, there string
	}{{mine, theirs, c.Here, c.There}, {theirs, mine, c.There, c.Here}} {
		lacks := slices.Sorted(slices.Values(side.lacks))
		for _, action := range side.has {
			if _, found := slices.BinarySearch(lacks, action); !found {
				return fmt.Sprintf("seat %d may play %s %s, but not %s", a.Seat, shortened(action), side.here, side.there)
			}
		}
	}
	if len(mine) == len(theirs) && (c.AnyOrder || slices.Equal(mine, theirs)) {
		return ""
	}
	return fmt.Sprintf("seat %d's legal actions are [%s] %s, but [%s] %s",
		a.Seat, shortened(strings.Join(mine, ",")), c.Here, shortened(strings.Join(theirs, ",")), c.There)
}

func canonicalList(actions []json.RawMessage) (list []string) {
	for _, action := range actions {
		list = append(list, Canonical(action))
	}
	return list
}

// Observations names the innermost place at which two observations of a seat differ, with both values, or nothing.
func (c Comparison) Observations(seat int, a, b []byte) string {
	if bytes.Equal(a, b) {
		return ""
	}
	path, here, there := firstDifference("observation", decode(a), decode(b))
	if path == "" {
		return ""
	}
	return fmt.Sprintf("seat %d's %s is %s %s, but %s %s", seat, path, shortened(here), c.Here, shortened(there), c.There)
}

func firstDifference(path string, a, b any) (_, here, there string) {
	if here, there = encode(a), encode(b); here == there {
		return "", "", ""
	}
	switch a := a.(type) {
	case []any:
		if b, ok := b.([]any); ok && len(a) == len(b) {
			for i := range a {
				if inner, here, there := firstDifference(fmt.Sprintf("%s[%d]", path, i), a[i], b[i]); inner != "" {
					return inner, here, there
				}
			}
		}
	case map[string]any:
		if b, ok := b.(map[string]any); ok {
			both := maps.Clone(a)
			maps.Copy(both, b)
			for _, key := range slices.Sorted(maps.Keys(both)) {
				inner := fmt.Sprintf("%s[%q]", path, key)
				if _, has := a[key]; !has {
					return inner, "missing", encode(b[key])
				} else if _, has := b[key]; !has {
					return inner, encode(a[key]), "missing"
				} else if inner, here, there := firstDifference(inner, a[key], b[key]); inner != "" {
					return inner, here, there
				}
			}
		}
	}
	return path, here, there
}
