package wasm

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

const (
	maxParams      = 1000
	maxDescription = 1 << 16
)

// declared is what a module tells Playout while it is set up.
type declared struct {
	observation, action record
	params              []param
}

type param struct {
	name   string
	kind   *paramKind
	preset uint64
}

// A paramKind reads and writes the values of a type, as WebAssembly passes them.
type paramKind struct {
	name   string
	parse  func(text string) (value uint64, ok bool)
	format func(value uint64) string
}

var (
	intParam = &paramKind{"a whole number", func(text string) (uint64, bool) {
		value, err := strconv.ParseInt(text, 10, 64)
		return uint64(value), err == nil
	}, func(value uint64) string { return fmt.Sprint(int64(value)) }}

	floatParam = &paramKind{"a number", func(text string) (uint64, bool) {
		value, err := strconv.ParseFloat(text, 64)
		return math.Float64bits(value), err == nil && !math.IsNaN(value)
	}, func(value uint64) string { return fmt.Sprint(math.Float64frombits(value)) }}

	boolParam = &paramKind{"true or false", func(text string) (uint64, bool) {
		value, err := strconv.ParseBool(strings.ToLower(text))
		if value {
			return 1, true
		}
		return 0, err == nil
	}, func(value uint64) string { return fmt.Sprint(uint32(value) != 0) }}
)

var paramName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,63}$`)

func (in *instance) needSetup(what string) {
	if !in.settingUp {
		in.stop(sim.FaultTrap, "it declared %s in a turn: do so while it is set up", what)
	}
}

// declareParam answers with the default where the given value is of the wrong type, so that setup goes on to declare
// the others, and the message can list them all.
func (in *instance) declareParam(kind *paramKind, args []uint64) {
	in.needSetup("a parameter")
	p, name := in.program, string(in.read(args[0], unsigned(args[1])))
	switch at := slices.IndexFunc(p.params, func(other param) bool { return other.name == name }); {
	case !paramName.MatchString(name):
		in.stop(sim.FaultTrap, "it calls a parameter %s: use up to 64 letters, digits and underscores", textio.Quote(name))
	case at >= 0:
		in.stop(sim.FaultTrap, "it declares the parameter %s twice", name)
	case len(p.params) == maxParams:
		in.stop(sim.FaultTrap, "it has more than %d parameters", maxParams)
	}
	p.params, args[0] = append(p.params, param{name, kind, args[2]}), args[2]
	if text, given := p.Params[name]; given {
		if value, ok := kind.parse(text); ok {
			args[0] = value
		}
	}
}

func (in *instance) declareRecord(r *record, args []uint64) {
	in.needSetup("a record")
	layout, err := parseLayout(string(in.read(args[1], unsigned(args[2]))))
	if err != nil {
		in.stop(sim.FaultTrap, "it describes a record wrongly: %v", err)
	}
	in.read(args[0], uint64(layout.Size))
	*r = record{layout, int(uint32(args[0]))}
}

func (p *Program) checkDeclared() error {
	if p.observation.Layout == nil || p.action.Layout == nil {
		return errors.New("its function playout_setup must call the imports observation and action")
	}
	var known []string
	for _, declared := range p.params {
		known = append(known, fmt.Sprintf("%s (%s, now %s)", declared.name, declared.kind.name, declared.kind.format(declared.preset)))
	}
	choices := "it has none"
	if known != nil {
		choices = "it has " + strings.Join(known, ", ")
	}
	for _, name := range slices.Sorted(maps.Keys(p.Params)) {
		at := slices.IndexFunc(p.params, func(declared param) bool { return declared.name == name })
		if at < 0 {
			return fmt.Errorf("unknown parameter %s: %s", textio.Quote(name), choices)
		}
		if _, ok := p.params[at].kind.parse(p.Params[name]); !ok {
			return fmt.Errorf("parameter %s cannot be %s: %s", name, textio.Quote(p.Params[name]), choices)
		}
	}
	return nil
}
