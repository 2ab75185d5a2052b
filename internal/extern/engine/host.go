package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/playout/playout/sim"
)

// cloneID is shared by all clones, which take it from each other.
const cloneID = SpareID - 1

// A host is a sim.Host: a process, with the games that it holds and those that have requests to send.
type host struct {
	*Process
	ctx     context.Context
	games   int           // how many ids are given out
	holders map[int]*Game // by id
	queue   []*Game
	// The most games in a message of steps, and in one of whole games, that have not overwhelmed the engine.
	maxStepped, maxPlayed int
	requests              []Request
}

func newHost(p *Program) *host {
	return &host{Process: p.NewProcess(), ctx: context.Background(), holders: map[int]*Game{}, maxStepped: math.MaxInt, maxPlayed: 2048}
}

// loneEngine returns an engine with a process of its own, which ends once the engine and its clones are unreachable.
func loneEngine(p *Program) sim.Engine[Observation, Action] {
	h := newHost(p)
	runtime.AddCleanup(h, (*Process).Close, h.Process)
	return h.NewEngine()
}

func (h *host) NewEngine() sim.Engine[Observation, Action] {
	h.games++
	return (&Game{host: h, id: (h.games - 1) % cloneID}).asEngine()
}

func (h *host) SetContext(ctx context.Context) { h.ctx = ctx }

func (h *host) Close() error {
	h.Process.Close()
	h.abandon()
	return nil
}

// abandon forgets what is queued and what the process holds.
func (h *host) abandon() {
	h.queue = nil
	clear(h.holders)
}

func (h *host) Refuse(engine sim.Engine[Observation, Action], seat int, action Action) *sim.Fault {
	var obs Observation
	if engine.Observe(seat, &obs); obs.Find([]byte(action)) >= 0 {
		return nil
	}
	return &sim.Fault{Kind: sim.FaultIllegal,
		Detail: fmt.Sprintf("it chose %s, and the legal actions are %s", shortened(string(action)), shortened(string(obs.AppendLegal(nil))))}
}

func (h *host) enqueue(g *Game) { h.queue = append(h.queue, g) }

// flush sends the queue, to which a game that has only forfeited seats to move returns.
func (h *host) flush() {
	for len(h.queue) > 0 {
		games := slices.DeleteFunc(h.queue, func(g *Game) bool { return g.sent == len(g.history) })
		h.queue = nil
		for len(games) > 0 {
			count := min(len(games), h.maxStepped)
			h.send(games[:count])
			games = games[count:]
		}
	}
}

// send takes each game to the end of its history, in one message if it can.
func (h *host) send(games []*Game) {
	h.requests = h.requests[:0]
	var asked []*Game
	for _, g := range games {
		if h.holders[g.id] != g && g.sent > 0 || len(g.history) > g.sent+1 {
			h.restore(g)
		} else if g.sent < len(g.history) && (len(asked) == 0 || !slices.Contains(asked, g)) {
			asked = append(asked, g)
		}
	}
	for _, g := range asked {
		if h.holders[g.id] != g && g.sent > 0 { // another has taken its id meanwhile
			h.enqueue(g)
			continue
		}
		request := g.history[g.sent]
		request.ID, h.holders[g.id] = g.id, g
		asked[len(h.requests)], h.requests = g, append(h.requests, request)
	}
	if asked = asked[:len(h.requests)]; len(asked) == 0 {
		return
	}
	answers, err := h.Call(h.ctx, h.requests...)
	fault, isFault := errors.AsType[*Fault](err)
	switch {
	case isFault && len(asked) > 1:
		h.trace(asked, fault)
	case err != nil:
		asked[0].fail(err)
	}
	for i := range answers {
		asked[i].take(&answers[i])
	}
}

// restore sets a game up from its history, with a message for each step, so that each has its own time.
func (h *host) restore(g *Game) {
	h.holders[g.id] = g
	for i, request := range g.history {
		request.ID = g.id
		answers, err := h.Call(h.ctx, request)
		if err == nil && answers[0].Error != "" {
			err = errors.New(answers[0].Error)
		}
		if err != nil {
			g.history = g.history[:i+1]
			g.fail(err)
		}
		if i == len(g.history)-1 {
			g.take(&answers[0])
		}
	}
}

// trace finds the game that ended the process, by playing each again alone in a new one.
func (h *host) trace(games []*Game, fault *Fault) {
	clear(h.holders)
	slices.SortFunc(games, func(a, b *Game) int { return cmp.Compare(a.number, b.number) })
	for _, g := range games {
		h.restore(g)
	}
	if h.maxStepped = max(len(games)/4, 1); !isOverload(fault) {
		games[0].fail(untraced(len(games), fault))
	}
}

// isOverload reports whether many requests together may have outrun a limit that each keeps alone.
func isOverload(fault *Fault) bool {
	return fault.IsTimeout() || fault.Kind == sim.FaultFlood
}

func untraced(games int, err error) error {
	what := "It does not fail when this game is played alone"
	if games > 1 {
		what = fmt.Sprintf("It had %d games in hand, and fails in none when that is played alone", games)
	}
	return fmt.Errorf("%w\n%s, so its games may share state, or take chance from outside the seed", trimmed{err}, what)
}
