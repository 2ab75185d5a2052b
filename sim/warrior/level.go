package warrior

import (
	"errors"
	"fmt"
	"strings"
)

// A Kind is a kind of unit other than the warrior.
type Kind uint8

// The kinds.
const (
	Nobody Kind = iota
	Sludge
	ThickSludge
	Archer
	Wizard
	Captive
)

var kinds = [8]struct {
	word, name     string
	character      byte
	health, damage int
}{
	Nobody:      {"nobody", "nothing", ' ', 0, 0},
	Sludge:      {"sludge", "Sludge", 's', 12, enemyDamage},
	ThickSludge: {"thick_sludge", "Thick Sludge", 'S', 24, enemyDamage},
	Archer:      {"archer", "Archer", 'a', 7, enemyDamage},
	Wizard:      {"wizard", "Wizard", 'w', 3, wizardDamage},
	Captive:     {"captive", "Captive", 'C', 1, 0},
}

// String returns the kind's name as the game shows it, such as "Thick Sludge".
func (k Kind) String() string { return kinds[k&7].name }

// MarshalText returns the kind's name for programs, such as "thick_sludge".
func (k Kind) MarshalText() ([]byte, error) { return []byte(kinds[k&7].word), nil }

// Character returns the kind's letter on a map.
func (k Kind) Character() byte { return kinds[k&7].character }

// MaxHealth returns the health with which such a unit starts, which is also what killing it earns.
func (k Kind) MaxHealth() int { return kinds[k&7].health }

// Damage returns the damage of the kind's blow or shot.
func (k Kind) Damage() int { return kinds[k&7].damage }

// Shoots reports whether the kind attacks from afar.
func (k Kind) Shoots() bool { return k == Archer || k == Wizard }

// A Unit is an enemy or a captive, as a level places it.
type Unit struct {
	Kind   Kind
	At     Point
	Facing Facing
	Bomb   int // the turn in which a captive's bomb goes off; 0 for none
}

// DamageAt returns what the unit deals to a warrior who stays on a square, if nobody stands between them.
func (u Unit) DamageAt(p Point) int {
	distance, behind := u.At.Distance(p), u.At.Bearing(p) == u.Facing.Turn(Backward)
	switch {
	case distance == 0 || u.At.X != p.X && u.At.Y != p.Y:
	case u.Kind.Shoots():
		if distance <= Range && !behind {
			return u.Kind.Damage()
		}
	case distance == 1 && behind:
		return Backhand(u.Kind.Damage())
	case distance == 1:
		return u.Kind.Damage()
	}
	return 0
}

// A Level describes one floor and what the warrior can do on it.
type Level struct {
	Story, Tip, Clue string

	Dark          bool // played by the early design's rules
	Width, Height int
	Stairs, Start Point
	Facing        Facing // the warrior's, at the start
	Units         []Unit // in acting order
	Abilities     Abilities
	TimeBonus     int
	AceScore      int // the total that earns grade S; 0 if the level is not graded
	RescuePoints  int // 0 stands for the usual RescuePoints
}

// Contains reports whether a square is inside the walls.
func (l *Level) Contains(p Point) bool {
	return p.X >= 0 && p.X < l.Width && p.Y >= 0 && p.Y < l.Height
}

// Worth returns the most points that a unit of a kind can bring.
func (l *Level) Worth(k Kind) int {
	switch {
	case k != Captive:
		return k.MaxHealth()
	case l.RescuePoints == 0:
		return RescuePoints
	}
	return l.RescuePoints
}

func (l *Level) validate() error {
	switch foreign := l.Abilities &^ abilitiesOfRules(l.Dark); {
	case l.Width < 1 || l.Height < 1 || l.Width > MaxSide || l.Height > MaxSide:
		return fmt.Errorf("the floor is %d by %d, and each side must be from 1 to %d", l.Width, l.Height, MaxSide)
	case len(l.Units) > MaxUnits:
		return fmt.Errorf("the floor has %d units, and the limit is %d", len(l.Units), MaxUnits)
	case !l.Contains(l.Start):
		return fmt.Errorf("the warrior at %v is outside the floor", l.Start)
	case !l.Contains(l.Stairs):
		return fmt.Errorf("the stairs at %v are outside the floor", l.Stairs)
	case l.Start == l.Stairs:
		return errors.New("the warrior starts on the stairs")
	case l.TimeBonus < 0 || l.TimeBonus > MaxPoints:
		return fmt.Errorf("the time bonus must be from 0 to %d", MaxPoints)
	case l.RescuePoints < 0 || l.RescuePoints > MaxPoints:
		return fmt.Errorf("the points for a rescue must be from 1 to %d", MaxPoints)
	case l.AceScore < 0:
		return errors.New("the ace score is negative")
	case foreign != 0:
		return fmt.Errorf("these rules do not have %s", strings.Join(foreign.Names(), ", "))
	}
	for i, u := range l.Units {
		taken := u.At == l.Start
		for _, earlier := range l.Units[:i] {
			taken = taken || earlier.At == u.At
		}
		switch {
		case u.Kind < Sludge || u.Kind > Captive:
			return fmt.Errorf("the unit at %v is of no known kind", u.At)
		case !l.Contains(u.At):
			return fmt.Errorf("the %v at %v is outside the floor", u.Kind, u.At)
		case taken:
			return fmt.Errorf("two units stand at %v", u.At)
		case u.Bomb != 0 && u.Kind != Captive:
			return fmt.Errorf("the %v at %v has a bomb, which only a captive can carry", u.Kind, u.At)
		case u.Bomb < 0 || u.Bomb > TurnLimit:
			return fmt.Errorf("the bomb at %v must go off in a turn from 1 to %d", u.At, TurnLimit)
		}
	}
	return nil
}
