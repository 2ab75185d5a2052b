// Package measure gives the figure by which a game judges its bots, for comparisons, tournaments and tuning alike.
package measure

import (
	"cmp"

	"github.com/playout/playout/sim"
)

// Of returns a seat's figure in one game, in units.
func Of(info *sim.Info, out *sim.Outcome, seat int) int64 {
	switch info.Measure {
	case sim.ShorterLength:
		return int64(out.Length)
	case sim.DuelResult:
		return int64(1 + cmp.Compare(out.Seats[seat].Score, out.Seats[1-seat].Score))
	default:
		return out.Seats[seat].Score
	}
}

// Unit returns how many units make one point.
func Unit(info *sim.Info) int64 {
	switch info.Measure {
	case sim.ShorterLength:
		return 1
	case sim.DuelResult:
		return 2
	default:
		return max(info.Unit, 1)
	}
}

// Bounds returns the least and the most that the figure can be, in points, if that is known.
func Bounds(info *sim.Info) (low, high float64, known bool) {
	if info.Measure == sim.DuelResult {
		return 0, 1, true
	}
	return info.MinScore, info.MaxScore, info.Measure == sim.HigherScore && info.MinScore < info.MaxScore
}

// Sign is 1 where more is better, and -1 where less is.
func Sign(info *sim.Info) int {
	if info.Measure == sim.ShorterLength {
		return -1
	}
	return 1
}
