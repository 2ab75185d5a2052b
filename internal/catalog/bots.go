package catalog

import (
	"strings"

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
func (d *definition[S, O, A]) entrant(settings S, game *sim.Game[O, A], name string) (sim.Entrant[O, A], error) {
	if kind, items, found := strings.Cut(name, ":"); found && strings.EqualFold(kind, "script") {
		return sim.Script(game, items)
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
	return sim.Entrant[O, A]{}, unknown
}
