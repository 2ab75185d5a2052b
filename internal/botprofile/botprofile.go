// Package botprofile gathers the samples of bots that Go's profiler cannot see into, and merges them with its profile.
// Like that profiler it serves the whole process, one recording at a time.
package botprofile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/pprof/profile"
)

// A Frame is a place in a bot's code. File and Line may be unknown.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

// OutsideLabel marks the samples of a merged profile that came from a Recording. Its value is the bot's name.
const OutsideLabel = "outside"

// Engine stands in the place of a bot's name for an engine in another process.
const Engine = "(engine)"

// Starting names the one frame of the time before a process's first turn.
const Starting = "(starting)"

// A Recording is safe for concurrent use.
type Recording struct {
	mutex   sync.Mutex
	samples map[string]*sample
}

type sample struct {
	game, bot   string
	stack       []Frame
	nanos, fuel int64
}

var active atomic.Pointer[Recording]

// Start begins the recording that Active returns.
func Start() *Recording {
	r := &Recording{samples: map[string]*sample{}}
	active.Store(r)
	return r
}

// Active returns the recording under way, or nil. A bot asks when it is opened.
func Active() *Recording { return active.Load() }

// Stop ends the recording.
func (r *Recording) Stop() { active.CompareAndSwap(r, nil) }

// AddTime notes CPU time that another process spent in a stack, innermost frame first. The stack is empty if unknown.
func (r *Recording) AddTime(game, bot string, stack []Frame, cpu time.Duration) {
	r.add(sample{game: game, bot: bot, stack: stack, nanos: int64(cpu)})
}

// AddFuel notes fuel that a WebAssembly bot spent in a stack, innermost frame first.
func (r *Recording) AddFuel(game, bot string, stack []Frame, fuel int64) {
	r.add(sample{game: game, bot: bot, stack: stack, fuel: fuel})
}

func (r *Recording) add(s sample) {
	if s.nanos <= 0 && s.fuel <= 0 {
		return
	}
	key := fmt.Sprintf("%q %q %v", s.game, s.bot, s.stack)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if known := r.samples[key]; known != nil {
		known.nanos, known.fuel = known.nanos+s.nanos, known.fuel+s.fuel
		return
	}
	s.stack = slices.Clone(s.stack)
	r.samples[key] = &s
}

// MergeInto adds the samples to a CPU profile of this process, and reports whether there were any. The time that Go's
// profiler saw in WebAssembly is shared out by fuel. Each stack gets its bot's name as its root.
func (r *Recording) MergeInto(p *profile.Profile) (merged bool, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	column, err := p.SampleIndexByName("cpu")
	if err != nil || len(r.samples) == 0 {
		return false, err
	}
	var fuel int64
	for _, s := range r.samples {
		fuel += s.fuel
	}
	nanosPerFuel := 0.0
	if fuel > 0 {
		nanosPerFuel = float64(takeMachineCode(p, column)) / float64(fuel)
	}
	b := newBuilder(p)
	for _, key := range slices.Sorted(maps.Keys(r.samples)) {
		s := r.samples[key]
		added := &profile.Sample{
			Value: make([]int64, len(p.SampleType)),
			Label: map[string][]string{"game": {s.game}, "phase": {"bot"}, "bot": {s.bot}, OutsideLabel: {s.bot}},
		}
		root := "bot " + s.bot
		if s.bot == Engine {
			root, added.Label["phase"], added.Label["bot"] = "engine", []string{"engine"}, nil
		}
		nanos := s.nanos + int64(nanosPerFuel*float64(s.fuel))
		added.Value[0], added.Value[column] = nanos/max(p.Period, 1), nanos
		for _, frame := range append(slices.Clip(s.stack), Frame{Function: root}) {
			added.Location = append(added.Location, b.location(frame))
		}
		p.Sample = append(p.Sample, added)
	}
	return true, p.CheckValid()
}

// machineCode matches what Go's profiler calls the code that wazero has compiled.
var machineCode = regexp.MustCompile(`^runtime\._(ExternalCode|System)$|wazevo.*[eE]ntrypoint$`)

// takeMachineCode removes the samples in WebAssembly from a profile, and returns their time.
func takeMachineCode(p *profile.Profile, column int) (nanos int64) {
	p.Sample = slices.DeleteFunc(p.Sample, func(s *profile.Sample) bool {
		if len(s.Location) > 0 && len(s.Location[0].Line) > 0 && !machineCode.MatchString(s.Location[0].Line[0].Function.Name) {
			return false
		}
		nanos += s.Value[column]
		return true
	})
	return nanos
}

// A builder adds locations to a profile.
type builder struct {
	*profile.Profile
	mapping   *profile.Mapping
	functions map[Frame]*profile.Function
	locations map[Frame]*profile.Location
}

func newBuilder(p *profile.Profile) *builder {
	// Go numbers mappings, functions and locations from 1 without gaps. This mapping tells pprof that it has no binary to read.
	mapping := &profile.Mapping{ID: uint64(len(p.Mapping) + 1), File: "[bots]", HasFunctions: true, HasFilenames: true, HasLineNumbers: true}
	p.Mapping = append(p.Mapping, mapping)
	return &builder{p, mapping, map[Frame]*profile.Function{}, map[Frame]*profile.Location{}}
}

func (b *builder) location(frame Frame) *profile.Location {
	if known := b.locations[frame]; known != nil {
		return known
	}
	key := Frame{Function: frame.Function, File: frame.File}
	if b.functions[key] == nil {
		// Without a system name, pprof leaves the name as it is, and does not take <lambda> for a template's arguments.
		b.functions[key] = &profile.Function{ID: uint64(len(b.Function) + 1), Name: frame.Function, Filename: frame.File}
		b.Function = append(b.Function, b.functions[key])
	}
	b.locations[frame] = &profile.Location{
		ID: uint64(len(b.Location) + 1), Mapping: b.mapping, Line: []profile.Line{{Function: b.functions[key], Line: int64(frame.Line)}},
	}
	b.Location = append(b.Location, b.locations[frame])
	return b.locations[frame]
}
