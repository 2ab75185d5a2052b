// Package outside makes a game of an engine in a Python file or in a command, for the commands that all games share.
package outside

import (
	"context"
	"embed"
	"io"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"github.com/playout/playout/catalog"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/sim"
)

// Rules is the rules version of every outside game. It covers how seeds reach the engine and how forfeits score; the
// engine's own rules are known by its hash.
const Rules = 1

//go:embed starter/bot.py starter/python/*.py starter/python/*.md starter/go
var starters embed.FS

// settings are the game's flags. Those of the engine itself are part of its text.
type settings struct {
	Timeout  time.Duration `json:"engine_timeout_ns,omitempty"`
	MaxSteps int           `json:"max_steps,omitempty"`

	program *engine.Program // set by Build
}

type (
	definition = catalog.Definition[settings, engine.Observation, engine.Action]
	bot        = catalog.Bot[settings, engine.Observation, engine.Action]
	entrant    = sim.Entrant[engine.Observation, engine.Action]
)

var randomBot = bot{
	Name: "random", Summary: "picks uniformly among the legal actions", Version: catalog.Stable,
	New: func(settings, *catalog.Options) (entrant, error) { return engine.Random(), nil },
}

// Game returns the game whose text is a Python file or exec:COMMAND. Its engine is first started when it is built.
func Game(text string) *registry.Game {
	opener := &opener{text: text}
	d := &definition{
		Name: text, Summary: "The game in " + text, Rules: Rules, Version: catalog.Stable, Build: opener.build,
		Flags: func(flags *pflag.FlagSet) func(io.Writer) (settings, error) {
			limits := AddLimitFlags(flags)
			return func(io.Writer) (settings, error) {
				return settings{Timeout: limits.Timeout, MaxSteps: limits.MaxSteps}, nil
			}
		},
		Public:   func(s settings) any { return s.program.Settings },
		Bots:     []bot{randomBot, searchBot},
		Adapters: []catalog.Adapter{{Extension: ".py", FS: starters, Starter: "starter/bot.py", Encode: encodeTurn}},
	}
	game := d.Entry()
	game.RunGames = 1000 // a search in Python may take a second for each
	read := game.Flags
	game.Flags = func(flags *pflag.FlagSet) registry.ReadSetup { return randomByDefault(read(flags)) }
	game.Starter = opener.checked(game.Starter)
	return game
}

func randomByDefault(read registry.ReadSetup) registry.ReadSetup {
	return func(ctx context.Context, notes io.Writer) (registry.Setup, error) {
		setup, err := read(ctx, notes)
		for seat := range setup.DefaultBots {
			setup.DefaultBots[seat] = randomBot.Name
		}
		return setup, err
	}
}

// encodeTurn writes the arguments of a Python bot's action.
func encodeTurn(message []byte, observation any) []byte {
	obs := observation.(*engine.Observation)
	return append(obs.AppendLegal(append(obs.AppendJSON(append(message, '[')), ',')), ']')
}

// AddLimitFlags adds the flags that tell an engine that is stuck from one that is slow.
func AddLimitFlags(flags *pflag.FlagSet) *engine.Limits {
	limits := &engine.Limits{}
	flags.Var(timeoutFlag{&limits.Timeout}, "engine-timeout", "the `TIME` that the engine has for one step (default "+engine.DefaultTimeout.String()+")")
	cmdkit.IntVar(flags, &limits.MaxSteps, "max-steps", "the steps after which a game is taken never to end (default 100000)")
	return limits
}

type timeoutFlag struct{ value *time.Duration }

func (timeoutFlag) Type() string { return "TIME" }

func (f timeoutFlag) String() string {
	if *f.value == 0 {
		return ""
	}
	return f.value.String()
}

func (f timeoutFlag) Set(text string) (err error) {
	*f.value, err = cmdkit.ParseTimeout(text)
	return err
}

// An opener asks the engine about its game once, however often a command builds it.
type opener struct {
	text    string
	mutex   sync.Mutex
	limits  engine.Limits
	program *engine.Program
}

func (o *opener) open(ctx context.Context, limits engine.Limits) (_ *engine.Program, err error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.program == nil || o.limits != limits {
		o.limits = limits
		o.program, err = engine.Open(ctx, o.text, engine.Options{Limits: limits})
	}
	return o.program, err
}

func (o *opener) build(ctx context.Context, s *settings, _ int, _ uint64) (_ *sim.Game[engine.Observation, engine.Action], err error) {
	if s.program, err = o.open(ctx, engine.Limits{Timeout: s.Timeout, MaxSteps: s.MaxSteps}); err != nil {
		return nil, err
	}
	return s.program.NewGame(), nil
}

// checked keeps a bot from being written for a game that does not load.
func (o *opener) checked(starter func(context.Context, string) ([]byte, error)) func(context.Context, string) ([]byte, error) {
	return func(ctx context.Context, file string) ([]byte, error) {
		if _, err := o.open(ctx, engine.Limits{}); err != nil {
			return nil, err
		}
		return starter(ctx, file)
	}
}
