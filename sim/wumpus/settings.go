package wumpus

import (
	"errors"
	"fmt"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// The limits of the settings.
const (
	MaxRooms    = 1024
	MaxPlayers  = 32
	MaxArrows   = 1_000_000
	MaxRoundCap = 1_000_000
)

// A Mode is one of the four ways to play.
type Mode string

// The modes, and the two roles that a bot is told in place of AU.
const (
	SP  Mode = "SP"  // one player hunts the Wumpus
	PVE Mode = "PVE" // several race to shoot it
	PVP Mode = "PVP" // the last one alive wins
	AU  Mode = "AU"  // impostors against crewmates

	Impostor Mode = "IP"
	Crewmate Mode = "CM"
)

// ParseMode reads a mode in any letter case.
func ParseMode(text string) (Mode, error) {
	names := []string{string(SP), string(PVE), string(PVP), string(AU)}
	i, err := textio.Choose("mode", text, names)
	return Mode(names[i]), err
}

// HuntsWumpus reports whether the Wumpus is mortal, and so the quarry.
func (m Mode) HuntsWumpus() bool { return m == SP || m == PVE }

// Players returns the fewest and the most players of a mode.
func (m Mode) Players() (least, most int) {
	switch m {
	case SP:
		return 1, 1
	case PVE, PVP:
		return 2, MaxPlayers
	default:
		return 3, MaxPlayers
	}
}

// Settings are what may vary. Start from Standard.
type Settings struct {
	Mode     Mode `json:"mode"`
	Players  int  `json:"players"`
	Rooms    int  `json:"rooms"`
	Bats     int  `json:"bats"`
	Pits     int  `json:"pits"`
	Arrows   int  `json:"arrows"` // at the start, for each player or, in AU, each impostor
	RoundCap int  `json:"round_cap"`
	// Cave, if set, is the cave of every game. Rooms must be its number of rooms.
	Cave Cave `json:"cave,omitempty"`
}

// Standard returns the published settings of a mode.
func Standard(mode Mode, players int) Settings {
	s := Settings{Mode: mode, Players: players, Rooms: 50, Bats: 5, Pits: 5, Arrows: 5, RoundCap: 1000}
	if mode == AU {
		s.Arrows = 3
	}
	return s
}

// Validate tells whether a game can be played with the settings.
func (s Settings) Validate() error {
	if s.Mode != SP && s.Mode != PVE && s.Mode != PVP && s.Mode != AU {
		return fmt.Errorf("unknown mode %s: choose from SP, PVE, PVP, AU", textio.Quote(string(s.Mode)))
	}
	if s.Mode == SP && s.Players != 1 {
		return fmt.Errorf("mode SP has 1 player, not %d: PVE, PVP and AU have more", s.Players)
	}
	if least, most := s.Mode.Players(); s.Players < least || s.Players > most {
		return fmt.Errorf("mode %s needs %d to %d players, not %d", s.Mode, least, most, s.Players)
	}
	for _, limit := range []struct {
		name               string
		value, least, most int
	}{
		{"rooms", s.Rooms, 4, MaxRooms}, {"bats", s.Bats, 0, MaxRooms}, {"pits", s.Pits, 0, MaxRooms},
		{"arrows", s.Arrows, 0, MaxArrows}, {"the round cap", s.RoundCap, 1, MaxRoundCap},
	} {
		if limit.value < limit.least || limit.value > limit.most {
			return fmt.Errorf("%s must be from %d to %s, not %d",
				limit.name, limit.least, textio.Grouped(uint64(limit.most)), limit.value)
		}
	}
	if s.Cave != nil {
		if err := s.Cave.Validate(); err != nil {
			return err
		}
		if s.Cave.Rooms() != s.Rooms {
			return fmt.Errorf("the cave has %d rooms, but rooms is set to %d", s.Cave.Rooms(), s.Rooms)
		}
	}
	if need := s.placed() + 1; s.Rooms < need {
		return errors.New(fmt.Sprint(textio.Counted(s.Bats, "bat room"), ", ", textio.Counted(s.Pits, "pit"),
			", the Wumpus and ", textio.Counted(s.Players, "player"), " could leave none of the ", s.Rooms,
			" rooms empty: use at least ", need, " rooms, or fewer bats or pits"))
	}
	return nil
}

// Deathmatch returns the last round in which the Wumpus moves only for an arrow.
func (s Settings) Deathmatch() int {
	switch s.Mode {
	case SP:
		return 100
	case PVE:
		return 20 * s.Players
	case PVP:
		return 0
	default:
		return MaxRoundCap
	}
}

// placed is the number of things that start in rooms of their own.
func (s *Settings) placed() int { return s.Bats + s.Pits + 1 + s.Players }

func (s Settings) impostors() int {
	if s.Mode != AU {
		return 0
	}
	return max(1, s.Players/5)
}

// unit is the number of units in a point: the least that any number of the players can split.
func (s Settings) unit() int64 {
	unit := int64(1)
	for sharers := int64(2); sharers <= int64(s.Players); sharers++ {
		for step := unit; unit%sharers != 0; {
			unit += step
		}
	}
	return unit
}

// String names the mode, and whatever differs from its standard settings.
func (s Settings) String() string {
	words, standard := []string{string(s.Mode)}, Standard(s.Mode, s.Players)
	if s.Cave != nil {
		words = append(words, "fixed cave")
	}
	for _, count := range []struct {
		noun            string
		value, standard int
	}{
		{"room", s.Rooms, standard.Rooms}, {"bat room", s.Bats, standard.Bats}, {"pit", s.Pits, standard.Pits},
		{"arrow", s.Arrows, standard.Arrows}, {"round", s.RoundCap, standard.RoundCap},
	} {
		if count.value != count.standard {
			words = append(words, textio.Counted(count.value, count.noun))
		}
	}
	return strings.Join(words, ", ")
}
