// Package trial plays one round of a search: several sets of a bot's parameters, all on the same deals.
package trial

import (
	"errors"
	"fmt"
	"slices"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/measure"
	"github.com/playout/playout/sim"
)

// The limits of a round.
const (
	MaxCandidates = 256
	MaxBlocks     = 1024
	// MinPool is the fewest deals of a game's Pool that can be split between a search and its check.
	MinPool = 8
	// MaxGames keeps the deals of a check below those of a search.
	MaxGames = 1_000_000_000_000
)

// A Round is some candidates for an arena's first entrant, and the deals on which they meet. As a task, its number n
// is candidate n / Deals on deal n % Deals, so that a worker seldom changes its bot's parameters.
type Round struct {
	Names      []string   `json:"names"`
	Candidates [][]string `json:"candidates"` // for each, a value for each name
	First      uint64     `json:"first"`
	Deals      uint64     `json:"deals"`
	// Blocks is how many sums are kept for each candidate. Deal i adds to sum i % Blocks.
	Blocks int `json:"blocks"`
	// Check says that the deals are of those that no search meets.
	Check bool `json:"check,omitempty"`
}

// Size returns how many numbers the round has.
func (r *Round) Size() uint64 { return uint64(len(r.Candidates)) * r.Deals }

// Validate tells whether a round that was read from outside can be played.
func (r *Round) Validate() error {
	if r == nil || len(r.Candidates) < 1 || len(r.Candidates) > MaxCandidates || r.Blocks < 1 || r.Blocks > MaxBlocks ||
		r.Deals < uint64(r.Blocks) || r.Deals > MaxGames || r.First > MaxGames ||
		slices.ContainsFunc(r.Candidates, func(values []string) bool { return len(values) != len(r.Names) }) {
		return errors.New("the round's candidates, deals and blocks do not fit together")
	}
	return nil
}

// Assignments returns the parameters of a candidate.
func (r *Round) Assignments(candidate int) []botref.Assignment {
	list := make([]botref.Assignment, len(r.Names))
	for i, name := range r.Names {
		list[i] = botref.Assignment{Name: name, Value: r.Candidates[candidate][i]}
	}
	return list
}

// BlockSize returns how many deals add to a block.
func (r *Round) BlockSize(block int) uint64 {
	return (r.Deals + uint64(r.Blocks-1-block)) / uint64(r.Blocks)
}

// CheckDeals returns how many different deals a check can have.
func CheckDeals(pool uint64) uint64 {
	if pool == 0 {
		return MaxGames
	}
	return pool / 2
}

// game returns the number of the game for one of the round's deals, and how many deals follow it without a gap. A check
// has the games from 0, which any other command plays. A search has games far beyond, or the other half of a pool.
func (r *Round) game(deal, pool uint64) (game, run uint64) {
	deal += r.First
	if r.Check {
		return deal, MaxGames
	} else if pool == 0 {
		return MaxGames + deal, MaxGames
	}
	kept := CheckDeals(pool)
	own := pool - kept
	return deal/own*pool + kept + deal%own, own - deal%own
}

// A Tally sums up a range of a round's numbers.
type Tally struct {
	Count uint64 `json:"count"`
	// Sums has the measure in units, over all of a deal's seatings, by candidate and then block.
	Sums []int64 `json:"sums"`
	// Faults has the games that each candidate forfeited.
	Faults []uint64 `json:"faults"`
}

// NewTally returns an empty tally.
func (r *Round) NewTally() *Tally {
	return &Tally{Sums: make([]int64, len(r.Candidates)*r.Blocks), Faults: make([]uint64, len(r.Candidates))}
}

// Merge adds another tally of the same round.
func (t *Tally) Merge(other *Tally) {
	t.Count += other.Count
	for i, sum := range other.Sums {
		t.Sums[i] += sum
	}
	for i, faults := range other.Faults {
		t.Faults[i] += faults
	}
}

// CheckTally tells whether a tally that was read from outside fits the round.
func (r *Round) CheckTally(t *Tally) error {
	if t == nil || t.Count > r.Size() || len(t.Sums) != len(r.Candidates)*r.Blocks || len(t.Faults) != len(r.Candidates) {
		return fmt.Errorf("the tally is not that of %d candidates on %d deals", len(r.Candidates), r.Deals)
	}
	return nil
}

// Unit returns how many units of a deal's sum make one point of the mean measure.
func Unit(info *sim.Info) float64 { return float64(measure.Unit(info)) * float64(info.Seats) }
