package sim

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// An Arena is a game with the entrants that may sit in it, free of their types: what runs, comparisons, tournaments
// and replays work on. A seating lists, for each seat, the index of an entrant. An Arena is safe for concurrent use.
type Arena interface {
	Info() *Info
	Roster() []Member
	// NewPlayer returns a player for one goroutine.
	NewPlayer() (Player, error)
	// Replay plays one game and records it. If a bot panics, the record up to that point comes with the error.
	Replay(ctx context.Context, seed, game uint64, seating []int) (*Replay, error)
}

// A Player plays an arena's games on one goroutine.
type Player interface {
	// Play plays games first, first+1, ... into out, which comes from NewOutcomes.
	Play(ctx context.Context, seed, first uint64, seating []int, out []Outcome) error
	Close() error
}

// InOrder returns the seating that puts entrant i in seat i.
func InOrder(seats int) []int {
	seating := make([]int, seats)
	for seat := range seating {
		seating[seat] = seat
	}
	return seating
}

// NewArena joins a game with its entrants.
func NewArena[O, A any](game *Game[O, A], entrants ...Entrant[O, A]) (Arena, error) {
	switch {
	case game.Seats < 1 || game.Seats > MaxSeats:
		return nil, fmt.Errorf("%s has %d seats: a game needs 1 to %d", game.Name, game.Seats, MaxSeats)
	case game.NewEngine == nil || len(game.Endings) == 0:
		return nil, fmt.Errorf("%s needs a NewEngine function and at least one name in Endings", game.Name)
	case len(entrants) == 0:
		return nil, errors.New("an arena needs at least one entrant")
	}
	if game.Openings > 0 {
		if _, ok := game.NewEngine().(Lister[A]); !ok {
			return nil, fmt.Errorf("%s does not list its legal actions, so it cannot have random openings", game.Name)
		}
	}
	for _, entrant := range entrants {
		if (entrant.New == nil) == (entrant.Remote == nil) {
			return nil, fmt.Errorf("bot %s needs either a New function or a Remote", entrant.Name)
		}
		if !entrant.FullView {
			continue
		}
		if _, offered := game.NewEngine().(FullViewer[O]); !offered {
			return nil, fmt.Errorf("bot %s asks for the full view, which %s does not offer", entrant.Name, game.Name)
		}
	}
	return &arena[O, A]{game, slices.Clone(entrants)}, nil
}

type arena[O, A any] struct {
	game     *Game[O, A]
	entrants []Entrant[O, A]
}

func (a *arena[O, A]) Info() *Info { return &a.game.Info }

func (a *arena[O, A]) Roster() []Member {
	roster := make([]Member, len(a.entrants))
	for i := range a.entrants {
		roster[i] = a.entrants[i].member()
	}
	return roster
}

func (a *arena[O, A]) NewPlayer() (Player, error) {
	if a.game.NewHost != nil || slices.ContainsFunc(a.entrants, func(entrant Entrant[O, A]) bool { return entrant.Remote != nil }) {
		return newBatcher(a), nil
	}
	return newStepper(a), nil
}

func (a *arena[O, A]) checkSeating(seating []int) error {
	if len(seating) != a.game.Seats {
		return fmt.Errorf("%s has %d seats, but %d bots are seated", a.game.Name, a.game.Seats, len(seating))
	}
	for _, entrant := range seating {
		if entrant < 0 || entrant >= len(a.entrants) {
			return fmt.Errorf("%s has %d seats, but only %d bots were given", a.game.Name, a.game.Seats, len(a.entrants))
		}
	}
	return nil
}
