package match

import (
	"cmp"
	"math"
	"slices"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/stats"
)

// A tournament's deals are dealt into groups. The ratings depend only on each bot's total points, so the spread of those
// between the groups gives the ratings' errors, with all their correlations (the method of batch means).
const groupCount = 32

type groupTally struct {
	Deals      uint64  `json:"deals"`
	HalfPoints []int64 `json:"half_points"` // by entrant, against all others
}

// groupOf keeps the deals that recur in a pool together.
func (s *Schedule) groupOf(deal uint64) uint64 {
	if s.info.Pool > 0 {
		deal %= s.info.Pool
	}
	return deal % groupCount
}

// A pointTable holds what each bot took from each other.
type pointTable [][]float64

func (t *Tournament) points(tally *Tally) pointTable {
	points := make(pointTable, t.entrants)
	for a := range points {
		points[a] = make([]float64, t.entrants)
		for b := range a {
			deals := float64(tally.Deals())
			points[b][a] = tally.Pairs[pairOf(a, b)].HalfPoints.Mean(2) * deals
			points[a][b] = float64(t.meetingsOf(a, b))*deals - points[b][a]
		}
	}
	return points
}

func (p pointTable) mapped(value func(a, b int) float64) pointTable {
	table := make(pointTable, len(p))
	for a := range table {
		table[a] = make([]float64, len(p))
		for b := range table {
			if a != b {
				table[a][b] = value(a, b)
			}
		}
	}
	return table
}

// ratingIntervals are for the ratings that endless games would give. The constants are empirical: see results/coverage.md.
//
// Where some bots have lost nothing to the rest, their lead may be of any size, and the ends that it would move are
// infinite. Other ends span the rating, and the errors around two fits. In one, every pair has a few drawn deals, which
// stand for upsets that have not been seen. The other has the results alone, with such deals only to bridge those leads.
func (t *Tournament) ratingIntervals(tally *Tally, points pointTable, ratings []float64) []stats.Interval {
	const drawnDeals, weight = 4, 1e4 // a draw counts for nothing beside results of this weight
	spans := make([]stats.Interval, t.entrants)
	if t.entrants == 1 {
		return spans
	}
	if tally.Groups == nil || t.sampleSize(tally) < 2 {
		return slices.Repeat([]stats.Interval{{Low: math.Inf(-1), High: math.Inf(1)}}, t.entrants)
	}
	for bot, rating := range ratings {
		spans[bot] = stats.Interval{Low: rating, High: rating}
	}
	repeats := float64(tally.Deals()) / t.sampleSize(tally)
	withDraws := points.mapped(func(a, b int) float64 { return points[a][b] + drawnDeals*repeats*float64(t.meetingsOf(a, b))/2 })
	bridged := points.mapped(func(a, b int) float64 { return points[a][b] })
	top, bottom := points.extremes(ratings)
	order := sim.InOrder(t.entrants)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ratings[a], ratings[b]) })
	for i, a := range order[1:] {
		if b := order[i]; (!top[a] || !top[b]) && (!bottom[a] || !bottom[b]) {
			bridged[a][b], bridged[b][a] = withDraws[a][b], withDraws[b][a]
		}
	}
	for _, table := range []pointTable{withDraws, bridged} {
		fit := stats.Ratings(table.mapped(func(a, b int) float64 { return weight * table[a][b] }))
		for bot, reach := range t.ratingErrors(tally, table, fit) {
			spans[bot] = stats.Interval{Low: min(spans[bot].Low, fit[bot]-reach), High: max(spans[bot].High, fit[bot]+reach)}
		}
	}
	for bot := range spans {
		spans[bot] = stats.Interval{Low: math.Floor(spans[bot].Low*10) / 10, High: math.Ceil(spans[bot].High*10)/10 + 0}
		if !top[bot] {
			spans[bot].Low = math.Inf(-1)
		}
		if !bottom[bot] {
			spans[bot].High = math.Inf(1)
		}
	}
	return spans
}

// extremes tells which bots have taken points from every other, directly or through a chain of bots, and which have
// given points to every other. The best rated is one of the first, and the worst of the second.
func (p pointTable) extremes(ratings []float64) (top, bottom []bool) {
	chain := func(start int, linked func(from, to int) bool) []bool {
		found := make([]bool, len(p))
		found[start] = true
		for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
			for other := range p {
				if !found[other] && linked(queue[0], other) {
					found[other], queue = true, append(queue, other)
				}
			}
		}
		return found
	}
	const some = 0.25 // the least is half a point, and the table is rounded
	return chain(slices.Index(ratings, slices.Max(ratings)), func(from, to int) bool { return p[to][from] > some }),
		chain(slices.Index(ratings, slices.Min(ratings)), func(from, to int) bool { return p[from][to] > some })
}

// ratingErrors returns the half-widths around a fit. A change in the bots' points moves the ratings by the inverse of
// the fit's information matrix.
func (t *Tournament) ratingErrors(tally *Tally, table pointTable, fit []float64) []float64 {
	information := table.mapped(func(a, b int) float64 {
		expected := stats.ScoreOfElo(fit[a] - fit[b])
		return -(table[a][b] + table[b][a]) * expected * (1 - expected)
	})
	for a, row := range information {
		var sum float64
		for _, cell := range row {
			sum -= cell
		}
		row[a] = sum
	}
	solve := information.solver()

	totals, squares, groups := make([]float64, t.entrants), make([]float64, t.entrants), 0.0
	for _, group := range tally.Groups {
		for bot, halfPoints := range group.HalfPoints {
			totals[bot] += float64(halfPoints)
		}
	}
	for _, group := range tally.Groups {
		if group.Deals == 0 {
			continue
		}
		excess := make([]float64, t.entrants)
		for bot, halfPoints := range group.HalfPoints {
			excess[bot] = (float64(halfPoints) - totals[bot]*float64(group.Deals)/float64(tally.Deals())) / 2
		}
		for bot, shift := range solve(excess) {
			squares[bot] += shift * shift
		}
		groups++
	}
	quantile, unseen := stats.Student(0, groups, groups).High, 3/t.sampleSize(tally)
	for bot, sum := range squares {
		// In natural logarithms of the odds, an error is far from linear once it nears 1.
		linear := quantile * math.Sqrt(sum*groups/(groups-1))
		squares[bot] = (linear*(1+linear/2) + unseen) * 400 / math.Ln10
	}
	return squares
}

// solver factors an information matrix in place, by Cholesky's method. The matrix is singular, since only differences
// of ratings count, so the last is held at 0 and the solution is then given a mean of 0.
func (p pointTable) solver() func(values []float64) []float64 {
	free := len(p) - 1
	for i := range free {
		for j := range i + 1 {
			for k, factor := range p[j][:j] {
				p[i][j] -= p[i][k] * factor
			}
			if i == j {
				p[i][i] = math.Sqrt(max(p[i][i], 1e-12))
			} else {
				p[i][j] /= p[j][j]
			}
		}
	}
	return func(x []float64) []float64 {
		for i := range free {
			for k := range i {
				x[i] -= p[i][k] * x[k]
			}
			x[i] /= p[i][i]
		}
		x[free] = 0
		var mean float64
		for i := free - 1; i >= 0; i-- {
			for k := i + 1; k < free; k++ {
				x[i] -= p[k][i] * x[k]
			}
			x[i] /= p[i][i]
			mean += x[i] / float64(len(x))
		}
		for i := range x {
			x[i] -= mean
		}
		return x
	}
}
