package extern

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// An answer is a bot's reply to one turn. It has one of the first three keys.
type answer struct {
	Action  json.RawMessage `json:"action"`
	Error   string          `json:"error"`   // the bot failed
	Garbage string          `json:"garbage"` // an adapter's bot returned something that is no action
	Counts  json.RawMessage `json:"counts"`
}

// An answerReader decodes answers. Bots give the same few over and over, so it remembers them.
type answerReader[A any] struct {
	parse func(string) (A, error)
	known map[string]A
	// The answers that hold counts are kept apart, so that others pay nothing for them.
	counting map[string]countingAnswer[A]
	counts   countReader
	parts    [][]byte
	// unknownKey, if set, is told of the first key of an answer that means nothing here.
	unknownKey func(error)
}

type countingAnswer[A any] struct {
	action A
	counts *sim.Counts
}

// The limits on what an answerReader remembers.
const (
	maxKnown       = 8192
	maxKnownLength = 128
)

func garbage(format string, args ...any) *sim.Fault {
	return &sim.Fault{Kind: sim.FaultGarbage, Detail: fmt.Sprintf(format, args...)}
}

// split cuts a line into the answers to its turns. It leaves checking their syntax to read.
func (r *answerReader[A]) split(line []byte, batch bool, turns int) ([][]byte, *sim.Fault) {
	line = bytes.TrimSpace(line)
	if r.parts = r.parts[:0]; !batch {
		r.parts = append(r.parts, line)
		return r.parts, nil
	}
	if len(line) > 2 && line[0] == '[' && line[len(line)-1] == ']' {
		r.parts = appendElements(r.parts, line[1:len(line)-1], turns+1)
	}
	if len(r.parts) != turns {
		return nil, garbage("it answered %s, which is not an array of %s",
			textio.Quote(string(line)), textio.Counted(turns, "answer"))
	}
	return r.parts, nil
}

// appendElements cuts the inside of a JSON array at its own commas, into no more than most parts.
func appendElements(parts [][]byte, list []byte, most int) [][]byte {
	start, depth, quoted := 0, 0, false
	for i := 0; i < len(list) && len(parts) < most-1; i++ {
		switch c := list[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, list[start:i]), i+1
		}
	}
	return append(parts, list[start:])
}

// read returns the action of one answer, or the fault of its turn. If the text is no answer at all, the bot is out of
// step with the protocol, and the fault is that of the whole process.
func (r *answerReader[A]) read(text []byte, counter *sim.Counter) (action A, ofTurn, ofProcess *sim.Fault) {
	if action, found := r.known[string(text)]; found {
		return action, nil, nil
	}
	if known, found := r.counting[string(text)]; found {
		addCounts(counter, known.counts)
		return known.action, nil, nil
	}
	var a answer
	err := json.Unmarshal(text, &a)
	counts := r.counts.read(a.Counts)
	switch addCounts(counter, counts); {
	case err == nil && a.Error != "":
		return action, &sim.Fault{Kind: sim.FaultException, Detail: clip(a.Error)}, nil
	case err == nil && a.Garbage != "":
		return action, garbage("%s", clip(a.Garbage)), nil
	case err != nil || a.Action == nil:
		return action, nil, garbage(`it answered %s instead of {"action":...}; %s`, textio.Quote(string(text)), printHint)
	}
	// Reading it again is slow, and a shorter answer has no room for a second key.
	if r.unknownKey != nil && len(text) >= len(a.Action)+len(`{"action":,"":0}`)+sizeOfCounts(a.Counts) {
		if err := textio.DecodeJSON(text, new(answer)); errors.Is(err, textio.ErrUnknownKey) {
			r.unknownKey(err)
			r.unknownKey = nil
		}
	}
	if action, err = r.decode(a.Action); err != nil {
		return action, garbage("%s is not an action: %s", textio.Quote(string(a.Action)), clip(err.Error())), nil
	}
	r.remember(text, action, counts)
	return action, nil, nil
}

func sizeOfCounts(counts json.RawMessage) int {
	if counts == nil {
		return 0
	}
	return len(`,"counts":`) + len(counts)
}

func (r *answerReader[A]) remember(text []byte, action A, counts *sim.Counts) {
	switch {
	case len(r.known)+len(r.counting) >= maxKnown || len(text) > maxKnownLength:
	case counts == nil:
		r.known[string(text)] = action
	case r.counting == nil:
		r.counting = map[string]countingAnswer[A]{string(text): {action, counts}}
	default:
		r.counting[string(text)] = countingAnswer[A]{action, counts}
	}
}

// decode reads an action in the game's JSON, or as an item of a script.
func (r *answerReader[A]) decode(data []byte) (action A, err error) {
	if _, takesNull := any(action).(interface{ MayBeNull() }); string(data) == "null" && !takesNull {
		return action, errors.New("it is null")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&action); err == nil {
		return action, checkComplete(data, &action)
	}
	var item string
	if r.parse != nil && json.Unmarshal(data, &item) == nil {
		return r.parse(item)
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		example, _ := json.Marshal(new(A))
		return action, fmt.Errorf("it has a misplaced %s; an action looks like %s", mistyped.Value, example)
	}
	return action, errors.New(strings.TrimPrefix(err.Error(), "json: "))
}

// checkComplete refuses a plain object that leaves out a key, which decoding would quietly set to zero.
func checkComplete(data []byte, action any) error {
	switch action.(type) {
	case json.Unmarshaler, encoding.TextUnmarshaler:
		return nil
	}
	var given, needed map[string]any
	whole, _ := json.Marshal(action)
	_, _ = json.Unmarshal(data, &given), json.Unmarshal(whole, &needed)
	for _, key := range slices.Sorted(maps.Keys(needed)) {
		if given[key] == nil && needed[key] != nil {
			return fmt.Errorf("it has no %q", key)
		}
	}
	return nil
}

// clip keeps both ends of a long message from a bot: a traceback has its cause at one end or the other.
func clip(text string) string {
	const half = 2000
	if text = strings.TrimSpace(text); len(text) > 2*half {
		text = strings.ToValidUTF8(text[:half]+"\n...\n"+text[len(text)-half:], "")
	}
	return text
}
