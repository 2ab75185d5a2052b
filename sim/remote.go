package sim

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// ErrDeclined is wrapped in the error for a bot that says that it does not play under the game's settings.
var ErrDeclined = errors.New("declines to play")

// The kinds of Fault.
const (
	FaultException = "exception" // the bot reported an error of its own
	FaultCrash     = "crash"     // its process ended
	FaultTimeout   = "timeout"   // it did not answer in time
	FaultFlood     = "flood"     // it wrote too much
	FaultGarbage   = "garbage"   // its answer was not an action
	FaultTrap      = "trap"      // a WebAssembly bot did what WebAssembly forbids, or aborted
	FaultFuel      = "fuel"      // it ran more instructions than a turn allows
	FaultMemory    = "memory"    // it asked for more memory than it may have
	FaultIllegal   = "illegal"   // it chose an action that is not legal, in a game where that forfeits
)

// A Remote is a kind of bot that is slow to reach and may fault, such as one in another process.
type Remote[O, A any] struct {
	// Batch says that an agent can follow many games at once. Otherwise it sees each game through before the next.
	Batch bool
	// Flights is how many games such an agent would follow at once; 0 means 256, which suits one that loops over them.
	Flights int
	// Process says that an agent holds a process, or as much memory. Among many such bots, a player closes the agents
	// that have gone longest without a seat.
	Process bool
	// NewAgent makes an agent. Each player has one for each seat that the bot takes at a table, and keeps it until
	// Close. An agent that listens fills in Question.Printed.
	NewAgent func(listen bool) Agent[O, A]
	// Untraced, if set, is told of a fault that struck many games at once, and none when each was played again alone.
	Untraced func(Fault)

	record faultRecord
}

// An Agent answers for one seat in each of several games.
//
// An agent that lives in this process and follows one game at a time may also be a Bot. Its Reset then starts each
// game, and a player calls Act in place of Answer where it can, which is much faster. To forfeit, Act panics with a
// *Fault; that game is played again through Answer.
type Agent[O, A any] interface {
	// Answer sets the Action or the Fault of each question. Or it returns a fault that it cannot pin on one of them,
	// and forgets every game: the player then finds the game at fault by playing each again alone. An error ends the job.
	Answer(ctx context.Context, questions []Question[O, A]) (*Fault, error)
	Close() error
}

// A Finisher is an Agent that is told how each game ended in which its Answer was asked. It must not keep the outcome.
type Finisher interface {
	Finish(slot, seat int, outcome *Outcome)
}

// A Question is one turn of one game.
type Question[O, A any] struct {
	Slot        int    // tells apart the games in flight; a later game takes over the slot of a finished one
	First       bool   // this is the seat's first turn in the game
	Seat        int    // the seat that must choose
	Seed        uint64 // on a first turn, the seed of the bot's own randomness in this game
	Observation *O
	Counter     *Counter // takes what the bot counts in this game

	Action  A
	Fault   *Fault
	Printed string
}

// A FaultyError reports a bot that faults in nearly every game, with the first game that shows it.
type FaultyError struct {
	Bot           string
	Faults, Games uint64
	Game          uint64
	Seating       []int
	Fault         Fault
}

func (e *FaultyError) Error() string {
	return fmt.Sprintf("stopped early: bot %s faulted in %d of its last %d games. The first, in game %d (%s):\n%s",
		e.Bot, e.Faults, e.Games, e.Game, e.Fault.Kind, e.Fault.Detail)
}

type noEarlyStopKey struct{}

// WithoutEarlyStop returns a context under which players give no FaultyError, for a caller that judges faults itself.
func WithoutEarlyStop(ctx context.Context) context.Context {
	return context.WithValue(ctx, noEarlyStopKey{}, true)
}

// An AgentError is an error of Agent.Answer, with the entrant that it came from.
type AgentError struct {
	Entrant int
	Err     error
}

func (e *AgentError) Error() string { return e.Err.Error() }

func (e *AgentError) Unwrap() error { return e.Err }

// A faultRecord holds a bot's recent games, from all the players of an arena.
type faultRecord struct {
	mutex    sync.Mutex
	recent   FaultyError
	timeouts uint64
}

// add counts one seat of finished games, and gives up on a bot that is not worth more of them.
func (r *faultRecord) add(bot string, first uint64, seating []int, seat int, outcomes []Outcome) error {
	// Forgetting old games catches a bot that breaks for good late in a run.
	const memory = 500
	r.mutex.Lock()
	defer r.mutex.Unlock()
	recent := &r.recent
	for i := range outcomes {
		fault, game := outcomes[i].Seats[seat].Fault, first+uint64(i)
		if recent.Games++; fault == nil {
			continue
		}
		if recent.Faults++; recent.Faults == 1 || game < recent.Game {
			recent.Bot, recent.Game, recent.Seating, recent.Fault = bot, game, slices.Clone(seating), *fault
		}
		if fault.Kind == FaultTimeout {
			r.timeouts++
		}
	}
	if r.tooManyFaults() {
		return new(*recent)
	}
	if recent.Games >= memory {
		r.recent, r.timeouts = FaultyError{}, 0
	}
	return nil
}

// tooManyFaults asks for less evidence where each further game would cost a whole timeout.
func (r *faultRecord) tooManyFaults() bool {
	games, faults := r.recent.Games, r.recent.Faults
	return games >= 50 && 10*faults >= 9*games || games >= 20 && faults == games || games >= 8 && r.timeouts == games
}
