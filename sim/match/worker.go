package match

import (
	"cmp"
	"context"

	"github.com/playout/playout/internal/measure"
	"github.com/playout/playout/sim"
)

// NewWorker returns a worker with its own engine and bots.
func (s *Schedule) NewWorker() (sim.Worker[*Tally], error) {
	player, err := s.arena.NewPlayer()
	if err != nil {
		return nil, err
	}
	const maxSums = 1 << 22
	w, wanted := &worker{Schedule: s, player: player, order: playingOrder(s.seatings, s.entrants)}, 128
	if _, ok := player.(sim.Grained); ok {
		wanted = 512 // its grain grows as its bots prove quick
	}
	roles := len(s.info.Roles)
	batch := max(min(wanted, maxSums/(s.entrants*(s.entrants+roles))), 1)
	w.outcomes, w.sums = sim.NewOutcomes(batch, s.info.Seats), make([]dealSums, batch)
	for i := range w.sums {
		w.sums[i] = dealSums{make([]botSums, s.entrants), make([]roleSums, s.entrants*roles), make([]int64, pairs(s.rivals))}
	}
	w.values = make([]int64, s.info.Seats)
	return w, nil
}

// A worker plays a batch of deals under one seating after another, since players are fastest on runs of games.
type worker struct {
	*Schedule
	player   sim.Player
	order    []int // of the seatings
	outcomes []sim.Outcome
	sums     []dealSums
	values   []int64
}

type (
	dealSums struct {
		bots       []botSums
		roles      []roleSums // by entrant, then role
		halfPoints []int64    // by pair
	}
	botSums  struct{ measure, wins int64 }
	roleSums struct{ measure, turns int64 }
)

func (w *worker) Grain() uint64 { return sim.GrainOf(w.player) }

func (w *worker) Close() error { return w.player.Close() }

func (w *worker) Work(ctx context.Context, first, end uint64, tally *Tally) error {
	for first < end {
		outcomes := w.outcomes[:min(end-first, uint64(len(w.outcomes)))]
		for i := range outcomes {
			clear(w.sums[i].bots)
			clear(w.sums[i].roles)
			clear(w.sums[i].halfPoints)
		}
		for _, at := range w.order {
			seating := w.seatings[at]
			// One deal of a large tournament can take long, so Ctrl-C cannot wait for it.
			if len(w.seatings) > longSchedule && ctx.Err() != nil {
				return ctx.Err()
			}
			if err := w.player.Play(ctx, w.seed, first, seating, outcomes); err != nil {
				return &SeatingError{seating, err}
			}
			for i := range outcomes {
				serial := (first+uint64(i))*w.GamesPerDeal() + uint64(at)
				tally.Games.Add(serial, outcomes[i:i+1])
				w.addGame(tally, &w.sums[i], serial, seating, &outcomes[i])
			}
		}
		for i := range outcomes {
			w.addDeal(tally, &w.sums[i], first+uint64(i))
		}
		first += uint64(len(outcomes))
	}
	return nil
}

const longSchedule = 128

func (w *worker) addGame(tally *Tally, sums *dealSums, serial uint64, seating []int, out *sim.Outcome) {
	roles := len(w.info.Roles)
	for seat, bot := range seating {
		mine, value := &out.Seats[seat], measure.Of(w.info, out, seat)
		tally.Bots[bot].Games.Add(serial, mine)
		sums.bots[bot].measure += value
		ending := 2 * out.Ending
		if mine.Won {
			sums.bots[bot].wins++
			ending++
		}
		if tally.Groups != nil {
			addOccurrences(&tally.Bots[bot].Endings[ending], sim.Occurrences{Count: 1, Example: serial})
		}
		if roles > 0 {
			role := &sums.roles[bot*roles+int(mine.Role)]
			role.measure += value
			role.turns++
		}
		w.values[seat] = value
		for otherSeat, other := range seating[:seat] {
			if w.areRivals(bot, other) {
				ahead := cmp.Compare(value, w.values[otherSeat]) * cmp.Compare(other, bot)
				sums.halfPoints[pairOf(bot, other)] += int64(1 + ahead)
			}
		}
	}
}

func (w *worker) addDeal(tally *Tally, sums *dealSums, deal uint64) {
	for bot, mine := range sums.bots {
		to := &tally.Bots[bot]
		to.Measure.Add(mine.measure)
		to.Cubes.Add(mine.measure)
		to.Wins.Add(mine.wins)
		for r := range to.Roles {
			role := sums.roles[bot*len(to.Roles)+r]
			to.Roles[r].Measure.Add(role.measure)
			to.Roles[r].Turns.Add(role.turns * measure.Unit(w.info))
			to.Roles[r].Total.Add(role.measure + role.turns*measure.Unit(w.info))
		}
	}
	var group []int64
	if tally.Groups != nil {
		tally.Groups[w.groupOf(deal)].Deals++
		group = tally.Groups[w.groupOf(deal)].HalfPoints
	}
	for later := 1; later < w.rivals; later++ {
		for earlier := range later {
			pair := pairOf(earlier, later)
			ofEarlier, ofLater := w.pairWeights(earlier, later)
			difference, halfPoints := ofEarlier*sums.bots[earlier].measure-ofLater*sums.bots[later].measure, sums.halfPoints[pair]
			if w.meetings[pair] == 0 { // they never share a table, so they meet on the deal
				halfPoints = int64(1 + measure.Sign(w.info)*cmp.Compare(difference, 0))
			}
			tally.Pairs[pair].Difference.Add(difference)
			tally.Pairs[pair].HalfPoints.Add(halfPoints)
			if group != nil {
				group[earlier] += halfPoints
				group[later] += 2*max(w.meetings[pair], 1) - halfPoints
			}
		}
	}
	if !w.ranks {
		tally.addGap(gap{deal, sums.bots[0].measure - sums.bots[1].measure})
	}
	if w.isDuel() {
		tally.Duel[sums.halfPoints[0]]++
	}
}
