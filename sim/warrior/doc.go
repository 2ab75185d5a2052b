// Package warrior holds the rules of Ruby Warrior, Ryan Bates's game of programming a hero to climb a tower.
//
// A floor is a rectangle with stairs, the warrior and some units that never move:
//
//	 -------
//	|@ Sa S>|    the warrior, a thick sludge, an archer, another thick sludge, the stairs
//	 -------
//
// In each turn everybody decides on the same floor, and then acts in order, the warrior first. He passes by ending a
// turn alive on the stairs. He scores each victim's full health, 20 for a rescue, what is left of the time bonus, and a
// fifth more if no other unit remains. Nothing is left to chance.
//
// There are two sets of rules. The released ones are those of the rubywarrior gem 0.2.0. The dark ones follow the
// game's early design: a torch, thrown bombs, and senses that never tell a location.
//
// A [Level] is data, and a [Tower] is a file of levels. [NewFloor] prepares a level for play, [Floor.Step] advances a
// [State], and [NewGame] hands floors to the Monte Carlo runner.
package warrior

// RulesVersion changes whenever the same floor and actions could give another game.
const RulesVersion = 1

// The numbers of the rules. Those of the torch's sight, hearing and thrown bombs are our own choices.
const (
	MaxHealth    = 20
	RestHealth   = 2
	SwordDamage  = 5
	BowDamage    = 3
	Range        = 3 // of shots and of look, in squares
	RescuePoints = 20
	TurnLimit    = 1000

	BlastDamage  = 8 // detonate!, on the adjacent square
	SplashDamage = 4 // detonate!, on the four squares around that one
	ThrowDamage  = 4 // throw!, on each of its nine squares
	TorchTurns   = 7
	Earshot      = 3 // how many steps away listen hears in the dark

	enemyDamage  = 3 // of all but the wizard
	wizardDamage = 11
	bombDamage   = 100
)

// The limits of a level.
const (
	MaxSide   = 32
	MaxUnits  = 16
	MaxPoints = 1000 // for a rescue, and for a time bonus
)

// Backhand returns the damage of a melee blow that is struck backward.
func Backhand(damage int) int { return (damage + 1) / 2 }
