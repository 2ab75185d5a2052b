package catalog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// A Definition is a game with settings S, observations O and actions A. It needs Name, Rules and Build.
// Settings travel as JSON, to checkpoints and to a cluster's workers, so their fields must be exported.
type Definition[S, O, A any] struct {
	Name    string // one word in lower case
	Summary string
	Rules   int // the rules version, from 1
	// Version stands for the game's code in checkpoints and cluster jobs. If it is empty the executable's hash does,
	// so that no result mixes two builds.
	Version string

	// Build checks the settings and returns the game. It may complete the settings for the bots' sake.
	// seats is 0 when it is called to learn how many play.
	Build func(ctx context.Context, settings *S, seats int, seed uint64) (*sim.Game[O, A], error)
	// Seats says how many may play with some settings, and who does by default. Without it, the game that Build returns
	// says how many, and the first bots play.
	Seats func(settings S) (least, most int, defaultBots []string)
	// Public returns what bots outside the program are told of the settings. Without it they are told all.
	Public func(settings S) any

	// Defaults are the settings of a command that has no flags. Each field that is a number, a bool or a string gets a
	// flag: MaxRounds becomes --max-rounds, with the field's "help" tag as its help.
	Defaults S
	// Flags takes the place of Defaults. Once the flags that it adds are parsed, read gives the settings, and may write notes.
	Flags func(flags *pflag.FlagSet) (read func(notes io.Writer) (S, error))
	// Choices holds the named values of flags, for shell completion.
	Choices map[string][]string
	// DivisionFlag names the flag for each of whose Choices a tournament is held, unless the user picks one.
	DivisionFlag string
	Examples     []string // flags for the run command, for its help

	// Bots are the game's own. If its engine is a sim.Lister it also gets random, and if that is a sim.Resampler too, mcts.
	Bots []Bot[S, O, A]
	// Adapters run bots' files. A game without one for Python gets a plain one, which hands a class the JSON of each observation.
	Adapters []Adapter
	// Starters may hold starter/bot.c, starter/bot.rs and starter/bot.go, which "bot new" then writes in place of a bot
	// that acts at random.
	Starters fs.FS
	// Command returns the game's own command, which stands beside run, compare and the others.
	Command func() *cobra.Command
}

// Entry implements [Game].
func (d *Definition[S, O, A]) Entry() *registry.Game {
	game := &registry.Game{
		Name: d.Name, Summary: cmp.Or(d.Summary, "The game "+d.Name), Rules: d.Rules, Examples: append([]string{}, d.Examples...),
		Bots: []registry.Bot{}, Stable: d.Version == Stable, Choices: d.Choices, DivisionFlag: d.DivisionFlag,
		Flags: d.addFlags, Open: d.open, OpenUntyped: d.openUntyped, Starter: d.starter, NumpyStarter: d.numpyStarter,
		Records: d.records, Command: d.Command, OpenTunable: d.openTunable, OpenBatch: d.openBatch,
	}
	for _, bot := range d.listedBots() {
		game.Bots = append(game.Bots, registry.Bot{Name: bot.Name, Summary: bot.Summary, Stable: bot.Version == Stable, OnRequest: bot.OnRequest})
	}
	return game
}

func (d *Definition[S, O, A]) addFlags(flags *pflag.FlagSet) registry.ReadSetup {
	add := d.Flags
	if add == nil {
		add = fieldFlags(d.Defaults)
	}
	read := add(flags)
	return func(ctx context.Context, notes io.Writer) (setup registry.Setup, err error) {
		settings, err := read(notes)
		if err != nil {
			return setup, err
		}
		if setup.Settings, err = encodeSettings(settings); err != nil {
			return setup, fmt.Errorf("the settings of %s: %w", d.Name, err)
		}
		if d.Seats != nil {
			setup.MinSeats, setup.MaxSeats, setup.DefaultBots = d.Seats(settings)
			return setup, nil
		}
		game, err := d.build(ctx, &settings, 0, 0)
		if err != nil {
			return setup, err
		}
		setup.MinSeats, setup.MaxSeats = game.Seats, game.Seats
		bots := d.Bots
		if len(bots) == 0 && game.NewEngine != nil {
			bots = d.botsOf(settings, game)
			bots = bots[:min(len(bots), 1)]
		}
		for seat := 0; seat < game.Seats && len(bots) > 0; seat++ {
			setup.DefaultBots = append(setup.DefaultBots, bots[seat%len(bots)].Name)
		}
		return setup, nil
	}
}

