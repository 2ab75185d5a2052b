package warrior

import (
	"fmt"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// An Ability is an action or a sense that the warrior may own.
type Ability uint8

// The actions, then the senses.
const (
	None Ability = iota // lets the turn go by; everybody can
	Walk
	Attack
	Shoot
	Rescue
	Bind
	Pivot
	Detonate
	Throw
	Rest
	Light

	Feel
	Look
	Health
	Listen
	DirectionOf
	DirectionOfStairs
	DistanceOf
	Distance

	abilityCount
)

var abilityNames = []string{
	"none", "walk", "attack", "shoot", "rescue", "bind", "pivot", "detonate", "throw", "rest", "light",
	"feel", "look", "health", "listen", "direction_of", "direction_of_stairs", "distance_of", "distance",
}

// IsAction reports whether using the ability spends a turn.
func (a Ability) IsAction() bool { return a >= Walk && a <= Light }

// aimed reports whether the ability is an action that takes a direction.
func (a Ability) aimed() bool { return a >= Walk && a <= Throw }

func (a Ability) word() string {
	if a >= abilityCount {
		return abilityNames[None]
	}
	return abilityNames[a]
}

// String returns the ability's name in Ruby, where actions end in an exclamation mark.
func (a Ability) String() string {
	if a.IsAction() {
		return a.word() + "!"
	}
	return a.word()
}

// Abilities is a set: bit a stands for Ability a.
type Abilities uint32

// Every ability that each set of rules has.
const (
	commonAbilities Abilities = 1<<Walk | 1<<Attack | 1<<Shoot | 1<<Rescue | 1<<Pivot | 1<<Rest |
		1<<Feel | 1<<Look | 1<<Health | 1<<Listen

	ReleasedAbilities = commonAbilities | 1<<Bind | 1<<Detonate | 1<<DirectionOf | 1<<DirectionOfStairs | 1<<DistanceOf
	DarkAbilities     = commonAbilities | 1<<Throw | 1<<Light | 1<<Distance
)

func abilitiesOfRules(dark bool) Abilities {
	if dark {
		return DarkAbilities
	}
	return ReleasedAbilities
}

// Has reports whether the ability is in the set.
func (s Abilities) Has(a Ability) bool { return s>>a&1 != 0 }

// List returns the members, actions first.
func (s Abilities) List() []Ability {
	var list []Ability
	for a := Walk; a < abilityCount; a++ {
		if s.Has(a) {
			list = append(list, a)
		}
	}
	return list
}

// Names returns the members' names in Ruby.
func (s Abilities) Names() []string {
	names := []string{}
	for _, a := range s.List() {
		names = append(names, a.String())
	}
	return names
}

// Actions returns every different action that the set allows, without None.
func (s Abilities) Actions() []Action {
	var actions []Action
	for _, a := range s.List() {
		if a.aimed() {
			actions = append(actions, Action{a, Forward}, Action{a, Right}, Action{a, Backward}, Action{a, Left})
		} else if a.IsAction() {
			actions = append(actions, Action{Do: a})
		}
	}
	return actions
}

// An Action is the warrior's choice for one turn. One that he does not own wastes the turn, as the zero Action does.
// As text and in JSON it is a string such as "walk:left" or "rest".
type Action struct {
	Do     Ability
	Toward Direction
}

func (a Action) String() string {
	if a.Do.aimed() {
		return a.Do.word() + ":" + a.Toward.String()
	}
	return a.Do.word()
}

// ParseAction reads NAME or NAME:DIRECTION, with or without Ruby's exclamation mark. The direction defaults to
// forward, and to backward for pivot.
func ParseAction(text string) (Action, error) {
	name, direction, directed := strings.Cut(text, ":")
	do, err := textio.Choose("action", strings.TrimSuffix(strings.TrimSpace(name), "!"), abilityNames[:Light+1])
	if err != nil {
		return Action{}, err
	}
	action := Action{Do: Ability(do)}
	switch {
	case directed && !action.Do.aimed():
		return Action{}, fmt.Errorf("%s takes no direction", action)
	case directed:
		toward, err := textio.Choose("direction", direction, directionNames)
		if err != nil {
			return Action{}, err
		}
		action.Toward = Direction(toward)
	case action.Do == Pivot:
		action.Toward = Backward
	}
	return action, nil
}

// MarshalText returns the form that ParseAction reads.
func (a Action) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText is ParseAction.
func (a *Action) UnmarshalText(text []byte) (err error) {
	*a, err = ParseAction(string(text))
	return err
}
