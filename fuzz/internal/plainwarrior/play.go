// Package plainwarrior is Ruby Warrior written the obvious way, as a reference: a list of units with coordinates, in
// which everybody decides and then everybody acts. It shares only the level's data with the fast engine.
package plainwarrior

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/warrior"
)

var (
	directions = []string{"forward", "right", "backward", "left"}
	kindNames  = []string{"", "sludge", "thick_sludge", "archer", "wizard", "captive"}
	fullHealth = map[string]int{"warrior": 20, "sludge": 12, "thick_sludge": 24, "archer": 7, "wizard": 3, "captive": 1}
	swordPower = map[string]int{"warrior": 5, "sludge": 3, "thick_sludge": 3}
	bowPower   = map[string]int{"warrior": 3, "archer": 3, "wizard": 11}
)

type square struct{ x, y int }

type unit struct {
	square
	kind                  string
	facing, health, timer int
	points                int
	bound, gone           bool
	verb, direction       string // what it has decided
}

// offset returns the square some steps ahead of the unit and to the right, as it looks in a direction.
func (u *unit) offset(direction string, ahead, right int) square {
	x, y := right, -ahead
	for range u.facing + slices.Index(directions, direction) {
		x, y = -y, x
	}
	return square{u.x + x, u.y + y}
}

// A Game plays the levels in turn. Bug names a rule to get wrong, to show that fuzzing notices.
type Game struct {
	Levels []warrior.Level
	Bug    string

	level                     warrior.Level
	units                     []*unit
	hero                      *unit
	turns, litUntil           int
	bombed, quit, captiveDied bool
}

// Reset starts a game.
func (g *Game) Reset(_, game uint64) {
	*g = Game{Levels: g.Levels, Bug: g.Bug, level: g.Levels[game%uint64(len(g.Levels))]}
	g.hero = &unit{square: square{g.level.Start.X, g.level.Start.Y}, kind: "warrior", facing: int(g.level.Facing), health: 20}
	g.units = []*unit{g.hero}
	for _, u := range g.level.Units {
		kind := kindNames[u.Kind]
		g.units = append(g.units, &unit{
			square: square{u.At.X, u.At.Y}, kind: kind, facing: int(u.Facing), health: fullHealth[kind],
			timer: u.Bomb, bound: kind == "captive",
		})
	}
}

func (g *Game) stairs() square { return square{g.level.Stairs.X, g.level.Stairs.Y} }

func (g *Game) passed() bool { return !g.hero.gone && g.hero.square == g.stairs() }

func (g *Game) wall(s square) bool {
	return s.x < 0 || s.y < 0 || s.x >= g.level.Width || s.y >= g.level.Height
}

func (g *Game) at(s square) *unit {
	for _, u := range g.units {
		if !u.gone && u.square == s {
			return u
		}
	}
	return nil
}

func (g *Game) nearest(u *unit, direction string, reach int) *unit {
	for n := 1; n <= reach; n++ {
		if other := g.at(u.offset(direction, n, 0)); other != nil {
			return other
		}
	}
	return nil
}

func (g *Game) owns(name string) bool { return slices.Contains(g.level.Abilities.Names(), name) }

// Acting returns the warrior's seat until the game is over.
func (g *Game) Acting() sim.Seats {
	if g.hero.gone || g.passed() || g.turns == 1000 {
		return 0
	}
	return 1
}

// Forfeit kills the warrior.
func (g *Game) Forfeit(int) { g.hero.gone, g.hero.health, g.quit = true, 0, true }

// Apply plays one turn.
func (g *Game) Apply(actions []warrior.Action) {
	g.turns++
	g.hero.verb, g.hero.direction, _ = strings.Cut(actions[0].String(), ":")
	if !g.owns(g.hero.verb + "!") {
		g.hero.verb = ""
	}
	for _, u := range g.units[1:] {
		g.decide(u)
	}
	for _, u := range g.units {
		if !u.gone && u.timer > 0 {
			if u.timer--; u.timer == 0 {
				g.explode()
			}
		}
		if !u.gone && !u.bound {
			g.perform(u)
		}
	}
}