func (d *Definition[S, O, A]) build(ctx context.Context, settings *S, seats int, seed uint64) (*sim.Game[O, A], error) {
	if d.Build == nil {
		return nil, fmt.Errorf("the definition of %s needs a Build function", d.Name)
	}
	built, err := d.Build(ctx, settings, seats, seed)
	if err != nil {
		return nil, err
	}
	game := *built // Build may return the same one each time
	game.Name, game.Rules, game.Variant = cmp.Or(game.Name, d.Name), cmp.Or(game.Rules, d.Rules), cmp.Or(game.Variant, "standard")
	if game.Name != d.Name || game.Rules != d.Rules {
		return nil, fmt.Errorf("the definition is of %s with rules %d, but Build returns %s with rules %d: leave Name and Rules out of its Info",
			d.Name, d.Rules, game.Name, game.Rules)
	}
	if d.Version != Stable { // or else a hash that Build has set stands
		game.Hash, err = hashOf(d.Version)
	}
	return &game, err
}

// gameOf returns a spec's game and its completed settings, without opening its bots.
func (d *Definition[S, O, A]) gameOf(ctx context.Context, spec registry.Spec) (game *sim.Game[O, A], settings S, err error) {
	decoder := json.NewDecoder(bytes.NewReader(spec.Settings))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&settings); err != nil {
		return nil, settings, fmt.Errorf("these are not settings of %s: %w", d.Name, err)
	}
	game, err = d.build(ctx, &settings, spec.Seats, spec.Seed)
	return game, settings, err
}

func (d *Definition[S, O, A]) open(ctx context.Context, spec registry.Spec) (sim.Arena, error) {
	game, entrants, err := d.openTyped(ctx, spec)
	if err != nil {
		return nil, err
	}
	return sim.NewArena(game, entrants...)
}

func (d *Definition[S, O, A]) openTyped(ctx context.Context, spec registry.Spec) (*sim.Game[O, A], []sim.Entrant[O, A], error) {
	game, settings, err := d.gameOf(ctx, spec)
	if err != nil {
		return nil, nil, err
	}
	entrants, err := d.seat(ctx, spec, settings, game)
	return game, entrants, err
}

// seat opens a spec's bots, and gives the game its openings.
func (d *Definition[S, O, A]) seat(ctx context.Context, spec registry.Spec, settings S, game *sim.Game[O, A]) ([]sim.Entrant[O, A], error) {
	refs, err := botref.ParseAll(spec.Bots)
	if err != nil {
		return nil, err
	}
	if game.Seats != spec.Seats {
		return nil, fmt.Errorf("%s (%s) has %s, not %d: give one --bot for each",
			d.Name, game.Variant, textio.Counted(game.Seats, "seat"), spec.Seats)
	}
	if game.Openings = spec.Openings; spec.Openings > 0 {
		game.Variant += ", " + textio.Counted(spec.Openings, "random opening step")
	}
	entrants := make([]sim.Entrant[O, A], len(refs))
	var failed registry.BotErrors
	for i, ref := range refs {
		if earlier := slices.Index(spec.Bots, ref.Text); earlier < i {
			entrants[i] = entrants[earlier] // so that they share whatever the bot caches
		} else if entrants[i], err = d.entrant(ctx, spec, settings, game, ref); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			failed = append(failed, registry.BotError{Bot: ref.Text, Err: err})
		}
	}
	if failed != nil {
		return nil, failed
	}
	return entrants, nil
}
