package extern

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// A declaration is the long form of a parameter in a bot's answer to the greeting. The short form is its default alone.
type declaration struct {
	Default json.RawMessage   `json:"default"`
	Real    bool              `json:"real"` // for a language that writes 1.0 as 1
	Choices []json.RawMessage `json:"choices"`
	Min     float64           `json:"min"`
	Max     float64           `json:"max"`
	Log     bool              `json:"log"`
}

// readParams returns the parameters that a bot declares, in order of name.
func readParams(text json.RawMessage) (params []sim.Param, err error) {
	var declared map[string]json.RawMessage
	if text != nil && json.Unmarshal(text, &declared) != nil {
		return nil, errors.New(`its "params" must be an object of names and defaults, such as {"risk":0.4}`)
	}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		param, err := readParam(declared[name])
		if err != nil {
			return nil, fmt.Errorf("it declares the parameter %s wrongly: %w", textio.Quote(name), err)
		}
		param.Name = name
		params = append(params, param)
	}
	return params, nil
}

func readParam(text json.RawMessage) (p sim.Param, err error) {
	d := declaration{Default: text}
	if bytes.HasPrefix(text, []byte("{")) {
		d.Default = nil
		if err := textio.DecodeJSON(text, &d); err != nil {
			return p, err
		}
	}
	p = sim.Param{Min: d.Min, Max: d.Max, Log: d.Log}
	if p.Default, err = readValue(d.Default, d.Real); err != nil {
		return p, err
	}
	if p.Value = p.Default; d.Min > d.Max || d.Log && d.Min <= 0 {
		return p, errors.New("its range must go upward, and on a log scale start above 0")
	}
	_, isReal := p.Default.(float64)
	for _, text := range d.Choices {
		choice, err := readValue(text, isReal)
		if err != nil || fmt.Sprintf("%T", choice) != fmt.Sprintf("%T", p.Default) {
			return p, fmt.Errorf("the choice %s is not of the type of its default", textio.Quote(string(text)))
		}
		p.Choices = append(p.Choices, choice)
	}
	return p, nil
}

// readValue takes a number without a point or an exponent for a whole one, unless it is said to be real.
func readValue(text json.RawMessage, isReal bool) (value any, err error) {
	_ = json.Unmarshal(text, &value)
	switch value.(type) {
	case bool, string:
		return value, nil
	case float64:
		if whole := 0; !isReal && json.Unmarshal(text, &whole) == nil {
			return whole, nil
		}
		return value, nil
	}
	return nil, errors.New("its default must be a number, a string, true or false")
}

// encodeParams writes each parameter's value under its name. It writes nothing for none.
func encodeParams(params []sim.Param) json.RawMessage {
	if len(params) == 0 {
		return nil
	}
	values := map[string]any{}
	for _, p := range params {
		values[p.Name] = p.Value
	}
	text, _ := json.Marshal(values) // they are finite numbers, strings and bools
	return text
}
