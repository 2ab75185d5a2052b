package battleship

import (
	"fmt"
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

const nobody = -1

// A side is what belongs to one seat. In a solo game the hidden fleet is that of side 1, which never acts.
type side struct {
	waters  Waters
	fired   []Shot
	guesses [2]int
	bonus   int // shots to add to the next turn
}

// An Engine is one game in progress. One seat acts at a time, and chooses one shot.
type Engine struct {
	settings *Settings
	deal     gameDealer
	tell     func(sim.Event)

	sides     [2]side
	chance    rng.Stream
	mover     int    // nobody once the game is over
	unplaced  int    // fleets still to be placed
	shotsLeft int    // in this turn or volley; a solo game without volleys is one long turn
	pending   []Cell // the volley so far
	turns     int    // begun so far, by both seats
	ending    int
	winner    int
	scratch   [MaxShips]Placement
	dealing   rng.Stream
	fitter    *fitter // made when it is first resampled
}

// Reset deals a game. In a duel it deals both fleets, for seats that do not place their own.
func (e *Engine) Reset(seed, game uint64) {
	key, rules := rng.KeyOf(seed, game), &e.settings.Rules
	e.dealing, e.chance = key.Deal(), key.Chance()
	e.mover, e.unplaced, e.shotsLeft, e.turns, e.winner = 0, 0, rules.Cells(), 0, nobody
	e.pending = e.pending[:0]
	if e.settings.Duel {
		e.mover, e.unplaced, e.shotsLeft = int(game%2), 2, 0
	}
	for seat := range e.sides {
		s := &e.sides[seat]
		s.fired, s.guesses, s.bonus = s.fired[:0], DefaultGuesses(), 0
		if e.settings.Duel || seat == 1 {
			fleet := e.scratch[:len(rules.Fleet)]
			e.deal(game, &e.dealing, fleet)
			s.waters.Place(rules, fleet)
		}
	}
	if rules.Salvo && !e.settings.Duel {
		e.startVolley(e.settings.ShotsPerTurn)
	}
	if e.tell != nil && !e.settings.Duel {
		e.say("deal", sim.NoSeat, "The hidden fleet: %s.", e.describeFleet(1))
	}
}

// Deal implements sim.Dealer. A solo game has one fleet, the hidden one. A duel has each seat's, for use if it places none.
func (e *Engine) Deal() any {
	deal := struct {
		Fleets [][]Placement `json:"fleets"`
		First  int           `json:"first"` // the seat that starts
	}{First: e.mover}
	for seat := range e.sides {
		if e.settings.Duel || seat == 1 {
			deal.Fleets = append(deal.Fleets, slices.Clone(e.sides[seat].waters.Fleet()))
		}
	}
	return deal
}

// Acting returns the seat whose move it is.
func (e *Engine) Acting() sim.Seats {
	if e.mover == nobody {
		return 0
	}
	return 1 << e.mover
}

// Observe gives a seat its own shots and, in a duel, its own fleet and the shots at it.
func (e *Engine) Observe(seat int, obs *Observation) {
	obs.Settings, obs.Placing, obs.ShotsLeft = e.settings, e.unplaced > 0, e.shotsLeft
	obs.Shots, obs.Incoming, obs.OwnFleet = e.sides[seat].fired, e.sides[1-seat].fired, nil
	if obs.Pending = nil; len(e.pending) > 0 && seat == e.mover {
		obs.Pending = e.pending
	}
	if e.settings.Duel && !obs.Placing {
		obs.OwnFleet = e.sides[seat].waters.Fleet()
	}
}

// Apply places a fleet, or fires one shot or adds it to the volley.
func (e *Engine) Apply(actions []Action) {
	action := &actions[e.mover]
	for i, guess := range action.Guesses {
		if guess != 0 {
			e.sides[e.mover].guesses[i] = guess
		}
	}
	switch {
	case e.unplaced > 0:
		e.place(action.Fleet)
	case e.settings.Salvo:
		e.aim(action.Shot)
	default:
		e.shoot(action.Shot)
	}
}

func (e *Engine) place(fleet []Placement) {
	if len(fleet) > 0 {
		if err := e.settings.CheckFleet(fleet); err != nil {
			e.say("illegal_fleet", e.mover, "The fleet is illegal, which loses the duel: %v.", err)
			e.end(EndIllegalFleet, 1-e.mover)
			return
		}
		e.sides[e.mover].waters.Place(&e.settings.Rules, fleet)
	}
	if e.tell != nil {
		e.say("place", e.mover, "Places %s.", e.describeFleet(e.mover))
	}
	if e.unplaced--; e.unplaced > 0 {
		e.mover = 1 - e.mover
	} else {
		e.passTurn()
	}
}

func (e *Engine) shoot(cell Cell) {
	if shot := e.fire(cell); !e.settings.Again || !e.settings.Duel || !shot.Struck() {
		e.shotsLeft--
	}
	if e.sides[1-e.mover].waters.afloat == 0 {
		e.end(EndSunk, e.mover)
	} else if e.shotsLeft == 0 {
		e.passTurn()
	}
}

// aim adds a shot to the volley, and fires all of it once it is whole.
func (e *Engine) aim(cell Cell) {
	e.pending = append(e.pending, cell)
	if e.shotsLeft--; e.shotsLeft > 0 {
		if e.tell != nil {
			e.say("aim", e.mover, "Aims at %v.", cell)
		}
		return
	}
	hits := 0
	for _, cell := range e.pending {
		hits += bit(e.fire(cell).Struck())
	}
	switch e.pending = e.pending[:0]; {
	case e.sides[1-e.mover].waters.afloat == 0:
		e.end(EndSunk, e.mover)
	case !e.settings.Duel && len(e.sides[0].fired) == e.settings.Cells():
		e.end(EndLimit, nobody)
	case e.settings.Again && hits > 0:
		e.startVolley(hits)
	case e.settings.Duel:
		e.passTurn()
	default:
		e.startVolley(e.settings.ShotsPerTurn)
	}
}

// startVolley never asks for more shots than there are cells to shoot, or than a solo game has left.
func (e *Engine) startVolley(shots int) {
	if e.shotsLeft = min(shots, e.sides[1-e.mover].waters.unshotCells()); !e.settings.Duel {
		e.shotsLeft = min(shots, e.settings.Cells()-len(e.sides[0].fired))
	}
}

// fire answers one shot, and draws the spysub codes for a ship that it sinks.
func (e *Engine) fire(cell Cell) Shot {
	attacker, defender := &e.sides[e.mover], &e.sides[1-e.mover]
	afloat := defender.waters.afloat
	shot := defender.waters.Fire(cell)
	attacker.fired = append(attacker.fired, shot)
	if e.tell != nil {
		e.say(shot.Result.String(), e.mover, "%s.", e.settings.Describe(shot))
	}
	if defender.waters.afloat < afloat && afloat > 1 && e.settings.Duel && !e.settings.NoSpysubs {
		codes, bonus := DrawSpysubs(&e.chance, defender.guesses)
		defender.bonus += bonus
		if e.tell != nil {
			e.say("spysubs", 1-e.mover, "Spysub codes %d and %d, guessed %d and %d: bonus shots %d.",
				codes[0], codes[1], defender.guesses[0], defender.guesses[1], bonus)
		}
	}
	return shot
}

// passTurn starts the other seat's turn. Each seat has as many turns as the board has cells.
func (e *Engine) passTurn() {
	if !e.settings.Duel || e.turns == 2*e.settings.Cells() {
		e.end(EndLimit, nobody)
		return
	}
	e.mover = 1 - e.mover
	next := &e.sides[e.mover]
	bonus := next.bonus
	e.shotsLeft, next.bonus = e.settings.ShotsPerTurn+bonus, 0
	if e.turns++; e.settings.Salvo {
		e.startVolley(next.waters.afloat + bonus)
	}
}

func (e *Engine) end(ending, winner int) { e.mover, e.ending, e.winner = nobody, ending, winner }

// Forfeit loses a duel, and counts as having shot every cell in a solo game.
func (e *Engine) Forfeit(seat int) {
	e.say("forfeit", seat, "Forfeits the game.")
	e.end(EndForfeit, 1-seat)
}

// Outcome gives 1 to a seat that won.
func (e *Engine) Outcome(out *sim.Outcome) {
	out.Ending, out.Length = e.ending, e.turns
	if !e.settings.Duel {
		if out.Length = len(e.sides[0].fired); e.ending == EndForfeit {
			out.Length = e.settings.Cells()
		}
	}
	for seat := range out.Seats {
		out.Seats[seat] = sim.SeatOutcome{}
		if seat == e.winner {
			out.Seats[seat] = sim.SeatOutcome{Score: 1, Won: true}
		}
	}
}

// Clone returns an independent copy.
func (e *Engine) Clone() sim.Engine[Observation, Action] {
	clone := *e
	clone.tell, clone.fitter, clone.pending = nil, nil, slices.Clone(e.pending)
	for seat := range clone.sides {
		clone.sides[seat].fired = slices.Clone(e.sides[seat].fired)
	}
	return &clone
}

// Target returns the true state of the waters at which a seat shoots, for referees and displays.
func (e *Engine) Target(seat int) *Waters { return &e.sides[1-seat].waters }

// Fired returns a seat's shots so far. The caller must not change them.
func (e *Engine) Fired(seat int) []Shot { return e.sides[seat].fired }

// Narrate reports fleets, shots and spysub draws to tell.
func (e *Engine) Narrate(tell func(sim.Event)) { e.tell = tell }

func (e *Engine) say(kind string, seat int, format string, args ...any) {
	if e.tell != nil {
		e.tell(sim.Event{Kind: kind, Seat: seat, Text: fmt.Sprintf(format, args...)})
	}
}

func (e *Engine) describeFleet(seat int) string {
	var text []byte
	for i, p := range e.sides[seat].waters.Fleet() {
		text = fmt.Appendf(text, ", %s %v", e.settings.Fleet[i].Name, p)
	}
	return string(text[len(", "):])
}
