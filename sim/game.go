// Package sim is the Monte Carlo runner, and the contract between it, games and bots.
//
// A [Game] makes stepping [Engine] values. [NewArena] joins a game with its entrants and hides their types, and [Run]
// plays the arena's games on every core. A result depends on the job alone, never on the number of workers.
package sim

import (
	"cmp"
	"image"
	"math/bits"

	"github.com/playout/playout/rng"
)

// MaxSeats is the most seats that a game can have.
const MaxSeats = 64

// Seats is a set of seats: bit i stands for seat i. Seats count from 0.
type Seats uint64

// Has reports whether the seat is in the set.
func (s Seats) Has(seat int) bool { return s>>(uint(seat)%MaxSeats)&1 != 0 }

// Count returns the number of seats in the set.
func (s Seats) Count() int { return bits.OnesCount64(uint64(s)) }

// First returns the lowest seat of a set that is not empty.
func (s Seats) First() int { return bits.TrailingZeros64(uint64(s)) }

// Rest returns the set without its lowest seat.
func (s Seats) Rest() Seats { return s & (s - 1) }

// A Measure is the figure by which two bots are compared.
type Measure uint8

// The measures.
const (
	HigherScore   Measure = iota // the seat's score
	ShorterLength                // the game's length, in a game of one seat
	DuelResult                   // two seats, of which the higher score wins and equal scores draw
)

// Info declares a game's traits, under given settings, to code that knows nothing of its rules.
type Info struct {
	Name    string // as typed on the command line
	Variant string // the settings in a few words, such as "PVP"
	Rules   int    // the rules version: the games that a seed gives change only with it
	Seats   int
	Hash    string `json:",omitempty"` // a fingerprint of the game's code; empty if its name and rules version identify it

	// Unit is how many of SeatOutcome.Score make one point; 0 means 1. Whole units keep tallies exact.
	Unit int64
	// MinScore and MaxScore bound a seat's score, in points. Leave both 0 where no tight bounds are known.
	MinScore, MaxScore float64
	Measure            Measure
	// Pool is the number of different deals, where game g meets deal g mod Pool; 0 if every game has its own.
	// Intervals allow for deals that recur.
	Pool uint64
	// BestScore is the highest score that can be reached, in points, where that is known.
	BestScore *float64

	LengthUnit string   // what a game's length counts, in the plural
	StepName   string   // what a replay calls one Apply, such as "round"
	Endings    []string // names for Outcome.Ending; at least one
	Fates      []string // names for SeatOutcome.Fate; may be empty
	Roles      []string // names for SeatOutcome.Role; empty if all seats play one role
}

// Points converts a score from units to points.
func (i *Info) Points(score int64) float64 { return float64(score) / float64(max(i.Unit, 1)) }

func (i *Info) lengthUnit() string { return cmp.Or(i.LengthUnit, "steps") }

func (i *Info) stepName() string { return cmp.Or(i.StepName, "step") }

// An Outcome is how one game ended.
type Outcome struct {
	Length int
	Ending int           // an index into Info.Endings
	Seats  []SeatOutcome // one for each seat, allocated by the caller
}

// A SeatOutcome is how one game ended for one seat.
type SeatOutcome struct {
	Score int64 // in units of Info.Unit
	Won   bool
	Fate  uint8  // an index into Info.Fates
	Role  uint8  // an index into Info.Roles
	Fault *Fault // set by the runner, not the engine, when the seat's bot forfeited
	// Counts, which the runner sets too, are what the seat's bot counted.
	Counts *Counts
}

// A Fault is a bot's failure to answer, which forfeits the game.
type Fault struct {
	Kind   string `json:"kind"`
	Detail string `json:"detail"`
}

// NewOutcomes allocates room for the outcomes of several games.
func NewOutcomes(games, seats int) []Outcome {
	outcomes, cells := make([]Outcome, games), make([]SeatOutcome, games*seats)
	for i := range outcomes {
		outcomes[i].Seats = cells[i*seats : (i+1)*seats : (i+1)*seats]
	}
	return outcomes
}

