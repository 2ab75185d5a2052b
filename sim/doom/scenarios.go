package doom

import "slices"

// A script is what a scenario adds to its map.
type script struct {
	start        point
	weaponKind   *weaponKind // nil for bare hands
	ammo         int32
	readyTic     int32 // when the weapon has risen
	damageFactor int32 // for damage to the player
	hasGoal      bool

	acidFloor     bool
	toughMonsters bool // they cannot be hurt

	setUp func(e *Env)             // makes what the first tic shows
	run   func(e *Env)             // runs at the end of each tic from Env.scriptDue on
	died  func(e *Env, m *monster) // follows a monster's death
}

const (
	respawnTics   = 90
	maxBullets    = 200
	rocketTimeout = 45 // tics after the launch at which the rocket counts as spent
	firstMedkits  = 17
	medkitPeriod  = 30 // tics
	// maxMedkits bounds memory. It takes over 14,000 tics to reach; no more fall until one is taken.
	maxMedkits = 512
)

var (
	corridorVest = point{1312, 0}
	homeVest     = point{1040, -352}
)

func scriptOf(scenario Scenario) *script {
	return [scenarioCount]*script{
		Basic: {
			start: point{-384, 32}, weaponKind: pistol, ammo: 50, readyTic: 15, damageFactor: 1, hasGoal: true,
			setUp: placeTarget, died: reachGoal,
		},
		DeadlyCorridor: {
			weaponKind: pistol, ammo: 52, readyTic: 17, damageFactor: 2, hasGoal: true,
			setUp: spawnCorridor, run: payProgress, died: leaveCorpse,
		},
		DefendTheCenter: {
			weaponKind: pistol, ammo: 26, readyTic: 17, damageFactor: 1,
			setUp: spawnCircle, run: refillCircle, died: vacateCircle,
		},
		DefendTheLine: {
			start: point{-480, 288}, weaponKind: pistol, ammo: 70, readyTic: 15, damageFactor: 1,
			setUp: spawnLine, run: refillLine, died: vacatePost,
		},
		HealthGathering: {start: point{608, 608}, damageFactor: 1, acidFloor: true, setUp: dropFirstMedkits, run: dropMedkit},
		MyWayHome:       {damageFactor: 1, hasGoal: true, setUp: placePlayerAtRandom},
		PredictPosition: {
			start: point{-544, 0}, weaponKind: launcher, ammo: 1, readyTic: 17, hasGoal: true,
			setUp: placePatrol, run: endAfterRocket, died: reachGoal,
		},
		TakeCover: {start: point{-416, 384}, damageFactor: 7, toughMonsters: true, setUp: spawnFirstImps, run: addImp},
	}[scenario]
}

func reachGoal(e *Env, _ *monster) { e.pendingEnding = Goal }

// fillPost puts a monster on a post, unless something stands there. Each death there has made the next one tougher
// by healthGain.
func (e *Env) fillPost(index int, healthGain int32) *monster {
	p := &e.posts[index]
	m := e.spawn(p.kind, p.at, p.facing)
	if m != nil {
		m.post, m.health, p.due = uint8(index), 1+healthGain*p.deaths, never
	}
	return m
}

func vacatePost(e *Env, m *monster) {
	m.doing, e.scriptDue = vanished, e.tic
	e.posts[m.post].deaths++
	e.posts[m.post].due = e.tic + respawnTics
}

func (e *Env) removeVanished() {
	e.monsters = slices.DeleteFunc(e.monsters, func(m monster) bool { return m.doing == vanished })
}

// basic

func placeTarget(e *Env) {
	m := e.spawn(Cacodemon, vec{0, e.dealBetween(-161, 224)}, halfTurn)
	m.health, m.due = 1, never
}

// deadly_corridor

func spawnCorridor(e *Env) {
	e.addItem(Vest, corridorVest.vec())
	for i, kind := range [...]Kind{ShotgunGuy, Zombieman, Zombieman, ChaingunGuy, ChaingunGuy, ShotgunGuy} {
		p := post{kind: kind, at: vec{[...]fixed{160, 608, 1024}[i/2] * one, 64 * one}, facing: toAngle(225)}
		if i%2 == 1 {
			p.at.y, p.facing = -p.at.y, toAngle(135)
		}
		e.posts[i] = p
		m := e.fillPost(i, 0)
		m.stride, m.due = 0, int32(e.deal.Between(1, 10))
	}
	e.progress, e.scriptDue = e.progressScore(), 0
}

