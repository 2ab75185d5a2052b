package wasm

import (
	"math"
	"slices"

	"github.com/playout/playout/internal/extern/wasm/meter"
	"github.com/playout/playout/sim"
)

// maxCountName is enough bytes for the counter to see that a name is too long.
const maxCountName = 320

func (in *instance) count(name []byte, amount float64) {
	if in.settingUp {
		in.stop(sim.FaultTrap, "it counted while it was set up, which happens once for all games: count in a turn")
	}
	if math.IsNaN(amount) {
		in.stop(sim.FaultTrap, "it counted an amount that is NaN")
	}
	in.counts.CountBy(string(name[:min(len(name), maxCountName)]), amount)
}

func (p *Program) mayCount() bool {
	return slices.ContainsFunc(p.module.Imports, func(i meter.Import) bool { return i.Module == importModule && i.Name == "count" })
}

// BotCounter returns nil unless the module imports count.
func (a *agent[O, A]) BotCounter() *sim.Counter { return a.counter }
