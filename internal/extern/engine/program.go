package engine

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/playout/playout/internal/botprofile"
	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

//go:embed python/*.py
var pythonFiles embed.FS

// pythonSources run in this order, and the last serves.
var pythonSources = []string{"python/playout_table.py", "python/playout_lines.py", "python/playout_search.py", "python/playout_engine.py"}

// The defaults of Limits.
const (
	DefaultTimeout  = 5 * time.Second
	DefaultMaxSteps = 100_000
)

// Limits tell an engine that is stuck from one that is slow. A zero stands for the default.
type Limits struct {
	Timeout  time.Duration // for one step
	MaxSteps int           // in one game
}

// Options say how to run a Program.
type Options struct {
	Limits
	Fuzz bool // a Python class has its lines counted, and may not use the random module's own generator
	// Follows says that the engine is told each game's settings, and so need not declare its seats.
	Follows bool
}

// IsProgram reports whether a game's text names an engine outside this program: a Python file or exec:COMMAND.
func IsProgram(text string) bool {
	ref, _ := botref.Parse(text) // Open reports what is wrong with it
	return ref.Kind == botref.Command || ref.Kind == botref.File && ref.Extension() == ".py"
}

// A Program is an engine that has been started once, and has described its game.
type Program struct {
	Welcome
	Limits
	Text     string // as typed
	Hash     string // of its files and parameters
	IsPython bool
	Settings json.RawMessage // its parameters with their values, as a JSON object

	launcher  *extern.Launcher
	greeting  greeting
	recording *botprofile.Recording // nil unless a CPU profile is being made
}

// Open starts the engine that a text names. One that is given parameters is started twice: first to learn their types.
func Open(ctx context.Context, text string, options Options) (*Program, error) {
	p := &Program{Text: text, greeting: greeting{Protocol: Protocol}}
	p.Limits = Limits{cmp.Or(options.Timeout, DefaultTimeout), cmp.Or(options.MaxSteps, DefaultMaxSteps)}
	if err := p.meet(ctx, options); err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("the engine %s cannot start: %w", text, err))
	}
	p.recording = botprofile.Active()
	p.greeting.Fuzz, p.greeting.Profile = p.IsPython && options.Fuzz, p.IsPython && p.recording != nil
	return p, nil
}

func (p *Program) meet(ctx context.Context, options Options) error {
	ref, err := botref.Parse(p.Text)
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "bot "+p.Text+": "))
	}
	p.IsPython = ref.Kind == botref.File
	if p.launcher, err = extern.NewLauncher(ctx, ref, extern.Adapter{Extension: ".py", FS: pythonFiles, Sources: pythonSources}); err != nil {
		return err
	}
	if err := p.probe(ctx); err != nil {
		return err
	}
	if p.Settings, err = extern.AssignParams(ref, p.Params); err != nil {
		return err
	} else if p.Settings == nil {
		p.Settings = json.RawMessage("{}")
	}
	if ref.Params != nil {
		p.greeting.Params = p.Settings
		if err := p.probe(ctx); err != nil {
			return err
		}
	}
	if p.Hash, err = p.launcher.Cover(p.DataFiles); err != nil {
		return fmt.Errorf("it declares a data file, but: %w", err)
	}
	if options.Follows && p.Seats == 0 {
		return nil
	}
	return p.check()
}

func (p *Program) probe(ctx context.Context) error {
	peer, welcome, err := p.greet(ctx)
	if err == nil {
		p.Welcome = welcome
		peer.Close(true)
	}
	return err
}

func (p *Program) greet(ctx context.Context) (_ *extern.Peer, w Welcome, err error) {
	hello, _ := json.Marshal(p.greeting)
	peer, line, fault := p.launcher.Start(ctx, append(hello, '\n'), p.Timeout)
	if fault != nil {
		return nil, w, cmp.Or(ctx.Err(), errors.New(fault.Detail))
	}
	switch err = json.Unmarshal(line, &w); {
	case w.Error != "":
		err = errors.New(strings.TrimSpace(w.Error))
	case err != nil || w.Protocol == 0:
		err = fmt.Errorf(`it answered the greeting with %s instead of the likes of {"engine_protocol":%d,"seats":2}`, textio.Quote(string(line)), Protocol)
	case w.Protocol != Protocol:
		err = fmt.Errorf("it speaks engine protocol %d, and this %s speaks %d", w.Protocol, program.Name, Protocol)
	}
	if err != nil {
		peer.Close(false)
	}
	return peer, w, err
}

// Knows reports whether the engine offers an optional op.
func (p *Program) Knows(op string) bool { return slices.Contains(p.Can, op) }

// A Process is a running Program, for one goroutine. It starts when it is first called, and again after a fault or Close.
type Process struct {
	*Program
	// Listen makes Call keep what the engine prints in Printed.
	Listen  bool
	Printed string

	peer    *extern.Peer
	sampled time.Duration // CPU time that its samples account for
}

// NewProcess returns one that has not started.
func (p *Program) NewProcess() *Process { return &Process{Program: p} }

// A Fault is the end of a whole process, and of every game in it.
type Fault struct{ sim.Fault }

func (f *Fault) Error() string { return f.Detail }

// IsTimeout reports whether the engine gave no answer in time.
func (f *Fault) IsTimeout() bool { return f.Kind == sim.FaultTimeout }

// Call sends one message, with the engine's time for a step. Its error is a *Fault, or else no fault of any game's.
func (p *Process) Call(ctx context.Context, requests ...Request) ([]Answer, error) {
	return p.CallWithin(ctx, p.Timeout, requests...)
}

// CallWithin is Call with another time.
func (p *Process) CallWithin(ctx context.Context, limit time.Duration, requests ...Request) ([]Answer, error) {
	message, err := json.Marshal(requests)
	if err != nil {
		return nil, err
	}
	if p.peer == nil {
		peer, _, err := p.greet(ctx)
		if err != nil {
			return nil, fmt.Errorf("it cannot start again: %w", err)
		}
		p.peer = peer
	}
	line, printed, fault := p.peer.Exchange(ctx, append(message, '\n'), limit, p.Listen)
	if fault == nil {
		if p.Listen {
			p.Printed += printed
		}
		answers, err := readAnswers(line, len(requests))
		if err == nil {
			return answers, nil
		}
		fault = &sim.Fault{Kind: sim.FaultGarbage, Detail: err.Error()}
	}
	p.end(false)
	if fault.Kind == sim.FaultTimeout {
		first, rest, _ := strings.Cut(fault.Detail, "\n")
		fault.Detail = strings.TrimSpace(first + " (--engine-timeout sets that limit)\n" + rest)
	}
	return nil, cmp.Or(ctx.Err(), error(&Fault{*fault}))
}

// Close ends the process, if it is running.
func (p *Process) Close() {
	for more := p.greeting.Profile; more && p.peer != nil; {
		answers, err := p.Call(context.Background(), Request{Op: "samples"})
		if more = err == nil && len(answers[0].Samples) > 0; more {
			for _, sample := range answers[0].Samples {
				p.record(sample.Stack, time.Duration(sample.Nanos))
			}
		}
	}
	p.end(true)
}

func (p *Process) end(wait bool) {
	if p.peer != nil {
		p.record(nil, p.peer.Close(wait)-p.sampled)
		p.peer, p.sampled = nil, 0
	}
}

func (p *Process) record(stack []botprofile.Frame, cpu time.Duration) {
	if p.sampled += cpu; p.recording != nil {
		p.recording.AddTime(p.Text, botprofile.Engine, stack, cpu)
	}
}
