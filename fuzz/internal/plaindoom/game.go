// Package plaindoom is the reference for sim/doom: one list of things, every wall tried in every test, and timers that
// count down. It takes only the maps and the settings from that package, and draws its chance in the same order.
//
// Lengths are in 65,536ths of a map unit, angles in 65,536ths of a turn and scores in millionths.
package plaindoom

import (
	"math"
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/doom"
)

const (
	unit = 1 << 16
	turn = 1 << 16
)

type thing struct {
	id                  int
	kind                doom.Kind
	x, y, vx, vy, angle int64
	health              int
	gone                bool
	owner               *thing // of a missile

	plan                    []deed // what a monster will do, in order
	wait                    int    // tics until the first of them
	target                  *thing
	home                    *slot
	speed, goalX, goalY     int64
	direction, moves        int
	reaction, grudge        int
	heard, provoked, paused bool
	asleep                  bool
	plannedIn, diedIn       int
}

// A slot is where a script makes a monster.
type slot struct {
	kind        doom.Kind
	x, y, angle int64
	deaths      int
	refillIn    int // a tic; 0 while it is filled
}

// A Game is one episode. Its Observe gives the variables and the true state, and no senses.
type Game struct {
	Settings doom.Settings
	// Bug names a rule to get wrong, for showing that the comparison can fail.
	Bug string

	deal, chance rng.Stream
	walls        []wall
	player       *thing
	things       []*thing
	slots        []*slot
	lastID, tic  int

	turning, ammo, kills int
	hurt                 bool
	triggeredIn          int // the tic in which the weapon's cycle began; 0 if it is not in one
	readyFrom            int
	refired, released    bool
	launchedIn           int

	score, reward   int64
	decided, ending doom.Ending
}

func millionths(points float64) int64 { return int64(math.Round(points * 1e6)) }

// Reset starts an episode.
func (g *Game) Reset(seed, game uint64) {
	key := rng.KeyOf(seed, game)
	*g = Game{Settings: g.Settings, Bug: g.Bug, deal: key.Deal(), chance: key.Chance(), walls: wallsOf(g.Settings.Scenario)}
	g.player = &thing{kind: doom.Player, health: 100}
	g.setUp()
	for g.tic < g.Settings.StartTime {
		if g.tic++; g.player.health > 0 {
			g.play(0)
		}
	}
	g.score = 0
}

// Acting returns the seat while the episode runs.
func (g *Game) Acting() sim.Seats {
	if g.ending != doom.Running {
		return 0
	}
	return 1
}

func (g *Game) played() int { return g.tic - g.Settings.StartTime }

func (g *Game) limit() int {
	if g.Settings.Timeout == 0 {
		return doom.TicCap
	}
	return g.Settings.Timeout
}

func (g *Game) available() (all doom.Buttons) {
	for _, button := range g.Settings.Buttons {
		all |= button
	}
	return all
}

// Apply holds buttons for the frame skip.
func (g *Game) Apply(actions []doom.Buttons) {
	before := g.score
	for skip := 0; skip < g.Settings.FrameSkip && g.ending == doom.Running; skip++ {
		g.tic++
		g.score += millionths(g.Settings.Rewards.Living)
		wasDecided := g.decided != doom.Running
		if !wasDecided && g.player.health > 0 {
			g.play(actions[0] & g.available())
		}
		switch outOfTime := g.played() == g.limit(); {
		case g.player.health <= 0:
			g.die()
		case g.decided != doom.Running && (wasDecided || outOfTime || g.Bug == "a goal takes no extra tic"):
			g.ending = g.decided
		case outOfTime && g.Settings.Timeout == 0:
			g.ending = doom.Truncated
		case outOfTime:
			g.ending = doom.Timeout
		}
	}
	g.reward = g.score - before
}

func (g *Game) die() {
	g.player.health, g.ending = 0, doom.Died
	g.score -= millionths(g.Settings.Rewards.DeathPenalty)
}

// Forfeit kills the player.
func (g *Game) Forfeit(int) {
	if g.Settings.Rewards.Living < 0 {
		g.score += millionths(g.Settings.Rewards.Living) * int64(g.limit()-g.played())
	}
	g.die()
}

// Outcome reports the episode.
func (g *Game) Outcome(out *sim.Outcome) {
	goals := []doom.Scenario{doom.Basic, doom.DeadlyCorridor, doom.MyWayHome, doom.PredictPosition}
	won := g.ending != doom.Died
	if slices.Contains(goals, g.Settings.Scenario) {
		won = g.ending == doom.Goal
	}
	out.Length, out.Ending, out.Seats[0] = g.played(), int(g.ending)-1, sim.SeatOutcome{Score: g.score, Won: won}
}

