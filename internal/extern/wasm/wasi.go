package wasm

import (
	"encoding/binary"

	"github.com/playout/playout/sim"
)

// wasiModule is the system interface that the runtimes of Go and of C libraries need. Here it is a machine with no
// files, arguments or environment. wazero's own keeps state outside the memory, and writes without marking cards.
const wasiModule = "wasi_snapshot_preview1"

const (
	errnoBadFile      = 8
	errnoNotSupported = 52
)

// startOfTime is what every clock shows until the module sleeps. Go's runtime refuses 0.
const startOfTime = 1_000_000_000

var wasiFunctions = map[string]hostFunction{
	"args_get":          wasiStub("ii", 0),
	"args_sizes_get":    {"ii", "i", wasiNoStrings},
	"environ_get":       wasiStub("ii", 0),
	"environ_sizes_get": {"ii", "i", wasiNoStrings},
	"sched_yield":       wasiStub("", 0),
	"fd_prestat_get":    wasiStub("ii", errnoBadFile),
	"fd_write":          {"iiii", "i", wasiWrite},
	"poll_oneoff":       {"iiii", "i", wasiSleep},
	"clock_time_get": {"iIi", "i", func(in *instance, args []uint64) {
		binary.LittleEndian.PutUint64(in.write(args[2], 8), startOfTime+in.slept)
		args[0] = 0
	}},
	"random_get": {"ii", "i", func(in *instance, args []uint64) {
		in.fillRandom(in.write(args[0], unsigned(args[1])))
		args[0] = 0
	}},
	"proc_exit": {"i", "", func(in *instance, args []uint64) {
		in.stop(sim.FaultTrap, "it exited with status %d", int32(args[0]))
	}},
}

func wasiStub(params string, errno uint64) hostFunction {
	return hostFunction{params, "i", func(_ *instance, args []uint64) { args[0] = errno }}
}

func wasiNoStrings(in *instance, args []uint64) {
	clear(in.write(args[0], 4))
	clear(in.write(args[1], 4))
	args[0] = 0
}

func wasiWrite(in *instance, args []uint64) {
	if file := uint32(args[0]); file != 1 && file != 2 {
		args[0] = errnoBadFile
		return
	}
	before := len(in.printed)
	for parts := in.read(args[1], 8*unsigned(args[2])); len(parts) > 0; parts = parts[8:] {
		in.print(in.read(uint64(binary.LittleEndian.Uint32(parts)), uint64(binary.LittleEndian.Uint32(parts[4:]))))
	}
	binary.LittleEndian.PutUint32(in.write(args[3], 4), uint32(len(in.printed)-before))
	args[0] = 0
}

// wasiSleep returns at once, with the clock moved on by the first timeout that the module subscribed to.
func wasiSleep(in *instance, args []uint64) {
	const subscriptionSize, eventSize, kindAt, timeoutAt, flagsAt, clock, absolute = 48, 32, 8, 24, 40, 0, 1
	for rest := in.read(args[0], subscriptionSize*unsigned(args[2])); len(rest) > 0; rest = rest[subscriptionSize:] {
		if rest[kindAt] != clock {
			continue
		}
		if timeout := binary.LittleEndian.Uint64(rest[timeoutAt:]); rest[flagsAt]&absolute == 0 {
			in.slept += timeout
		} else {
			in.slept = max(startOfTime+in.slept, timeout) - startOfTime
		}
		event := in.write(args[1], eventSize)
		clear(event[copy(event, rest[:kindAt]):])
		binary.LittleEndian.PutUint32(in.write(args[3], 4), 1)
		args[0] = 0
		return
	}
	args[0] = errnoNotSupported
}
