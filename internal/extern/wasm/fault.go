package wasm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/extern/wasm/meter"
	"github.com/playout/playout/internal/extern/wasm/symbols"
	"github.com/playout/playout/sim"
)

// tracedPlace matches a frame in wazero's trace of a module without names, with its offset if that is known.
var tracedPlace = regexp.MustCompile(`(?m)^\t\.\$([0-9]+)\(.*(?:\n\t\t0x([0-9a-f]+): )?`)

// explain makes the fault for a call that failed, or that returned with its fuel overdrawn.
func (in *instance) explain(err error) *sim.Fault {
	fault, trace := in.fault, ""
	if in.fault = nil; err != nil {
		trace = err.Error()
	}
	switch cause, _, _ := strings.Cut(trace, "\n"); {
	case err == nil:
		fault = &sim.Fault{Kind: sim.FaultFuel, Detail: in.outOfFuel()}
	case fault == nil:
		fault = &sim.Fault{Kind: sim.FaultTrap, Detail: "it trapped: " + strings.TrimPrefix(cause, "wasm error: ")}
	}
	if fault.Kind == sim.FaultFuel {
		in.used += in.fuel
	} else { // the counter is as of the latest call within the module
		in.used += max(in.fuel-in.reserve-int64(in.counter.Get()), 0)
	}
	if in.sampler != nil {
		in.sampler.spent = 0
	}
	var places []meter.Place
	for _, match := range tracedPlace.FindAllStringSubmatch(trace, -1) {
		function, _ := strconv.ParseUint(match[1], 10, 32)
		offset, _ := strconv.ParseUint(match[2], 16, 32)
		places = append(places, meter.Place{Function: uint32(function), Offset: uint32(offset)})
	}
	const maxFrames, maxLines, maxBytes = 8, 12, 2000
	printed, goTrace, panicked := strings.Cut(strings.TrimSpace(in.takePrinted()), "\n\ngoroutine ")
	frames := in.program.stack(places)
	if panicked {
		frames = goFrames(goTrace)
	}
	frames = ownFrames(frames)
	for _, frame := range frames[:min(len(frames), maxFrames)] {
		fault.Detail += "\n  in " + frame.String()
	}
	if printed != "" && fault.Kind != sim.FaultFlood {
		lines := strings.Split(strings.ToValidUTF8(printed[max(len(printed)-maxBytes, 0):], ""), "\n")
		fault.Detail += "\nIt had printed:\n  " + strings.Join(lines[max(len(lines)-maxLines, 0):], "\n  ")
	}
	return fault
}

var goFrame = regexp.MustCompile(`(?m)^(\S+)\(.*\)\n\t(?:\./)?(.+):([0-9]+)`)

// goFrames reads the trace that Go prints after a panic, which knows the exact lines.
func goFrames(trace string) (frames []symbols.Frame) {
	for _, match := range goFrame.FindAllStringSubmatch(trace, -1) {
		line, _ := strconv.Atoi(match[3])
		frames = append(frames, symbols.Frame{Function: match[1], File: match[2], Line: line})
	}
	return frames
}

// ownFrames leaves out of a trace the frames of a language's runtime and of the header, unless there are no others.
func ownFrames(frames []symbols.Frame) []symbols.Frame {
	own := slices.DeleteFunc(slices.Clone(frames), func(f symbols.Frame) bool {
		name := strings.TrimPrefix(strings.TrimPrefix(f.Function, "main."), "<")
		return strings.HasPrefix(f.File, "/rustc/") ||
			slices.ContainsFunc([]string{"playout", "runtime.", "wasm_", "core::", "std::", "__rust", "rust_"}, func(prefix string) bool {
				return strings.HasPrefix(name, prefix)
			})
	})
	if len(own) == 0 {
		return frames
	}
	return own
}
