package main

import (
	"bytes"
	"encoding/json"
	"log"
	"math"
	"path/filepath"

	"github.com/playout/playout/internal/shipwary"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/solver/shipodds"
)

// Seeds from firstFitSeed on are for fitting, and those below it for measuring.
const firstFitSeed = 1000

// fitWary goes on fitting wary by self-play.
func fitWary(folder string, rounds, games int) error {
	policy := *shipwary.Wary()
	trainer, err := shipwary.NewTrainer(shipwary.Stranger(standard), &policy)
	if err != nil {
		return err
	}
	costs := new(shipwary.Scores)
	for round := range rounds {
		rate := 0.07 * float64(rounds-round) / float64(rounds) // falling, to let the noise settle
		if round < 2 {
			rate = 0
		}
		means := trainer.Round(firstFitSeed+uint64(round), opponents(costs, games), rate)
		log.Printf("round %d: %.2f shots", round+1, means)
		costs = trainer.Model.Costs()
	}
	for situation := range policy.Weights {
		for k, weight := range policy.Weights[situation] {
			policy.Weights[situation][k] = float32(rounded(float64(weight)))
		}
	}
	return save(filepath.Join(folder, "wary.json"), policy)
}

// opponents lays about half of the fleets uniformly, nearly a third by what cost the shooter most in the last rounds, and the
// rest by common habits. The more of them go by cost, the more shots a uniform fleet takes.
func opponents(costs *shipwary.Scores, games int) []shipwary.Opponent {
	none := new(shipwary.Scores)
	percent := func(share int, scores *shipwary.Scores) shipwary.Opponent {
		return shipwary.Opponent{Scores: scores, Games: max(games*share/100, 1)}
	}
	return []shipwary.Opponent{
		percent(51, none),
		percent(14, none.Plus(0.6, costs)), percent(13, none.Plus(2, costs)), percent(3, shipwary.Pocketed().Plus(0.6, costs)),
		percent(2, shipwary.OnRim(true)), percent(3, shipwary.OnRim(false)), percent(7, shipwary.Apart()), percent(7, shipwary.Clustered()),
	}
}

// fitCunning makes a fleet's log weight a sum of what it costs three shooters: wary, master, and wary once it has learned
// the placer. The first two count for just enough to reach their targets, since a sharper placer is easier to learn. The
// third changes with the placer, so its costs are averaged over the rounds (fictitious play).
func fitCunning(folder string, rounds, games int) error {
	const waryTarget, masterTarget, perLearnerShot = 47.85, 53.6, 0.8
	wary, master := shipodds.Wary(standard)(), shipodds.Master(standard)()
	waryModel, masterModel, learnerModel := shipwary.NewCostModel(standard), shipwary.NewCostModel(standard), shipwary.NewCostModel(standard)
	perWaryShot, perMasterShot, scores := 1.8, 0.8, shipwary.Cunning()
	for round := range uint64(rounds) {
		place, err := scores.Placer(standard)
		if err != nil {
			return err
		}
		seed := 2*firstFitSeed + round
		prior, err := shipodds.NewPrior(standard, lay(place, len(standard.Fleet), seed, games/2))
		if err != nil {
			return err
		}
		byWary, byMaster := measure(wary, place, seed, games, waryModel), measure(master, place, seed, games/3, masterModel)
		byLearner := measure(prior.Wary()(), place, seed, games/2, learnerModel)
		log.Printf("round %d: %v shots for wary, %v for master, %v for the learner", round+1, byWary, byMaster, byLearner)
		if round > 1 { // until then the models know too little
			perWaryShot = max(perWaryShot+0.8*(waryTarget-byWary.mean), 0)
			perMasterShot = max(perMasterShot+0.1*(masterTarget-byMaster.mean), 0)
		}
		fitted := new(shipwary.Scores).Plus(perWaryShot, waryModel.Costs()).Plus(perMasterShot, masterModel.Costs()).Plus(perLearnerShot, learnerModel.Costs())
		scores = scores.Plus(-0.5, scores).Plus(0.5, fitted)
	}
	for i, score := range scores {
		scores[i] = rounded(score)
	}
	return save(filepath.Join(folder, "cunning.json"), scores)
}

func rounded(x float64) float64 { return math.Round(x*1e4) / 1e4 }

func save(name string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return textio.WriteBytes(name, append(bytes.ReplaceAll(text, []byte("],["), []byte("],\n[")), '\n'))
}
