package fuzz

import (
	"encoding/json"
	"fmt"
	"reflect"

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
		return fmt.Errorf("the acting seats are %b, in a game of %d", acting, t.Game.Seats)
	}
	for _, f := range t.followers {
		if other := f.Acting(); other != acting {
			return fmt.Errorf("the acting seats are %b, but %s has %b", acting, f.name, other)
		}
	}
	for ; acting != 0; acting = acting.Rest() {
		if err := t.inspectSeat(acting.First(), random); err != nil {
			return fmt.Errorf("seat %d %w", acting.First(), err)
		}
	}
	return nil
}

func (t *trial[O, A]) checkInvariants() error {
	for _, engine := range []any{t.engine, t.Reference} {
		if checker, ok := engine.(Checker); ok {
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
		var other O
		if f.Observe(seat, &other); !same(obs, &other) {
			return fmt.Errorf("observes %s, but in %s %s", asJSON(obs), f.name, asJSON(&other))
		}
	}
	if err := t.inspectViews(seat); err != nil {
		return err
	}
	if random.Below(4) != 0 {
		return nil
	}
	if fast, ok := any(obs).(interface{ AppendJSON([]byte) []byte }); ok && !sameJSON(fast.AppendJSON(nil), asJSON(obs)) {
		return fmt.Errorf("observes %s, but AppendJSON writes %s", asJSON(obs), fast.AppendJSON(nil))
	}
	if _, ok := t.engine.(Scrambler); ok {
		var other O
		scrambled := t.engine.Clone()
		scrambled.(Scrambler).Scramble(seat, random)
		if scrambled.Observe(seat, &other); !same(obs, &other) {
			return fmt.Errorf("observes %s, but %s when only hidden state changes", asJSON(obs), asJSON(&other))
		}
	}
	return nil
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
			return fmt.Errorf("the outcome is %+v, but in %s %+v", *out, f.name, *other)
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
