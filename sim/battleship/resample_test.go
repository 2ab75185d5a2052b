package battleship

import (
	"reflect"
	"slices"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

func TestResampledFleetsGiveTheSameAnswersAndOweNothingToTheTrueOne(t *testing.T) {
	random := rng.New(8)
	for game := range uint64(120) {
		s := Settings{Rules: Standard(), Duel: random.Below(2) == 0}
		s.NoTouch, s.Salvo, s.Again = random.Below(3) == 0, random.Below(3) == 0, random.Below(3) == 0
		switch random.Below(5) {
		case 0:
			s.Silent = true
		case 1:
			s.Announce = AnnounceSize
		case 2:
			s.Announce = AnnounceSunk
		case 3:
			s.NameHits = true
		}
		rules, err := New(s)
		if err != nil {
			t.Fatal(err)
		}
		e, twin := rules.NewEngine().(*Engine), rules.NewEngine().(*Engine)
		actions := make([]Action, 2)
		for e.Reset(1, game); e.Acting() != 0; e.Apply(actions) {
			seat := e.mover
			legal := e.Legal(seat, nil)
			if actions[seat] = rng.Pick(&random, legal); random.Below(20) == 0 && e.unplaced == 0 {
				actions[seat].Shot = At(0, 0) // often wasted
			}
			if random.Below(4) > 0 {
				continue
			}
			sample := e.Clone().(*Engine)
			sample.Resample(seat, &random)
			checkSample(t, e, sample, legal)

			// The seat cannot tell the two games apart, so one stream must make the same game of both.
			first, second := random, random
			e.CopyTo(twin)
			twin.Resample(seat, &first)
			sample.Resample(seat, &second)
			if !slices.Equal(twin.Target(seat).Fleet(), sample.Target(seat).Fleet()) || twin.chance != sample.chance {
				t.Fatalf("%v, game %d: a sample depends on the true state", s, game)
			}
		}
	}
}

func checkSample(t *testing.T, e, sample *Engine, legal []Action) {
	t.Helper()
	seat, rules := e.mover, &e.settings.Rules
	fleet := sample.Target(seat).Fleet()
	if err := rules.CheckFleet(fleet); err != nil {
		t.Fatal(err)
	}
	var referee Waters
	referee.Place(rules, fleet)
	for _, shot := range e.Fired(seat) {
		if got := referee.Fire(shot.Cell); got != shot {
			t.Fatalf("%v: %v answers %v, not %v", e.settings, fleet, got, shot)
		}
	}
	var was, now Observation
	e.Observe(seat, &was)
	sample.Observe(seat, &now)
	if string(was.AppendJSON(nil)) != string(now.AppendJSON(nil)) || !reflect.DeepEqual(legal, sample.Legal(seat, nil)) {
		t.Fatalf("%v: resampling changed what seat %d knows", e.settings, seat)
	}
}

var _ sim.Copier[Observation, Action] = (*Engine)(nil)

func TestResamplingEndsWhereNoFleetIsFoundInTime(t *testing.T) {
	fleet, _ := ParseFleet("5,5,5,4,4,4,4,3,3,3,3,3,2,2,2,2,2,2,2,2")
	game, err := New(Settings{Rules: Rules{Width: 20, Height: 20, Fleet: fleet, Silent: true}})
	if err != nil {
		t.Fatal(err)
	}
	random, e := rng.New(1), game.NewEngine().(*Engine)
	for e.Reset(1, 0); e.Acting() != 0; e.Apply([]Action{rng.Pick(&random, e.Legal(0, nil))}) {
		if len(e.Fired(0))%10 > 0 {
			continue
		}
		sample := e.Clone().(*Engine)
		if sample.Resample(0, &random); sample.Target(0).Afloat() == 0 || e.settings.CheckFleet(sample.Target(0).Fleet()) != nil {
			t.Fatalf("after %d shots it draws %v", len(e.Fired(0)), sample.Target(0).Fleet())
		}
	}
}