// An Engine holds one game in progress, with observations of type O and actions of type A. The game is a pure
// function of the settings, the seed, the game number and the actions. An engine is reused for game after game, by one
// goroutine at a time, and should not allocate once warm.
//
// Replays and bots in other processes see O and A through encoding/json, and replays print them with fmt.
type Engine[O, A any] interface {
	// Reset deals a game. All chance comes from the Deal and Chance streams of rng.KeyOf(seed, game).
	Reset(seed, game uint64)
	// Acting returns the seats that must choose now. It is empty when the game is over.
	Acting() Seats
	// Observe overwrites obs with what an acting seat knows. Slices in obs may be reused, and are valid until the
	// engine next changes.
	Observe(seat int, obs *O)
	// Apply plays one step. It reads actions[seat] for each acting seat. The rules deal with illegal actions.
	Apply(actions []A)
	// Forfeit takes an acting seat out of the game, in place of its choice. Other acting seats keep the choices that
	// they made on the same state: if Acting still holds any of them, Apply follows.
	Forfeit(seat int)
	// Outcome overwrites out, and each element of out.Seats, once the game is over.
	Outcome(out *Outcome)
	// Clone returns an independent copy that has the same future.
	Clone() Engine[O, A]
}

// A FullViewer is an Engine that offers a declared full view to entrants that ask for it.
type FullViewer[O any] interface {
	// ObserveAll is Observe, with the true state added.
	ObserveAll(seat int, obs *O)
}

// A Narrator is an Engine that can tell a replay what happens.
type Narrator interface {
	// Narrate makes Reset, Apply and Forfeit report their events to tell; nil turns that off. Clones are silent.
	Narrate(tell func(Event))
}

// A Dealer is an Engine that can give its deal as data, for a replay and for an engine that is compared with it.
type Dealer interface {
	// Deal returns, right after Reset, a value for encoding/json that holds all that was dealt.
	Deal() any
}

// A Painter is an Engine that can draw its true state for a replay.
type Painter interface {
	// Paint returns one svg element with a viewBox, and with any text from the user escaped.
	Paint() string
}

// A Rasterizer is a Painter that can also draw in pixels, for an animation.
type Rasterizer interface {
	Painter
	// Rasterize returns a new opaque picture. All those of one game have the same bounds, from the origin.
	Rasterize() *image.RGBA
}

// NoSeat is the seat of an event that concerns none.
const NoSeat = -1

// An Event is one thing that happened in a game.
type Event struct {
	Kind string `json:"kind"` // a stable word for programs
	Seat int    `json:"seat"` // or NoSeat
	Text string `json:"text"` // a sentence for people
}

// A Bot plays one seat, in one game after another. Each worker has its own.
type Bot[O, A any] interface {
	// Reset starts a game. A bot that forgets earlier games and draws only from random gives reproducible results.
	Reset(seat int, random rng.Stream)
	// Act chooses an action. It must not keep obs.
	Act(obs *O) A
}

// An Entrant is a named kind of bot.
type Entrant[O, A any] struct {
	Name     string
	FullView bool // the bot is given the engine's full view, and results say so
	// New makes a bot. Workers call it at the same time.
	New func() Bot[O, A]
	// Remote takes the place of New for a bot in another process.
	Remote *Remote[O, A]
	Hash   string  // a fingerprint of the bot's files, if it has any
	Params []Param // those that it declares, with the values that it plays with
	Meter  *Meter  // if set, its agents add to it as they are closed
	// Counts says that the bot may count, so that a log of fixed columns has room for that.
	Counts bool
}

// A Game is a set of rules with its settings fixed. Workers call its functions at the same time.
type Game[O, A any] struct {
	Info
	NewEngine func() Engine[O, A]
	// Openings is how many steps at the start of each game are played at random, with no bot asked. It needs a Lister.
	Openings int
	// NewHost is for engines in another process. Each Player then takes its engines from a host of its own.
	NewHost func() Host[O, A]
	// ParseAction reads one item of a script, in any letter case. Without it the game has no script bots.
	ParseAction func(text string) (A, error)
	// View, if set, returns the flat view, which WebAssembly bots, numpy bots and learners need. With full, it is the
	// view for entrants that take the engine's full view. Shapes may depend on the settings; types should not.
	View func(full bool) *View[O, A]
	// Loop may offer the game's own loop for any bots, which saves the calls through Engine. It gets an engine from
	// NewEngine, and returns nil if that is not of the type that it knows, since a wrapper may change the rules.
	Loop func(engine Engine[O, A], table *Table[O, A]) Shortcut
	// Shortcut may offer a still faster way to play with these very bots, one in each seat, or return nil.
	Shortcut func(bots []Bot[O, A]) Shortcut
}

// A Shortcut plays games first, first+1, ... into out, in that order. It must give the outcomes that stepping the engine gives.
// A panic in it ends the run with an error.
type Shortcut func(seed, first uint64, out []Outcome)
