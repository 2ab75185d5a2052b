package battleship

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// RulesVersion changes whenever the games that a seed gives do.
const RulesVersion = 1

// Settings choose a game. Settings{Rules: Standard()} is the standard solo game.
type Settings struct {
	Rules
	Duel         bool `json:"duel,omitempty"`
	ShotsPerTurn int  `json:"shots_per_turn,omitempty"` // in a duel, where 0 means 1; or in a solo volley, where 0 means one for each ship
	NoSpysubs    bool `json:"no_spysubs,omitempty"`
	// Fleets, if there are any, are hidden in solo games in turn, in place of random ones. No bot is shown them.
	Fleets [][]Placement `json:"fleets,omitempty"`
}

// How a game can end, as in sim.Outcome.Ending. Only a duel ends in EndIllegalFleet.
const (
	EndSunk  = iota // a whole fleet is sunk
	EndLimit        // the shots or turns ran out, which needs wasted shots
	EndForfeit
	EndIllegalFleet
)

// An Entrant is a named kind of Battleships bot.
type Entrant = sim.Entrant[Observation, Action]

// New returns the game under some settings. It refuses a fleet so crowded that it cannot be dealt uniformly.
func New(settings Settings) (*sim.Game[Observation, Action], error) {
	settings.Fleet = slices.Clone(settings.Fleet)
	deal, err := Uniform(settings.Rules)
	switch {
	case err != nil:
		return nil, err
	case settings.ShotsPerTurn < 0 || settings.ShotsPerTurn > settings.Cells():
		return nil, fmt.Errorf("a turn cannot have %d shots: choose from 1 to %d", settings.ShotsPerTurn, settings.Cells())
	case settings.ShotsPerTurn > 1 && !settings.Duel && !settings.Salvo:
		return nil, errors.New("a solo game has no turns: several shots a turn need a duel or salvos")
	case settings.ShotsPerTurn > 1 && settings.Duel && settings.Salvo:
		return nil, errors.New("in a duel a salvo has one shot for each ship afloat: leave out the shots per turn")
	case settings.ShotsPerTurn == 0 && !settings.Duel && settings.Salvo:
		settings.ShotsPerTurn = len(settings.Fleet)
	}
	settings.ShotsPerTurn = max(settings.ShotsPerTurn, 1)
	info := settings.info()
	dealGame, err := settings.takeFleets(deal)
	if err != nil {
		return nil, err
	}
	game := &sim.Game[Observation, Action]{
		Info:        info,
		NewEngine:   func() sim.Engine[Observation, Action] { return &Engine{settings: &settings, deal: dealGame} },
		ParseAction: ParseAction,
		View:        settings.view,
		Loop:        loop,
	}
	if !settings.Duel && !settings.Salvo {
		game.Shortcut = func(bots []sim.Bot[Observation, Action]) sim.Shortcut {
			return soloShortcut(&settings.Rules, dealGame, bots[0])
		}
	}
	return game, nil
}

func (s *Settings) info() sim.Info {
	info := sim.Info{
		Name: "battleship", Variant: s.String(), Rules: RulesVersion, Seats: 1, MaxScore: 1, Measure: sim.ShorterLength,
		LengthUnit: "shots", StepName: "shot", Endings: []string{"fleet sunk", "out of shots", "forfeit"},
	}
	if s.Duel {
		info.Seats, info.Measure, info.LengthUnit, info.StepName = 2, sim.DuelResult, "turns", "move"
		info.Endings = []string{"fleet sunk", "out of turns", "forfeit", "illegal fleet"}
	}
	return info
}

// String names the mode, and whatever differs from the standard game.
func (s Settings) String() string {
	words, usual := []string{"solo"}, Standard()
	add := func(differs bool, word string) {
		if differs {
			words = append(words, word)
		}
	}
	if s.Duel {
		words[0] = "duel"
	}
	sizes := make([]string, len(s.Fleet))
	for i, ship := range s.Fleet {
		sizes[i] = strconv.Itoa(ship.Size)
	}
	add(s.Width != usual.Width || s.Height != usual.Height, fmt.Sprintf("%dx%d", s.Width, s.Height))
	add(!slices.Equal(s.Fleet, usual.Fleet), "fleet "+strings.Join(sizes, "-"))
	add(s.NoTouch, "no touching")
	add(s.Silent, "silent sinks")
	add(s.Announce == AnnounceSize, "sinks tell the size")
	add(s.Announce == AnnounceSunk, "nameless sinks")
	add(s.NameHits, "named hits")
	add(s.Again, "again after a hit")
	add(s.Salvo, "salvo")
	add(s.ShotsPerTurn > 1, fmt.Sprintf("%d shots a turn", s.ShotsPerTurn))
	add(s.Duel && s.NoSpysubs, "no spysubs")
	add(len(s.Fleets) > 0, textio.Counted(len(s.Fleets), "listed fleet"))
	return strings.Join(words, ", ")
}
