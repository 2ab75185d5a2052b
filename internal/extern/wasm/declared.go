package wasm

import (
	"errors"
	"regexp"
	"slices"

	"github.com/playout/playout/internal/botref"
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
	params              []botref.Param
}

var paramName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,63}$`)

func (in *instance) needSetup(what string) {
	if !in.settingUp {
		in.stop(sim.FaultTrap, "it declared %s in a turn: do so while it is set up", what)
	}
}

// declareParam answers with the preset where the given value is of the wrong type, so that setup goes on to declare
// the others, and the message can list them all.
func declareParam[T bool | int | float64](in *instance, args []uint64, preset T) T {
	in.needSetup("a parameter")
	p, name := in.program, string(in.read(args[0], unsigned(args[1])))
	switch {
	case !paramName.MatchString(name):
		in.stop(sim.FaultTrap, "it calls a parameter %s: use up to 64 letters, digits and underscores", textio.Quote(name))
	case slices.ContainsFunc(p.params, func(other botref.Param) bool { return other.Name == name }):
		in.stop(sim.FaultTrap, "it declares the parameter %s twice", name)
	case len(p.params) == maxParams:
		in.stop(sim.FaultTrap, "it has more than %d parameters", maxParams)
	}
	param := botref.Param{Name: name, Value: preset}
	p.params = append(p.params, param)
	value, _ := botref.Ref{Params: p.Params}.Value(param)
	return value.(T)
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
	var err error
	p.params, err = botref.Ref{Params: p.Params}.Assign(p.params)
	return err
}
