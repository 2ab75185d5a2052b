package catalog

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// A Bot is a bot that is compiled in.
type Bot[S, O, A any] struct {
	Name    string // one word, without + or @
	Summary string
	// Version stands for the bot's code in checkpoints and cluster jobs. If it is empty the executable's hash does.
	Version string
	// OnRequest keeps the bot out of a tournament that names no bots.
	OnRequest bool
	// New makes the entrant for some settings. The entrant's name may be left empty.
	New func(settings S, options *Options) (sim.Entrant[O, A], error)
}

// With returns a copy of the definition that has more bots, each the same under all settings. An entrant's Hash is
// taken as its Version.
func (d *Definition[S, O, A]) With(entrants ...sim.Entrant[O, A]) *Definition[S, O, A] {
	bots := make([]Bot[S, O, A], len(entrants))
	for i, entrant := range entrants {
		bots[i] = Bot[S, O, A]{Name: entrant.Name, Version: entrant.Hash}
		entrant.Hash = ""
		bots[i].New = func(S, *Options) (sim.Entrant[O, A], error) { return entrant, nil }
	}
	return d.WithBots(bots...)
}

// WithBots is With for bots that depend on the settings or have parameters.
func (d *Definition[S, O, A]) WithBots(bots ...Bot[S, O, A]) *Definition[S, O, A] {
	more := *d
	more.Bots = slices.Concat(d.Bots, bots)
	return &more
}

// Options are what the user typed after a bot's name, as in NAME+SUFFIX@risk=0.2. A bot declares what it takes by asking
// for it, and anything else is refused.
type Options struct {
	ref         botref.Ref
	game        any // the *sim.Game, for generic bots
	params      []botref.Param
	takesSuffix bool
	outOfRange  error
}

// Suffix returns what follows a + in the bot's name.
func (o *Options) Suffix() (suffix string, given bool) {
	if o.takesSuffix = true; o.ref.Suffix == nil {
		return "", false
	}
	return *o.ref.Suffix, true
}

// Param returns the value of one of a bot's parameters.
func Param[T bool | int | float64 | string](o *Options, name string, byDefault T) T {
	param := botref.Param{Name: name, Value: byDefault}
	if !slices.ContainsFunc(o.params, func(p botref.Param) bool { return p.Name == name }) {
		o.params = append(o.params, param)
	}
	value, _ := o.ref.Value(param) // check reports the error
	return value.(T)
}

// Ranged is Param for a number that must be from least to most, which is also where a search for its best value looks.
func Ranged[T int | float64](o *Options, name string, byDefault, least, most T) T {
	value := Param(o, name, byDefault)
	param := &o.params[slices.IndexFunc(o.params, func(p botref.Param) bool { return p.Name == name })]
	if param.Min, param.Max = float64(least), float64(most); value < least || value > most {
		o.outOfRange = fmt.Errorf("%s is %v, and must be from %v to %v", name, value, least, most)
		return byDefault
	}
	return value
}

// check returns the parameters that the bot has asked for.
func (o *Options) check() ([]sim.Param, error) {
	if o.ref.Suffix != nil && !o.takesSuffix {
		return nil, errors.New("it takes nothing after a +")
	}
	params, err := o.ref.Assign(o.params)
	return params, errors.Join(err, o.outOfRange)
}

// entrant finds the bot that a --bot flag names.
func (d *Definition[S, O, A]) entrant(ctx context.Context, spec registry.Spec, settings S, game *sim.Game[O, A], ref botref.Ref) (sim.Entrant[O, A], error) {
	switch {
	case ref.Kind == botref.Script:
		return sim.Script(game, ref.Name)
	case ref.Kind == botref.File && isWasm(ref.Name):
		return openWasm(ctx, spec, game, ref)
	case ref.IsExternal():
		return d.external(ctx, spec, settings, game, ref)
	}
	return d.compiled(settings, game, ref)
}

func (d *Definition[S, O, A]) compiled(settings S, game *sim.Game[O, A], ref botref.Ref) (none sim.Entrant[O, A], err error) {
	if game.NewEngine == nil {
		return none, fmt.Errorf("%s needs a NewEngine function", d.Name)
	}
	// A generic bot that is asked for by name says itself why it cannot play.
	bots := slices.Concat(d.Bots, d.genericBots())
	if !slices.ContainsFunc(bots, func(bot Bot[S, O, A]) bool { return strings.EqualFold(bot.Name, ref.Name) }) {
		bots = d.botsOf(settings, game)
	}
	names := make([]string, len(bots))
	for i, bot := range bots {
		names[i] = bot.Name
	}
	i, err := textio.Choose(d.Name+" bot", ref.Name, names)
	if err != nil {
		if info, statErr := os.Stat(ref.Name); statErr == nil && info.Mode().IsRegular() {
			err = fmt.Errorf("%w\nTo play a program that speaks the protocol, write --bot 'exec:COMMAND'", err)
		}
		return none, err
	}
	bot, options := bots[i], &Options{ref: ref, game: game}
	entrant, err := bot.New(settings, options)
	if err != nil {
		return none, err
	}
	if entrant.Params, err = options.check(); err != nil {
		return none, fmt.Errorf("bot %s: %w", ref.Text, err)
	}
	if entrant.Name == "" {
		entrant.Name = botref.Ref{Name: bot.Name, Suffix: ref.Suffix}.String()
	}
	entrant.Name += ref.ParamText()
	entrant.Counts = entrant.Counts || bot.Version != Stable && embedsCounter(entrant.New)
	code, err := hashOf(bot.Version)
	if code != "" || ref.Params != nil {
		entrant.Hash = hashAll(code, entrant.Hash, ref.ParamText())
	}
	return entrant, err
}

// embedsCounter makes a bot to find out. A panic is left to the first game, whose report says more.
func embedsCounter[O, A any](newBot func() sim.Bot[O, A]) bool {
	defer func() { _ = recover() }()
	return newBot != nil && sim.CounterOf(newBot()) != nil
}
