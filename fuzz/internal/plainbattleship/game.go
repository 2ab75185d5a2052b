package plainbattleship

import (
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
)

type player struct {
	fleet   []battleship.Placement
	placed  bool
	shots   []battleship.Shot
	guesses [2]int
	bonus   int
	turns   int
}

// A Game is a solo game or a duel.
type Game struct {
	settings battleship.Settings
	referee  Referee

	players   [2]player
	chance    rng.Stream
	drawn     []event // in the last move
	mover     int
	shotsLeft int
	volley    []battleship.Cell
	over      bool
	ending    int
	winners   [2]bool
}

// New returns a game that has the named bug, if any.
func New(settings battleship.Settings, bug string) *Game {
	if settings.Salvo && !settings.Duel && settings.ShotsPerTurn == 0 {
		settings.ShotsPerTurn = len(settings.Fleet)
	}
	settings.ShotsPerTurn = max(settings.ShotsPerTurn, 1)
	return &Game{settings: settings, referee: Referee{settings.Rules, bug}}
}

func (g *Game) squares() int { return g.settings.Width * g.settings.Height }

// Reset deals a game.
func (g *Game) Reset(seed, game uint64) {
	key := rng.KeyOf(seed, game)
	*g = Game{settings: g.settings, referee: g.referee, chance: key.Chance()}
	deal := key.Deal()
	if !g.settings.Duel {
		g.players[0].placed, g.players[1].fleet, g.shotsLeft = true, g.referee.deal(&deal), g.squares()
		if g.settings.Salvo {
			g.startVolley(g.settings.ShotsPerTurn)
		}
		return
	}
	for seat := range g.players {
		g.players[seat] = player{fleet: g.referee.deal(&deal), guesses: [2]int{12, 20}}
	}
	if game%2 == 1 && g.referee.Bug != "seat 0 always starts" {
		g.mover = 1
	}
}

// Acting returns the seat to move.
func (g *Game) Acting() sim.Seats {
	if g.over {
		return 0
	}
	return 1 << g.mover
}

// Observe tells a seat what it knows.
func (g *Game) Observe(seat int, obs *battleship.Observation) {
	own := &g.players[seat]
	*obs = battleship.Observation{
		Settings: &g.settings, Placing: !own.placed, Shots: own.shots, ShotsLeft: g.shotsLeft, Incoming: g.players[1-seat].shots,
	}
	if seat == g.mover {
		obs.Pending = g.volley
	}
	if own.placed {
		obs.OwnFleet = own.fleet
	}
}

// Apply plays one move.
func (g *Game) Apply(actions []battleship.Action) {
	action, own, enemy := actions[g.mover], &g.players[g.mover], &g.players[1-g.mover]
	g.drawn = nil
	for i, guess := range action.Guesses {
		if guess != 0 {
			own.guesses[i] = guess
		}
	}
	if own.placed {
		g.shoot(own, enemy, action.Shot)
		return
	}
	if len(action.Fleet) > 0 {
		own.fleet = slices.Clone(action.Fleet)
	}
	switch own.placed = true; {
	case !g.referee.legal(own.fleet):
		g.over, g.ending, g.winners[1-g.mover] = true, battleship.EndIllegalFleet, true
	case enemy.placed:
		g.nextTurn()
	default:
		g.mover = 1 - g.mover
	}
}

// shoot treats a shot outside a salvo as a volley of one.
func (g *Game) shoot(own, enemy *player, cell battleship.Cell) {
	g.volley = append(g.volley, cell)
	if g.shotsLeft--; g.settings.Salvo && g.shotsLeft > 0 {
		return
	}
	earned := 0
	for _, cell := range g.volley {
		shot := g.fire(own, enemy, cell)
		if g.settings.Again && (shot.Result == battleship.Hit || shot.Result == battleship.Sunk && g.referee.Bug != "a sink earns no shot") {
			earned++
		}
	}
	switch g.volley = nil; {
	case afloat(enemy.fleet, own.shots) == 0:
		g.over, g.ending, g.winners[g.mover] = true, battleship.EndSunk, true
	case !g.settings.Duel && len(own.shots) == g.squares():
		g.over, g.ending = true, battleship.EndLimit
	case g.settings.Salvo && earned > 0:
		g.startVolley(earned)
	case g.settings.Salvo && !g.settings.Duel:
		g.startVolley(g.settings.ShotsPerTurn)
	case g.settings.Duel:
		if g.shotsLeft += earned; g.shotsLeft == 0 {
			g.nextTurn()
		}
	}
}

func (g *Game) fire(own, enemy *player, cell battleship.Cell) battleship.Shot {
	before, shot := afloat(enemy.fleet, own.shots), g.referee.Answer(enemy.fleet, own.shots, cell)
	own.shots = append(own.shots, shot)
	if after := afloat(enemy.fleet, own.shots); 0 < after && after < before && g.settings.Duel && !g.settings.NoSpysubs {
		codes := []int{12, 8, 7, 14, 20}
		drawn := [2]int{rng.Pick(&g.chance, codes), rng.Pick(&g.chance, codes)}
		if g.drawn = append(g.drawn, event{"spysubs", drawn}); drawn[0] == enemy.guesses[0] {
			enemy.bonus++
		}
		if drawn[1] == enemy.guesses[1] {
			enemy.bonus += 2
		}
	}
	return shot
}

func (g *Game) startVolley(shots int) {
	left := g.squares()
	for _, shot := range g.players[g.mover].shots {
		if shot.Result != battleship.Wasted || !g.settings.Duel {
			left--
		}
	}
	g.shotsLeft = min(shots, left)
}

func (g *Game) nextTurn() {
	g.mover = 1 - g.mover
	next := &g.players[g.mover]
	if next.turns == g.squares() {
		g.over, g.ending = true, battleship.EndLimit
		return
	}
	next.turns++
	if g.shotsLeft = g.settings.ShotsPerTurn + next.bonus; g.settings.Salvo {
		ships := afloat(next.fleet, g.players[1-g.mover].shots)
		if g.referee.Bug == "sunk ships fire too" {
			ships = len(next.fleet)
		}
		g.startVolley(ships + next.bonus)
	}
	if g.referee.Bug != "a bonus lasts" {
		next.bonus = 0
	}
}

// Forfeit gives the game up.
func (g *Game) Forfeit(seat int) {
	g.over, g.ending, g.winners[1-seat] = true, battleship.EndForfeit, true
}

// Outcome says how the game ended.
func (g *Game) Outcome(out *sim.Outcome) {
	switch out.Ending = g.ending; {
	case g.settings.Duel:
		out.Length = g.players[0].turns + g.players[1].turns
	case g.ending == battleship.EndForfeit:
		out.Length = g.squares()
	default:
		out.Length = len(g.players[0].shots)
	}
	for seat := range out.Seats {
		if out.Seats[seat] = (sim.SeatOutcome{Won: g.winners[seat]}); g.winners[seat] {
			out.Seats[seat].Score = 1
		}
	}
}

// An event is one outcome of chance.
type event struct {
	Kind  string `json:"kind"`
	Codes [2]int `json:"codes"`
}

// Chance returns the chance events of the last move, in order.
func (g *Game) Chance() any { return append([]event{}, g.drawn...) }
