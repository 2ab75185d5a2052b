// Package tune searches a bot's parameters, and checks on fresh deals what it has gained.
//
// A search is a sequence of rounds, each chosen from the exact tallies of those before it. So it ends the same wherever
// its rounds are played, and a list of its rounds is all that resuming needs.
package tune

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/playout/playout/internal/measure"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/internal/trial"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// Methods are the names of the ways to search. The first is the default.
var Methods = []string{"model", "cma", "spsa", "random"}

// A method spends at most the search's budget, and returns the finalists.
type method func(s *search) ([]point, error)

var methods = map[string]method{"model": modelSearch, "cma": cmaSearch, "spsa": spsaSearch, "random": randomSearch}

const (
	// minDeals is the least budget, counting a deal once for each candidate that meets it.
	minDeals = 400
	// The shares of the games for the check, and of the rest for the race among the finalists.
	checkShare, finalShare = 0.15, 0.2
	searchBlocks           = 64
)

// Options say what to search.
type Options struct {
	Params []Param `json:"params"`
	Method string  `json:"method"`
	Games  uint64  `json:"games"` // for the search and the check together
	Seed   uint64  `json:"seed"`
}

// Validate tells whether a game can be searched with these options.
func (o Options) Validate(info *sim.Info) error {
	switch least := minDeals * uint64(info.Seats); {
	case methods[o.Method] == nil:
		return fmt.Errorf("there is no method %s", textio.Quote(o.Method))
	case o.Games < least || o.Games > trial.MaxGames:
		return fmt.Errorf("--games is %d: a search and its check need from %s to 1e12", o.Games, textio.Grouped(least))
	case info.Pool > 0 && info.Pool < trial.MinPool:
		return fmt.Errorf("these settings give %s, too few to keep some fresh for the check: give at least %d",
			textio.Counted(info.Pool, "different deal"), trial.MinPool)
	}
	return nil
}

// A Player returns the whole tally of a round.
type Player func(ctx context.Context, round *trial.Round) (*trial.Tally, error)

// A point has a position from 0 to 1 for each parameter.
type point []float64

// A sample is what one round showed of one candidate.
type sample struct {
	at    point
	round int
	deals float64
	// mean is of the measure, with its sign turned where less is better, and blocks has the same for each block of deals.
	mean   float64
	blocks []float64
}

type search struct {
	Options
	ctx    context.Context
	info   *sim.Info
	player Player
	random rng.Stream
	start  point

	budget   uint64 // what is left for the present stage, counting a deal once for each candidate
	spent    uint64 // likewise
	nextDeal uint64
	rounds   int
	samples  []sample
	faults   uint64
	faulty   []string // the first candidate that forfeited
	model    *model   // if the method has one
}

// Run searches, and checks the best values against the starting ones.
func Run(ctx context.Context, info *sim.Info, options Options, player Player) (*Result, error) {
	if err := options.Validate(info); err != nil {
		return nil, err
	}
	s := &search{Options: options, ctx: ctx, info: info, player: player, random: rng.New(options.Seed)}
	for _, p := range s.Params {
		s.start = append(s.start, p.Position(p.Start))
	}
	total := options.Games / uint64(info.Seats)
	forSearch := total - min(uint64(checkShare*float64(total)), 2*trial.CheckDeals(info.Pool))
	s.budget = uint64((1 - finalShare) * float64(forSearch))
	finalists, err := methods[options.Method](s)
	if err != nil {
		return nil, err
	}
	s.budget = forSearch - s.spent
	winners, err := s.race(s.distinct(append([]point{s.start}, finalists...)), s.budget, 1)
	if err != nil {
		return nil, err
	}
	best := winners[0]
	if s.model != nil {
		s.model.fit(s.samples, 2)
		best = s.simplify(best)
	}
	return s.check(best, min((total-s.spent)/2, trial.CheckDeals(info.Pool)))
}

func (s *search) values(at point) []string {
	values := make([]string, len(at))
	for i, position := range at {
		values[i] = s.Params[i].At(position)
	}
	return values
}

// snap moves a point to where its values lie.
func (s *search) snap(at point) point {
	snapped := make(point, len(at))
	for i, position := range at {
		snapped[i] = s.Params[i].Position(s.Params[i].At(position))
	}
	return snapped
}

// distinct snaps points, and leaves out those that repeat an earlier one.
func (s *search) distinct(points []point) (list []point) {
	for _, at := range points {
		at = s.snap(at)
		if !slices.ContainsFunc(list, func(other point) bool { return slices.Equal(at, other) }) {
			list = append(list, at)
		}
	}
	return list
}

func (s *search) sign() float64 { return float64(measure.Sign(s.info)) }

func (s *search) playRound(round *trial.Round) (*trial.Tally, error) {
	for _, p := range s.Params {
		round.Names = append(round.Names, p.Name)
	}
	tally, err := s.player(s.ctx, round)
	if err != nil {
		return nil, err
	}
	s.spent, s.budget = s.spent+round.Size(), s.budget-min(s.budget, round.Size())
	for i, faults := range tally.Faults {
		if s.faults += faults; faults > 0 && s.faulty == nil {
			s.faulty = round.Candidates[i]
		}
	}
	return tally, nil
}

// play has some candidates meet the same new deals, for at most the given part of the budget.
func (s *search) play(points []point, budget uint64) ([]sample, error) {
	deals := max(budget/uint64(len(points)), 1)
	if deals > searchBlocks {
		deals -= deals % uint64(searchBlocks/8)
	}
	round := &trial.Round{First: s.nextDeal, Deals: deals, Blocks: int(min(deals, searchBlocks))}
	for _, at := range points {
		round.Candidates = append(round.Candidates, s.values(at))
	}
	tally, err := s.playRound(round)
	if err != nil {
		return nil, err
	}
	samples, scale := make([]sample, len(points)), s.sign()/trial.Unit(s.info)
	for i, at := range points {
		samples[i] = sample{at: s.snap(at), round: s.rounds, deals: float64(deals)}
		var total float64
		for block, sum := range tally.Sums[i*round.Blocks : (i+1)*round.Blocks] {
			samples[i].blocks = append(samples[i].blocks, scale*float64(sum)/float64(round.BlockSize(block)))
			total += float64(sum)
		}
		samples[i].mean = scale * total / float64(deals)
	}
	s.samples, s.rounds, s.nextDeal = append(s.samples, samples...), s.rounds+1, s.nextDeal+deals
	return samples, nil
}

// normal draws from the standard normal distribution, by the method of Box and Muller.
func (s *search) normal() float64 {
	return math.Sqrt(-2*math.Log(1-s.random.Float64())) * math.Cos(2*math.Pi*s.random.Float64())
}

// spread returns a Latin hypercube: each parameter has one point in each nth of its range.
func (s *search) spread(n int) []point {
	points, order := make([]point, n), sim.InOrder(n)
	for range s.Params {
		rng.Shuffle(&s.random, order)
		for i, cell := range order {
			points[i] = append(points[i], (float64(cell)+s.random.Float64())/float64(n))
		}
	}
	return points
}

// rootOfBudget sizes a search: with more games, both the candidates and the deals for each should grow.
func (s *search) rootOfBudget(factor float64, least, most int) int {
	return min(max(int(factor*math.Sqrt(float64(s.budget))), least), most)
}

func clamp(position float64) float64 { return min(max(position, 0), 1) }

func meanPoint(points []point) point {
	mean := make(point, len(points[0]))
	for _, at := range points {
		for i, position := range at {
			mean[i] += position / float64(len(points))
		}
	}
	return mean
}
