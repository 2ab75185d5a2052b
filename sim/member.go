package sim

import (
	"slices"
	"sync/atomic"
	"time"
)

// A Member describes an entrant of an Arena.
type Member struct {
	Name     string
	FullView bool
	Hash     string // a fingerprint of the bot's files; empty for a bot that has none
	Counts   bool   // as in Entrant

	params *[]Param // a pointer keeps members comparable
	meter  *Meter
}

func (e *Entrant[O, A]) member() Member {
	m := Member{Name: e.Name, FullView: e.FullView, Hash: e.Hash, Counts: e.Counts, meter: e.Meter}
	if len(e.Params) > 0 {
		m.params = &e.Params
	}
	return m
}

// Params returns the parameters that the bot declares, with the values that it plays with.
func (m Member) Params() []Param {
	if m.params == nil {
		return nil
	}
	return slices.Clone(*m.params)
}

// A Param is a parameter of a bot. Its values have one type: bool, int, float64 or string.
type Param struct {
	Name           string
	Value, Default any

	// A bot may suggest which values are worth trying: some Choices, or else, if Min is below Max, a range.
	Choices  []any
	Min, Max float64
	Log      bool // the range is best searched on a log scale
}

// A Meter adds up what the decisions of a bot outside Go have cost. It is safe for concurrent use.
type Meter struct{ decisions, nanos, fuel atomic.Uint64 }

// Add counts some decisions, with the CPU time or the fuel that they took.
func (m *Meter) Add(decisions uint64, cpu time.Duration, fuel uint64) {
	m.decisions.Add(decisions)
	m.nanos.Add(uint64(max(cpu, 0)))
	m.fuel.Add(fuel)
}

// A Cost is the mean that a bot spent on a decision: CPU time for a process, and fuel for WebAssembly.
type Cost struct {
	Bot        string  `json:"bot"`
	Decisions  uint64  `json:"decisions"`
	CPUSeconds float64 `json:"cpu_seconds_per_decision,omitempty"`
	Fuel       float64 `json:"fuel_per_decision,omitempty"`
}

// Costs returns those of an arena's bots that have a Meter, over all its players that have been closed.
func Costs(arena Arena) (costs []Cost) {
	seen := map[*Meter]bool{nil: true}
	for _, m := range arena.Roster() {
		if seen[m.meter] {
			continue
		}
		seen[m.meter] = true
		if decisions := m.meter.decisions.Load(); decisions > 0 {
			mean := func(total *atomic.Uint64) float64 { return float64(total.Load()) / float64(decisions) }
			costs = append(costs, Cost{m.Name, decisions, mean(&m.meter.nanos) / float64(time.Second), mean(&m.meter.fuel)})
		}
	}
	return costs
}
