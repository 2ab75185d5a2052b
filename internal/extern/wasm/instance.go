package wasm

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/playout/playout/internal/extern/wasm/meter"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

const (
	// fuelSlice is how much a module runs before Go can stop its goroutine: a millisecond or two.
	fuelSlice = 4 << 20
	// sampleSlice is the mean fuel between the samples of a profile.
	sampleSlice = 1 << 18

	maxPrinted  = 1 << 20 // in one turn
	keptPrinted = 32 << 10
)

// An instance plays one seat, in one game after another.
//
// It is also the context of its calls, which is how imports find it. That context has no values: wazero looks for one
// at each call, and a search of the job's context would take longer than a simple bot's turn.
type instance struct {
	context.Context
	program *Program
	module  api.Module
	act     api.Function
	memory  memory
	globals []api.MutableGlobal
	counter api.MutableGlobal
	stack   [1]uint64

	// The game.
	settingUp bool
	seat      int
	random    rng.Stream
	slept     uint64 // nanoseconds
	counts    *sim.Counter

	// The turn.
	fuel, reserve int64 // the reserve is what the module's counter does not yet hold
	slice         int64 // what the counter starts from
	printed       []byte
	fault         *sim.Fault

	cost
	sampler *sampler
}

// A cost adds up all of an instance's calls.
type cost struct {
	calls uint64
	used  int64 // fuel
}

func (in *instance) Value(any) any { return nil }

func (p *Program) newInstance(ctx context.Context) (*instance, error) {
	in := &instance{Context: ctx, program: p, memory: memory{base: int(p.metered.Base)}, slice: fuelSlice}
	var err error
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions()
	if in.module, err = p.runtime.InstantiateModule(experimental.WithMemoryAllocator(ctx, &in.memory), p.compiled, config); err != nil {
		return nil, err
	}
	in.act, in.memory.handle = in.module.ExportedFunction(exportAct), in.module.Memory()
	in.counter = in.module.ExportedGlobal(meter.FuelGlobal).(api.MutableGlobal)
	for _, name := range p.metered.Globals {
		in.globals = append(in.globals, in.module.ExportedGlobal(name).(api.MutableGlobal))
	}
	in.memory.handle.Grow(uint32(len(p.snapshot)/meter.PageSize) - p.module.Pages)
	if copy(in.memory.own(), p.snapshot); p.observation.Layout != nil {
		in.memory.declared = &p.declared
		in.memory.findRecords()
	}
	return in, nil
}

func (in *instance) close() { _ = in.module.Close(context.Background()) }

// begin starts a game from the snapshot.
func (in *instance) begin(seat int, random rng.Stream) {
	in.memory.restore(in.program.snapshot)
	for i, value := range in.program.globals {
		in.globals[i].Set(value)
	}
	in.seat, in.random, in.slept = seat, random, in.program.slept
}

// call runs an entry on the given fuel.
func (in *instance) call(entry api.Function, fuel int64) *sim.Fault {
	counter := min(in.slice, fuel)
	in.fuel, in.reserve, in.printed = fuel, fuel-counter, in.printed[:0]
	in.stack[0], in.calls = uint64(counter), in.calls+1
	err := entry.CallWithStack(in, in.stack[:])
	left := in.reserve + int64(in.stack[0])
	if err != nil || left < 0 {
		return in.explain(err)
	}
	if in.used += fuel - left; in.sampler != nil {
		in.sampler.endTurn(in)
	}
	return nil
}

// refuel takes a counter that has fallen below 0, and returns its next slice.
func (in *instance) refuel(counter int64) int64 {
	if in.reserve += counter; in.reserve < 0 {
		in.stop(sim.FaultFuel, "%s", in.outOfFuel())
	}
	if err := in.Err(); err != nil {
		in.stop(sim.FaultTrap, "%v", err)
	}
	if in.sampler != nil {
		in.sampler.refuel(in)
	}
	counter = min(in.slice, in.reserve)
	in.reserve -= counter
	return counter
}

// charge takes fuel for what the host does.
func (in *instance) charge(fuel int64) {
	counter := int64(in.counter.Get()) - fuel
	if counter+in.reserve < 0 {
		in.stop(sim.FaultFuel, "%s", in.outOfFuel())
	}
	in.counter.Set(uint64(counter))
}

func (in *instance) outOfFuel() string {
	if in.settingUp {
		return fmt.Sprintf("it used more than %d fuel to set up (a higher --fuel allows more)", in.fuel)
	}
	return fmt.Sprintf("it used more than %d fuel in one turn (--fuel allows more)", in.fuel)
}

var errStopped = errors.New("stopped by the host")

// stop ends the call under way, from within an import.
func (in *instance) stop(kind, format string, args ...any) {
	in.fault = &sim.Fault{Kind: kind, Detail: fmt.Sprintf(format, args...)}
	panic(errStopped)
}

func (in *instance) print(text []byte) {
	if len(in.printed)+len(text) > maxPrinted {
		in.stop(sim.FaultFlood, "it printed more than %d MiB in one turn", maxPrinted>>20)
	}
	in.printed = append(in.printed, text...)
}

// takePrinted returns the end of what the latest call printed.
func (in *instance) takePrinted() string {
	text := string(in.printed[max(len(in.printed)-keptPrinted, 0):])
	if len(text) < len(in.printed) {
		text = "..." + text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// read returns a part of the module's memory for an import, and charges for it.
func (in *instance) read(address, size uint64) []byte {
	own := in.memory.own()
	if address = uint64(uint32(address)); address+size > uint64(len(own)) {
		in.stop(sim.FaultTrap, "it trapped: it gave Playout an address outside its memory")
	}
	in.charge(int64(size) / meter.BytesPerFuel)
	return own[address : address+size]
}

// write is read, for a part that the import changes.
func (in *instance) write(address, size uint64) []byte {
	part := in.read(address, size)
	in.memory.markWritten(int(uint32(address)), int(size))
	return part
}

func (in *instance) grow(pages uint32) (former int32) {
	size := uint64(len(in.memory.own()))
	wanted := size + uint64(pages)*meter.PageSize
	if declared := in.program.module.MaxPages; declared < 1<<16 && wanted > uint64(declared)*meter.PageSize {
		return -1
	}
	if wanted > in.program.MaxMemory {
		in.stop(sim.FaultMemory, "it asked for %d KiB of memory, and the limit is %d KiB", wanted>>10, in.program.MaxMemory>>10)
	}
	in.charge(int64(wanted-size) / meter.BytesPerFuel)
	in.memory.handle.Grow(pages)
	return int32(size / meter.PageSize)
}
