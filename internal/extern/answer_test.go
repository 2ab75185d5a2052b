package extern

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/playout/playout/sim/wumpus"
)

func newWumpusReader() *answerReader[wumpus.Action] {
	return &answerReader[wumpus.Action]{parse: wumpus.ParseAction, known: map[string]wumpus.Action{}}
}

func TestAnswers(t *testing.T) {
	for text, want := range map[string]string{
		`{"action":{"shoot":true,"room":3}}`:         "shoot:3",
		` {"action": {"room": 77, "shoot": false}} `: "move:77",
		`{"action":"Move:4","mood":"fine"}`:          "move:4",
		`{"action":"fly"}`:                           "turn: garbage",
		`{"action":null}`:                            "turn: garbage",
		`{"action":{}}`:                              "turn: garbage",
		`{"action":[true,3]}`:                        "turn: garbage",
		`{"action":{"shoot":true,"room":null}}`:      "turn: garbage",
		`{"action":{"shoot":true,"room":1.5}}`:       "turn: garbage",
		`{"action":{"shoot":true,"room":1,"x":2}}`:   "turn: garbage",
		`{"garbage":"it returned None"}`:             "turn: garbage",
		`{"error":"oops"}`:                           "turn: exception",
		`{"shoot":true,"room":3}`:                    "process: garbage",
		`{"action":"none"} {}`:                       "process: garbage",
		`null`:                                       "process: garbage",
		``:                                           "process: garbage",
	} {
		reader := newWumpusReader()
		for range 2 { // the second time from memory
			action, ofTurn, ofProcess := reader.read([]byte(text), nil)
			got := action.String()
			if ofTurn != nil {
				got = "turn: " + ofTurn.Kind
			} else if ofProcess != nil {
				got = "process: " + ofProcess.Kind
			}
			if got != want {
				t.Errorf("%s: got %s, want %s", text, got, want)
			}
		}
	}
}

// A line is taken for n answers only if encoding/json finds those same n in it.
func FuzzAnswers(f *testing.F) {
	f.Add([]byte(`[{"action":"move:1"}, {"error":"a \"], {b\\"},{"action":{"shoot":true,"room":2}}]`), 3)
	f.Add([]byte(`[{"action":"none"},]`), 2)
	f.Add([]byte(`[{"action":"none"}],[{"action":"none"}]`), 1)
	f.Add([]byte(`[{"action":"none"},{"action":"none"}]`), 1)
	f.Fuzz(func(t *testing.T, line []byte, turns int) {
		if turns < 1 || turns > 512 {
			return
		}
		reader := newWumpusReader()
		var want []json.RawMessage
		valid := json.Unmarshal(bytes.TrimSpace(line), &want) == nil && len(want) == turns
		parts, fault := reader.split(line, true, turns)
		if valid && fault != nil {
			t.Fatalf("refused: %v", fault)
		}
		for i := 0; fault == nil && i < len(parts); i++ {
			if valid && !bytes.Equal(bytes.TrimSpace(parts[i]), want[i]) {
				t.Fatalf("answer %d is %s, want %s", i, parts[i], want[i])
			}
			_, _, fault = reader.read(parts[i], nil)
		}
		if fault == nil && !valid {
			t.Fatal("accepted")
		}
	})
}

func TestAMarkerIsFoundAcrossChunks(t *testing.T) {
	stream := "before" + marker + "after"
	for cut := range len(stream) {
		var log printLog
		first, second := log.add([]byte(stream[:cut])), log.add([]byte(stream[cut:]))
		if first == second || string(log.tail) != "beforeafter" || log.count.Load() != int64(len(log.tail)) {
			t.Errorf("cut at %d: marked %v and %v, kept %q, counted %d", cut, first, second, log.tail, log.count.Load())
		}
	}
}
