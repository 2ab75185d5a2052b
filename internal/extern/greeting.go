package extern

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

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
