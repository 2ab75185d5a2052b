package play

import (
	"errors"
	"fmt"

	"github.com/playout/playout/games/battleship/internal/fleetfile"
	"github.com/playout/playout/internal/shipwary"
	"github.com/playout/playout/sim/battleship"
)

// reveal takes the fleet that the opponent showed, as after a game that the person lost.
func (a *assistant) reveal(ends string) error {
	if a.record == "" {
		return errors.New("a fleet is only typed to be recorded, which needs --fleets FILE and --record")
	}
	fleet, err := parseFleet(a.rules, ends)
	if err != nil {
		return err
	}
	if shot, found := a.disproof(fleet); found {
		return fmt.Errorf("that fleet would not have answered %s", a.rules.Describe(shot))
	}
	a.revealed = fleet
	a.say("That fleet goes into %s when you quit.", a.record)
	return nil
}

// disproof finds a hit where a fleet has no ship, or a miss where it has one.
func (a *assistant) disproof(fleet []battleship.Placement) (_ battleship.Shot, found bool) {
	var waters battleship.Waters
	waters.Place(a.rules, fleet)
	for _, shot := range a.shots {
		if _, there := waters.ShipAt(shot.Cell); shot.Result != battleship.Wasted && there != shot.Struck() {
			return shot, true
		}
	}
	return battleship.Shot{}, false
}

// save adds the opponent's fleet to the record, if one is kept. It waits for the person to leave, since until then a
// shot can be undone.
func (a *assistant) save() error {
	fleet, ambiguous := a.revealed, false
	if a.record == "" {
		return nil
	}
	if fleet == nil && len(a.advised) == 0 {
		fleet, ambiguous = shipwary.Reading(*a.rules, a.shots)
	}
	if fleet == nil {
		a.say("Nothing was added to %s, since the whole fleet is not known.", a.record)
		return nil
	}
	if err := fleetfile.Add(a.record, fleet); err != nil {
		return fmt.Errorf("the fleet %s was not recorded: %w", fleetfile.Line(fleet), err)
	}
	if a.say("Added %s to %s.", fleetText(fleet), a.record); ambiguous {
		a.say("The answers also fit other ships on the same cells.")
	}
	return nil
}
