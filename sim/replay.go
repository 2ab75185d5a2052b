package sim

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
)

// ReplayFormat is the version of a Replay's JSON.
const ReplayFormat = 1

// A Replay is the record of one game.
type Replay struct {
	Format  int          `json:"format"`
	Game    string       `json:"game"`
	Variant string       `json:"variant"`
	Rules   int          `json:"rules"`
	Seed    uint64       `json:"seed"`
	Number  uint64       `json:"game_number"`
	Deal    Scene        `json:"deal"`
	Steps   []Step       `json:"steps"`
	Ending  string       `json:"ending"` // empty if a panic cut the game short
	Length  int          `json:"length"`
	Seats   []ReplaySeat `json:"seats"`

	StepName   string `json:"step_name"`
	LengthUnit string `json:"length_unit"`
}

// A Scene is what the deal or a step did.
type Scene struct {
	Events []Event `json:"events"`
	// Data is the deal, where the engine is a Dealer.
	Data json.RawMessage `json:"data,omitempty"`
	// Paint draws the true state afterwards as SVG. It is nil unless the engine is a Painter.
	Paint func() string `json:"-"`
	// Rasterize draws it in pixels. It is nil unless the engine is a Rasterizer.
	Rasterize func() *image.RGBA `json:"-"`
}

// A Step is one Apply: what the acting seats chose, and what came of it. Steps count from 1.
type Step struct {
	Number int    `json:"step"`
	Turns  []Turn `json:"turns"`
	// Opening says that the choices were made at random, and not by the bots.
	Opening bool `json:"opening,omitempty"`
	Scene
}

// A Turn is one seat's choice.
type Turn struct {
	Seat        int             `json:"seat"`
	Observation json.RawMessage `json:"observation"` // null once a replay holds 128 MB of them
	Action      json.RawMessage `json:"action"`
	Printed     string          `json:"printed,omitempty"` // what a bot in another process printed
	Fault       *Fault          `json:"fault,omitempty"`   // why it forfeited instead of choosing
	Counts      *Counts         `json:"counts,omitempty"`  // what the bot counted as it chose

	// The observation and the action in words.
	Knew string `json:"-"`
	Did  string `json:"-"`
}

// A ReplaySeat is how a replayed game ended for one seat.
type ReplaySeat struct {
	Bot    string  `json:"bot"`
	Score  float64 `json:"score"`
	Won    bool    `json:"won"`
	Fate   string  `json:"fate,omitempty"`
	Role   string  `json:"role,omitempty"`
	Fault  *Fault  `json:"fault,omitempty"`
	Counts *Counts `json:"counts,omitempty"`
}

func (a *arena[O, A]) Replay(ctx context.Context, seed, game uint64, seating []int) (*Replay, error) {
	if err := a.checkSeating(seating); err != nil {
		return nil, err
	}
	b, out := newBatcher(a), NewOutcomes(1, a.game.Seats)
	b.grow(1)
	b.recorder = newRecorder(a, b.flights[0].engine, seed, game, seating)
	if err := b.sit(seating); err != nil {
		return nil, err
	}
	_, err := b.wave(ctx, seed, game, out)
	if err == nil {
		b.recorder.finish(&out[0])
	}
	err = errors.Join(err, b.Close())
	if b.recorder.err != nil {
		return nil, b.recorder.err
	}
	return b.recorder.replay, err
}

// describe gives an observation or action as JSON and in words.
func describe[V any](value *V) (json.RawMessage, string, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, "", fmt.Errorf("cannot record a %T: %w", *value, err)
	}
	if stringer, ok := any(value).(fmt.Stringer); ok {
		return data, stringer.String(), nil
	}
	return data, fmt.Sprintf("%+v", *value), nil
}

// A recorder collects what an engine tells while a game is replayed. The nil recorder takes no notes.
type recorder[O, A any] struct {
	info     *Info
	openings int
	engine   Engine[O, A]
	replay   *Replay
	events   []Event
	turns    []Turn // of the step under way
	kept     int    // bytes of observations
	err      error
}

