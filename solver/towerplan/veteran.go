package towerplan

import (
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/warrior"
)

// Veteran plays from its senses alone, under either set of rules, and remembers nothing from one
// game to the next. It maps the floor as it goes, defuses bombs first, then clears the floor and takes the stairs. It
// fights when the arithmetic says that it wins, and otherwise strikes, backs off and rests, since enemies never heal.
func Veteran() warrior.Entrant { return DefaultVeteran().Entrant() }

// VeteranParams are the judgements of the veteran that are open to tuning.
type VeteranParams struct {
	Patience   int // how many turns he goes without progress before he leaves the rest of a floor alone
	ChargeCost int // the health that he keeps for running down an archer whom he cannot see
}

// DefaultVeteran returns the parameters of Veteran.
func DefaultVeteran() VeteranParams { return VeteranParams{Patience: 60, ChargeCost: 13} }

// Entrant is Veteran with these parameters.
func (p VeteranParams) Entrant() warrior.Entrant {
	return warrior.Entrant{Name: "veteran", New: func() sim.Bot[warrior.Observation, warrior.Action] { return &veteran{params: p} }}
}

type veteran struct {
	params VeteranParams
	belief
	router    router
	errand    errand
	exploring bool
	heading   warrior.Direction
	toGo      int           // the route's length
	next      warrior.Point // the square that the route enters
	obstacle  uint16        // the contact on it

	started bool
	moved   bool
	stale   bool // the senses may have something new to tell
	wary    bool // even of squares that he has seen
	gaveUp  bool
	idle    int // turns since he last hurt or rescued somebody, or trod a new square

	// What he has resolved on, for as long as he stays put and there is no news.
	foes    uint16 // those who threaten his square
	restTo  int
	repeats warrior.Action
	target  uint16 // of that blow or shot
	damage  int
}

func (v *veteran) Reset(int, rng.Stream) { v.started = false }

func (v *veteran) Act(obs *warrior.Observation) warrior.Action {
	// While all goes at least as well as he expected, he carries on without thinking again.
	if health := obs.Health(); v.started && !v.stale && !v.news && health > 0 && health >= v.health {
		if health < v.restTo {
			v.idle++
			v.health = min(health+warrior.RestHealth, warrior.MaxHealth)
			return warrior.Action{Do: warrior.Rest}
		}
		if v.target != 0 {
			v.wound(v.target, v.damage)
			v.health = health - v.damageOf(v.foes&v.present)
			return v.repeats
		}
	}
	if !obs.Abilities().Has(warrior.Feel) {
		return warrior.Action{Do: warrior.Walk, Toward: obs.DirectionOfStairs()}
	}
	v.perceive(obs)
	if v.news || v.moved && !v.goalStraightOn() {
		v.chooseRoute()
	}
	v.next = v.here.Step(v.facing.Turn(v.heading), 1)
	v.obstacle = v.contactAt(v.next)
	v.moved, v.restTo, v.target, v.foes = false, 0, 0, v.threats(v.here)
	var action warrior.Action
	if v.foes != 0 || v.unseenFire(v.here) != 0 {
		action = v.underAttack(obs, v.foes)
	} else {
		action = v.atLeisure(obs)
	}
	v.expect(action, v.foes)
	return action
}

// keepAt resolves to repeat a blow or a shot until its target dies.
func (v *veteran) keepAt(target uint16, action warrior.Action) {
	if action.Do == warrior.Attack || action.Do == warrior.Shoot {
		v.repeats, v.target, v.damage = action, target, damageOfAction(action)
	}
}

func damageOfAction(action warrior.Action) int {
	switch {
	case action.Do == warrior.Shoot:
		return warrior.BowDamage
	case action.Toward == warrior.Backward:
		return warrior.Backhand(warrior.SwordDamage)
	}
	return warrior.SwordDamage
}

func (v *veteran) perceive(obs *warrior.Observation) {
	if !v.started {
		v.begin(obs)
		v.started, v.stale, v.wary, v.gaveUp, v.idle = true, true, false, false, 0
	}
	surprise := 0
	if v.owned.Has(warrior.Health) {
		surprise, v.health = v.health-obs.Health(), obs.Health()
	}
	if known := v.shooters; v.stale || surprise > 0 {
		v.sense(obs, v.wary || surprise > 0 || obs.Dark())
		v.stale, v.wary, v.news = false, false, v.news || !v.moved
		if surprise > 0 && known == v.shooters && v.unfoundShooters() {
			v.exposed.add(v.here)
			v.exposure = surprise
		}
	}
	if v.idle++; v.idle >= v.params.Patience && !v.gaveUp {
		v.gaveUp, v.news = true, true
	}
}

