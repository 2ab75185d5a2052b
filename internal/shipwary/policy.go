package shipwary

import (
	_ "embed"
	"encoding/json"
	"sync"
)

// A Policy has weights for each situation: hunting or following up hits, by the smallest ship afloat (up to 2, 3, or
// more), and by the ships afloat (1 to 5, or more). A weight is the shots saved by one unit of its feature.
type Policy struct {
	// A shot that costs this much more than another is chosen e times less often. The opening is the first sixth of the
	// board's cells.
	Temperature struct{ Opening, Hunting, Following float32 }
	Weights     [situations]features
}

const situations = 2 * 3 * 5

func situationOf(following bool, smallest, afloat int) int {
	situation := (min(max(smallest, 2), 4)-2)*5 + min(max(afloat, 1), 5) - 1
	if following {
		situation += situations / 2
	}
	return situation
}

var (
	//go:embed wary.json
	waryJSON []byte
	//go:embed cunning.json
	cunningJSON []byte
)

// Wary returns the policy of the wary shooter, and Cunning the log weights of the cunning placer. They must not be changed.
var (
	Wary    = embedded[Policy](waryJSON)
	Cunning = embedded[Scores](cunningJSON)
)

func embedded[T any](text []byte) func() *T {
	return sync.OnceValue(func() *T {
		value := new(T)
		if err := json.Unmarshal(text, value); err != nil {
			panic("shipwary: " + err.Error())
		}
		return value
	})
}

// Informed returns wary's policy for a prior that was learned from the opponent's own fleets. Such a prior deserves more
// trust than a stranger's, so the chances count for more, and the plain densities for less.
func Informed() *Policy {
	const chance, first, second = 1, 0.3, 0.15
	policy := *Wary()
	for situation := range policy.Weights {
		w := &policy.Weights[situation]
		w[plainChance] += chance
		w[firstHunt+huntChance] += first
		w[firstHunt+huntDensity] -= first
		w[secondHunt+huntChance] += second
		w[secondHunt+huntDensity] -= second
	}
	return &policy
}
