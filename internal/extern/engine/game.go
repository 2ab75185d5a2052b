package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// The endings of a game.
const (
	endWin = iota
	endNoWin
	endForfeit
)

// maxPictures is how many steps of a replay are drawn.
const maxPictures = 5000

// NewGame returns the program's game, for the runner.
func (p *Program) NewGame() *sim.Game[Observation, Action] {
	info := sim.Info{Seats: p.Seats, Hash: p.Hash, Unit: unit, LengthUnit: "steps", Endings: []string{"win", "draw", "forfeit"}}
	if p.Seats == 1 {
		info.Endings[endNoWin] = "loss"
	}
	if p.ScoreRange != nil {
		info.MinScore, info.MaxScore = p.ScoreRange[0], p.ScoreRange[1]
	}
	return &sim.Game[Observation, Action]{
		Info: info, ParseAction: parseAction,
		NewHost:   func() sim.Host[Observation, Action] { return newHost(p) },
		NewEngine: func() sim.Engine[Observation, Action] { return loneEngine(p) },
	}
}

// SeedOf returns what an engine is given for one game of a run. 53 bits are exact in a language whose numbers are doubles.
func SeedOf(seed, game uint64) uint64 {
	deal := rng.KeyOf(seed, game).Deal()
	return deal.Uint64() >> 11
}

// A Game is one game in progress, in its host's process. It keeps its history, so that it can be set up again in a new
// process, or as a copy. A seat that has forfeited no longer acts: its first legal action is played for it.
type Game struct {
	host     *host
	id       int
	number   uint64
	history  []Request // the deal, and then each step
	sent     int       // how much of it the state comes from
	state    *State
	forfeits sim.Seats
	tell     func(sim.Event)
	picture  string
}

// drawnGame is a Game whose engine draws.
type drawnGame struct{ *Game }

func (g drawnGame) Paint() string { return g.picture }

func (g *Game) asEngine() sim.Engine[Observation, Action] {
	if g.host.Knows("draw") {
		return drawnGame{g}
	}
	return g
}

// Reset queues the deal.
func (g *Game) Reset(seed, game uint64) {
	g.history = append(g.history[:0], Request{Op: "new", Seed: new(SeedOf(seed, game))})
	g.number, g.sent, g.state, g.forfeits = game, 0, nil, 0
	g.host.enqueue(g)
}

func (g *Game) current() *State {
	if g.sent < len(g.history) {
		g.host.flush()
	}
	return g.state
}

// Acting sends whatever is queued, if this game has any of it.
func (g *Game) Acting() sim.Seats { return g.current().Acting() &^ g.forfeits }

// Observe implements sim.Engine.
func (g *Game) Observe(seat int, obs *Observation) { *obs = Observation{*g.current().Turn(seat), g} }

// Legal implements sim.Lister.
func (g *Game) Legal(seat int, list []Action) []Action {
	for _, action := range g.current().Turn(seat).Legal {
		list = append(list, Action(action))
	}
	return list
}

// Apply queues a step. A seat whose action is not legal forfeits.
func (g *Game) Apply(actions []Action) {
	step := g.current().Apply(0, g.host.Seats, func(turn *Turn) int {
		if !g.forfeits.Has(turn.Seat) {
			if at := turn.Find([]byte(actions[turn.Seat])); at >= 0 {
				return at
			}
		}
		if g.forfeits |= 1 << turn.Seat; g.tell != nil {
			g.tell(sim.Event{Kind: "forfeited", Seat: turn.Seat,
				Text: fmt.Sprintf("Seat %d has forfeited, so %s is played for it.", turn.Seat, shortened(string(turn.Legal[0])))})
		}
		return 0
	})
	g.history = append(g.history, step)
	g.host.enqueue(g)
}

// Forfeit implements sim.Engine.
func (g *Game) Forfeit(seat int) {
	if g.forfeits |= 1 << seat; g.Acting() == 0 {
		g.Apply(nil)
	}
}