func (g *Game) decide(u *unit) {
	u.verb = ""
	if u.bound && g.Bug == "bound units do not decide" {
		return
	}
	for _, direction := range directions {
		if swordPower[u.kind] > 0 && g.nearest(u, direction, 1) == g.hero {
			u.verb, u.direction = "attack", direction
		}
		mayShoot := direction != "backward" || g.Bug == "archers shoot backward"
		if bowPower[u.kind] > 0 && mayShoot && g.nearest(u, direction, 3) == g.hero {
			u.verb, u.direction = "shoot", direction
		}
	}
}

func (g *Game) perform(u *unit) {
	next := u.offset(u.direction, 1, 0)
	neighbour := g.at(next)
	switch u.verb {
	case "walk":
		if neighbour == nil && !g.wall(next) {
			u.square = next
		}
	case "attack":
		power := float64(swordPower[u.kind])
		if u.direction == "backward" {
			power = math.Ceil(power / 2)
		}
		g.damage(u, neighbour, int(power))
	case "shoot":
		if victim := g.nearest(u, u.direction, 3); u == g.hero || victim == g.hero || g.Bug != "stray shots hit nobody" {
			g.damage(u, victim, bowPower[u.kind])
		}
	case "rest":
		u.health = min(u.health+2, 20)
	case "rescue":
		g.rescue(neighbour)
	case "bind":
		if neighbour != nil {
			neighbour.bound = true
		}
	case "pivot":
		u.facing = (u.facing + slices.Index(directions, u.direction)) % 4
	case "light":
		if g.litUntil = g.turns + 7; g.Bug == "the torch lasts six turns" {
			g.litUntil--
		}
	case "detonate":
		g.blast([][3]int{{1, 0, 8}, {1, -1, 4}, {1, 1, 4}, {2, 0, 4}, {0, 0, 4}})
	case "throw":
		var area [][3]int
		for i := range 9 {
			area = append(area, [3]int{1 + i/3, i%3 - 1, 4})
		}
		g.blast(area)
	}
}

func (g *Game) rescue(u *unit) {
	if u == nil || !u.bound {
		return
	}
	if u.bound = false; u.kind == "captive" {
		u.gone = true
		if g.hero.points += g.level.RescuePoints; g.level.RescuePoints == 0 {
			g.hero.points += 20
		}
	}
}

// blast hits squares given as steps ahead, steps to the right, and damage.
func (g *Game) blast(area [][3]int) {
	for _, hit := range area {
		victim := g.at(g.hero.offset(g.hero.direction, hit[0], hit[1]))
		if victim != nil && victim.timer > 0 && g.Bug != "blasts do not set bombs off" {
			g.explode()
			return
		}
		g.damage(g.hero, victim, hit[2])
	}
}

func (g *Game) damage(attacker, victim *unit, amount int) {
	if victim == nil || victim.gone {
		return
	}
	victim.bound = false
	if victim.health -= amount; victim.health <= 0 {
		victim.gone = true
		g.captiveDied = g.captiveDied || victim.kind == "captive"
		attacker.points += fullHealth[victim.kind]
	}
}

func (g *Game) explode() {
	g.bombed = !g.hero.gone
	for _, u := range g.units {
		g.damage(new(unit), u, 100)
	}
}

// Outcome tells how the game ended.
func (g *Game) Outcome(out *sim.Outcome) {
	total, ending := 0, "out of turns"
	switch {
	case g.quit:
		ending = "forfeited"
	case g.bombed:
		ending = "exploded"
	case g.hero.gone:
		ending = "died"
	case g.passed():
		ending, total = "passed", g.hero.points+max(g.level.TimeBonus-g.turns, 0)
		alone := !slices.ContainsFunc(g.units[1:], func(u *unit) bool { return !u.gone })
		if alone && (!g.level.Dark || !g.captiveDied) {
			total += int(math.Round(float64(total) / 5))
		}
	}
	out.Length = g.turns
	out.Ending = slices.Index([]string{"passed", "died", "exploded", "out of turns", "forfeited"}, ending)
	out.Seats[0] = sim.SeatOutcome{Score: int64(total), Won: ending == "passed"}
}

// Truth lists the whole state: the warrior's square, facing and points, then each one's health, presence and bonds.
func (g *Game) Truth() string {
	text := fmt.Sprint(g.hero.x, g.hero.y, g.hero.facing, g.hero.points, g.hero.health)
	for _, u := range g.units[1:] {
		text += fmt.Sprint("; ", u.health, !u.gone, u.bound)
	}
	return text
}
