package gym

import (
	"fmt"
	"slices"
	"sync"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/doom"
)

// A layout is what the engines of one game share.
type layout struct {
	settings doom.Settings
	fields   []field // of the observation
	planes   []plane
	stack    int
	omitted  doom.Planes
	scratch  sync.Pool // of *drawing: one for each engine would not stay in the cache
}

// NewGame returns the game with the flat view that the options choose.
func NewGame(settings doom.Settings, options Options) (*doom.Game, error) {
	game, err := doom.NewGame(settings)
	if err == nil {
		err = options.Check(&settings)
	}
	if err != nil || !options.Gymnasium {
		return game, err
	}
	l := &layout{settings: settings, stack: max(options.Stack, 1), scratch: sync.Pool{New: func() any { return new(drawing) }}}
	if settings.Sense == doom.SenseFrame {
		l.planes, l.omitted = planesOf(&options)
	}
	l.fields = fieldsOf(&settings, &options, l.planes)
	newEnv := game.NewEngine
	game.NewEngine = func() sim.Engine[doom.Observation, doom.Buttons] {
		return &engine{Env: newEnv().(*doom.Env), layout: l}
	}
	game.View, game.Loop = l.view, nil
	return game, nil
}

func declare(l *sim.Layout, fields []field) {
	for _, f := range fields {
		declared := sim.Field{Name: f.Name, Type: fieldTypes[f.Type], Shape: f.Shape, Doc: f.doc}
		if f.Low != nil {
			declared.Min, declared.Max = slices.Min(f.Low), slices.Max(f.High)
		}
		l.Add(declared)
	}
}

// view is the same for a bot that takes the full view, of which this layout has nothing.
func (l *layout) view(bool) *sim.View[doom.Observation, doom.Buttons] {
	v, buttons := new(sim.View[doom.Observation, doom.Buttons]), l.settings.Buttons
	declare(&v.Observation, l.fields)
	v.Encode = func(obs *doom.Observation, record []byte) {
		clear(record[:v.Observation.Size])
		e := obs.Source.(*engine)
		e.rows = e.rows[:0]
		for i := range v.Observation.Fields {
			f := &v.Observation.Fields[i]
			e.rows = append(e.rows, record[f.Offset:][:f.Len()*f.Type.Size()])
		}
		e.write(e.rows)
	}
	names := make([]string, len(buttons))
	for i, button := range buttons {
		names[i] = button.String()
	}
	v.Action.Add(sim.Field{Name: "buttons", Type: sim.Bool, Shape: []int{len(buttons)}, Rows: names, Doc: "the buttons to hold down"})
	v.Decode = func(record []byte) (held doom.Buttons, err error) {
		for i, button := range buttons {
			if record[i] > 1 {
				return 0, v.Action.Check(record)
			}
			held |= button * doom.Buttons(record[i])
		}
		return held, nil
	}
	choices := append([]doom.Buttons{0}, buttons...)
	v.Discrete = &sim.Discrete[doom.Observation, doom.Buttons]{
		Count: len(choices), Doc: "0 presses nothing, and the others one each of " + buttons.String(),
		Action: func(_ *doom.Observation, number int) doom.Buttons { return choices[number] },
	}
	return v
}

// An engine is an Env that remembers its last frames, and writes its own fields.
type engine struct {
	*doom.Env
	*layout
	obs  doom.Observation
	rows [][]byte
	history
}

func (e *engine) Reset(seed, game uint64) {
	e.Env.Reset(seed, game)
	e.forget()
}

func (e *engine) UnmarshalBinary(data []byte) error {
	err := e.Env.UnmarshalBinary(data)
	if err == nil {
		e.forget()
	}
	return err
}

func (e *engine) Apply(actions []doom.Buttons) {
	if e.stack > 1 {
		e.remember()
	}
	e.Env.Apply(actions)
	e.isCurrent = false
}

func (e *engine) Observe(seat int, obs *doom.Observation) {
	e.Env.Observe(seat, obs)
	obs.Source = e
}

func (e *engine) ObserveAll(seat int, obs *doom.Observation) {
	e.Env.ObserveAll(seat, obs)
	obs.Source = e
}

func (e *engine) Clone() sim.Engine[doom.Observation, doom.Buttons] {
	twin := &engine{Env: e.Copy(), layout: e.layout, history: e.history}
	twin.frames = slices.Clone(e.frames)
	return twin
}

// details is what a client needs beyond the fields of the view.
type details struct {
	Buttons []int    `json:"button_bits"` // of the available buttons, in order
	Kinds   []string `json:"kinds"`
	Endings []string `json:"endings"`
	Fields  []field  `json:"fields"`
}

// Describe implements serve.Native.
func (e *engine) Describe() ([]sim.Field, any) {
	d := details{Kinds: doom.KindNames(), Fields: e.fields}
	for _, button := range e.settings.Buttons {
		d.Buttons = append(d.Buttons, int(button))
	}
	for ending := range doom.Truncated + 1 {
		d.Endings = append(d.Endings, ending.String())
	}
	var info sim.Layout
	declare(&info, infoFields)
	return info.Fields, d
}

// WriteFields implements serve.Native.
func (e *engine) WriteFields(rows [][]byte) {
	e.write(rows[len(infoFields):])
	for i := range infoFields {
		infoFields[i].put(rows[i], e)
	}
}

func (e *engine) write(rows [][]byte) {
	if e.settings.Sense == doom.SenseRays {
		e.Env.Observe(0, &e.obs)
	} else {
		e.Variables(&e.obs)
	}
	numbers := len(e.fields) - len(e.planes)
	for i := range numbers {
		e.fields[i].put(rows[i], e)
	}
	if len(e.planes) > 0 {
		e.writePlanes(rows[numbers:])
	}
}

// Photograph implements serve.Camera.
func (e *engine) Photograph(width, height int) ([]byte, error) {
	if max(width, height) > doom.MaxFrameSide {
		return nil, fmt.Errorf("the sides of a frame must be from 1 to %d", doom.MaxFrameSide)
	}
	var frame doom.Frame
	e.Render(&frame, width, height)
	return frame.RGB, nil
}
