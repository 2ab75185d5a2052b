package match

import (
	"github.com/playout/playout/internal/measure"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/stats"
)

func (s *Schedule) caveats(t *Tally) sim.Caveats {
	figures := s.untrusted(t)
	return sim.Caveats{FewGames: figures != nil, FewGamesFor: figures, NoVariation: noVariation(t)}
}

// precisionMet tells whether intervals of this half-width are as narrow as was asked, and can be trusted.
func (s *Schedule) precisionMet(t *Tally, halfWidth float64) bool {
	return halfWidth <= s.precision && s.untrusted(t) == nil
}

// untrusted names the figures for whose intervals there are too few deals.
func (s *Schedule) untrusted(t *Tally) (figures []string) {
	if s.sampleSize(t) < stats.MinValues {
		return []string{"every figure"}
	}
	_, _, bounded := measure.Bounds(s.info)
	for bot, name := range s.botNames() {
		tally := &t.Bots[bot]
		tooFew := func(of sample, skewness float64) bool {
			return of.n < stats.MinValues || !bounded && stats.TooFewForStudent(of.mean, of.variance, skewness, of.n)
		}
		if tooFew(s.botSample(t, bot), tally.Cubes.Skewness(tally.Measure)) {
			figures = append(figures, name+"'s mean")
		}
		for role, roleName := range s.info.Roles {
			// The skewness of single games stands in for that of a deal's, which is seldom greater.
			games := tally.Games.Roles[role]
			if games.Score.Count() > 0 && tooFew(s.roleSample(t, tally.Roles[role]), games.Cubes.Skewness(games.Score)) {
				figures = append(figures, name+" as "+roleName)
			}
		}
	}
	return figures
}

// noVariation tells whether every deal gave the same results. The games of one deal may differ from each other, so it
// asks that each bot's sums are constant, and that whatever is counted by the game came equally often in each deal.
func noVariation(t *Tally) bool {
	deals := t.Deals()
	if deals < 2 {
		return false
	}
	for i := range t.Bots {
		if t.Bots[i].Measure.Variance(1) > 0 || t.Bots[i].Wins.Variance(1) > 0 {
			return false
		}
	}
	var remainders uint64
	for _, bucket := range t.Games.Lengths.Buckets() {
		remainders |= bucket.Count % deals
	}
	for _, ending := range t.Games.Endings {
		remainders |= ending.Count % deals
	}
	for i := range t.Games.Seats {
		remainders |= t.Games.Seats[i].Total().Wins % deals
	}
	return remainders == 0
}