// maxKeptObservations bounds a replay's memory, in bytes, where observations are pictures. Later ones are null in JSON.
const maxKeptObservations = 128 << 20

func newRecorder[O, A any](a *arena[O, A], engine Engine[O, A], seed, game uint64, seating []int) *recorder[O, A] {
	info := a.Info()
	r := &recorder[O, A]{info: info, openings: a.game.Openings, engine: engine, replay: &Replay{
		Format: ReplayFormat, Game: info.Name, Variant: info.Variant, Rules: info.Rules, Seed: seed, Number: game,
		Steps: []Step{}, StepName: info.stepName(), LengthUnit: info.lengthUnit(),
	}}
	for _, entrant := range seating {
		r.replay.Seats = append(r.replay.Seats, ReplaySeat{Bot: a.entrants[entrant].Name})
	}
	if narrator, ok := engine.(Narrator); ok {
		narrator.Narrate(func(event Event) { r.events = append(r.events, event) })
	}
	return r
}

// scene takes the events since the last scene. It keeps a copy of the state, so that only a replay that is drawn pays
// for its pictures.
func (r *recorder[O, A]) scene() Scene {
	scene := Scene{Events: append([]Event{}, r.events...)}
	r.events = r.events[:0]
	if _, ok := r.engine.(Painter); ok {
		painter := r.engine.Clone().(Painter)
		scene.Paint = painter.Paint
		if rasterizer, ok := painter.(Rasterizer); ok {
			scene.Rasterize = rasterizer.Rasterize
		}
	}
	return scene
}

func (r *recorder[O, A]) dealt() {
	if r == nil {
		return
	}
	r.replay.Deal = r.scene()
	if dealer, ok := r.engine.(Dealer); ok {
		r.replay.Deal.Data, r.err = json.Marshal(dealer.Deal())
	}
}

func (r *recorder[O, A]) observed(seat int, obs *O) {
	if r != nil {
		data, words, err := describe(obs)
		if r.kept += len(data); r.kept > maxKeptObservations {
			data = nil
		}
		r.turns, r.err = append(r.turns, Turn{Seat: seat, Observation: data, Knew: words}), cmp.Or(r.err, err)
	}
}

func (r *recorder[O, A]) heard(seat int, printed string) {
	if r == nil {
		return
	}
	for i := range r.turns {
		if r.turns[i].Seat == seat {
			r.turns[i].Printed = printed
		}
	}
}

func (r *recorder[O, A]) chose(actions []A, faults []*Fault) {
	if r == nil {
		return
	}
	for i := range r.turns {
		turn := &r.turns[i]
		if turn.Fault = faults[turn.Seat]; turn.Fault == nil {
			data, words, err := describe(&actions[turn.Seat])
			turn.Action, turn.Did, r.err = data, words, cmp.Or(r.err, err)
		}
	}
}

func (r *recorder[O, A]) endStep() {
	if r != nil {
		step := Step{Number: len(r.replay.Steps) + 1, Turns: r.turns, Opening: len(r.replay.Steps) < r.openings, Scene: r.scene()}
		for i := 0; step.Opening && i < len(step.Turns); i++ {
			step.Turns[i].Did += " (a random opening)"
		}
		r.replay.Steps = append(r.replay.Steps, step)
		r.turns = nil
	}
}

func (r *recorder[O, A]) finish(out *Outcome) {
	r.replay.Ending, r.replay.Length = r.info.Endings[out.Ending], out.Length
	for i, seat := range out.Seats {
		to := &r.replay.Seats[i]
		to.Score, to.Won, to.Fault, to.Counts = r.info.Points(seat.Score), seat.Won, seat.Fault, seat.Counts
		if len(r.info.Fates) > 0 {
			to.Fate = r.info.Fates[seat.Fate]
		}
		if len(r.info.Roles) > 0 {
			to.Role = r.info.Roles[seat.Role]
		}
	}
}
