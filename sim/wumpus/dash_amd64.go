//go:build !purego

package wumpus

import (
	"golang.org/x/sys/cpu"

	"github.com/playout/playout/board"
)

// fastSelect says that PDEP is quick. AMD's processors before Zen 3 have it as slow microcode, and they alone, of those
// with BMI2, lack ERMS.
var fastSelect = cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT && cpu.X86.HasERMS

// A dashState is a game of SP for dashRounds.
//
//nolint:unused // the assembly uses every field
type dashState struct {
	bot, chance      [4]uint64
	exits            *board.Word // room 0's, with each next room's one row of lanes further on
	bats, pits, free board.Word  // free rooms have neither
	loose            board.Word
	room, wumpus     int
	arrows           int
	lastRound        int
	spare            uint64
}

// dash plays the random bot's game of SP, selecting bits with BMI2. It gives up, with the fate survived, on what is
// rare: a deathmatch, the round cap, two arrows in one room, or a draw that might be biased.
func (s *sprint) dash(lane int) (rounds int, end fate) {
	if !fastSelect || s.cautious != 0 {
		return 0, survived
	}
	lane &= lanes - 1
	var d dashState
	bot, chance := s.keys[lane].Seat(0), s.keys[lane].Chance()
	d.bot, d.chance = bot.State(), chance.State()
	d.exits, d.bats, d.pits = &s.exits[0][lane], s.bats[lane], s.pits[lane]
	d.free = s.wordOfRooms &^ (d.bats | d.pits)
	d.room, d.wumpus, d.arrows = s.playerRoom(lane, 0), s.wumpusRoom(lane), s.Arrows
	d.lastRound = min(s.deathmatch, s.RoundCap)
	return dashRounds(&d)
}

//go:noescape
func dashRounds(d *dashState) (rounds int, end fate)
