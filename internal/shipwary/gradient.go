package shipwary

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Gradient improves a shooter's weights by natural policy gradient (Kakade, 2001). It regresses the shots that each
// game still took on how the chosen shot's features differed from the usual, and moves the weights toward the fitted ones.
type Gradient struct {
	weights    func(situation int) []float32
	situations []situationFit
}

// The shots still to come are forecast from the state, and from luck: terms with mean 0 that say which ship, if any, a
// shot found. Taking both away leaves far less noise around the effect of the choice.
const (
	stateTerms = 14
	luckTerms  = 11
)

// A Step is one shot of a training game.
type Step struct {
	Situation int
	State     [stateTerms]float64
	Luck      [luckTerms]float64
	Deviation []float32 // the chosen shot's features minus their mean under the policy; nil if there was no choice
}

type situationFit struct {
	history, effects Regression
	forecast         [stateTerms + luckTerms]float64
}

// NewGradient returns a gradient that changes the weights of each situation in place.
func NewGradient(situations int, weights func(situation int) []float32) *Gradient {
	return &Gradient{weights, make([]situationFit, situations)}
}

// Review adds a game's choices to the fits, and returns its length minus luck.
func (g *Gradient) Review(steps []Step) (toCome float64) {
	var terms, deviation []float64
	for _, step := range slices.Backward(steps) {
		if toCome++; step.Deviation == nil {
			continue
		}
		fit := &g.situations[step.Situation]
		terms = append(append(terms[:0], step.State[:]...), step.Luck[:]...)
		fit.history.Add(terms, toCome)
		toCome -= floats.Dot(fit.forecast[stateTerms:], step.Luck[:])
		saved := floats.Dot(fit.forecast[:stateTerms], step.State[:]) - toCome
		deviation = deviation[:0]
		for k, weight := range g.weights(step.Situation) {
			deviation = append(deviation, float64(step.Deviation[k]))
			saved -= deviation[k] * float64(weight)
		}
		fit.effects.Add(deviation, saved)
	}
	return toCome
}

// Update ends a round. It moves the weights by rate, from 0 to 1, toward their fit, which ridge pulls toward no change.
// The round's games keep that share of their weight in later forecasts.
func (g *Gradient) Update(rate, ridge, keep float64) {
	const forecastRidge = 10
	for situation := range g.situations {
		fit, weights := &g.situations[situation], g.weights(situation)
		fit.history.Solve(fit.forecast[:], forecastRidge)
		fit.history.fade(keep)
		change := make([]float64, len(weights))
		fit.effects.Solve(change, ridge)
		fit.effects = Regression{}
		for k := range weights {
			weights[k] += float32(rate * change[k])
		}
	}
}
