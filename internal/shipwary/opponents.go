package shipwary

// forbidden is a score that all but rules a feature out.
const forbidden = -12

// OnRim returns scores for fleets whose ships all lie along the rim, or if not flat, all have a cell on it.
func OnRim(flat bool) *Scores {
	var scores Scores
	for f := range shipFeatures {
		if depth, gap := f/rimSteps%rimSteps, f%rimSteps; depth > 0 && (flat || gap > 0) {
			scores[f] = forbidden
		}
	}
	return &scores
}

// Apart returns scores for fleets in which no ships touch.
func Apart() *Scores {
	var scores Scores
	for gap := range 2 * gapSteps * gapSteps {
		if gap/gapSteps%gapSteps <= 1 && gap%gapSteps <= 1 {
			scores[shipFeatures+pairGaps+gap], scores[shipFeatures+pairFeatures+pairGaps+gap] = forbidden, forbidden
		}
	}
	return &scores
}

// Clustered returns scores for fleets whose ships tend to touch and to lie close together.
func Clustered() *Scores {
	scores := new(Scores).Plus(1.0/forbidden, Apart())
	for _, base := range []int{shipFeatures, shipFeatures + pairFeatures} {
		for distance := range distances {
			scores[base+pairDistances+distance] = -0.7 * float64(distance)
		}
	}
	return scores
}

// Pocketed returns scores for fleets whose smallest ship tends to be shut in. Those are too rare to be found by chance.
func Pocketed() *Scores {
	var scores Scores
	for level := range enclosures {
		scores[firstEnclosure+level] = 1.7
	}
	return &scores
}
