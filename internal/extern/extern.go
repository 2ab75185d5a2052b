package extern

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/playout/playout/internal/botprofile"
	"github.com/playout/playout/internal/botref"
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

func (b *bot) cannotStart(cause error) error {
	return fmt.Errorf("bot %s cannot start: %w", b.name, cause)
}
