package extern

import (
	"context"
	"encoding/json"
	"time"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/sim"
)

// A Launcher starts a program that is no bot, such as an engine, in the way that bots are started.
type Launcher struct{ launcher *launcher }

// NewLauncher returns the launcher of a command, or of a file that the adapter runs.
func NewLauncher(ctx context.Context, ref botref.Ref, adapter Adapter) (*Launcher, error) {
	l, err := newLauncher(ctx, "it", ref, []Adapter{adapter})
	return &Launcher{l}, err
}

// Cover takes further files into the program's hash, and returns that. The program is not started once one has changed.
func (l *Launcher) Cover(further []string) (hash string, err error) {
	err = l.launcher.cover(further)
	return l.launcher.hash, err
}

// A Peer is a running program that answers each line with a line.
type Peer struct{ process *process }

// Start returns a new process and its answer to a greeting, for which it has the limit or a bot's time to start.
func (l *Launcher) Start(ctx context.Context, greeting []byte, limit time.Duration) (*Peer, []byte, *sim.Fault) {
	p, err := startProcess(l.launcher)
	if err != nil {
		return nil, nil, &sim.Fault{Kind: sim.FaultCrash, Detail: err.Error()}
	}
	line, _, fault := p.exchange(ctx, append([]byte(l.launcher.preamble), greeting...), max(limit, minStartTime), false)
	if fault != nil {
		p.close(0)
		return nil, nil, fault
	}
	p.prints.take()
	return &Peer{p}, line, nil
}

// Exchange sends a line and returns the one that answers it, which is valid until the next. With listen it also returns
// what was printed meanwhile; without, a fault's detail holds that. After a fault the process is of no more use.
func (p *Peer) Exchange(ctx context.Context, message []byte, limit time.Duration, listen bool) (line []byte, printed string, fault *sim.Fault) {
	line, printed, fault = p.process.exchange(ctx, message, limit, listen)
	if fault != nil && listen && printed != "" {
		fault.Detail += "\n" + lastLines(printed)
	}
	return line, printed, fault
}

// Close ends the process and its descendants, and returns their CPU time. With wait, it may first finish by itself.
func (p *Peer) Close(wait bool) time.Duration {
	if wait {
		p.process.close(grace)
	} else {
		p.process.close(0)
	}
	return p.process.used
}

// AssignParams returns the values of the parameters that a program declares, given those of its text.
func AssignParams(ref botref.Ref, declared json.RawMessage) (json.RawMessage, error) {
	params, err := readParams(declared)
	if err == nil {
		params, err = ref.Assign(params)
	}
	return encodeParams(params), err
}

// FindPython returns the interpreter that runs .py files.
func FindPython(ctx context.Context) (string, error) { return findPython(ctx) }
