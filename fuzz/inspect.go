package fuzz

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// inspect checks the state between two steps, and leaves each acting seat's observation in t.obs.
func (t *trial[O, A]) inspect(random *rng.Stream) error {
	if err := t.checkInvariants(); err != nil {
		return fmt.Errorf("an invariant is broken: %w", err)
	}
	acting := t.engine.Acting()
	if acting>>t.Game.Seats != 0 {
		return fmt.Errorf("%s, but the seats are 0 to %d", engine.SeatsInWords(acting), t.Game.Seats-1)
	}
	for _, f := range t.followers {
		if other := f.Acting(); other != acting {
			return fmt.Errorf("%s in the engine, but %s in %s", engine.SeatsInWords(acting), engine.SeatsInWords(other), f.name)
		}
	}
	for ; acting != 0; acting = acting.Rest() {
		if err := t.inspectSeat(acting.First(), random); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial[O, A]) checkInvariants() error {
	for _, checked := range []any{t.engine, t.Reference} {
		if checker, ok := checked.(Checker); ok {
			if err := checker.Check(); err != nil {
				return err
			}
		}
	}
	if t.Invariants != nil {
		return t.Invariants(t.engine)
	}
	return nil
}

func (t *trial[O, A]) inspectSeat(seat int, random *rng.Stream) error {
	// The engine writes over its last observation and the others into a new one, so a stale field shows.
	obs := &t.obs[seat]
	t.engine.Observe(seat, obs)
	for _, f := range t.followers {
		if err := t.compareSeat(seat, f.Reference, "in "+f.name); err != nil {
			return err
		}
	}
	if err := t.inspectViews(seat); err != nil {
		return fmt.Errorf("seat %d %w", seat, err)
	}
	if random.Below(4) != 0 {
		return nil
	}
	if fast, ok := any(obs).(interface{ AppendJSON([]byte) []byte }); ok && !sameJSON(fast.AppendJSON(nil), asJSON(obs)) {
		return fmt.Errorf("seat %d observes %s, but AppendJSON writes %s", seat, asJSON(obs), fast.AppendJSON(nil))
	}
	const there = "when only hidden state changes"
	if _, ok := t.engine.(Scrambler); ok {
		scrambled := t.engine.Clone()
		scrambled.(Scrambler).Scramble(seat, random)
		// A scrambled engine need only be fit to observe, so its legal actions are hidden.
		if err := t.compareSeat(seat, struct{ Reference[O, A] }{scrambled}, there); err != nil {
			return err
		}
	}
	if _, ok := t.engine.(sim.Resampler); !ok {
		return nil
	}
	// The case's own stream is left alone, so that a stored failure plays the same game.
	resampled := t.engine.Clone()
	resampled.(sim.Resampler).Resample(seat, &t.viewRandom)
	return t.compareSeat(seat, resampled, there)
}

// compareSeat words the first difference in what a seat observes or may play.
func (t *trial[O, A]) compareSeat(seat int, other Reference[O, A], there string) error {
	var obs O
	other.Observe(seat, &obs)
	mine, theirs := legalIn[A](t.engine, seat), legalIn[A](other, seat)
	isSame := same(&t.obs[seat], &obs)
	if isSame && (mine == nil || theirs == nil || reflect.DeepEqual(mine, theirs)) {
		return nil
	}
	c := engine.Comparison{Here: "in the engine", There: there, AnyOrder: true}
	if difference := c.Turns(turnOf(seat, &t.obs[seat], mine), turnOf(seat, &obs, theirs)); difference != "" {
		return errors.New(difference)
	} else if !isSame {
		return fmt.Errorf("seat %d observes %+v in the engine, but %+v %s", seat, t.obs[seat], obs, there)
	}
	return nil
}

// legalIn returns nil for an engine that lists no legal actions.
func legalIn[A any](e any, seat int) []A {
	if lister, ok := e.(sim.Lister[A]); ok {
		return lister.Legal(seat, nil)
	}
	return nil
}

func turnOf[O, A any](seat int, obs *O, legal []A) *engine.Turn {
	turn := &engine.Turn{Seat: seat, Observation: json.RawMessage(asJSON(obs))}
	for i := range legal {
		turn.Legal = append(turn.Legal, json.RawMessage(asJSON(&legal[i])))
	}
	return turn
}

func (t *trial[O, A]) inspectOutcome() error {
	info := &t.Game.Info
	outcomes := sim.NewOutcomes(2, info.Seats)
	out, other := &outcomes[0], &outcomes[1]
	t.engine.Outcome(out)
	for _, f := range t.followers {
		// Outcomes are reused, so an engine must write every field.
		other.Length, other.Ending = -1, -1
		for seat := range other.Seats {
			other.Seats[seat] = sim.SeatOutcome{Score: -1, Won: true, Fate: 255, Role: 255}
		}
		if f.Outcome(other); !reflect.DeepEqual(out, other) {
			here, there := outcomeDifference(info, out, other)
			return fmt.Errorf("%s in the engine, but %s in %s", here, there, f.name)
		}
	}
	if out.Length < 0 || out.Ending < 0 || out.Ending >= len(info.Endings) {
		return fmt.Errorf("the outcome %+v has a length or an ending that cannot be", *out)
	}
	for i, seat := range out.Seats {
		points := info.Points(seat.Score)
		if info.MinScore < info.MaxScore && (points < info.MinScore || points > info.MaxScore) {
			return fmt.Errorf("seat %d scores %v, outside the declared %v to %v", i, points, info.MinScore, info.MaxScore)
		}
		if int(seat.Fate) >= max(len(info.Fates), 1) || int(seat.Role) >= max(len(info.Roles), 1) {
			return fmt.Errorf("seat %d has a fate or a role that has no name: %+v", i, seat)
		}
	}
	if t.Outcome != nil {
		if err := t.Outcome(out); err != nil {
			return fmt.Errorf("the outcome %+v is wrong: %w", *out, err)
		}
	}
	return nil
}

// outcomeDifference words the first part in which two outcomes differ.
func outcomeDifference(info *sim.Info, a, b *sim.Outcome) (here, there string) {
	name := func(names []string, i int) string {
		if i >= 0 && i < len(names) {
			return names[i]
		}
		return fmt.Sprint("number ", i)
	}
	parts := func(out *sim.Outcome) (list []string) {
		for i, seat := range out.Seats {
			list = append(list, fmt.Sprintf("seat %d scores %v", i, info.Points(seat.Score)),
				fmt.Sprintf("seat %d %s", i, map[bool]string{true: "wins", false: "does not win"}[seat.Won]),
				fmt.Sprintf("seat %d's fate is %s", i, name(info.Fates, int(seat.Fate))),
				fmt.Sprintf("seat %d's role is %s", i, name(info.Roles, int(seat.Role))))
		}
		return append(list, "the ending is "+name(info.Endings, out.Ending), fmt.Sprint("the length is ", out.Length), fmt.Sprintf("the outcome is %+v", *out))
	}
	mine, theirs := parts(a), parts(b)
	at := 0
	for at < len(mine)-1 && mine[at] == theirs[at] {
		at++
	}
	return mine[at], theirs[at]
}

// same is lenient only about what JSON does not show, such as unexported working space.
func same[O any](a, b *O) bool {
	if reflect.DeepEqual(a, b) {
		return true
	}
	left, err := json.Marshal(a)
	return err == nil && string(left) != "{}" && string(left) == asJSON(b)
}

func sameJSON(a []byte, b string) bool {
	var left, right any
	return string(a) == b ||
		json.Unmarshal(a, &left) == nil && json.Unmarshal([]byte(b), &right) == nil && reflect.DeepEqual(left, right)
}

func asJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Sprintf("%+v", value)
	}
	return string(data)
}

func inWords(value any) string {
	if stringer, ok := value.(fmt.Stringer); ok {
		return stringer.String()
	}
	return asJSON(value)
}
