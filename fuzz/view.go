package fuzz

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// A viewCheck holds a flat view to its contract, and to the observation's JSON.
type viewCheck[O, A any] struct {
	*sim.View[O, A]
	seen map[string]string // the JSON that each record has stood for
}

func newViewCheck[O, A any](view *sim.View[O, A]) *viewCheck[O, A] {
	return &viewCheck[O, A]{view, map[string]string{}}
}

// inspectViews checks the plain view or the full one, now and then, since that costs as much as many steps.
func (t *trial[O, A]) inspectViews(seat int) error {
	if t.Game.View == nil || t.viewRandom.Below(16) != 0 {
		return nil
	}
	viewer, full := t.engine.(sim.FullViewer[O])
	var obs O
	if full = full && t.viewRandom.Below(2) == 0; full {
		viewer.ObserveAll(seat, &obs)
	} else {
		t.engine.Observe(seat, &obs)
	}
	if t.views[full] == nil {
		t.views[full] = newViewCheck(t.Game.View(full))
	}
	return t.views[full].check(&obs, &t.viewRandom)
}

func (c *viewCheck[O, A]) check(obs *O, random *rng.Stream) error {
	for _, check := range []func(*O, *rng.Stream) error{c.checkEncode, c.checkDecode, c.checkDiscrete} {
		if err := check(obs, random); err != nil {
			return fmt.Errorf("observes %s, but in the flat view %w", asJSON(obs), err)
		}
	}
	return nil
}

// fill calls write on zeros and on ones, each with a byte to spare. Both must give the same, and spare that byte.
func fill(size int, write func(record []byte)) ([]byte, error) {
	clean, dirty := make([]byte, size+1), bytes.Repeat([]byte{0xff}, size+1)
	write(clean)
	write(dirty)
	if clean[size] != 0 || dirty[size] != 0xff || !bytes.Equal(clean[:size], dirty[:size]) {
		return nil, fmt.Errorf("does not overwrite exactly its %d bytes", size)
	}
	return clean[:size], nil
}

func (c *viewCheck[O, A]) checkEncode(obs *O, _ *rng.Stream) error {
	layout := &c.Observation
	record, err := fill(layout.Size, func(record []byte) { c.Encode(obs, record) })
	if err != nil {
		return fmt.Errorf("the encoder %w", err)
	}
	if err := layout.Check(record); err != nil {
		return err
	}
	text := asJSON(obs)
	if earlier, found := c.seen[string(record)]; found && earlier != text {
		return fmt.Errorf("the same record stands for %s", earlier)
	}
	c.seen[string(record)] = text

	var keys map[string]any
	_ = json.Unmarshal([]byte(text), &keys) // an observation that is no object has no keys to compare
	unused := slices.Clone(record)
	for i := range layout.Fields {
		field := &layout.Fields[i]
		used := field.Len()
		if field.Count != "" {
			used = used / field.Shape[0] * int(layout.Field(field.Count).Get(record, 0))
		}
		clear(unused[field.Offset:][:used*field.Type.Size()])
		if err := compareField(field, used, record, keys[field.Name]); err != nil {
			return err
		}
	}
	if at := slices.IndexFunc(unused, func(b byte) bool { return b != 0 }); at >= 0 {
		return fmt.Errorf("byte %d is between fields or past the end of a list, and is not 0", at)
	}
	return nil
}

// compareField holds a field to the JSON value of the same name, if that is made of numbers, truth values and the
// field's names.
func compareField(field *sim.Field, used int, record []byte, value any) error {
	want, ok := appendNumbers(nil, value, field)
	if !ok || field.Rows != nil && len(want) != used {
		return nil
	}
	got := make([]float64, used)
	for i := range got {
		got[i] = field.Get(record, i)
	}
	if !slices.Equal(got, want) {
		return fmt.Errorf("%s is %v", field.Name, got)
	}
	return nil
}

func appendNumbers(numbers []float64, value any, field *sim.Field) (_ []float64, ok bool) {
	switch value := value.(type) {
	case float64:
		if field.Type == sim.Float32 {
			value = float64(float32(value))
		}
		return append(numbers, value), true
	case bool:
		if value {
			return append(numbers, 1), true
		}
		return append(numbers, 0), true
	case string:
		return append(numbers, float64(slices.Index(field.Values, value))), field.Values != nil
	case []any:
		for _, item := range value {
			if numbers, ok = appendNumbers(numbers, item, field); !ok {
				return nil, false
			}
		}
		return numbers, true
	}
	return nil, false
}

// checkDecode tries a record of small numbers, since nearly every record of large ones is bad.
func (c *viewCheck[O, A]) checkDecode(_ *O, random *rng.Stream) error {
	record, bound := make([]byte, c.Action.Size), rng.Pick(random, []int{2, 4, 12, 256})
	for i := range record {
		record[i] = byte(random.Below(bound))
	}
	if _, err := c.Decode(record); err == nil {
		if err := c.Action.Check(record); err != nil {
			return fmt.Errorf("the action %v is taken, although %w", record, err)
		}
	}
	return nil
}

func (c *viewCheck[O, A]) checkDiscrete(obs *O, random *rng.Stream) error {
	if c.Discrete == nil || c.Discrete.Mask == nil {
		return nil
	}
	mask, err := fill(c.Discrete.Count, func(mask []byte) { c.Discrete.Mask(obs, mask) })
	if err != nil {
		return fmt.Errorf("the mask %w", err)
	}
	if len(mask) == 0 || slices.Max(mask) != 1 {
		return errors.New("the mask must be made of 0 and 1, and allow at least one action")
	}
	a, b := random.Below(len(mask)), random.Below(len(mask))
	first, second := asJSON(c.Discrete.Action(obs, a)), asJSON(c.Discrete.Action(obs, b))
	if a != b && mask[a] == 1 && mask[b] == 1 && first == second {
		return fmt.Errorf("the legal numbers %d and %d both stand for %s", a, b, first)
	}
	return nil
}
