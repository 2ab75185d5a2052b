// Package wasm runs WebAssembly bots in this process, as docs/wasm-abi.md lays down.
//
// A module is metered, compiled by wazero and set up once. Its state then is the snapshot from which every game starts.
// Each seat has an instance, and between games only the memory that the last one wrote is copied back.
package wasm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern/wasm/meter"
	"github.com/playout/playout/internal/extern/wasm/symbols"
	"github.com/playout/playout/rng"
)

// ABI is the version of the interface between Playout and a module.
const ABI = 1

// The limits that hold unless Options set others.
const (
	DefaultFuel      = 1_000_000_000
	DefaultMaxMemory = 256 << 20
)

// minSetupFuel lets a language's runtime start, and a bot fill its tables, however little a turn may use.
var minSetupFuel int64 = 5 * DefaultFuel

const (
	exportInitialize = "_initialize"
	exportSetup      = "playout_setup"
	exportAct        = "playout_act"
)

// Options are the terms on which a module plays.
type Options struct {
	Fuel      uint64 // for each turn
	MaxMemory uint64 // in bytes, for each seat
	Params    []botref.Assignment
	CacheDir  string // for machine code; none is kept if it is empty
	// Sample, if set, is told now and then where the bot is, innermost frame first, and the fuel that this stands for.
	// Workers call it at the same time.
	Sample func(stack []symbols.Frame, fuel int64)
}

// A Program is a module that has been set up. It is safe for concurrent use.
type Program struct {
	Options
	fuel int64
	code
	declared
	snapshot []byte   // the module's memory after setup
	globals  []uint64 // its mutable globals then
	slept    uint64
}

// code is the part of a program that its parameters do not change.
type code struct {
	module   *meter.Module
	metered  *meter.Metered
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
	symbols  *symbols.Table
}

// Load compiles a module and sets it up. The memory that it holds is freed with it, by the garbage collector.
func Load(ctx context.Context, binary []byte, options Options) (*Program, error) {
	options.MaxMemory = min(cmp.Or(options.MaxMemory, DefaultMaxMemory), meter.MaxMemory)
	p := &Program{Options: options, fuel: int64(min(cmp.Or(options.Fuel, DefaultFuel), math.MaxInt64/2))}
	if err := p.compile(ctx, binary); err != nil {
		return nil, fmt.Errorf("the module cannot be used: %w", err)
	}
	if err := p.setUp(ctx); err != nil {
		return nil, errors.Join(err, p.runtime.Close(ctx))
	}
	return p, nil
}

func (p *Program) compile(ctx context.Context, binary []byte) (err error) {
	if p.module, err = meter.Parse(binary); err != nil {
		return err
	}
	for _, name := range []string{exportSetup, exportAct} {
		if !p.module.Exports(name) {
			return fmt.Errorf("it does not export the function %s: start from the code that the command bot new writes", name)
		}
	}
	p.symbols = symbols.New(p.module)
	p.metered, err = meter.Rewrite(ctx, p.module, meter.Options{
		Entries:   []string{exportInitialize, exportSetup, exportAct},
		MaxMemory: uint32(p.MaxMemory), CheckEveryBlock: p.Sample != nil,
	})
	if err != nil {
		return err
	}
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2)
	if p.CacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(p.CacheDir)
		if err != nil {
			return err
		}
		config = config.WithCompilationCache(cache)
	}
	p.runtime = wazero.NewRuntimeWithConfig(ctx, config)
	if err := p.provideImports(ctx); err != nil {
		return err
	}
	p.compiled, err = compileModule(ctx, p.runtime, p.metered.Binary)
	return err
}

// compileModule keeps a module that trips wazero's compiler from ending the process.
func compileModule(ctx context.Context, runtime wazero.Runtime, binary []byte) (_ wazero.CompiledModule, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("it cannot be compiled: %v", value)
		}
	}()
	return runtime.CompileModule(ctx, binary)
}

func (p *Program) setUp(ctx context.Context) error {
	p.snapshot = make([]byte, int(p.module.Pages)*meter.PageSize)
	for _, segment := range p.module.Data {
		copy(p.snapshot[segment.Address:], segment.Data)
	}
	in, err := p.newInstance(ctx)
	if err != nil {
		return fmt.Errorf("the module cannot be used: %w", err)
	}
	defer in.close()
	in.settingUp, in.random = true, rng.New(0)
	fuel := max(p.fuel, minSetupFuel)
	for _, name := range []string{meter.Start, exportInitialize, exportSetup} {
		if entry := in.module.ExportedFunction(name); entry != nil {
			if fault := in.call(entry, fuel); fault != nil {
				return cmp.Or(ctx.Err(), errors.New(fault.Detail))
			}
		}
	}
	p.snapshot, p.slept = in.memory.own(), in.slept
	for _, global := range in.globals {
		p.globals = append(p.globals, global.Get())
	}
	return p.checkDeclared()
}

// withParams returns a program that shares this one's code, and is set up with other values.
func (p *Program) withParams(ctx context.Context, params []botref.Param) (*Program, error) {
	other := &Program{Options: p.Options, fuel: p.fuel, code: p.code}
	other.Params = nil
	for _, param := range params {
		other.Params = append(other.Params, botref.Assignment{Name: param.Name, Value: fmt.Sprint(param.Value)})
	}
	if err := other.setUp(ctx); err != nil {
		return nil, err
	}
	if Describe(other.observation.Layout) != Describe(p.observation.Layout) || Describe(other.action.Layout) != Describe(p.action.Layout) {
		return nil, errors.New("the fields that the module declares change with its parameters")
	}
	return other, nil
}

// stack names places of the rewritten module.
func (p *Program) stack(places []meter.Place) (frames []symbols.Frame) {
	for _, place := range places {
		if original, ok := p.metered.Origin(place); ok {
			frames = append(frames, p.symbols.Frames(original)...)
		}
	}
	return frames
}
