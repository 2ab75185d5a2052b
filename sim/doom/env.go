package doom

import (
	"fmt"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// These are the runner's types, for Doom.
type (
	Game    = sim.Game[Observation, Buttons]
	Entrant = sim.Entrant[Observation, Buttons]
	Bot     = sim.Bot[Observation, Buttons]
)

// An Ending says how an episode ended.
type Ending uint8

// The endings. Running stands for none yet.
const (
	Running   Ending = iota
	Goal             // the target was killed or the vest taken
	Died             // also after a forfeit
	Missed           // the only rocket was spent
	Timeout          // the timeout was reached
	Truncated        // there is no timeout, and TicCap was reached
)

var endingNames = []string{"running", "goal", "died", "missed", "timeout", "truncated"}

func (e Ending) String() string { return nameOf(e, endingNames) }

// OutOfTime reports whether the clock ended the episode, and not anything that happened in it. Learners call that
// truncation.
func (e Ending) OutOfTime() bool { return e == Timeout || e == Truncated }

// An Env plays one episode after another. It is a [sim.Engine] of one seat, with methods of its own for stepping by
// hand. One goroutine may use it at a time.
type Env struct {
	world
	rules  *rules
	script *script
	level  *level
	tell   func(sim.Event)
	view   State // lent out by ObserveAll
}

// New returns an environment that stands at the start of game 0 of seed 0.
func New(settings Settings) (*Env, error) {
	r, err := compile(settings)
	if err != nil {
		return nil, err
	}
	return r.newEnv(), nil
}

func (r *rules) newEnv() *Env {
	e := &Env{rules: r, script: r.script, level: r.level}
	e.Reset(0, 0)
	return e
}

// Reset starts an episode, and lets the tics before the first action pass.
func (e *Env) Reset(seed, game uint64) {
	e.load(seed, game)
	for range e.rules.settings.StartTime {
		if e.player.alive() {
			e.simulate(0)
		} else {
			e.tic++
		}
	}
	e.score = 0
}

// load sets up the map.
func (e *Env) load(seed, game uint64) {
	s := e.script
	e.world = world{
		player:    body{at: s.start.vec(), radius: playerRadius, health: fullHealth, kind: Player},
		weapon:    weapon{ammo: s.ammo, due: s.readyTic},
		scriptDue: never, monsters: e.monsters[:0], missiles: e.missiles[:0], items: e.items[:0],
	}
	if s.weaponKind == nil {
		e.weapon = weapon{phase: weaponReady, due: never}
	}
	e.Reseed(seed, game)
	s.setUp(e)
}

// Reseed replaces all chance that is still to come, and leaves the present as it is. A search can so sample the
// futures of a copy without learning the true one.
func (e *Env) Reseed(seed, game uint64) {
	key := rng.KeyOf(seed, game)
	e.deal, e.chance = key.Deal(), key.Chance()
}

// Step holds buttons down for FrameSkip tics, or until the episode ends, and returns the reward. Once the episode has
// ended it does nothing.
func (e *Env) Step(held Buttons) float64 {
	e.hold(held, e.rules.settings.FrameSkip)
	return toPoints(e.lastReward)
}

func (e *Env) hold(held Buttons, tics int) {
	r, before := e.rules, e.score
	held &= r.available
	for ; tics > 0 && e.ending == Running; tics-- {
		e.score += r.living
		// As in ViZDoom, an episode that has been decided takes one more tic, in which nothing moves.
		if e.pendingEnding != Running || !e.player.alive() {
			e.tic++
			e.end()
			break
		}
		e.simulate(held)
		if !e.player.alive() || e.tic >= r.lastTic {
			e.end()
		}
	}
	e.lastReward = e.score - before
}

func (e *Env) end() {
	switch {
	case !e.player.alive():
		e.ending = Died
		e.score += e.rules.death
	case e.pendingEnding != Running:
		e.ending = e.pendingEnding
	case e.rules.settings.Timeout == 0:
		e.ending = Truncated
	default:
		e.ending = Timeout
	}
	if e.tell != nil {
		e.say(e.ending.String(), "%s The return is %v.", endingSentences[e.ending], e.Return())
	}
}

// Ending returns how the episode ended, or Running.
func (e *Env) Ending() Ending { return e.ending }

// Return is the sum of the episode's rewards so far.
func (e *Env) Return() float64 { return toPoints(e.score) }

// Tics returns how many tics have been played, not counting those before the first action.
func (e *Env) Tics() int { return int(e.tic) - e.rules.settings.StartTime }

// Copy returns an independent environment with the same future.
func (e *Env) Copy() *Env {
	twin := &Env{}
	twin.CopyFrom(e)
	return twin
}

// CopyFrom gives e the settings and the state of another environment. It allocates nothing once warm.
func (e *Env) CopyFrom(other *Env) {
	e.rules, e.script, e.level = other.rules, other.script, other.level
	e.copyFrom(&other.world)
}

// Clone is Copy, for [sim.Engine].
func (e *Env) Clone() sim.Engine[Observation, Buttons] { return e.Copy() }

// Acting returns the one seat while the episode runs.
func (e *Env) Acting() sim.Seats {
	if e.ending == Running {
		return 1
	}
	return 0
}

// Apply is Step, for [sim.Engine].
func (e *Env) Apply(actions []Buttons) { e.hold(actions[0], e.rules.settings.FrameSkip) }

// Forfeit kills the player, and charges a negative living reward for each tic that was left.
func (e *Env) Forfeit(int) {
	if e.ending != Running {
		return
	}
	before := e.score
	e.player.health = 0
	e.score += min(e.rules.living, 0) * int64(e.rules.lastTic-e.tic)
	e.end()
	e.lastReward = e.score - before
}

// Outcome reports an episode that has ended. It is won by reaching the goal or, where there is none, by staying alive.
func (e *Env) Outcome(out *sim.Outcome) {
	out.Length, out.Ending = e.Tics(), int(e.ending-Goal)
	out.Seats[0] = sim.SeatOutcome{Score: e.score, Won: e.ending == Goal || !e.script.hasGoal && e.player.alive()}
}

// NewGame returns the game that the runner plays under these settings.
func NewGame(settings Settings) (*Game, error) {
	r, err := compile(settings)
	if err != nil {
		return nil, err
	}
	info := sim.Info{
		Name: "doom", Variant: settings.Scenario.String(), Rules: RulesVersion, Seats: 1, Unit: rewardUnit,
		LengthUnit: "tics", StepName: "step", Endings: endingNames[Goal:],
	}
	if settings.Preset == Classic {
		info.Variant += ", classic"
	}
	if settings.FrameSkip == 1 {
		info.StepName = "tic"
	} else {
		info.Variant += fmt.Sprintf(", frame skip %d", settings.FrameSkip)
	}
	return &Game{
		Info:        info,
		NewEngine:   func() sim.Engine[Observation, Buttons] { return r.newEnv() },
		ParseAction: r.parseAction,
		View:        r.view,
		Loop:        loop,
		Shortcut:    r.shortcut,
	}, nil
}

// parseAction refuses a button that would do nothing, since in a script that is a slip.
func (r *rules) parseAction(text string) (Buttons, error) {
	held, err := ParseButtons(text)
	if missing := held &^ r.available; missing != 0 {
		return 0, fmt.Errorf("%s is not among the available buttons, which are %s", missing, r.settings.Buttons)
	}
	return held, err
}
