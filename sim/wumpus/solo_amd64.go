//go:build !purego

package wumpus

import (
	"golang.org/x/sys/cpu"

	"github.com/playout/playout/board"
)

// fastSelect says that PDEP is quick. AMD's processors before Zen 3 have it as slow microcode, and they alone, of those
// with BMI2, lack ERMS.
var fastSelect = cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT && cpu.X86.HasERMS

// A soloState is a game of SP for soloRounds.
//
//nolint:unused // the assembly uses every field
type soloState struct {
	bot, chance      [4]uint64
	exits            *board.Word // room 0's, with each next room's one row of lanes further on
	bats, pits, free board.Word  // free rooms have neither
	loose            board.Word
	room, wumpus     int
	arrows           int
	lastRound        int
	spare            uint64
}

// playSoloAsm plays the random bot's game of SP, as playSolo does.
//
//  1. It holds rooms as single bits, and selects the nth bit of a set with BMI2, for the same draws.
//  2. Most rounds are a bare move: one mask holds every room in which more happens.
//  3. It gives up, with the fate survived, on what is rare: a deathmatch, the round cap, two arrows in one room, or a
//     draw that might be biased. It has changed nothing, so playSolo can start the game again.
func (s *fastGame) playSoloAsm(lane int) (rounds int, end fate) {
	if !fastSelect || s.cautious != 0 {
		return 0, survived
	}
	lane &= lanes - 1
	var d soloState
	bot, chance := s.keys[lane].Seat(0), s.keys[lane].Chance()
	d.bot, d.chance = bot.State(), chance.State()
	d.exits, d.bats, d.pits = &s.exits[0][lane], s.bats[lane], s.pits[lane]
	d.free = s.wordOfRooms &^ (d.bats | d.pits)
	d.room, d.wumpus, d.arrows = s.playerRoom(lane, 0), s.wumpusRoom(lane), s.Arrows
	d.lastRound = min(s.deathmatch, s.RoundCap)
	return soloRounds(&d)
}

//go:noescape
func soloRounds(d *soloState) (rounds int, end fate)
