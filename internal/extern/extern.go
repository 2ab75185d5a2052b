package extern

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/playout/playout/internal/botprofile"
	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// Protocol is the version of the protocol.
const Protocol = 1

// minStartTime is how long a bot has to answer the greeting, unless it has longer for a move or its constructor.
var minStartTime = 10 * time.Second

// How many games a bot that takes batches has in flight, unless it says, and at most.
const (
	defaultGames = 256
	maxGames     = 1 << 16
)

// Options are the terms on which a bot plays.
type Options struct {
	Settings    any // what the greeting tells it of the game's settings
	MoveTimeout time.Duration
	Limits
	Adapters []Adapter
	Notes    io.Writer // for warnings; may be nil
}

// A greeting is the first line that a bot is sent.
type greeting struct {
	Protocol int             `json:"protocol"`
	Game     string          `json:"game"`
	Rules    int             `json:"rules"`
	Seats    int             `json:"seats"`
	Settings any             `json:"settings"`
	Params   json.RawMessage `json:"params,omitempty"`
	Legal    bool            `json:"legal,omitempty"` // each turn comes with its legal actions
	// These are for adapters alone.
	Listen  bool `json:"listen,omitempty"`  // each turn's prints will be shown
	Profile bool `json:"profile,omitempty"` // it will be asked for samples
	Probe   bool `json:"probe,omitempty"`   // only its welcome is wanted
}

// A welcome is a bot's answer to the greeting.
type welcome struct {
	Protocol    int             `json:"protocol"`
	Batch       bool            `json:"batch"`
	FullView    bool            `json:"full_view"`
	Declines    string          `json:"declines"`
	Error       string          `json:"error"`
	Params      json.RawMessage `json:"params,omitempty"`
	DataFiles   []string        `json:"data_files"`
	MaxGames    int             `json:"max_games"`
	Outcomes    bool            `json:"outcomes"`
	Binary      bool            `json:"binary"`
	Discrete    bool            `json:"discrete"`
	Trim        bool            `json:"trim"`
	JSONAnswers bool            `json:"json_answers"`
	Setup       bool            `json:"setup"` // an adapter marks the end of the constructor in a lone first turn
	Counts      bool            `json:"counts"`
}

// A bot is what the processes of one entrant share.
type bot struct {
	Options
	name        string
	launcher    *launcher
	greeting    greeting
	layouts     *layouts // nil unless it takes the binary form
	meter       sim.Meter
	recording   *botprofile.Recording // nil unless a CPU profile is being made
	welcome     welcome               // as its first process gave it
	outcomeOnce sync.Once
	warnOnce    sync.Once
	warnedKeys  sync.Map
}

// Open returns the entrant for exec:COMMAND or a bot's file. It starts the bot to learn whether and how it plays.
// The error for a bot that declines wraps sim.ErrDeclined, and that for a missing interpreter exec.ErrNotFound.
func Open[O, A any](ctx context.Context, game *sim.Game[O, A], ref botref.Ref, options Options) (none sim.Entrant[O, A], err error) {
	if err := options.complete(); err != nil {
		return none, err
	}
	b := &bot{Options: options, name: ref.Text, recording: botprofile.Active()}
	b.greeting = greeting{Protocol: Protocol, Game: game.Name, Rules: game.Rules, Seats: game.Seats, Settings: options.Settings}
	_, b.greeting.Legal = any(new(O)).(legalLister)
	if b.launcher, err = newLauncher(ctx, game.Name, ref, options.Adapters); err == nil {
		err = b.launcher.limit(ctx, b.Limits)
	}
	if err != nil {
		return none, b.cannotStart(err)
	}
	params, err := b.meet(ctx, ref)
	if err != nil {
		return none, err
	}
	if err := b.launcher.cover(b.welcome.DataFiles); err != nil {
		return none, b.cannotStart(fmt.Errorf("it declares a data file, but: %w", err))
	}
	flights := min(b.welcome.MaxGames, maxGames)
	var view *flatView[O, A]
	if b.welcome.Binary {
		if view, err = newFlatView(game, b.welcome); err != nil {
			return none, b.cannotStart(err)
		}
		b.layouts = &view.layouts
		flights = min(cmp.Or(max(flights, 0), defaultGames), 1+maxMessage/(turnHeader+view.Observation.Size))
	}
	remote := &sim.Remote[O, A]{
		Batch:    b.welcome.Batch,
		Flights:  flights,
		Process:  true,
		NewAgent: func(listen bool) sim.Agent[O, A] { return newAgent(b, game, view, listen) },
		Untraced: b.warn,
	}
	return sim.Entrant[O, A]{
		Name: b.name, FullView: b.welcome.FullView, Hash: b.launcher.hash, Remote: remote, Params: params, Meter: &b.meter, Counts: b.welcome.Counts,
	}, nil
}

