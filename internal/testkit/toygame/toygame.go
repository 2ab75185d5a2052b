// Package toygame has games of pure chance in which the truth about each bot is known, to measure how often
// comparisons and tournaments get it wrong.
package toygame

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/stats"
)

// A Game is a sim.Arena whose outcomes come straight from a function. A bot is a number, its skill.
type Game struct {
	Traits sim.Info
	Skills []float64
	// Score fills in the scores. The deal is the same under every seating, and luck is not.
	Score func(deal, luck *rng.Stream, skills []float64, out *sim.Outcome)
}

func newGame(info sim.Info, skills []float64, score func(deal, luck *rng.Stream, skills []float64, out *sim.Outcome)) *Game {
	info.Name, info.Endings = "toy", []string{"over"}
	return &Game{info, skills, score}
}

// Coin is a game of one seat, which a bot wins with the chance of its skill. Half the time the deal decides.
func Coin(skills ...float64) *Game {
	return newGame(sim.Info{Seats: 1, MaxScore: 1}, skills, func(deal, luck *rng.Stream, skills []float64, out *sim.Outcome) {
		if deal.Below(2) == 0 {
			luck = deal
		}
		if luck.Float64() < skills[0] {
			out.Seats[0].Score = 1
		}
	})
}

// Race is a game of one seat with no known bounds. Its length is skewed, with a mean that is a constant plus the skill.
func Race(skills ...float64) *Game {
	info := sim.Info{Seats: 1, Measure: sim.ShorterLength, LengthUnit: "steps"}
	return newGame(info, skills, func(deal, luck *rng.Stream, skills []float64, out *sim.Outcome) {
		out.Length = deal.Below(20) + int(skills[0]-10*math.Log(1-luck.Float64())+luck.Float64())
	})
}

// Duel is a game of two seats whose skills are in Elo, up to 100 apart. The first seat has an edge that depends on the
// deal, and a fifth of the games are drawn.
func Duel(skills ...float64) *Game {
	info := sim.Info{Seats: 2, MaxScore: 1, Measure: sim.DuelResult}
	return newGame(info, skills, func(deal, luck *rng.Stream, skills []float64, out *sim.Outcome) {
		score := stats.ScoreOfElo(skills[0]-skills[1]) + deal.Float64()/4
		if roll := luck.Float64(); roll < score-0.1 {
			out.Seats[0].Score = 1
		} else if roll >= score+0.1 {
			out.Seats[1].Score = 1
		}
	})
}

// Info returns the game's traits.
func (g *Game) Info() *sim.Info { return &g.Traits }

// Roster names the bots by their places.
func (g *Game) Roster() []sim.Member {
	roster := make([]sim.Member, len(g.Skills))
	for i := range roster {
		roster[i].Name = fmt.Sprint("bot", i)
	}
	return roster
}

// NewPlayer returns a player for one goroutine.
func (g *Game) NewPlayer() (sim.Player, error) {
	return &player{game: g, skills: make([]float64, g.Traits.Seats)}, nil
}

// Replay fails, since these games have no steps.
func (g *Game) Replay(context.Context, uint64, uint64, []int) (*sim.Replay, error) {
	return nil, errors.ErrUnsupported
}

type player struct {
	game       *Game
	skills     []float64
	deal, luck rng.Stream
}

func (p *player) Close() error { return nil }

func (p *player) Play(_ context.Context, seed, first uint64, seating []int, out []sim.Outcome) error {
	luckSeed := seed
	for seat, bot := range seating {
		p.skills[seat], luckSeed = p.game.Skills[bot], rng.Fold(luckSeed, uint64(bot))
	}
	for i := range out {
		game := first + uint64(i)
		deal := game
		if pool := p.game.Traits.Pool; pool > 0 {
			deal %= pool
		}
		p.deal, p.luck = rng.KeyOf(seed, deal).Deal(), rng.KeyOf(luckSeed, game).Chance()
		clear(out[i].Seats)
		p.game.Score(&p.deal, &p.luck, p.skills, &out[i])
		for seat := range out[i].Seats {
			out[i].Seats[seat].Won = out[i].Seats[seat].Score > 0
		}
	}
	return nil
}
