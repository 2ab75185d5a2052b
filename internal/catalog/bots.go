package catalog

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// A builtin is a bot that has a name in the catalog.
type builtin[S, O, A any] struct {
	name, summary string
	make          func(settings S, game *sim.Game[O, A]) (sim.Entrant[O, A], error)
}

// plain is the make function of a bot that is the same under all settings.
func plain[S, O, A any](entrant sim.Entrant[O, A]) func(S, *sim.Game[O, A]) (sim.Entrant[O, A], error) {
	return func(S, *sim.Game[O, A]) (sim.Entrant[O, A], error) { return entrant, nil }
}

// entrant finds the bot that a --bot flag names.
func (d *definition[S, O, A]) entrant(spec Spec, settings S, game *sim.Game[O, A], name string) (sim.Entrant[O, A], error) {
	if kind, items, found := strings.Cut(name, ":"); found && strings.EqualFold(kind, "script") {
		return sim.Script(game, items)
	}
	if IsExternal(name) {
		return d.external(spec, settings, game, name)
	}
	names := make([]string, len(d.bots))
	for i, bot := range d.bots {
		names[i] = bot.name
	}
	i, unknown := textio.Choose(d.name+" bot", name, names)
	if unknown == nil {
		return d.bots[i].make(settings, game)
	}
	if d.otherBot != nil {
		if entrant, known, err := d.otherBot(settings, game, name); known || err != nil {
			return entrant, err
		}
	}
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
		unknown = fmt.Errorf("%w\nTo play a program that speaks the protocol, write --bot 'exec:COMMAND'", unknown)
	}
	return sim.Entrant[O, A]{}, unknown
}

// DefaultMoveTimeout is how long a bot in another process may take over one turn, unless the spec says otherwise.
const DefaultMoveTimeout = 5 * time.Second

// IsExternal reports whether a bot's name stands for another process: exec:COMMAND, or a file that some game can run.
func IsExternal(name string) bool { return extern.Names(name) }

func (d *definition[S, O, A]) external(spec Spec, settings S, game *sim.Game[O, A], name string) (sim.Entrant[O, A], error) {
	options := extern.Options{Settings: settings, MoveTimeout: cmp.Or(spec.MoveTimeout, DefaultMoveTimeout), Notes: os.Stderr}
	if d.public != nil {
		options.Settings = d.public(settings)
	}
	// A bot may be slow to start, and Ctrl-C must not wait for it.
	ctx, stop := extern.Interruptible()
	defer stop()
	return extern.Open(ctx, game, name, options)
}
