package sim

import "github.com/playout/playout/rng"

// A Table is the seated bots, as a game's Loop gets them. It notes which game is on and whose bot is running, so that
// a panic is blamed on the right one.
type Table[O, A any] struct {
	bots     []Bot[O, A] // nil in the seat of a bot that is asked in batches
	fullView Seats
	game     uint64
	seat     int
}

// Reset starts a game for every bot. A loop calls it before it deals that game.
func (t *Table[O, A]) Reset(seed, game uint64) {
	t.game = game
	key := rng.KeyOf(seed, game)
	for seat, bot := range t.bots {
		if bot != nil {
			t.seat = seat
			bot.Reset(seat, key.Seat(seat))
		}
	}
	t.seat = NoSeat
}

// Act asks a seat's bot for its action.
func (t *Table[O, A]) Act(seat int, obs *O) (action A) {
	t.seat = seat
	action, t.seat = t.bots[seat].Act(obs), NoSeat
	return action
}

// Bot returns a seat's bot, for a loop of one seat that cannot afford Act. Until the next Reset or Act, any panic is
// blamed on that bot.
func (t *Table[O, A]) Bot(seat int) Bot[O, A] {
	t.seat = seat
	return t.bots[seat]
}

// FullView returns the seats whose bots take the engine's full view.
func (t *Table[O, A]) FullView() Seats { return t.fullView }
