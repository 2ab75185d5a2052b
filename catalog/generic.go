package catalog

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/solver/mcts"
)

// MCTS returns the search bot. Any game can be played with it by name if its engine is a sim.Lister and a sim.Resampler. A game
// whose Version is Stable has it in its help only if its Bots hold it.
func MCTS[S, O, A any]() Bot[S, O, A] {
	return Bot[S, O, A]{
		Name: "mcts", Summary: "Monte Carlo tree search, which knows only the rules; set its budget as in mcts@simulations=5000",
		Version: Stable, OnRequest: true,
		New: func(_ S, options *Options) (sim.Entrant[O, A], error) {
			return mcts.New(options.game.(*sim.Game[O, A]), MCTSParams(options))
		},
	}
}

// MCTSParams declares and reads the parameters of mcts, for a bot that builds on it.
func MCTSParams(options *Options) mcts.Params {
	p := mcts.Default()
	p.Simulations = Ranged(options, "simulations", p.Simulations, 1, mcts.MaxSimulations)
	p.Exploration = Ranged(options, "exploration", p.Exploration, 0, 10)
	p.Rivalry = Ranged(options, "rivalry", p.Rivalry, 0, 1)
	return p
}

// genericBots returns the bots that need only the rules, apart from those whose names the game has taken.
func (d *Definition[S, O, A]) genericBots() []Bot[S, O, A] {
	random := Bot[S, O, A]{
		Name: "random", Summary: "picks any legal action", Version: Stable,
		New: func(_ S, options *Options) (sim.Entrant[O, A], error) {
			return mcts.Random(options.game.(*sim.Game[O, A]))
		},
	}
	search := MCTS[S, O, A]()
	search.OnRequest = len(d.Bots) > 1 // it is slow, and the game has a field without it
	return slices.DeleteFunc([]Bot[S, O, A]{random, search}, func(generic Bot[S, O, A]) bool {
		return slices.ContainsFunc(d.Bots, func(own Bot[S, O, A]) bool { return strings.EqualFold(own.Name, generic.Name) })
	})
}

// botsOf returns the game's own bots, and then the generic ones that can play it.
func (d *Definition[S, O, A]) botsOf(settings S, game *sim.Game[O, A]) []Bot[S, O, A] {
	return slices.Concat(d.Bots, slices.DeleteFunc(d.genericBots(), func(bot Bot[S, O, A]) bool {
		_, err := bot.New(settings, &Options{game: game})
		return err != nil
	}))
}

// listedBots is botsOf under the default settings. Since every command asks, it builds no game that can do without.
func (d *Definition[S, O, A]) listedBots() []Bot[S, O, A] {
	if d.Version == Stable && len(d.Bots) > 0 || len(d.genericBots()) == 0 {
		return d.Bots
	}
	settings := d.Defaults
	if d.Flags != nil {
		var err error
		if settings, err = d.Flags(pflag.NewFlagSet("", pflag.ContinueOnError))(io.Discard); err != nil {
			return d.Bots
		}
	}
	seats := 0
	if d.Seats != nil {
		seats, _, _ = d.Seats(settings)
	}
	if d.Build == nil {
		return d.Bots
	}
	game, err := d.Build(context.Background(), &settings, seats, 0)
	if err != nil || game.NewEngine == nil {
		return d.Bots // the command that plays it says what is wrong
	}
	return d.botsOf(settings, game)
}