// Observe gives the variables and the true state.
func (g *Game) Observe(_ int, obs *doom.Observation) {
	state := &doom.State{Player: g.player.shown()}
	for _, group := range [][2]doom.Kind{{doom.Zombieman, doom.Cacodemon}, {doom.Fireball, doom.Rocket}, {doom.Medkit, doom.Vest}} {
		for _, t := range g.things {
			if t.kind >= group[0] && t.kind <= group[1] && (t.health > 0 || !t.kind.IsMonster()) {
				state.Things = append(state.Things, t.shown())
			}
		}
	}
	*obs = doom.Observation{
		Tic: g.played(), Health: state.Player.Health, Ammo: g.ammo, Kills: g.kills, Reward: float64(g.reward) / 1e6,
		Buttons: g.available(), State: state,
	}
}

func (t *thing) shown() doom.Thing {
	return doom.Thing{
		ID: t.id, Kind: t.kind, X: float64(t.x) / unit, Y: float64(t.y) / unit,
		VX: float64(t.vx) / unit, VY: float64(t.vy) / unit, Angle: float64(t.angle&(turn-1)) * 360 / turn,
		Radius: float64(t.radius()) / unit, Health: max(t.health, 0),
	}
}

func (g *Game) add(t *thing) *thing {
	g.lastID++
	t.id = g.lastID
	g.things = append(g.things, t)
	return t
}

func (g *Game) play(held doom.Buttons) {
	worth := g.worth()
	pushed := g.control(held)
	g.handleWeapon(held&doom.Attack != 0)
	if g.Settings.Scenario == doom.HealthGathering && g.tic%32 == 1 {
		g.damage(g.player, 8, nil, nil)
	}
	g.movePlayer()
	g.rub(g.player, pushed)
	for i := 0; i < len(g.things); i++ { //nolint:intrange // the list grows on the way
		switch t := g.things[i]; {
		case t.gone:
		case t.kind.IsMonster():
			g.runMonster(t)
		case t.owner != nil:
			g.runMissile(t)
		}
	}
	g.things = slices.DeleteFunc(g.things, func(t *thing) bool { return t.gone })
	g.runScript()
	g.score += g.worth() - worth
}

// worth is what the player's place has earned in deadly_corridor.
func (g *Game) worth() int64 {
	x, y := g.player.x, g.player.y
	gained := float64(x)
	if g.Settings.Preset == doom.Classic {
		gained = -math.Sqrt(float64((1312*unit-x)*(1312*unit-x) + y*y))
	}
	return int64(gained * g.Settings.Rewards.Progress * (1e6 / float64(unit)))
}

func (g *Game) dealt(low, high int) int64 { return int64(g.deal.Between(low*unit, high*unit)) }

var homeSpots = [][2]float64{
	{240, -176}, {464, -176}, {470.331, -321.672}, {466.983, -466.749}, {460.326, -596.12}, {543.986, -672.089},
	{575.372, -171.77}, {686.83, -173.247}, {686.646, -62.382}, {464.098, -60.496}, {460.326, 56.436}, {571.6, 54.55},
	{694.19, 58.322}, {871.474, 54.55}, {1043.1, 60.208}, {1039.737, -61.676}, {1039.328, -169.884},
}

