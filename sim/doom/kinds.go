package doom

import "github.com/playout/playout/internal/textio"

// A Kind says what a thing is. Its number is the label in frames; in JSON it is a name, such as "shotgun_guy".
type Kind uint8

// The kinds.
const (
	Nothing Kind = iota
	Wall
	Player
	Zombieman
	ShotgunGuy
	ChaingunGuy
	Imp
	Demon
	ChainsawMarine
	Cacodemon
	Fireball
	Rocket
	Medkit
	Vest

	kindCount = iota
)

var kindNames = []string{
	"nothing", "wall", "player", "zombieman", "shotgun_guy", "chaingun_guy", "imp", "demon", "chainsaw_marine",
	"cacodemon", "fireball", "rocket", "medkit", "vest",
}

// KindNames returns the name of each kind, by its number.
func KindNames() []string { return append([]string(nil), kindNames...) }

// IsMonster reports whether things of this kind can be killed.
func (k Kind) IsMonster() bool { return k >= Zombieman && k <= Cacodemon }

func (k Kind) String() string { return nameOf(k, kindNames) }

// MarshalText writes the name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a name in any letter case.
func (k *Kind) UnmarshalText(text []byte) error { return choose(k, "kind", text, kindNames) }

func nameOf[T ~uint8](value T, names []string) string {
	if int(value) >= len(names) {
		return "invalid"
	}
	return names[value]
}

func choose[T ~uint8](value *T, what string, text []byte, names []string) error {
	index, err := textio.Choose(what, string(text), names)
	if err == nil {
		*value = T(index)
	}
	return err
}

// dice is a damage roll: one die, whose result is multiplied.
type dice struct{ times, sides int }

// traits are what all things of one kind share. Times are in tics.
type traits struct {
	radius, speed fixed // speed is the length of a monster's step, or a missile's flight in a tic
	health, mass  int32
	painChance    int // in 256ths

	firstLook, lookTime, chaseTime, painTime, fallTime int32
	windUp, recovery                                   int32 // an attack's time before and after its strike

	melee     dice  // or a missile's damage; zero without such an attack
	bullets   int   // in one strike
	sureRange fixed // taken off the distance when it decides to shoot; zero without a ranged attack
}

const (
	playerRadius = 16 * one
	itemRadius   = 20 * one
	widestRadius = 31 * one
)

var normalTraits = [kindCount]traits{
	Player: {radius: playerRadius, health: 100, mass: 100},
	Zombieman: {
		radius: 20 * one, speed: 8 * one, health: 20, mass: 100, painChance: 200, bullets: 1, sureRange: 192 * one,
		firstLook: 9, lookTime: 10, chaseTime: 4, painTime: 6, fallTime: 20, windUp: 10, recovery: 16,
	},
	ShotgunGuy: {
		radius: 20 * one, speed: 8 * one, health: 30, mass: 100, painChance: 170, bullets: 3, sureRange: 192 * one,
		firstLook: 9, lookTime: 10, chaseTime: 3, painTime: 6, fallTime: 20, windUp: 10, recovery: 20,
	},
	ChaingunGuy: {
		radius: 20 * one, speed: 8 * one, health: 70, mass: 100, painChance: 170, bullets: 1, sureRange: 192 * one,
		firstLook: 9, lookTime: 10, chaseTime: 3, painTime: 6, fallTime: 30, windUp: 10, recovery: 4,
	},
	Imp: {
		radius: 20 * one, speed: 8 * one, health: 60, mass: 100, painChance: 200, melee: dice{3, 8}, sureRange: 64 * one,
		firstLook: 9, lookTime: 10, chaseTime: 3, painTime: 4, windUp: 16, recovery: 6,
	},
	Demon: {
		radius: 30 * one, speed: 10 * one, health: 150, mass: 400, painChance: 180, melee: dice{4, 10},
		firstLook: 9, lookTime: 10, chaseTime: 2, painTime: 4, windUp: 16, recovery: 8,
	},
	ChainsawMarine: {
		radius: 16 * one, speed: 8 * one, health: 100, mass: 100, painChance: 160, melee: dice{2, 10},
		firstLook: 7, lookTime: 8, chaseTime: 4, painTime: 8, windUp: 4, recovery: 4,
	},
	Cacodemon: {
		radius: widestRadius, speed: 8 * one, health: 400, mass: 400, painChance: 128,
		firstLook: 9, lookTime: 10, chaseTime: 3, painTime: 12,
	},
	Fireball: {radius: 6 * one, speed: 10 * one, melee: dice{3, 8}},
	Rocket:   {radius: 11 * one, speed: 20 * one, melee: dice{20, 8}},
	Medkit:   {radius: itemRadius},
	Vest:     {radius: itemRadius},
}

// nightmareTraits hold on skill 5.
var nightmareTraits = func() [kindCount]traits {
	all := normalTraits
	all[Fireball].speed *= 2
	demon := &all[Demon]
	demon.chaseTime, demon.painTime = demon.chaseTime/2, demon.painTime/2
	demon.windUp, demon.recovery = demon.windUp/2, demon.recovery/2
	return all
}()
