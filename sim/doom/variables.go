package doom

import (
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// A Variable is one of ViZDoom's game variables that Playout can give. In JSON it is a name, such as "AMMO2".
type Variable uint8

// hits counts the blows and their damage, as ViZDoom does: in full, even where less would have killed.
type hits struct{ dealt, damageDealt, taken, damageTaken int32 }

const (
	pistolSlot   = 2
	launcherSlot = 5
	vestArmour   = 100
	slowReadyTic = 17 // of the scenarios that give the weapon by script
)

type variableRow struct {
	name string
	read func(e *Env) float64
}

var variables = func() []variableRow {
	rows := []variableRow{
		// countsHits knows these four by their place.
		{"HITCOUNT", func(e *Env) float64 { return float64(e.hits.dealt) }},
		{"DAMAGECOUNT", func(e *Env) float64 { return float64(e.hits.damageDealt) }},
		{"HITS_TAKEN", func(e *Env) float64 { return float64(e.hits.taken) }},
		{"DAMAGE_TAKEN", func(e *Env) float64 { return float64(e.hits.damageTaken) }},

		{"HEALTH", func(e *Env) float64 { return float64(e.player.health) }},
		{"DEAD", func(e *Env) float64 { return oneIf(!e.player.alive()) }},
		{"KILLCOUNT", func(e *Env) float64 { return float64(e.kills) }},
		{"ARMOR", func(e *Env) float64 {
			scenario := e.rules.settings.Scenario
			return vestArmour * oneIf(len(e.items) == 0 && (scenario == DeadlyCorridor || scenario == MyWayHome))
		}},
		{"POSITION_X", func(e *Env) float64 { return e.player.at.x.units() }},
		{"POSITION_Y", func(e *Env) float64 { return e.player.at.y.units() }},
		{"VELOCITY_X", func(e *Env) float64 { return e.player.velocity.x.units() }},
		{"VELOCITY_Y", func(e *Env) float64 { return e.player.velocity.y.units() }},
		{"ANGLE", func(e *Env) float64 { return e.player.facing.degrees() }},
		{"ATTACK_READY", func(e *Env) float64 {
			w := &e.weapon
			return oneIf(e.weaponSlot() > 0 && (w.phase == weaponReady || w.phase == weaponRising && e.tic >= w.due))
		}},
		{"SELECTED_WEAPON", func(e *Env) float64 { return float64(e.selectedSlot()) }},
		{"SELECTED_WEAPON_AMMO", func(e *Env) float64 {
			if e.selectedSlot() < 0 {
				return -1
			}
			return float64(e.weapon.ammo)
		}},
	}
	for _, name := range strings.Fields("POSITION_Z VELOCITY_Z PITCH ROLL ITEMCOUNT SECRETCOUNT FRAGCOUNT") {
		rows = append(rows, variableRow{name, func(*Env) float64 { return 0 }})
	}
	for slot := range 10 {
		feeds := slot
		if slot == 4 { // the chaingun shares the pistol's bullets
			feeds = pistolSlot
		}
		digit := string(rune('0' + slot))
		rows = append(rows,
			variableRow{"AMMO" + digit, func(e *Env) float64 { return float64(e.weapon.ammo) * oneIf(e.weaponSlot() == feeds) }},
			variableRow{"WEAPON" + digit, func(e *Env) float64 {
				fist := slot == 1 && e.rules.settings.Scenario == DefendTheLine
				return oneIf(fist || e.weaponSlot() == slot)
			}})
	}
	return rows
}()

var variableNames = func() (names []string) {
	for _, row := range variables {
		names = append(names, row.name)
	}
	return names
}()

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// weaponSlot is -1 for bare hands.
func (e *Env) weaponSlot() int {
	switch e.script.weaponKind {
	case pistol:
		return pistolSlot
	case launcher:
		return launcherSlot
	}
	return -1
}

// selectedSlot is weaponSlot, but a weapon that a script gives is not in hand before the second tic.
func (e *Env) selectedSlot() int {
	if e.tic == 1 && e.script.readyTic == slowReadyTic {
		return -1
	}
	return e.weaponSlot()
}

// Variable returns the value that ViZDoom would give. The four that count hits and damage are 0 unless one of them is
// in Settings.Variables.
func (e *Env) Variable(v Variable) float64 { return variables[v].read(e) }

func (v Variable) invalid() bool { return int(v) >= len(variables) }

func (v Variable) countsHits() bool { return v < 4 }

func (v Variable) String() string { return nameOf(v, variableNames) }

// MarshalText writes the name.
func (v Variable) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a name in any letter case.
func (v *Variable) UnmarshalText(text []byte) error {
	if choose(v, "game variable", text, variableNames) != nil {
		return fmt.Errorf("%s is not a game variable that Playout has: choose from %s",
			textio.Quote(string(text)), strings.Join(variableNames, ", "))
	}
	return nil
}

// ParseVariables reads names that are separated by commas or spaces. As in ViZDoom, a name counts only once.
func ParseVariables(text string) (list []Variable, err error) {
	for _, name := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		var v Variable
		if err := v.UnmarshalText([]byte(name)); err != nil {
			return nil, err
		}
		if !slices.Contains(list, v) {
			list = append(list, v)
		}
	}
	return list, nil
}
