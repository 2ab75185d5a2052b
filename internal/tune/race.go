package tune

import (
	"cmp"
	"math"
	"slices"
)

// dropAt is by how many standard errors a candidate must trail the leader to be dropped before its time.
const dropAt = 2

// A racer is a candidate with its samples, which are on the same deals as those of every other that is left.
type racer struct {
	index   int
	samples []sample
	total   float64
}

// race returns the candidates from best to worst, with the first keep of them told from the rest as well as the budget
// allows. Each stage drops the worse half, and any others that a paired test puts behind; what that saves goes to those
// that are left. Of equals, the earlier wins.
func (s *search) race(points []point, budget uint64, keep int) ([]point, error) {
	order, err := s.rank(points, budget, keep)
	ranked := make([]point, len(order))
	for i, index := range order {
		ranked[i] = points[index]
	}
	return ranked, err
}

func (s *search) rank(points []point, budget uint64, keep int) ([]int, error) {
	racers := make([]racer, len(points))
	for i := range racers {
		racers[i].index = i
	}
	for left, end := racers, s.spent+budget; len(left) > keep && s.spent+uint64(len(left)) <= end; {
		field := make([]point, len(left))
		for i, r := range left {
			field[i] = points[r.index]
		}
		stages := math.Ceil(math.Log2(float64(len(left)) / float64(keep)))
		samples, err := s.play(field, (end-s.spent)/uint64(stages))
		if err != nil {
			return nil, err
		}
		for i, sample := range samples {
			left[i].samples = append(left[i].samples, sample)
			left[i].total += float64(sample.mean * sample.deals)
		}
		slices.SortFunc(left, func(a, b racer) int { return cmp.Or(cmp.Compare(b.total, a.total), a.index-b.index) })
		survivors := keep
		for i := keep; i < (len(left)+1)/2; i++ {
			if !trails(left[i], left[keep-1]) {
				left[survivors], left[i] = left[i], left[survivors]
				survivors++
			}
		}
		left = left[:survivors]
	}
	order := make([]int, len(racers))
	for i, r := range racers {
		order[i] = r.index
	}
	return order, nil
}

// trails is the paired test, on the differences in each block of deals.
func trails(r, leader racer) bool {
	var variance, blocks float64
	for stage, mine := range r.samples {
		theirs := leader.samples[stage]
		n := float64(len(mine.blocks))
		blocks += n - 1
		for block, value := range mine.blocks {
			off := (theirs.blocks[block] - value - (theirs.mean - mine.mean)) * mine.deals
			variance += off * off / (n * max(n-1, 1))
		}
	}
	const minBlocks = 10 // fewer say little of the variance
	return blocks >= minBlocks && leader.total-r.total > dropAt*math.Sqrt(variance)
}

// randomSearch races candidates from all over the ranges.
func randomSearch(s *search) ([]point, error) {
	const finalists = 4
	ranked, err := s.race(s.distinct(s.spread(s.rootOfBudget(0.8, 8, 256))), s.budget, finalists)
	return ranked[:min(len(ranked), finalists)], err
}
