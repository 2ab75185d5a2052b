package sim

import (
	"context"
	"runtime/pprof"

	"github.com/playout/playout/rng"
)

type labelsKey struct{}

// WithLabels returns a context under which players mark CPU profile samples with the labels game, phase and bot.
// The phases are deal, observe, bot, apply, shortcut (a game's own loop) and tally.
// Marking costs a few nanoseconds for each change of phase.
func WithLabels(ctx context.Context) context.Context {
	return context.WithValue(ctx, labelsKey{}, true)
}

type phase int

const (
	dealPhase phase = iota
	observePhase
	applyPhase
	shortcutPhase
	tallyPhase
	botPhase // plus the entrant's index
)

// A labeller holds a ready context for each phase. The nil labeller marks nothing.
type labeller []context.Context

func newLabeller(ctx context.Context, arena Arena) labeller {
	if ctx.Value(labelsKey{}) == nil {
		return nil
	}
	ctx = pprof.WithLabels(ctx, pprof.Labels("game", arena.Info().Name))
	var l labeller
	for _, name := range []string{"deal", "observe", "apply", "shortcut", "tally"} {
		l = append(l, pprof.WithLabels(ctx, pprof.Labels("phase", name)))
	}
	for _, member := range arena.Roster() {
		l = append(l, pprof.WithLabels(ctx, pprof.Labels("phase", "bot", "bot", member.Name)))
	}
	return l
}

func (l labeller) enter(p phase) {
	if l != nil {
		pprof.SetGoroutineLabels(l[p])
	}
}

// A labelledBot marks its own time.
type labelledBot[O, A any] struct {
	bot          Bot[O, A]
	labels       labeller
	phase, after phase
}

func (b *labelledBot[O, A]) Reset(seat int, random rng.Stream) {
	b.labels.enter(b.phase)
	b.bot.Reset(seat, random)
	b.labels.enter(b.after)
}

func (b *labelledBot[O, A]) Act(obs *O) A {
	b.labels.enter(b.phase)
	action := b.bot.Act(obs)
	b.labels.enter(b.after)
	return action
}
