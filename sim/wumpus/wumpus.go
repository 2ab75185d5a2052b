// Package wumpus is WumpusWars: Hunt the Wumpus for 1 to 32 players, in four modes.
//
// Players move through a dark cave, sense bats, pits, the Wumpus and each other in nearby rooms, and shoot arrows.
// All choose at once, and a round then runs in a fixed order. docs/wumpus.md has the rules in full.
package wumpus

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// RulesVersion changes whenever a seed would give other games.
const RulesVersion = 1

// The runner's types, for this game.
type (
	Game    = sim.Game[Observation, Action]
	Bot     = sim.Bot[Observation, Action]
	Entrant = sim.Entrant[Observation, Action]
)

// A fate is what became of a player, and also how a game ended. Where several deaths end a game together, the highest
// names the ending.
type fate = uint8

const (
	survived   fate = iota // as an ending: the round cap
	slewWumpus             // shot the mortal Wumpus
	forfeited
	fellInPit
	shotSelf
	shotByOther
	eaten
)

// New returns the game with the given settings.
func New(settings Settings) (*Game, error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	rules := newRules(settings)
	fates := []string{"survived", "shot_wumpus", "forfeit", "pit", "own_arrow", "arrow", "wumpus"}
	game := &Game{
		Info: sim.Info{
			Name: "wumpus", Variant: settings.String(), Rules: RulesVersion, Seats: settings.Players,
			Unit: rules.unit, MaxScore: 1, LengthUnit: "rounds", StepName: "round",
			Endings: append([]string{"round_cap"}, fates[1:]...), Fates: fates,
		},
		NewEngine:   func() sim.Engine[Observation, Action] { return newEngine(rules) },
		ParseAction: ParseAction,
		View:        rules.view,
		Loop:        loop,
		Shortcut:    rules.shortcut,
	}
	if settings.Mode == AU {
		game.Roles = []string{"crewmate", "impostor"}
	}
	return game, nil
}

// An Observation is all that a player knows in one round.
type Observation struct {
	Mode       Mode  `json:"mode"` // in AU, the player's role
	Room       int   `json:"room"`
	LegalMoves []int `json:"legal_moves"` // the adjacent rooms, ascending
	Bats       bool  `json:"bats"`        // in an adjacent room, as are Pits and Wumpus
	Pits       bool  `json:"pits"`
	Wumpus     bool  `json:"wumpus"`
	Others     bool  `json:"others"` // another living player is at most two tunnels away
	Arrows     int   `json:"arrows"`
	Corpse     []int `json:"corpse"` // the arrows on each corpse in this room, in order of seat
}

// SensesQuarry reports whether what the player hunts is near: the Wumpus where it is mortal, and else another player.
func (o *Observation) SensesQuarry() bool {
	if o.Mode.HuntsWumpus() {
		return o.Wumpus
	}
	return o.Others
}

// AppendJSON appends what encoding/json would write, without allocating.
func (o *Observation) AppendJSON(dst []byte) []byte {
	dst = append(append(dst, `{"mode":"`...), o.Mode...)
	dst = strconv.AppendInt(append(dst, `","room":`...), int64(o.Room), 10)
	dst = appendList(append(dst, `,"legal_moves":`...), o.LegalMoves)
	dst = strconv.AppendBool(append(dst, `,"bats":`...), o.Bats)
	dst = strconv.AppendBool(append(dst, `,"pits":`...), o.Pits)
	dst = strconv.AppendBool(append(dst, `,"wumpus":`...), o.Wumpus)
	dst = strconv.AppendBool(append(dst, `,"others":`...), o.Others)
	dst = strconv.AppendInt(append(dst, `,"arrows":`...), int64(o.Arrows), 10)
	return append(appendList(append(dst, `,"corpse":`...), o.Corpse), '}')
}

func appendList(dst []byte, numbers []int) []byte {
	dst = append(dst, '[')
	for i, n := range numbers {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = strconv.AppendInt(dst, int64(n), 10)
	}
	return append(dst, ']')
}

func (o Observation) String() string {
	var senses []string
	for i, sensed := range []bool{o.Bats, o.Pits, o.Wumpus, o.Others} {
		if sensed {
			senses = append(senses, []string{"bats", "a pit", "the Wumpus", "another player"}[i])
		}
	}
	if len(o.Corpse) > 0 {
		senses = append(senses, textio.Counted(len(o.Corpse), "corpse"))
	}
	if senses == nil {
		senses = []string{"nothing"}
	}
	return fmt.Sprintf("in room %d (tunnels to %s) with %s, senses %s",
		o.Room, listed(o.LegalMoves), textio.Counted(o.Arrows, "arrow"), strings.Join(senses, ", "))
}

func listed(numbers []int) string {
	if len(numbers) == 0 {
		return "none"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
}

// An Action is a move to an adjacent room, or a shot into an adjacent room or one's own. Any other does nothing.
type Action struct {
	Shoot bool `json:"shoot"`
	Room  int  `json:"room"`
}

// Move returns the action of walking to a room.
func Move(room int) Action { return Action{Room: room} }

// Shoot returns the action of shooting into a room.
func Shoot(room int) Action { return Action{Shoot: true, Room: room} }

// Wait returns an action that does nothing.
func Wait() Action { return Action{Room: -1} }

// String writes the action as ParseAction reads it.
func (a Action) String() string {
	switch {
	case a == Wait():
		return "none"
	case a.Shoot:
		return "shoot:" + strconv.Itoa(a.Room)
	default:
		return "move:" + strconv.Itoa(a.Room)
	}
}

// ParseAction reads "move:ROOM", "shoot:ROOM" or "none".
func ParseAction(text string) (Action, error) {
	verb, number, _ := strings.Cut(strings.ToLower(text), ":")
	room, err := strconv.Atoi(strings.TrimSpace(number))
	switch verb = strings.TrimSpace(verb); {
	case verb == "none" && number == "":
		return Wait(), nil
	case err == nil && (verb == "move" || verb == "shoot"):
		return Action{verb == "shoot", room}, nil
	}
	return Wait(), fmt.Errorf("unknown action %s: choose from move:ROOM, shoot:ROOM, none", textio.Quote(text))
}
