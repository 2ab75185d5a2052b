package extern

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// Protocol is the version of the protocol.
const Protocol = 1

// minStartTime is how long a bot has to answer the greeting, unless it has longer for a move.
var minStartTime = 10 * time.Second

// Options are the terms on which a bot plays.
type Options struct {
	Settings    any // what the greeting tells it of the game's settings
	MoveTimeout time.Duration
	Adapters    []Adapter
	Notes       io.Writer // for warnings; may be nil
}

// A greeting is the first line that a bot is sent.
type greeting struct {
	Protocol int    `json:"protocol"`
	Game     string `json:"game"`
	Rules    int    `json:"rules"`
	Seats    int    `json:"seats"`
	Settings any    `json:"settings"`
}

// A welcome is a bot's answer to the greeting.
type welcome struct {
	Protocol int    `json:"protocol"`
	Batch    bool   `json:"batch"`
	FullView bool   `json:"full_view"`
	Declines string `json:"declines"`
	Error    string `json:"error"`
}

// A bot is what the processes of one entrant share.
type bot struct {
	Options
	name       string
	launcher   *launcher
	greeting   []byte
	welcome    welcome // as its first process gave it
	warnOnce   sync.Once
	warnedKeys sync.Map
}

// Open returns the entrant for exec:COMMAND or a bot's file. It starts the bot once, to learn whether and how it plays.
// The error for a bot that declines wraps sim.ErrDeclined, and that for a missing interpreter exec.ErrNotFound.
func Open[O, A any](ctx context.Context, game *sim.Game[O, A], ref botref.Ref, options Options) (sim.Entrant[O, A], error) {
	var none sim.Entrant[O, A]
	b := &bot{Options: options, name: ref.Text}
	hello, err := json.Marshal(greeting{Protocol, game.Name, game.Rules, game.Seats, options.Settings})
	if err != nil {
		return none, err
	}
	if b.launcher, err = newLauncher(ctx, game.Name, ref, options.Adapters); err != nil {
		return none, b.cannotStart(err)
	}
	b.greeting = fmt.Appendf(nil, "%s%s\n", b.launcher.preamble, hello)
	probe, welcome, err := b.start(ctx)
	if err != nil {
		return none, err
	}
	probe.close(grace)
	b.welcome = welcome
	remote := &sim.Remote[O, A]{
		Batch:    welcome.Batch,
		NewAgent: func(listen bool) sim.Agent[O, A] { return newAgent(b, game, listen) },
		Untraced: b.warn,
	}
	return sim.Entrant[O, A]{Name: b.name, FullView: welcome.FullView, Hash: b.launcher.hash, Remote: remote}, nil
}

// start returns a process that is ready to play.
func (b *bot) start(ctx context.Context) (*process, welcome, error) {
	var w welcome
	p, err := startProcess(b.launcher)
	if err != nil {
		return nil, w, b.cannotStart(err)
	}
	line, _, fault := p.exchange(ctx, b.greeting, max(b.MoveTimeout, minStartTime), false)
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case fault != nil:
		err = b.cannotStart(errors.New(fault.Detail))
	default:
		w, err = b.readWelcome(line)
	}
	if err != nil {
		p.close(0)
		return nil, w, err
	}
	p.prints.take() // what it printed as it started belongs to no turn
	return p, w, nil
}

func (b *bot) readWelcome(line []byte) (w welcome, err error) {
	if err = textio.DecodeJSON(line, &w); errors.Is(err, textio.ErrUnknownKey) && w.Protocol == Protocol {
		b.warnOfKey(err)
		err = nil
	}
	switch {
	case w.Error != "":
		return w, b.cannotStart(errors.New(clip(w.Error)))
	case w.Declines != "":
		return w, fmt.Errorf("bot %s %w: %s", b.name, sim.ErrDeclined, clip(w.Declines))
	case err != nil && !errors.Is(err, textio.ErrUnknownKey) || w.Protocol == 0:
		return w, b.cannotStart(fmt.Errorf(`it answered the greeting with %s instead of {"protocol":%d}; %s`,
			textio.Quote(string(line)), Protocol, printHint))
	case w.Protocol != Protocol:
		return w, b.cannotStart(fmt.Errorf("it speaks protocol %d, and this %s speaks %d", w.Protocol, program.Name, Protocol))
	}
	return w, nil
}

func (b *bot) cannotStart(cause error) error {
	return fmt.Errorf("bot %s cannot start: %w", b.name, cause)
}

// warnOfKey names a key that is ignored. Bots may add keys of their own, but this one may be misspelt or misplaced.
func (b *bot) warnOfKey(unknown error) {
	if _, warned := b.warnedKeys.LoadOrStore(unknown.Error(), true); !warned && b.Notes != nil {
		fmt.Fprint(b.Notes, textio.Printable(fmt.Sprintf("warning: bot %s answers with the %v, which is ignored\n", b.name, unknown)))
	}
}

// warn reports a fault that no game was charged with. Many turns together may outrun the limits on time and output
// that each keeps alone, so those are no news.
func (b *bot) warn(fault sim.Fault) {
	if b.Notes == nil || fault.Kind == sim.FaultTimeout || fault.Kind == sim.FaultFlood {
		return
	}
	b.warnOnce.Do(func() {
		fmt.Fprint(b.Notes, textio.Printable(fmt.Sprintf("warning: bot %s faulted (%s) with several games in flight. "+
			"Each was played again alone without that fault, so none is forfeited: %s\n", b.name, fault.Kind, fault.Detail)))
	})
}