// meet takes the bot's welcome, and returns its parameters. A bot that is given any is started twice: first to learn
// their types, and then with their values, on which the rest of its welcome may depend.
func (b *bot) meet(ctx context.Context, ref botref.Ref) ([]sim.Param, error) {
	err := b.probeUnlessRemembered(ctx)
	if err != nil && (ref.Params == nil || !errors.Is(err, sim.ErrDeclined)) {
		return nil, err
	}
	params, err := readParams(b.welcome.Params)
	if err != nil {
		return nil, b.cannotStart(err)
	}
	if params, err = ref.Assign(params); err != nil {
		if b.welcome.Params == nil && b.launcher.isCommand() {
			err = fmt.Errorf(`%w: to have some, it answers the greeting with their defaults, as in "params":{"risk":0.4}`, err)
		}
		return nil, fmt.Errorf("bot %s: %w", b.name, err)
	}
	if ref.Params == nil {
		return params, nil
	}
	b.greeting.Params = encodeParams(params)
	return params, b.probeUnlessRemembered(ctx)
}

func (b *bot) probe(ctx context.Context) error {
	s, welcome, err := b.start(ctx, b.greeting.Params, forProbe)
	if b.welcome = welcome; err == nil {
		s.end(grace)
	}
	return err
}

// A purpose is what a process is started for.
type purpose int

const (
	forPlay purpose = iota
	forReplay
	forProbe
)

// start returns a process that is ready to play.
func (b *bot) start(ctx context.Context, params json.RawMessage, use purpose) (_ *session, w welcome, err error) {
	hello := b.greeting
	if hello.Params = params; !b.launcher.isCommand() {
		hello.Listen, hello.Probe, hello.Profile = use == forReplay, use == forProbe, b.recording != nil
	}
	text, err := json.Marshal(hello)
	if err != nil {
		return nil, w, err
	}
	preamble := b.launcher.nextPreamble(ctx)
	p, err := startProcess(b.launcher)
	if err != nil {
		return nil, w, b.cannotStart(err)
	}
	line, _, fault := p.exchange(ctx, fmt.Appendf(nil, "%s%s\n", preamble, text), b.startTime(), false)
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case fault != nil:
		err = b.cannotStart(errors.New(b.launcher.hint(fault.Detail)))
	default:
		w, err = b.readWelcome(line)
	}
	s := &session{process: p, bot: b, params: params, sampledAt: time.Now()}
	if err == nil && b.layouts != nil {
		err = s.setUp(ctx, request{View: b.layouts})
		s.binary = true
	}
	if err != nil {
		p.close(0)
		return nil, w, err
	}
	p.prints.take() // what it printed as it started belongs to no turn
	s.startup = p.cpuSoFar()
	return s, w, nil
}

// startTime is how long a bot has for the greeting, and for any other message that holds no turn.
func (b *bot) startTime() time.Duration {
	if b.SetupTimeout > DefaultSetupTimeout {
		return max(b.MoveTimeout, b.SetupTimeout)
	}
	return max(b.MoveTimeout, minStartTime)
}

func (b *bot) readWelcome(line []byte) (w welcome, err error) {
	if err = textio.DecodeJSON(line, &w); errors.Is(err, textio.ErrUnknownKey) && w.Protocol == Protocol {
		b.warnOfKey(err)
		err = nil
	}
	switch {
	case w.Error != "":
		return w, b.cannotStart(errors.New(b.launcher.hint(clip(w.Error))))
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

// warn reports a fault that no game was charged with. Many turns together may outrun the limits on time, memory and output
// that each keeps alone, so those are no news.
func (b *bot) warn(fault sim.Fault) {
	if b.Notes == nil || fault.Kind == sim.FaultTimeout || fault.Kind == sim.FaultFlood || fault.Kind == sim.FaultMemory {
		return
	}
	b.warnOnce.Do(func() {
		fmt.Fprint(b.Notes, textio.Printable(fmt.Sprintf("warning: bot %s faulted (%s) with several games in flight. "+
			"Each was played again alone without that fault, so none is forfeited: %s\n", b.name, fault.Kind, fault.Detail)))
	})
}

// warnOfOutcome reports a failure that comes too late to forfeit its game.
func (b *bot) warnOfOutcome(detail string) {
	b.outcomeOnce.Do(func() {
		if b.Notes != nil {
			fmt.Fprint(b.Notes, textio.Printable(fmt.Sprintf("warning: bot %s failed as it was told an outcome, which stands: %s\n", b.name, detail)))
		}
	})
}
