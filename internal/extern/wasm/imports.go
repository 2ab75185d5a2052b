package wasm

import (
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/playout/playout/internal/extern/wasm/meter"
	"github.com/playout/playout/sim"
)

// importModule is where a module finds Playout's functions. Its name carries the ABI's version.
var importModule = fmt.Sprint("playout_v", ABI)

// importFuel is what each call of an import costs, besides the memory that it reads or writes.
const importFuel = 100

// A hostFunction can be imported. Its signature has a letter for each parameter and result: i for i32, I for i64 and F
// for f64. Results overwrite the parameters in args.
type hostFunction struct {
	params, results string
	run             func(in *instance, args []uint64)
}

var playoutFunctions = map[string]hostFunction{
	"observation": {"iii", "", func(in *instance, args []uint64) { in.declareRecord(&in.program.observation, args) }},
	"action":      {"iii", "", func(in *instance, args []uint64) { in.declareRecord(&in.program.action, args) }},
	"param_int":   {"iiI", "I", func(in *instance, args []uint64) { args[0] = uint64(declareParam(in, args, int(args[2]))) }},
	"param_float": {"iiF", "F", func(in *instance, args []uint64) {
		args[0] = api.EncodeF64(declareParam(in, args, api.DecodeF64(args[2])))
	}},
	"param_bool": {"iii", "i", func(in *instance, args []uint64) {
		value := declareParam(in, args, uint32(args[2]) != 0)
		if args[0] = 0; value {
			args[0] = 1
		}
	}},
	"print": {"ii", "", func(in *instance, args []uint64) { in.print(in.read(args[0], unsigned(args[1]))) }},
	"count": {"iiF", "", func(in *instance, args []uint64) {
		in.count(in.read(args[0], unsigned(args[1])), api.DecodeF64(args[2]))
	}},
	"seat": {"", "i", func(in *instance, args []uint64) {
		in.needGame("its seat")
		args[0] = uint64(in.seat)
	}},
	"random": {"ii", "", func(in *instance, args []uint64) {
		in.needGame("random numbers")
		in.fillRandom(in.write(args[0], 8*unsigned(args[1])))
	}},
}

var meterFunctions = map[string]hostFunction{
	meter.Refuel: {"I", "I", func(in *instance, args []uint64) { args[0] = uint64(in.refuel(int64(args[0]))) }},
	meter.Grow: {"i", "i", func(in *instance, args []uint64) {
		in.charge(importFuel)
		args[0] = api.EncodeI32(in.grow(uint32(args[0])))
	}},
	meter.Overflow: {"", "", func(in *instance, _ []uint64) { in.stop(sim.FaultTrap, "it trapped: stack overflow") }},
}

// unsigned reads an i32 argument, whose upper half may hold anything.
func unsigned(arg uint64) uint64 { return uint64(uint32(arg)) }

func (in *instance) needGame(what string) {
	if in.settingUp {
		in.stop(sim.FaultTrap, "it asked for %s while it was set up, which happens once for all games: ask in a turn", what)
	}
}

func (in *instance) fillRandom(part []byte) {
	random := in.random
	for ; len(part) >= 8; part = part[8:] {
		binary.LittleEndian.PutUint64(part, random.Uint64())
	}
	if len(part) > 0 {
		copy(part, binary.LittleEndian.AppendUint64(nil, random.Uint64()))
	}
	in.random = random
}

func valueTypes(letters string) []api.ValueType {
	return []byte(strings.NewReplacer("i", string(rune(meter.I32)), "I", string(rune(meter.I64)), "F", string(rune(meter.F64))).Replace(letters))
}

func letters(types []byte) string {
	return strings.Map(func(t rune) rune {
		if letter, ok := map[rune]rune{meter.I32: 'i', meter.I64: 'I', meter.F64: 'F'}[t]; ok {
			return letter
		}
		return '?'
	}, string(types))
}

// provideImports gives the runtime the functions that the module imports, and refuses a module that wants others.
func (p *Program) provideImports(ctx context.Context) error {
	modules := map[string]map[string]hostFunction{meter.HostModule: meterFunctions, importModule: {}, wasiModule: {}}
	for _, wanted := range p.module.Imports {
		function, err := findImport(wanted)
		if err != nil {
			return err
		}
		modules[wanted.Module][wanted.Name] = hostFunction{function.params, function.results, func(in *instance, args []uint64) {
			in.charge(importFuel)
			function.run(in, args)
		}}
	}
	if p.Sample != nil {
		ctx = experimental.WithFunctionListenerFactory(ctx, experimental.FunctionListenerFactoryFunc(
			func(definition api.FunctionDefinition) experimental.FunctionListener {
				if definition.Name() != meter.Refuel {
					return nil
				}
				return experimental.FunctionListenerFunc(noteStack)
			}))
	}
	for name, functions := range modules {
		builder := p.runtime.NewHostModuleBuilder(name)
		for name, function := range functions {
			run := api.GoFunc(func(ctx context.Context, args []uint64) { function.run(ctx.(*instance), args) })
			builder.NewFunctionBuilder().WithGoFunction(run, valueTypes(function.params), valueTypes(function.results)).Export(name)
		}
		if _, err := builder.Instantiate(ctx); err != nil {
			return err
		}
	}
	return nil
}

func findImport(wanted meter.Import) (function hostFunction, err error) {
	params, results, found := letters(wanted.Params), letters(wanted.Results), false
	switch {
	case wanted.Module == importModule:
		function, found = playoutFunctions[wanted.Name]
	case wanted.Module == wasiModule:
		if function, found = wasiFunctions[wanted.Name]; !found && !strings.Contains(params, "?") {
			function, found = wasiStub(params, errnoNotSupported), true
		}
	case strings.HasPrefix(wanted.Module, "playout_v"):
		return function, fmt.Errorf("it imports from %q, and this playout has version %d of that interface: use a later playout", wanted.Module, ABI)
	}
	if !found {
		return function, fmt.Errorf("it imports %q from %q, and a bot has only WASI and these from %q: %s",
			wanted.Name, wanted.Module, importModule, strings.Join(slices.Sorted(maps.Keys(playoutFunctions)), ", "))
	}
	if params != function.params || results != function.results {
		return function, fmt.Errorf("it imports %q from %q with the wrong types of parameters or result", wanted.Name, wanted.Module)
	}
	return function, nil
}