func (g *Game) setUp() {
	start := func(x, y int64, ammo, ready int) {
		g.player.x, g.player.y, g.ammo, g.readyFrom = x*unit, y*unit, ammo, ready
	}
	post := func(kind doom.Kind, x, y, angle int64) *thing {
		g.slots = append(g.slots, &slot{kind: kind, x: x, y: y, angle: angle})
		return g.fill(g.slots[len(g.slots)-1])
	}
	switch g.Settings.Scenario {
	case doom.Basic:
		start(-384, 32, 50, 15)
		post(doom.Cacodemon, 0, g.dealt(-161, 224), turn/2).plan = nil
	case doom.DeadlyCorridor:
		start(0, 0, 52, 17)
		g.add(&thing{kind: doom.Vest, x: 1312 * unit})
		for _, pair := range []struct {
			x            int64
			north, south doom.Kind
		}{{160, doom.ShotgunGuy, doom.Zombieman}, {608, doom.Zombieman, doom.ChaingunGuy}, {1024, doom.ChaingunGuy, doom.ShotgunGuy}} {
			post(pair.north, pair.x*unit, 64*unit, turn*5/8).wait = g.deal.Between(1, 10)
			post(pair.south, pair.x*unit, -64*unit, turn*3/8).wait = g.deal.Between(1, 10)
		}
	case doom.DefendTheCenter:
		start(0, 0, 26, 17)
		for i, kind := range []doom.Kind{doom.ChainsawMarine, doom.Demon, doom.ChainsawMarine, doom.Demon, doom.ChainsawMarine} {
			bearing := int64(i) * turn / 5
			post(kind, 735*cos(bearing), 735*sin(bearing), bearing+turn/2)
		}
	case doom.DefendTheLine:
		start(-480, 288, 70, 15)
		for _, y := range []int64{90, 200, 400} {
			post(doom.Imp, 64*unit, y*unit, turn/2)
		}
		for _, y := range []int64{150, 300, 450} {
			post(doom.Demon, 64*unit, y*unit, turn/2)
		}
	case doom.HealthGathering:
		start(608, 608, 0, 0)
		for range 17 {
			g.add(&thing{kind: doom.Medkit, x: g.dealt(20, 1196), y: g.dealt(20, 1196)})
		}
	case doom.MyWayHome:
		g.add(&thing{kind: doom.Vest, x: 1040 * unit, y: -352 * unit})
		spot := rng.Pick(&g.deal, homeSpots)
		g.player.x, g.player.y, g.player.angle = fromUnits(spot[0]), fromUnits(spot[1]), int64(g.deal.Below(turn))
	case doom.PredictPosition:
		start(-544, 0, 1, 17)
		x, y, side := g.dealt(0, 200), g.dealt(-600, 600), int64(1-2*g.deal.Below(2))
		if m := post(doom.Cacodemon, x, y, turn/2); m != nil {
			m.health, m.speed, m.goalX, m.goalY, m.plan = 120, 20*unit, x, side*608*unit, []deed{{do: patrol}}
		}
	case doom.TakeCover:
		start(-416, 384, 0, 0)
		for _, y := range []int64{20, 278, 652} {
			post(doom.Imp, 64*unit, y*unit, turn/2)
		}
	}
}

// fill returns nil if the slot's place is taken.
func (g *Game) fill(s *slot) *thing {
	m := g.newMonster(s)
	if !g.legal(m, s.x, s.y) {
		return nil
	}
	if g.tic == 0 {
		m.wait++ // the script makes it at the end of tic 1
	}
	switch g.Settings.Scenario { //nolint:exhaustive // the others keep their monsters' health
	case doom.Basic, doom.DeadlyCorridor, doom.DefendTheCenter:
		m.health = 1
	case doom.DefendTheLine:
		m.health = 1 + 4*s.deaths
	}
	if m.kind == doom.Imp || g.Settings.Scenario == doom.DeadlyCorridor {
		m.speed = 0
	}
	s.refillIn = 0
	return g.add(m)
}

func (g *Game) monsterDied(m *thing) {
	switch s := m.home; g.Settings.Scenario { //nolint:exhaustive // the others do nothing
	case doom.Basic, doom.PredictPosition:
		g.decided = doom.Goal
	case doom.DefendTheCenter:
		bearing := int64(g.deal.Below(turn))
		s.x, s.y, s.angle = 735*cos(bearing), 735*sin(bearing), int64(g.deal.Below(turn))
		fallthrough
	case doom.DefendTheLine:
		m.gone, s.refillIn = true, g.tic+90
		s.deaths++
	}
}

func (g *Game) runScript() {
	scenario := g.Settings.Scenario
	for _, s := range g.slots {
		if s.refillIn == g.tic && g.fill(s) == nil {
			s.refillIn += map[doom.Scenario]int{doom.DefendTheCenter: 1, doom.DefendTheLine: 2}[scenario]
		}
	}
	switch current := g.Settings.Preset == doom.Current; {
	case scenario == doom.DefendTheLine && current && g.tic >= 2:
		g.ammo = min(200, g.ammo+[]int{2, 1, 1, 1, 2}[g.Settings.Skill-1])
	case scenario == doom.HealthGathering && g.tic > 1 && g.tic%30 == 1:
		if kit := (&thing{kind: doom.Medkit, x: g.dealt(20, 1196), y: g.dealt(20, 1196)}); len(g.things) < 512 {
			g.add(kit)
		}
	case scenario == doom.TakeCover && g.tic > 1 && g.tic%60 == 1:
		g.fill(&slot{kind: doom.Imp, x: 64 * unit, y: g.dealt(20, 652), angle: turn / 2})
	case current && g.launchedIn > 0 && g.tic == g.launchedIn+45 && g.decided == doom.Running:
		g.decided = doom.Missed
		if slices.ContainsFunc(g.things, func(t *thing) bool { return t.kind == doom.Rocket }) {
			g.score += millionths(g.Settings.Rewards.Miss)
		}
	}
}
