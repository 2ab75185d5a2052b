package wasm

import (
	"context"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/playout/playout/internal/extern/wasm/meter"
	"github.com/playout/playout/rng"
)

// A sampler profiles an instance by fuel. A slice runs on from one turn to the next, and the call for more fuel at its
// end is the sample. Slices vary in length, lest they keep step with a loop.
type sampler struct {
	random rng.Stream
	length int64 // of the slice under way
	spent  int64 // the fuel of this turn before that slice
	places []meter.Place
}

func (in *instance) startSampling() {
	in.sampler = &sampler{random: rng.New(0)}
	in.sampler.nextSlice(in)
}

func (s *sampler) nextSlice(in *instance) {
	s.length = int64(1 + s.random.Below(2*sampleSlice))
	in.slice = s.length
}

func (s *sampler) refuel(in *instance) {
	spent := in.fuel - in.reserve
	in.program.Sample(in.program.stack(s.places), s.length-in.slice+spent-s.spent)
	s.spent = spent
	s.nextSlice(in)
}

func (s *sampler) endTurn(in *instance) {
	spent := in.fuel - in.reserve - int64(in.stack[0])
	in.slice, s.spent = max(in.slice-(spent-s.spent), 0), 0
}

// noteStack runs before each call for more fuel. wazero shows a module's stack to listeners alone.
func noteStack(ctx context.Context, _ api.Module, _ api.FunctionDefinition, _ []uint64, stack experimental.StackIterator) {
	s := ctx.(*instance).sampler
	if s == nil {
		return
	}
	s.places = s.places[:0]
	for stack.Next(); stack.Next(); { // the first frame is the import's
		function := stack.Function()
		offset := function.SourceOffsetForPC(stack.ProgramCounter())
		s.places = append(s.places, meter.Place{Function: function.Definition().Index(), Offset: uint32(offset)})
	}
}
