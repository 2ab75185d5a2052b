package match

import (
	"errors"
	"fmt"
	"slices"

	"github.com/playout/playout/internal/measure"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/stats"
)

// A Tally sums up a set of deals in integers. Its JSON holds it exactly, and its fields are exported only for that.
type Tally struct {
	Games *sim.Tally  `json:"games"` // under their serial numbers
	Bots  []botTally  `json:"bots"`
	Pairs []pairTally `json:"pairs"`
	// Duel counts the deals by the half points of the first bot, where just two play a duel.
	Duel [5]uint64 `json:"duel"`
	// Groups, and the bots' Endings, are kept in a tournament, unless some of its deals were tallied without them.
	Groups []groupTally `json:"groups,omitempty"`
	// Above and Below are the widest gaps of a comparison, to either side.
	Above []gap `json:"above,omitempty"`
	Below []gap `json:"below,omitempty"`
}

// In these tallies, a Moments takes one value for each deal: the sum over the deal's games.
type (
	botTally struct {
		Games   sim.SeatTally `json:"games"`
		Measure stats.Moments `json:"measure"`
		Wins    stats.Moments `json:"wins"`
		Roles   []roleTally   `json:"roles,omitempty"`
		Cubes   stats.Cubes   `json:"cubes,omitzero"` // of the measure, where that has no known bounds
		// Endings has two counts for each ending: of the games that the bot did not win, and of those that it won.
		Endings []sim.Occurrences `json:"endings,omitempty"`
	}
	// A deal may give a bot a role any number of times, so the mean in that role is a ratio. Its variance needs the
	// covariance of the two sums, which the moments of their total supply.
	roleTally struct {
		Measure stats.Moments `json:"measure"`
		Turns   stats.Moments `json:"turns"` // in units of the measure
		Total   stats.Moments `json:"total"`
	}
	// A pairTally takes the side of the earlier entrant.
	pairTally struct {
		Difference stats.Moments `json:"difference"`
		HalfPoints stats.Moments `json:"half_points"` // 2 for each meeting in which it did better, 1 for a tie
	}
)

// NewTally returns an empty tally.
func (s *Schedule) NewTally() *Tally {
	t := &Tally{Games: sim.NewTally(s.info), Bots: make([]botTally, s.entrants), Pairs: make([]pairTally, pairs(s.rivals))}
	for i := range t.Bots {
		t.Bots[i] = botTally{Games: sim.NewSeatTally(s.info), Roles: make([]roleTally, len(s.info.Roles))}
		if _, _, known := measure.Bounds(s.info); !known {
			t.Bots[i].Cubes = stats.NewCubes()
		}
		if s.ranks {
			t.Bots[i].Endings = make([]sim.Occurrences, 2*len(s.info.Endings))
		}
	}
	for s.ranks && len(t.Groups) < groupCount {
		t.Groups = append(t.Groups, groupTally{HalfPoints: make([]int64, s.entrants)})
	}
	return t
}

// Deals returns the number of deals.
func (t *Tally) Deals() uint64 { return t.Bots[0].Measure.Count() }

// Merge adds the deals of another tally of the same match.
func (t *Tally) Merge(other *Tally) {
	t.Games.Merge(other.Games)
	t.mergeDetails(other)
	for i := range other.Bots {
		to, from := &t.Bots[i], &other.Bots[i]
		to.Games.Merge(&from.Games)
		to.Measure.Merge(from.Measure)
		to.Cubes.Merge(from.Cubes)
		to.Wins.Merge(from.Wins)
		for r, role := range from.Roles {
			to.Roles[r].Measure.Merge(role.Measure)
			to.Roles[r].Turns.Merge(role.Turns)
			to.Roles[r].Total.Merge(role.Total)
		}
	}
	for i, pair := range other.Pairs {
		t.Pairs[i].Difference.Merge(pair.Difference)
		t.Pairs[i].HalfPoints.Merge(pair.HalfPoints)
	}
	for i, count := range other.Duel {
		t.Duel[i] += count
	}
	for _, g := range slices.Concat(other.Above, other.Below) {
		t.addGap(g)
	}
}

func (t *Tally) mergeDetails(other *Tally) {
	if t.Groups == nil || other.Groups == nil {
		t.Groups = nil
		for i := range t.Bots {
			t.Bots[i].Endings = nil
		}
		return
	}
	for g, group := range other.Groups {
		t.Groups[g].Deals += group.Deals
		for bot, halfPoints := range group.HalfPoints {
			t.Groups[g].HalfPoints[bot] += halfPoints
		}
	}
	for i := range other.Bots {
		for at, ending := range other.Bots[i].Endings {
			addOccurrences(&t.Bots[i].Endings[at], ending)
		}
	}
}

func addOccurrences(to *sim.Occurrences, from sim.Occurrences) {
	if from.Count > 0 && (to.Count == 0 || from.Example < to.Example) {
		to.Example = from.Example
	}
	to.Count += from.Count
}

// CheckTally tells whether a tally that was read from outside fits the match and agrees with itself.
func (s *Schedule) CheckTally(t *Tally) error {
	if t == nil || len(t.Bots) != s.entrants || len(t.Pairs) != pairs(s.rivals) {
		return errors.New("the tally does not have this match's bots")
	}
	if err := t.Games.Check(s.info); err != nil {
		return err
	}
	deals := t.Deals()
	whole := deals <= s.unlimited() && t.Games.Games() == deals*s.GamesPerDeal()
	for i := range t.Bots {
		bot := &t.Bots[i]
		if err := bot.Games.Check(s.info, deals*uint64(s.turns[i])); err != nil {
			return fmt.Errorf("bot %d: %w", i, err)
		}
		whole = whole && bot.Measure.Count() == deals && bot.Wins.Count() == deals && len(bot.Roles) == len(s.info.Roles)
		whole = whole && (t.Groups == nil || len(bot.Endings) == 2*len(s.info.Endings))
	}
	for _, group := range t.Groups {
		whole = whole && s.ranks && len(t.Groups) == groupCount && len(group.HalfPoints) == s.entrants
	}
	for _, gaps := range [][]gap{t.Above, t.Below} {
		whole = whole && len(gaps) <= maxGaps && slices.IsSortedFunc(gaps, compareGaps)
	}
	for _, pair := range t.Pairs {
		whole = whole && pair.Difference.Count() == deals && pair.HalfPoints.Count() == deals
	}
	if !whole {
		return errors.New("the tally's games, bots and pairs do not add up to its deals")
	}
	return nil
}
