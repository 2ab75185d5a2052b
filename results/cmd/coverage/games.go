package main

import (
	"math"
	"slices"

	"github.com/playout/playout/internal/testkit/toygame"
	"github.com/playout/playout/results/internal/must"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/doom"
	"github.com/playout/playout/sim/wumpus"
	"github.com/playout/playout/solver/caveodds"
	"github.com/playout/playout/stats"
)

// wumpusTable seats the built-in bots in turn: cautious, random, hunter, idle.
func wumpusTable(mode wumpus.Mode, seats, bots int) sim.Arena {
	settings := wumpus.Standard(mode, seats)
	builtin := []wumpus.Entrant{wumpus.Cautious(), wumpus.Random(), caveodds.Hunter(settings), wumpus.Idle()}
	return must.Get(sim.NewArena(must.Get(wumpus.New(settings)), slices.Repeat(builtin, bots)[:bots]...))
}

func doomArena(scenario doom.Scenario, bots ...string) sim.Arena {
	settings := doom.Defaults(scenario, doom.Current)
	var entrants []doom.Entrant
	for _, bot := range bots {
		entrants = append(entrants, must.Get(doom.NewEntrant(bot, settings)))
	}
	return must.Get(sim.NewArena(must.Get(doom.NewGame(settings)), entrants...))
}

// coin is a game that each bot wins with its own chance.
func coin(chances ...float64) *toygame.Game {
	game := toygame.Coin(chances...)
	toss := game.Score
	game.Score = func(deal, luck *rng.Stream, skills []float64, out *sim.Outcome) {
		toss(deal, luck, skills, out)
		out.Length = 1 + luck.Below(9)
	}
	return game
}

// lognormal has a score with no bounds and a long tail, of which the length gives no hint.
func lognormal(bots int) sim.Arena {
	game := toygame.Coin(make([]float64, bots)...)
	game.Traits.MaxScore, game.Traits.Unit = 0, 1000
	game.Score = func(_, luck *rng.Stream, _ []float64, out *sim.Outcome) {
		normal := math.Sqrt2 * math.Erfinv(2*luck.Float64()-1)
		out.Length, out.Seats[0].Score = 1+luck.Below(9), int64(1000*math.Exp(1.25*normal))
	}
	return game
}

// rareRole gives its one seat a second role on a tenth of the deals, where it seldom wins.
func rareRole(bots int) sim.Arena {
	game := toygame.Coin(make([]float64, bots)...)
	game.Traits.Roles = []string{"common", "rare"}
	game.Score = func(deal, luck *rng.Stream, _ []float64, out *sim.Outcome) {
		chance := 0.5
		if out.Length = 1 + luck.Below(9); deal.Below(10) == 0 {
			out.Seats[0].Role, chance = 1, 0.04
		}
		if deal.Float64() < chance {
			out.Seats[0].Score = 1
		}
	}
	return game
}

// upsets is a duel that follows Elo's curve however far apart the bots are. On half of the deals, the deal decides
// every table's luck, so upsets come together.
func upsets(ratings ...float64) sim.Arena {
	game := toygame.Duel(ratings...)
	game.Score = func(deal, luck *rng.Stream, ratings []float64, out *sim.Outcome) {
		if deal.Below(2) == 0 {
			luck = deal
		}
		winner := 0
		if ratings[1] > ratings[0] {
			winner = 1
		}
		if luck.Float64() > stats.ScoreOfElo(math.Abs(ratings[0]-ratings[1])) {
			winner = 1 - winner
		}
		out.Seats[winner].Score = 1
	}
	return game
}
