package main

import (
	"context"

	"github.com/playout/playout/results/internal/must"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
	"github.com/playout/playout/stats"
)

// The kinds of interval, in the order of the table's columns.
var kinds = []string{"mean", "win rate", "role", "length", "difference", "head to head", "rating"}

// A figure names one interval of a result: its kind, and the bots, seats or roles that it is about.
type figure struct {
	kind string
	bot  int
	of   any
}

// A reading is all the intervals of one result.
type reading struct {
	estimates map[figure]match.Estimate
	fewGames  bool
}

func newReading(c sim.Caveats) reading { return reading{map[figure]match.Estimate{}, c.FewGames} }

func (r reading) add(f figure, mean float64, span stats.Interval) {
	r.estimates[f] = match.Estimate{Mean: mean, CI95: span}
}

func (r reading) addBot(bot match.BotResult) {
	r.add(figure{"mean", bot.Entrant, nil}, bot.Mean, bot.CI95)
	r.add(figure{"win rate", bot.Entrant, nil}, bot.WinRate, bot.WinCI95)
	for _, role := range bot.Roles {
		r.add(figure{"role", bot.Entrant, role.Role}, role.Mean, role.CI95)
	}
}

// A command plays a number of deals. Where that is 0 it stops by its own rule: at the precision, or else at a verdict.
type command func(arena sim.Arena, seed, deals uint64, precision float64) reading

func run(arena sim.Arena, seed, deals uint64, precision float64) reading {
	result := must.Get(sim.Run(context.Background(), sim.Job{Arena: arena, Seed: seed, Games: deals, Precision: precision}, 1))
	r := newReading(result.Caveats)
	r.add(figure{kind: "length"}, result.MeanLength, result.LengthCI95)
	for i, seat := range result.Seats {
		r.add(figure{"mean", i, nil}, seat.MeanScore, seat.CI95)
		r.add(figure{"win rate", i, nil}, seat.WinRate, seat.WinCI95)
		for _, role := range seat.Roles {
			if role.Games > 0 {
				r.add(figure{"role", i, role.Role}, role.MeanScore, role.CI95)
				r.add(figure{"role", i, role.Role + " wins"}, role.WinRate, role.WinCI95)
			}
		}
	}
	return r
}

func compare(arena sim.Arena, seed, deals uint64, precision float64) reading {
	options := match.CompareOptions{Seed: seed, Precision: precision}
	if deals > 0 { // a precision out of reach keeps a verdict from ending it
		options.Games, options.Precision = deals*must.Get(match.NewComparison(arena, options)).GamesPerDeal(), 1e-12
	}
	result := must.Get(match.Compare(context.Background(), arena, options, 1))
	r := newReading(result.Caveats)
	r.add(figure{kind: "difference"}, result.Difference, result.CI95)
	for _, bot := range result.Bots {
		r.addBot(bot)
	}
	return r
}

func tournament(arena sim.Arena, seed, deals uint64, precision float64) reading {
	options := match.TournamentOptions{Seed: seed, Precision: precision}
	options.Games = deals * must.Get(match.NewTournament(arena, options)).GamesPerDeal()
	result := must.Get(match.Rank(context.Background(), arena, options, 1))
	r := newReading(result.Caveats)
	for i, standing := range result.Standings {
		r.addBot(standing.BotResult)
		r.add(figure{"rating", standing.Entrant, nil}, standing.Rating, standing.RatingCI95)
		for j, share := range result.HeadToHead[i] {
			if share != nil {
				r.add(figure{"head to head", standing.Entrant, result.Standings[j].Entrant}, share.Mean, share.CI95)
			}
		}
	}
	return r
}

// A size says how far each trial goes.
type size struct {
	deals, pool uint64
	precision   float64
}

// A coverage holds shares of the trials. Each kind has the share of its worst figure.
type coverage struct {
	flagged          float64
	covered          map[string]float64
	coveredOrFlagged map[string]float64
}

func measure(do command, p *population, truth reading, s size, trials int) coverage {
	const rounding = 1e-9
	misses, unflaggedMisses, flagged := map[figure]int{}, map[figure]int{}, 0
	for trial := range uint64(trials) {
		r := do(p.withPool(s.pool), wholePopulation+1+trial, s.deals, s.precision)
		if r.fewGames {
			flagged++
		}
		for f, e := range r.estimates {
			if want := truth.estimates[f].Mean; want < e.CI95.Low-rounding || want > e.CI95.High+rounding {
				if misses[f]++; !r.fewGames {
					unflaggedMisses[f]++
				}
			}
		}
	}
	worst := func(misses map[figure]int) map[string]float64 {
		shares := map[string]float64{}
		for f := range truth.estimates {
			share := 1 - float64(misses[f])/float64(trials)
			if lowest, seen := shares[f.kind]; !seen || share < lowest {
				shares[f.kind] = share
			}
		}
		return shares
	}
	return coverage{float64(flagged) / float64(trials), worst(misses), worst(unflaggedMisses)}
}
