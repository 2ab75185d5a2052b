package stats

import "math"

// normalizedScale turns a lead in standard deviations into normalized Elo.
const normalizedScale = 800 / math.Ln10

// A Record counts one player's results in a duel, from worst to best. It has three entries (games lost, drawn and won)
// or five (pairs of games on one deal that brought 0, 1/2, 1, 3/2 and 2 points: the pentanomial model).
type Record []uint64

func (r Record) score(outcome int) float64 { return float64(outcome) / float64(len(r)-1) }

func (r Record) gamesEach() float64 { return float64(len(r)-1) / 2 }

// spread returns the mean and variance of the score under a distribution of outcomes.
func (r Record) spread(shares []float64) (mean, variance float64) {
	for i, share := range shares {
		mean += share * r.score(i)
	}
	for i, share := range shares {
		variance += share * (r.score(i) - mean) * (r.score(i) - mean)
	}
	return mean, variance
}

// ScoreOfElo returns the share of the points that a lead in Elo is worth.
func ScoreOfElo(elo float64) float64 { return 1 / (1 + math.Pow(10, -elo/400)) }

// EloOfScore returns the lead in Elo that a share of the points stands for. It is infinite at 0 and 1.
func EloOfScore(score float64) float64 {
	score = min(max(score, 0), 1)
	return 400 * math.Log10(score/(1-score))
}

// A Lead is a Record in the terms of chess engine testers. Its errors are the half-widths of 95% intervals for a
// number of games that was fixed in advance.
type Lead struct {
	Score           float64 `json:"score"`
	Elo             float64 `json:"elo"`
	EloError        float64 `json:"elo_error"`
	Normalized      float64 `json:"nelo"`
	NormalizedError float64 `json:"nelo_error"`
	Superiority     float64 `json:"los"` // the likelihood of superiority
}

// Lead reads the record. It is not ok if all results are the same, or if the score's interval reaches 0 or 1.
func (r Record) Lead() (lead Lead, ok bool) {
	var total float64
	for _, count := range r {
		total += float64(count)
	}
	shares := make([]float64, len(r))
	for i, count := range r {
		shares[i] = float64(count) / total
	}
	mean, variance := r.spread(shares)
	se := math.Sqrt(variance / total)
	if defined := variance > 0 && mean-Z95*se > 0 && mean+Z95*se < 1; !defined {
		return Lead{}, false
	}
	scale := normalizedScale / math.Sqrt(r.gamesEach()*variance)
	return Lead{
		Score: mean, Elo: EloOfScore(mean), EloError: (EloOfScore(mean+Z95*se) - EloOfScore(mean-Z95*se)) / 2,
		Normalized: scale * (mean - 0.5), NormalizedError: scale * Z95 * se,
		Superiority: math.Erfc((0.5-mean)/se/math.Sqrt2) / 2,
	}, true
}

// Ratings fits the Bradley-Terry model to a table in which points[i][j] is what player i took from player j. The
// ratings are in Elo, with a mean of 0. Each pair is given one more drawn game, so that every rating is finite.
func Ratings(points [][]float64) []float64 {
	ratings := make([]float64, len(points))
	strengths := make([]float64, len(points))
	for i := range strengths {
		strengths[i] = 1
	}
	// Newman's iteration (2023), which needs far fewer rounds than Zermelo's.
	for round, moved := 0, len(points) > 1; moved && round < 10_000; round++ {
		moved = false
		for i, old := range strengths {
			var won, lost float64
			for j, other := range strengths {
				if j != i {
					won += (points[i][j] + 0.5) * other / (old + other)
					lost += (points[j][i] + 0.5) / (old + other)
				}
			}
			strengths[i] = won / lost
			moved = moved || math.Abs(strengths[i]/old-1) > 1e-11
		}
	}
	var mean float64
	for i, strength := range strengths {
		ratings[i] = 400 * math.Log10(strength)
		mean += ratings[i] / float64(len(ratings))
	}
	for i := range ratings {
		ratings[i] = math.Round((ratings[i]-mean)*1e3)/1e3 + 0 // adding 0 turns -0 into 0
	}
	return ratings
}
