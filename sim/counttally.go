package sim

import (
	"errors"
	"math"
	"slices"

	"github.com/playout/playout/stats"
)

// A countTally sums up the games in which a bot counted one name.
type countTally struct {
	Name   string    `json:"name"`
	Wins   countSums `json:"wins"`
	Losses countSums `json:"losses"`
}

type countSums struct {
	Games   Occurrences   `json:"games"`
	Amounts stats.Moments `json:"amounts"` // in millionths
}

func (s *countSums) merge(other countSums) {
	s.Games.merge(other.Games)
	s.Amounts.Merge(other.Amounts)
}

// countTally returns the tally of a name, or nil if it is not kept.
func (s *SeatTally) countTally(name string) *countTally {
	at, found := slices.BinarySearchFunc(s.Counts, name, func(have countTally, name string) int { return compareCountNames(have.Name, name) })
	switch {
	case found:
		return &s.Counts[at]
	case at == maxCountNames || name == furtherNames:
		s.FurtherCounts = true
		return nil
	case len(s.Counts) == maxCountNames:
		s.Counts, s.FurtherCounts = s.Counts[:maxCountNames-1], true
	}
	s.Counts = slices.Insert(s.Counts, at, countTally{Name: name})
	return &s.Counts[at]
}

func (s *SeatTally) addCounts(game uint64, out *SeatOutcome) {
	for _, count := range out.Counts.list {
		if tally := s.countTally(count.name); tally != nil {
			sums := &tally.Losses
			if out.Won {
				sums = &tally.Wins
			}
			sums.Games.add(game)
			sums.Amounts.Add(int64(math.Round(count.amount * countUnit)))
		}
	}
}

func (s *SeatTally) mergeCounts(other *SeatTally) {
	s.FurtherCounts = s.FurtherCounts || other.FurtherCounts
	for _, count := range other.Counts {
		if tally := s.countTally(count.Name); tally != nil {
			tally.Wins.merge(count.Wins)
			tally.Losses.merge(count.Losses)
		}
	}
}

func (s *SeatTally) checkCounts(wins, losses uint64) error {
	fits := func(sums countSums, games uint64) bool {
		return sums.Games.Count <= games && sums.Games.Count == sums.Amounts.Count()
	}
	for i, count := range s.Counts {
		inOrder := i == 0 || compareCountNames(s.Counts[i-1].Name, count.Name) < 0
		if i >= maxCountNames || !inOrder || count.Name != cleanCountName(count.Name) || !fits(count.Wins, wins) || !fits(count.Losses, losses) {
			return errors.New("the tally's counts do not agree with its games")
		}
	}
	return nil
}

// A CountsResult is what a bot counted, in its wins and in its losses. A loss is any game that it did not win.
type CountsResult struct {
	Wins   uint64        `json:"wins"`
	Losses uint64        `json:"losses"`
	Names  []CountResult `json:"names"`
	// Further says that the bot had more names than are kept.
	Further bool `json:"further_names,omitempty"`
}

// A CountResult is the figures of one name.
type CountResult struct {
	Name     string       `json:"name"`
	InWins   CountFigures `json:"in_wins"`
	InLosses CountFigures `json:"in_losses"`
}

// CountFigures describe a name over a bot's wins, or over its losses.
type CountFigures struct {
	Mean        float64 `json:"mean"` // the amount in a game, where a game without the name has 0
	Rate        float64 `json:"rate"` // the share of the games that have the name
	Occurrences         // those games
}

// CountsResult reads the counts, and returns nil if there are none.
func (s *SeatTally) CountsResult() *CountsResult {
	if len(s.Counts) == 0 {
		return nil
	}
	all := s.Total()
	result := &CountsResult{Wins: all.Wins, Losses: all.Score.Count() - all.Wins, Further: s.FurtherCounts}
	figures := func(sums countSums, games uint64) CountFigures {
		if sums.Games.Count == 0 {
			return CountFigures{}
		}
		rate := float64(sums.Games.Count) / float64(games)
		return CountFigures{sums.Amounts.Mean(countUnit) * rate, rate, sums.Games}
	}
	for _, count := range s.Counts {
		result.Names = append(result.Names, CountResult{count.Name, figures(count.Wins, result.Wins), figures(count.Losses, result.Losses)})
	}
	return result
}
