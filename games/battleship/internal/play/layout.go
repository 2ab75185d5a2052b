package play

import (
	"context"
	"strings"

	"github.com/playout/playout/games/battleship/internal/view"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

// place has the person choose a fleet, and rates each one that comes up.
func (t *table) place(ctx context.Context) ([]battleship.Placement, error) {
	rater := newRater(*t.rules)
	if t.Fleet != nil {
		t.say("Your fleet is %s.", fleetText(t.Fleet))
		return t.Fleet, rater.rate(ctx, t.Console, t.Fleet)
	}
	uniform, err := battleship.Uniform(*t.rules)
	if err != nil {
		return nil, err
	}
	cunning, err := shipodds.Cunning(*t.rules)
	if err != nil {
		return nil, err
	}
	random, fleet := rng.KeyOf(t.Seed, 0).Seat(person), make([]battleship.Placement, len(t.rules.Fleet))
	uniform(&random, fleet)
	for {
		t.show(view.Fleet("Your fleet", t.rules, fleet, nil))
		if err := rater.rate(ctx, t.Console, fleet); err != nil {
			return nil, err
		}
		t.say("Press Enter to keep this fleet. Type shuffle for another, or cunning for one that is hard to sink.\n"+
			"Or type each ship's ends in order, after the word rate if you only want to try them:\n  %s", fleetText(fleet))
		switch line, err := t.ask(ctx, "fleet"); {
		case err != nil:
			return nil, err
		case line == "" || line == "keep":
			return fleet, nil
		case line == "shuffle":
			uniform(&random, fleet)
		case line == "cunning":
			cunning(&random, fleet)
		default:
			ends, trying := strings.CutPrefix(line, "rate")
			if typed, err := parseFleet(t.rules, ends); err != nil {
				t.say("Not taken: %v.", err)
			} else if fleet = typed; !trying {
				return fleet, rater.rate(ctx, t.Console, fleet)
			}
		}
	}
}

func fleetText(fleet []battleship.Placement) string {
	return strings.ReplaceAll(battleship.Action{Fleet: fleet}.String(), "+", " ")
}

func parseFleet(rules *battleship.Rules, line string) (fleet []battleship.Placement, err error) {
	for item := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" ,+", r) }) {
		p, err := battleship.ParsePlacement(item)
		if err != nil {
			return nil, err
		}
		fleet = append(fleet, p)
	}
	return fleet, rules.CheckFleet(fleet)
}
