// Package registry holds a program's games free of their types, for the commands and the cluster to find by name.
package registry

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/extern/wasm/source"
	"github.com/playout/playout/internal/serve"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// A Game is what a program knows of one game. Its JSON is what the games command prints.
type Game struct {
	Name     string   `json:"name"`
	Summary  string   `json:"summary"`
	Rules    int      `json:"rules"`
	Examples []string `json:"examples"` // flags for the run command
	Bots     []Bot    `json:"bots"`

	Stable       bool                `json:"-"` // its name and rules version identify it
	Choices      map[string][]string `json:"-"` // the named values of its flags
	DivisionFlag string              `json:"-"` // the flag for each of whose Choices a tournament is held
	RunGames     uint64              `json:"-"` // how many games a run or a tournament plays by default, if not the usual number

	// Flags adds the game's flags to a set. It and the other functions down to Records are nil for a puzzle, which bots do not play.
	Flags func(flags *pflag.FlagSet) ReadSetup `json:"-"`
	// Open returns a spec's arena. Its errors are the user's to mend. Each bot in another process is started once, so
	// that one which cannot start fails here; the error for one that declines wraps sim.ErrDeclined.
	Open func(ctx context.Context, spec Spec) (sim.Arena, error) `json:"-"`
	// OpenUntyped is Open for a caller that steps the engine itself.
	OpenUntyped func(ctx context.Context, spec Spec) (*sim.Game[any, any], []sim.Entrant[any, any], error) `json:"-"`
	// OpenTunable is Open for a caller that changes the first bot's parameters between games.
	OpenTunable func(ctx context.Context, spec Spec) (Tunable, error) `json:"-"`
	// OpenBatch is Open for a learner. The spec has a bot for each seat that is not the learner's.
	OpenBatch func(ctx context.Context, spec Spec, options serve.Options) (serve.Batch, error) `json:"-"`
	// Starter returns a working bot in the language of a file's extension.
	Starter func(ctx context.Context, file string) ([]byte, error) `json:"-"`
	// NumpyStarter returns a working numpy bot, which its extension does not tell from a Python class.
	NumpyStarter func(ctx context.Context) ([]byte, error) `json:"-"`
	// Records returns the layouts of the flat view under a spec's settings, for bots in WebAssembly.
	Records func(ctx context.Context, spec Spec) (source.RecordsFunc, error) `json:"-"`

	Command   func() *cobra.Command `json:"-"` // the game's own commands; may be nil
	Generator Generator             `json:"-"` // may be nil
}

// BotErrors is the error of Open if the game is sound, but some of the bots cannot play it.
type BotErrors []BotError

// A BotError is why one bot cannot play.
type BotError struct {
	Bot string // as typed
	Err error
}

func (e BotErrors) Error() string { return errors.Join(e.Unwrap()...).Error() }

func (e BotErrors) Unwrap() (errs []error) {
	for _, bot := range e {
		errs = append(errs, bot.Err)
	}
	return errs
}

// A Bot describes a bot that is compiled in.
type Bot struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`

	Stable    bool `json:"-"` // its name identifies it
	OnRequest bool `json:"-"` // it enters a tournament only if named
}

// ReadSetup gives a game's settings once its flags are parsed. It may write notes for the user.
type ReadSetup func(ctx context.Context, notes io.Writer) (Setup, error)

// A Setup is a game's settings, as read from its flags.
type Setup struct {
	Settings           json.RawMessage
	MinSeats, MaxSeats int
	DefaultBots        []string // who plays when the user names nobody; one for each seat
}

// A Spec names a game, its settings and its entrants. It is small, and means the same in any process.
type Spec struct {
	Game     string          `json:"game"`
	Settings json.RawMessage `json:"settings"` // files have been read into it: see Hold
	Seats    int             `json:"seats"`
	Bots     []string        `json:"bots"` // the entrants, as typed
	Seed     uint64          `json:"seed"`
	// MoveTimeout is how long a bot in another process may take over one turn; 0 means DefaultMoveTimeout.
	MoveTimeout time.Duration `json:"move_timeout_ns,omitempty"`
	// Fuel is how many instructions a WebAssembly bot may run in one turn; 0 means wasm.DefaultFuel.
	Fuel uint64 `json:"fuel,omitempty"`
	// Openings is how many steps at the start of each game are played at random.
	Openings int `json:"openings,omitempty"`
	Limits
}

// Limits are further bounds on bots outside Go. A value of 0 stands for the default.
type Limits struct {
	SetupTimeout time.Duration `json:"setup_timeout_ns,omitempty"` // for a constructor
	GameTime     time.Duration `json:"game_time_ns,omitempty"`     // CPU time for one game
	MemoryLimit  uint64        `json:"memory_limit,omitempty"`     // in bytes
	Confine      bool          `json:"confine,omitempty"`
}

// DefaultMoveTimeout is how long a bot in another process may take over one turn, unless the spec says otherwise.
const DefaultMoveTimeout = 5 * time.Second

// Spec returns the spec for some of the game's flags and its bots, one in each seat. No bots means the default ones.
func (g *Game) Spec(ctx context.Context, args []string, bots ...string) (Spec, error) {
	flags := pflag.NewFlagSet(g.Name, pflag.ContinueOnError)
	read := g.Flags(flags)
	if err := flags.Parse(args); err != nil {
		return Spec{}, err
	}
	setup, err := read(ctx, io.Discard)
	if len(bots) == 0 {
		bots = setup.DefaultBots
	}
	return Spec{Game: g.Name, Settings: setup.Settings, Seats: len(bots), Bots: bots}, err
}

// Games are all that a program has, in order of name.
type Games []*Game

// Playable returns those that bots play.
func (games Games) Playable() Games {
	return slices.DeleteFunc(slices.Clone(games), func(g *Game) bool { return g.Open == nil })
}

// Find returns the playable game of a name, in any letter case.
func (games Games) Find(name string) (*Game, error) {
	games = games.Playable()
	names := make([]string, len(games))
	for i, game := range games {
		names[i] = game.Name
	}
	i, err := textio.Choose("game", name, names)
	if err != nil {
		return nil, err
	}
	return games[i], nil
}

// Open finds a spec's game, and returns its arena.
func (games Games) Open(ctx context.Context, spec Spec) (sim.Arena, error) {
	game, err := games.Find(spec.Game)
	if err != nil {
		return nil, err
	}
	return game.Open(ctx, spec)
}
