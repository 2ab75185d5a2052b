package wumpus

import (
	"slices"
	"testing"
)

func TestARoomWithManyExitsIsShownWhole(t *testing.T) {
	e := newEngine(newRules(Standard(SP, 1)))
	e.Reset(1, 5412)
	view := e.view(false)
	record, moves, most := make([]byte, view.Observation.Size), view.Observation.Field("legal_moves"), 0
	var obs Observation
	var inLoop asker
	for room, exits := range e.wholeCave() {
		e.players[0].room = room
		e.Observe(0, &obs)
		view.Encode(&obs, record)
		var flat []int
		for i := range int(view.Observation.Field(moves.Count).Get(record, 0)) {
			flat = append(flat, int(moves.Get(record, i)))
		}
		want, looped := exits.AppendTo(nil), inLoop.observe(room, 0, exits.Word(), 0, 0, 0).LegalMoves
		if most = max(most, len(want)); !slices.Equal(flat, want) || !slices.Equal(looped, want) {
			t.Errorf("room %d has the exits %v, but %v in the view and %v in the loop", room, want, flat, looped)
		}
	}
	if most <= 8 {
		t.Errorf("the most exits are %d, so this deal tests nothing", most)
	}
}

func TestEnginesThatTakeTurnsKeepNoDealer(t *testing.T) {
	r := newRules(Standard(SP, 1))
	engines, inOrder := []*engine{newEngine(r), newEngine(r), newEngine(r)}, newEngine(r)
	for game := range uint64(30) {
		e := engines[game%3]
		e.Reset(1, game)
		if inOrder.Reset(1, game); dealOf(e) != dealOf(inOrder) {
			t.Fatalf("game %d is dealt otherwise by a borrowed dealer", game)
		}
	}
	if slices.ContainsFunc(engines, func(e *engine) bool { return e.dealer != nil }) || inOrder.dealer == nil {
		t.Error("only the engine that plays in order should have a dealer")
	}
}