// advance follows the route, through whatever stands on it.
func (v *veteran) advance() warrior.Action {
	obstacle := v.obstacle
	switch {
	case obstacle == 0:
		return warrior.Action{Do: warrior.Walk, Toward: v.heading}
	case obstacle&v.enemies == 0 && v.owned.Has(warrior.Rescue):
		return warrior.Action{Do: warrior.Rescue, Toward: v.heading}
	}
	_, action := v.duel(v.here, v.contact(obstacle))
	return action
}

// reserve returns the health to keep for what may stand behind an enemy.
func (v *veteran) reserve() int {
	if v.unfoundShooters() && !v.owned.Has(warrior.Look) {
		return v.params.ChargeCost
	}
	return 0
}

func (v *veteran) underAttack(obs *warrior.Observation, foes uint16) warrior.Action {
	next, obstacle := v.next, v.obstacle
	if v.errand != sweeping {
		if action, ok := v.pressOn(next, obstacle, foes); ok {
			return action
		}
		foes |= obstacle & v.enemies
	} else {
		obstacle = 0
	}
	unseen := v.unseenFire(v.here)
	cost, action := v.skirmish(v.here, foes, obstacle)
	if foes == 0 {
		// Whoever shoots has to be found first.
		if cost, action = 3*unseen, v.advance(); v.owned.Has(warrior.Light) && obs.Torch() == 0 {
			cost, action = unseen, warrior.Action{Do: warrior.Light}
		}
	}
	if cost+v.reserve() < v.health && action.Do != warrior.None && unseen == 0 {
		if foes == v.foes && foes&(foes-1) == 0 {
			v.keepAt(foes, action)
		}
		return action
	}

	exitCost, exit := v.escape(v.here, v.here, foes, warrior.Range+1)
	flee := warrior.Action{Do: warrior.Walk, Toward: exit}
	canRecover := exitCost < v.health && v.owned.Has(warrior.Rest) && v.idle < 2*v.params.Patience
	switch {
	case cost < v.health && (exitCost > 0 || foes == 0 || !canRecover || !v.finishes(action)):
		return action
	case canRecover && (cost < v.health || action.Do == warrior.None || v.health-v.damageOf(foes)-unseen <= exitCost):
		return flee
	case !canRecover:
		return v.cornered(action, foes)
	}
	return action
}

// finishes reports whether an action kills an enemy while resting first would still gain something.
func (v *veteran) finishes(action warrior.Action) bool {
	unit := v.firstInLine(action.Toward)
	return action.Do == warrior.Attack && unit != 0 && v.contact(unit).health <= warrior.SwordDamage && v.health <= v.params.ChargeCost
}

// pressOn keeps to the route under attack, where that is no more deadly than a fight.
func (v *veteran) pressOn(next warrior.Point, obstacle, foes uint16) (warrior.Action, bool) {
	switch {
	case obstacle == 0:
		return v.advance(), v.damageOf(foes&v.threats(next)) < v.health
	case obstacle&v.enemies == 0:
		return v.advance(), v.damageOf(foes) < v.health
	}
	return warrior.Action{Do: warrior.Detonate, Toward: v.heading}, v.errand == defusing && v.blastPays(v.heading, foes)
}

// cornered acts in a fight that looks lost, with nowhere to rest: by the stairs, by binding, or by fighting on.
func (v *veteran) cornered(action warrior.Action, foes uint16) warrior.Action {
	toward := func(p warrior.Point) warrior.Direction { return v.facing.DirectionOf(v.here.Bearing(p)) }
	if v.exitKnown && v.here.Distance(v.exit) == 1 && !v.occupied.has(v.exit) && v.damageOf(foes&v.threats(v.exit)) < v.health {
		return warrior.Action{Do: warrior.Walk, Toward: toward(v.exit)}
	}
	if free := foes &^ v.bound; free != 0 && free&(free-1) == 0 && v.owned.Has(warrior.Bind) && v.owned.Has(warrior.Rest) {
		if at := v.contact(free).at; v.here.Distance(at) == 1 {
			return warrior.Action{Do: warrior.Bind, Toward: toward(at)}
		}
	}
	if action.Do == warrior.None {
		return v.advance()
	}
	return action
}

