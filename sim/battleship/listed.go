package battleship

import (
	"errors"
	"fmt"
	"slices"

	"github.com/playout/playout/rng"
)

// A gameDealer lays the fleet that the game of some number hides.
type gameDealer func(game uint64, random *rng.Stream, fleet []Placement)

// takeFleets returns the dealer for the listed fleets, or else for uniform ones. It takes the list out of the settings,
// since observations point to those.
func (s *Settings) takeFleets(uniform Placer) (gameDealer, error) {
	if len(s.Fleets) == 0 {
		return func(_ uint64, random *rng.Stream, fleet []Placement) { uniform(random, fleet) }, nil
	}
	if s.Duel {
		return nil, errors.New("listed fleets are for solo games: in a duel each seat places its own")
	}
	for i, fleet := range s.Fleets {
		if err := s.CheckFleet(fleet); err != nil {
			return nil, fmt.Errorf("fleet %d: %w", i+1, err)
		}
	}
	ships, count := slices.Concat(s.Fleets...), uint64(len(s.Fleets))
	s.Fleets = nil
	return func(game uint64, _ *rng.Stream, fleet []Placement) { copy(fleet, ships[int(game%count)*len(fleet):]) }, nil
}
