package battleship

import (
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// A Shooter is the attacking half of a bot, made for one set of rules.
type Shooter interface {
	// Reset starts a game. The shooter may draw from random until the next Reset.
	Reset(random *rng.Stream)
	// Aim returns the next cell to shoot.
	Aim() Cell
	// Learn gives the answer to the cell that Aim returned.
	Learn(shot Shot)
}

// NewEntrant joins a shooter and a placer, which may be nil, into a bot for solo games and duels.
func NewEntrant(name string, newShooter func() Shooter, placer Placer) Entrant {
	return Entrant{Name: name, New: func() sim.Bot[Observation, Action] {
		return &bot{shooter: newShooter(), placer: placer}
	}}
}

type bot struct {
	shooter Shooter
	placer  Placer
	random  rng.Stream
	learned int
	fleet   [MaxShips]Placement
}

// BotCounter lets a shooter that embeds a sim.Counter count.
func (b *bot) BotCounter() *sim.Counter { return sim.CounterOf(b.shooter) }

func (b *bot) Reset(_ int, random rng.Stream) {
	b.random, b.learned = random, 0
	b.shooter.Reset(&b.random)
}

func (b *bot) Act(obs *Observation) Action {
	if obs.Placing {
		if b.placer == nil {
			return Action{Shot: NoCell}
		}
		fleet := b.fleet[:len(obs.Settings.Fleet)]
		b.placer(&b.random, fleet)
		return Action{Shot: NoCell, Fleet: fleet}
	}
	for ; b.learned < len(obs.Shots); b.learned++ {
		b.shooter.Learn(obs.Shots[b.learned])
	}
	return Action{Shot: b.shooter.Aim()}
}

// A shotCounter is a Shooter with a faster way to count the shots that it needs. It wastes none.
type shotCounter interface {
	countShots(random *rng.Stream, fleet []Placement) (shots int)
}

// soloShortcut lets a Shooter fire straight at the waters, with no observations in between.
//
//  1. It deals the fleet and seeds the shooter from the streams that the engine and the runner would.
//  2. It calls Aim and Learn in the order that bot.Act would, or asks a shotCounter for the result.
func soloShortcut(rules *Rules, deal gameDealer, player sim.Bot[Observation, Action]) sim.Shortcut {
	b, ok := player.(*bot)
	if !ok {
		return nil
	}
	counter, _ := b.shooter.(shotCounter)
	waters, dealing, fleet := new(Waters), new(rng.Stream), b.fleet[:len(rules.Fleet)]
	return func(seed, first uint64, out []sim.Outcome) {
		for i := range out {
			key, outcome := rng.KeyOf(seed, first+uint64(i)), &out[i]
			*dealing, b.random = key.Deal(), key.Seat(0)
			deal(first+uint64(i), dealing, fleet)
			outcome.Ending, outcome.Seats[0] = EndSunk, sim.SeatOutcome{Score: 1, Won: true}
			if counter != nil {
				outcome.Length = counter.countShots(&b.random, fleet)
				continue
			}
			waters.Place(rules, fleet)
			b.shooter.Reset(&b.random)
			if outcome.Length = shootOut(b.shooter, waters, rules.Cells()); waters.afloat > 0 {
				outcome.Ending, outcome.Seats[0] = EndLimit, sim.SeatOutcome{}
			}
		}
	}
}

func shootOut(shooter Shooter, waters *Waters, limit int) int {
	for shots := 1; ; shots++ {
		shot := waters.Fire(shooter.Aim())
		if waters.afloat == 0 || shots == limit {
			return shots
		}
		shooter.Learn(shot)
	}
}