func (v *veteran) atLeisure(obs *warrior.Observation) warrior.Action {
	if v.errand != defusing && v.enemies != 0 {
		if action, ok := v.snipe(); ok {
			return action
		}
	}
	if v.health < warrior.MaxHealth && v.owned.Has(warrior.Rest) {
		if needed := min(v.healthNeeded(), warrior.MaxHealth); v.health < needed {
			v.restTo = needed
			return warrior.Action{Do: warrior.Rest}
		}
	}
	if v.owned.Has(warrior.Light) && obs.Torch() <= 1 && v.unfoundShooters() {
		return warrior.Action{Do: warrior.Light}
	}
	return v.advance()
}

// snipe hurts enemies that cannot answer.
func (v *veteran) snipe() (warrior.Action, bool) {
	if v.owned.Has(warrior.Throw) {
		for d := range warrior.Direction(4) {
			if units, clean := v.bombArea(d); units != 0 && clean {
				return warrior.Action{Do: warrior.Throw, Toward: d}, true
			}
		}
	}
	if v.owned.Has(warrior.Shoot) {
		for rest := v.enemies &^ v.bound; rest != 0; rest &= rest - 1 {
			at := v.contact(rest).at
			if at.X != v.here.X && at.Y != v.here.Y || at.Distance(v.here) > warrior.Range {
				continue
			}
			if d := v.facing.DirectionOf(v.here.Bearing(at)); v.firstInLine(d) == rest&-rest {
				v.keepAt(rest&-rest, warrior.Action{Do: warrior.Shoot, Toward: d})
				return warrior.Action{Do: warrior.Shoot, Toward: d}, true
			}
		}
	}
	return warrior.Action{}, false
}

// healthNeeded returns the health with which the next step of the route is safe.
func (v *veteran) healthNeeded() int {
	next, obstacle := v.next, v.obstacle
	hurried := v.errand == defusing
	switch {
	case !hurried && (v.unfoundShooters() || obstacle != 0 && v.shooters&^obstacle != 0):
		return warrior.MaxHealth
	case obstacle&v.enemies != 0:
		cost, _ := v.skirmish(v.here, obstacle, obstacle)
		return cost + 1
	case obstacle != 0 || v.enemies == 0 && v.health > 0 || v.errand == leaving && v.exitKnown && next == v.exit:
		return 0
	}
	foes := v.threats(next)
	if hurried && next.Distance(v.contact(v.tick).at) == 1 {
		return v.damageOf(foes) + 1
	}
	cost, _ := v.skirmish(next, foes, 0)
	return cost + 1
}

// expect updates the belief with what an action will do, and with the damage that the foes will then deal.
func (v *veteran) expect(action warrior.Action, foes uint16) {
	if !v.owned.Has(action.Do) {
		action.Do = warrior.None
	}
	toward := v.facing.Turn(action.Toward)
	next := v.here.Step(toward, 1)
	neighbour := v.contactAt(next)
	switch action.Do {
	case warrior.Walk:
		if neighbour == 0 && v.inside(next) {
			v.stepTo(next)
			if foes &= v.shooters; foes != 0 {
				foes &= v.threats(next)
			}
		}
	case warrior.Attack:
		v.wound(neighbour, damageOfAction(action))
		foes, v.idle = foes|neighbour, 0
	case warrior.Shoot:
		v.wound(v.firstInLine(action.Toward), warrior.BowDamage)
		foes, v.idle = foes|neighbour, 0
	case warrior.Detonate:
		v.wound(neighbour, warrior.BlastDamage)
		v.wound(v.contactAt(next.Step(toward, 1)), warrior.SplashDamage)
		foes, v.idle, v.health = foes|neighbour, 0, v.health-warrior.SplashDamage
	case warrior.Throw:
		units, _ := v.bombArea(action.Toward)
		v.wound(units, warrior.ThrowDamage)
		v.idle, v.stale = 0, true
	case warrior.Rescue:
		v.forget(neighbour)
		v.idle = 0
	case warrior.Bind:
		v.bound |= neighbour
	case warrior.Pivot:
		v.facing, v.news = toward, true
	case warrior.Rest:
		v.health = min(v.health+warrior.RestHealth, warrior.MaxHealth)
	case warrior.Light:
		v.stale, v.news = true, true
	}
	v.health -= v.damageOf(foes & v.present &^ v.bound)
}

func (v *veteran) stepTo(p warrior.Point) {
	if !v.visited.has(p) {
		v.visited.add(p)
		v.idle, v.stale = 0, v.unfoundUnits > 0 || !v.exitKnown
	}
	v.here, v.moved = p, true
	// In a room, a dodged shot may have hit somebody else.
	v.wary = v.shooters != 0 && v.low.Y != v.high.Y
	v.stale = v.stale || v.wary || v.owned.Has(warrior.Light)
}
