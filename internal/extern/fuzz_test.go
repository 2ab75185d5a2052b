package extern

import (
	"encoding/json"
	"io"
	"testing"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

func FuzzReadParams(f *testing.F) {
	f.Add(`{"a":1,"b":0.5,"c":{"default":1,"real":true,"min":1,"max":2,"log":true},"d":{"default":"x","choices":["x","y"]}}`)
	f.Add(`{"a":null,"b":{}}`)
	f.Fuzz(func(t *testing.T, text string) {
		params, err := readParams([]byte(text))
		if err != nil {
			return
		}
		if again, err := readParams(encodeParams(params)); err != nil || len(again) != len(params) {
			t.Errorf("%+v came back as %+v (%v)", params, again, err)
		}
	})
}

func FuzzReadRecords(f *testing.F) {
	f.Add([]byte("\x07\x00\x00\x00\x01\x00\x00\x00"+`[{"id":3,"error":"no"}]`), false)
	f.Add([]byte("\xff\x00\x00\x00[{}] "), true)
	f.Add([]byte("\x07\x00\x00\x00\x01\x00\x00\x00"+`[{"id":3,"counts":{"a":1}},{"counts":{"a":[1],"b":[1,2]}}]`), false)
	game, _ := wumpus.New(wumpus.Standard(wumpus.SP, 1))
	f.Fuzz(func(t *testing.T, reply []byte, discrete bool) {
		view, err := newFlatView(game, welcome{Discrete: discrete})
		if err != nil {
			t.Fatal(err)
		}
		if len(reply) < view.Action.Size {
			return
		}
		codec := flatCodec[wumpus.Observation, wumpus.Action]{flatView: view}
		questions := []sim.Question[wumpus.Observation, wumpus.Action]{{Slot: 3, Observation: &wumpus.Observation{}, Counter: new(sim.Counter)}}
		if fault, inStep := codec.read(reply, questions); fault == nil && !inStep {
			t.Error("it is out of step without a fault")
		}
	})
}

func FuzzReadWelcome(f *testing.F) {
	f.Add(`{"protocol":1,"batch":true,"params":{"a":1},"data_files":["x"],"max_games":3}`)
	f.Add(`{"protocol":2}`)
	f.Add(`{"protocol":1,"error":"no"}`)
	f.Fuzz(func(t *testing.T, line string) {
		b := &bot{Options: Options{Notes: io.Discard}, launcher: &launcher{}}
		if w, err := b.readWelcome([]byte(line)); err == nil && (w.Protocol != Protocol || w.Error != "" || !json.Valid([]byte(line))) {
			t.Errorf("%s is accepted", line)
		}
	})
}
