// Package catalog turns names into games and bots. Each game has one file here, which registers its definition.
package catalog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// A Spec names a game, its settings and its entrants. It is small, and means the same in any process.
type Spec struct {
	Game     string          `json:"game"`
	Settings json.RawMessage `json:"settings"` // self-contained: files have been read into it
	Seats    int             `json:"seats"`
	Bots     []string        `json:"bots"` // the entrants, as typed
	Seed     uint64          `json:"seed"`
	// MoveTimeout is how long a bot in another process may take over one turn; 0 means DefaultMoveTimeout.
	MoveTimeout time.Duration `json:"move_timeout_ns,omitempty"`
}

// Open returns the spec's arena. Its errors are the user's to mend. Each bot in another process is started once, so
// that one which cannot start fails here; the error for one that declines wraps sim.ErrDeclined.
func (s Spec) Open() (sim.Arena, error) {
	game, err := Find(s.Game)
	if err != nil {
		return nil, err
	}
	return game.open(s)
}

// A Setup is a game's settings, as read from its flags.
type Setup struct {
	Settings              json.RawMessage
	LeastSeats, MostSeats int
	DefaultBots           []string // who plays when the user names nobody; one for each seat
}

// An About describes a game to the user.
type About struct {
	Name     string   `json:"name"`
	Summary  string   `json:"summary"`
	Rules    int      `json:"rules"`
	Examples []string `json:"examples"` // flags for the run command
	Bots     []BotDoc `json:"bots"`
	// Choices holds the named values of its flags, for shell completion.
	Choices map[string][]string `json:"-"`
}

// A BotDoc describes a built-in bot.
type BotDoc struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
}

// A Game is an entry of the catalog.
type Game interface {
	About() About
	// Flags adds the game's flags to a set. Once they are parsed, read gives the settings; it may write notes for the user.
	Flags(flags *pflag.FlagSet) (read func(notes io.Writer) (Setup, error))
	open(spec Spec) (sim.Arena, error)
}

var games []Game

func register(game Game) {
	games = append(games, game)
	slices.SortFunc(games, func(a, b Game) int { return strings.Compare(a.About().Name, b.About().Name) })
}

// Games returns every game, in order of name.
func Games() []Game { return slices.Clone(games) }

// Find returns the game of a name, in any letter case.
func Find(name string) (Game, error) {
	names := make([]string, len(games))
	for i, game := range games {
		names[i] = game.About().Name
	}
	i, err := textio.Choose("game", name, names)
	if err != nil {
		return nil, err
	}
	return games[i], nil
}

// A definition is a Game with settings of type S, which must survive a trip through JSON.
type definition[S, O, A any] struct {
	name, summary string
	rules         int
	examples      []string
	choices       map[string][]string
	flags         func(flags *pflag.FlagSet) (read func(notes io.Writer) (S, error))
	// seats says how many may play with these settings, and who does by default.
	seats func(settings S) (least, most int, defaultBots []string)
	// build checks the settings, and may complete them for the bots' sake.
	build func(settings *S, seats int, seed uint64) (*sim.Game[O, A], error)
	bots  []builtin[S, O, A]
	// otherBot, if set, is asked about a name that is not in bots.
	otherBot func(settings S, game *sim.Game[O, A], name string) (entrant sim.Entrant[O, A], known bool, err error)
	// public, if set, gives what bots in other processes are told in place of the settings, which may hold secrets.
	public func(settings S) any
}

func (d *definition[S, O, A]) About() About {
	about := About{Name: d.name, Summary: d.summary, Rules: d.rules, Examples: d.examples, Choices: d.choices}
	for _, bot := range d.bots {
		about.Bots = append(about.Bots, BotDoc{bot.name, bot.summary})
	}
	return about
}

func (d *definition[S, O, A]) Flags(flags *pflag.FlagSet) func(io.Writer) (Setup, error) {
	read := d.flags(flags)
	return func(notes io.Writer) (setup Setup, err error) {
		settings, err := read(notes)
		if err != nil {
			return setup, err
		}
		setup.LeastSeats, setup.MostSeats, setup.DefaultBots = d.seats(settings)
		setup.Settings, err = json.Marshal(settings)
		return setup, err
	}
}

func (d *definition[S, O, A]) open(spec Spec) (sim.Arena, error) {
	var settings S
	decoder := json.NewDecoder(bytes.NewReader(spec.Settings))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&settings); err != nil {
		return nil, fmt.Errorf("these are not settings of %s: %w", d.name, err)
	}
	game, err := d.build(&settings, spec.Seats, spec.Seed)
	if err != nil {
		return nil, err
	}
	if game.Seats != spec.Seats {
		return nil, fmt.Errorf("%s (%s) has %s, not %d: give one --bot for each",
			d.name, game.Variant, textio.Counted(game.Seats, "seat"), spec.Seats)
	}
	entrants := make([]sim.Entrant[O, A], len(spec.Bots))
	for i, name := range spec.Bots {
		if earlier := slices.Index(spec.Bots, name); earlier < i {
			entrants[i] = entrants[earlier] // so that they share whatever the bot caches
		} else if entrants[i], err = d.entrant(spec, settings, game, name); err != nil {
			return nil, err
		}
	}
	return sim.NewArena(game, entrants...)
}