// take reads the answer to the last request of the history.
func (g *Game) take(answer *Answer) {
	state, err := g.host.StateOf(answer)
	if err != nil {
		g.fail(err)
	}
	g.state, g.sent = state, len(g.history)
	if !state.Over() && len(g.history) > g.host.MaxSteps {
		g.fail(EndlessError(g.host.MaxSteps))
	}
	if printed := g.host.Printed; g.tell != nil && printed != "" {
		g.host.Printed = ""
		g.tell(sim.Event{Kind: "printed", Seat: sim.NoSeat, Text: "The engine prints: " + strings.TrimRight(printed, "\r\n")})
	}
	if !state.Over() && state.Acting()&^g.forfeits == 0 {
		g.Apply(nil)
	}
}

// An EndlessError is that of a game that goes on after so many steps.
type EndlessError int

func (e EndlessError) Error() string {
	return fmt.Sprintf("the game has not ended after %d steps: give it a rule that ends it, or raise --max-steps", int(e))
}

func (g *Game) fail(err error) {
	where := "at the deal"
	if steps := len(g.history) - 1; steps > 0 {
		where = fmt.Sprintf("at step %d, where %s", steps, ActionsInWords(g.history[steps].Actions))
	}
	g.host.abandon()
	panic(&sim.HostError{Game: g.number, Err: fmt.Errorf("%s:\n%w", where, trimmed{err})})
}

type trimmed struct{ error }

func (t trimmed) Error() string { return strings.TrimSpace(t.error.Error()) }
func (t trimmed) Unwrap() error { return t.error }

// Outcome implements sim.Engine.
func (g *Game) Outcome(out *sim.Outcome) {
	scores := g.current().Scores
	g.host.score(len(g.history)-1, scores, g.forfeits, out)
}

// score gives the win to the highest score alone or, with one seat, to a score above 0.
func (w *Welcome) score(steps int, scores []float64, forfeits sim.Seats, out *sim.Outcome) {
	lowest := min(0, slices.Min(scores))
	if w.ScoreRange != nil {
		lowest = w.ScoreRange[0]
	}
	best, alone := 0, true
	for seat, score := range scores {
		if forfeits.Has(seat) {
			score = lowest
		}
		out.Seats[seat] = sim.SeatOutcome{Score: millionths(score)}
		if lead := out.Seats[seat].Score - out.Seats[best].Score; seat > 0 && lead >= 0 {
			best, alone = seat, lead > 0
		}
	}
	out.Length, out.Ending = steps, endNoWin
	if alone && !forfeits.Has(best) && (len(scores) > 1 || out.Seats[0].Score > 0) {
		out.Seats[best].Won, out.Ending = true, endWin
	}
	if forfeits != 0 {
		out.Ending = endForfeit
	}
}

// Narrate implements sim.Narrator. It tells what the engine prints, and makes each Clone take a picture.
func (g *Game) Narrate(tell func(sim.Event)) { g.tell, g.host.Listen = tell, tell != nil }

// Clone returns a copy that is set up from the history, if it is ever played on.
func (g *Game) Clone() sim.Engine[Observation, Action] {
	g.current()
	if g.tell != nil && g.host.Knows("draw") && (len(g.history) <= maxPictures || g.state.Over()) {
		var err error
		if g.picture, err = Picture(g.Ask(Request{Op: "draw"}, g.host.Timeout)); err != nil {
			g.fail(err)
		}
	}
	clone := *g
	clone.id, clone.history, clone.tell = cloneID, slices.Clone(g.history), nil
	return clone.asEngine()
}

// Picture returns the svg element of an answer to draw.
func Picture(answer *Answer) (string, error) {
	if answer.Error != "" {
		return "", errors.New(answer.Error)
	}
	at := strings.Index(answer.SVG, "<svg")
	if at < 0 {
		return "", fmt.Errorf("draw gives %q, which has no <svg> element", shortened(answer.SVG))
	}
	return answer.SVG[at:], nil
}

// Ask sends one request about this game, which must not change it. An error is a failure of the engine.
func (g *Game) Ask(request Request, limit time.Duration) *Answer {
	request.ID = g.ID()
	answers, err := g.host.CallWithin(g.host.ctx, limit, request)
	if err == nil && answers[0].Error != "" {
		err = errors.New(answers[0].Error)
	}
	if err != nil {
		g.fail(err)
	}
	return &answers[0]
}

// ID returns the id under which the process now holds this game.
func (g *Game) ID() int {
	if g.current(); g.host.holders[g.id] != g {
		g.host.restore(g)
	}
	return g.id
}

// Process returns the one that holds the game.
func (g *Game) Process() *Process { return g.host.Process }