// progressScore is in score units. Paying its changes makes the rounding cancel from tic to tic.
func (e *Env) progressScore() int64 {
	gained := float64(e.player.at.x)
	if e.rules.settings.Preset == Classic {
		gained = -corridorVest.vec().minus(e.player.at).length()
	}
	return int64(gained * e.rules.settings.Rewards.Progress * (rewardUnit / float64(one)))
}

func payProgress(e *Env) {
	worth := e.progressScore()
	e.score += worth - e.progress
	e.progress = worth
}

func leaveCorpse(e *Env, m *monster) {
	if e.rules.nightmare {
		earliest := e.tic + e.rules.traits[m.kind].fallTime + revivalDelay
		m.due = (earliest + revivalPeriod - 1) / revivalPeriod * revivalPeriod
	}
}

// defend_the_center

const (
	circleRadius = 735 * one
	circlePosts  = 5
)

func spawnCircle(e *Env) {
	for i := range circlePosts {
		bearing := toAngle(72 * i)
		kind := [...]Kind{ChainsawMarine, Demon}[i%2]
		e.posts[i] = post{kind: kind, at: bearing.heading().times(circleRadius), facing: bearing + halfTurn}
		e.fillPost(i, 0)
	}
}

func vacateCircle(e *Env, m *monster) {
	vacatePost(e, m)
	p := &e.posts[m.post]
	p.at = e.dealAngle().heading().times(circleRadius)
	p.facing = e.dealAngle()
}

func refillCircle(e *Env) {
	e.removeVanished()
	e.scriptDue = never
	for i := range circlePosts {
		if e.posts[i].due <= e.tic {
			e.fillPost(i, 0)
		}
		e.scriptDue = min(e.scriptDue, e.posts[i].due)
	}
}

// defend_the_line

func spawnLine(e *Env) {
	for i, y := range [...]fixed{90, 200, 400, 150, 300, 450} {
		e.posts[i] = post{kind: [...]Kind{Imp, Demon}[i/3], at: vec{64 * one, y * one}, facing: halfTurn}
		e.fillLinePost(i)
	}
	e.scriptDue = 2
}

func (e *Env) fillLinePost(index int) {
	switch m := e.fillPost(index, 4); {
	case m == nil:
		e.posts[index].due = e.tic + 2
	case m.kind == Imp:
		m.stride = 0
	}
}

func refillLine(e *Env) {
	if s := &e.rules.settings; s.Preset == Current {
		given := int32(1)
		if s.Skill == 1 || s.Skill == 5 {
			given = 2
		}
		e.weapon.ammo = min(e.weapon.ammo+given, maxBullets)
	}
	// A death has set scriptDue to this tic.
	if e.scriptDue == e.tic {
		e.removeVanished()
	}
	for i := range e.posts {
		if e.posts[i].due <= e.tic {
			e.fillLinePost(i)
		}
	}
}

// health_gathering

func dropFirstMedkits(e *Env) {
	for range firstMedkits {
		dropMedkit(e)
	}
}

func dropMedkit(e *Env) {
	at := vec{e.dealBetween(20, 1196), e.dealBetween(20, 1196)}
	if len(e.items) < maxMedkits {
		e.addItem(Medkit, at)
	}
	e.scriptDue = max(e.tic, 1) + medkitPeriod
}

// my_way_home

func placePlayerAtRandom(e *Env) {
	e.addItem(Vest, homeVest.vec())
	e.player.at = homeSpots[e.deal.Below(len(homeSpots))].vec()
	e.player.facing = e.dealAngle()
}

// predict_position

// placePatrol leaves the room empty if the place drawn touches the pillar or a tall crate, in one episode of 45 or so.
func placePatrol(e *Env) {
	at := vec{e.dealBetween(0, 200), e.dealBetween(-600, 600)}
	goal := vec{at.x, [...]fixed{608, -608}[e.deal.Below(2)] * one}
	if m := e.spawn(Cacodemon, at, halfTurn); m != nil {
		m.health, m.stride, m.doing, m.goal = 120, 20*one, patrolling, goal
	}
}

func endAfterRocket(e *Env) {
	if e.pendingEnding == Running {
		e.pendingEnding = Missed
		if len(e.missiles) > 0 {
			e.score += e.rules.miss
		}
	}
}

// take_cover

func spawnFirstImps(e *Env) {
	for _, y := range [...]fixed{20, 278, 652} {
		e.placeImp(y * one)
	}
}

func addImp(e *Env) { e.placeImp(e.dealBetween(20, 652)) }

func (e *Env) placeImp(y fixed) {
	if m := e.spawn(Imp, vec{64 * one, y}, halfTurn); m != nil {
		m.stride = 0
	}
	e.scriptDue = max(e.tic, 1) + 60
}
