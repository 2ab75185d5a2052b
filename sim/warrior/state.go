package warrior

// An Ending tells how a level ended.
type Ending uint8

// The endings.
const (
	Playing  Ending = iota // it has not
	Passed                 // the warrior ended a turn alive on the stairs
	Died                   // by blows, shots or his own blast
	Exploded               // by a captive's bomb
	OutOfTurns
	Forfeited
)

var endingNames = []string{"playing", "passed", "died", "exploded", "out of turns", "forfeited"}

func (e Ending) String() string { return endingNames[e] }

// A State is all that changes on a floor, in 32 bytes. Copy it to branch a game. Units are numbered as in Level.Units.
type State struct {
	unitHealth [MaxUnits]int8
	present    unitSet
	bound      unitSet // a subset of present
	cell       uint16
	turn       uint16
	points     int32
	health     int8
	facing     Facing
	torch      uint8
	status     uint8 // an Ending, and captiveKilled
}

const captiveKilled = 0x80

// Ending tells whether and how the level has ended.
func (s *State) Ending() Ending { return Ending(s.status &^ captiveKilled) }

func (s *State) end(e Ending) { s.status = s.status&captiveKilled | uint8(e) }

// Turn returns the number of turns played.
func (s *State) Turn() int { return int(s.turn) }

// Health returns the warrior's health, which can be negative once he is dead.
func (s *State) Health() int { return int(s.health) }

// Facing returns the way that the warrior faces.
func (s *State) Facing() Facing { return s.facing }

// Points returns what kills and rescues have earned so far.
func (s *State) Points() int { return int(s.points) }

// Torch returns the number of turns, from the coming one, in which the torch burns.
func (s *State) Torch() int { return int(s.torch) }

// Present returns the units still on the floor: bit i stands for unit i.
func (s *State) Present() uint16 { return s.present }

// Bound returns the units on the floor that are bound: bit i stands for unit i.
func (s *State) Bound() uint16 { return s.bound }

// UnitHealth returns a unit's health. It can be negative once the unit is dead; a rescued captive keeps its own.
func (s *State) UnitHealth(unit int) int { return int(s.unitHealth[unit]) }

// Key identifies a state for a search. States of one floor with equal keys differ at most in the turn, the warrior's
// health, and what has no effect on any action or score.
func (s *State) Key() [3]uint64 {
	return [3]uint64{
		livingHealths((*[8]int8)(s.unitHealth[:8])),
		livingHealths((*[8]int8)(s.unitHealth[8:])) | uint64(s.status&captiveKilled),
		uint64(s.present) | uint64(s.bound)<<16 | uint64(s.points)<<32 | uint64(s.cell)<<48 | uint64(s.facing)<<62,
	}
}

// livingHealths packs eight healths into a word, with negative ones made 0.
func livingHealths(h *[8]int8) uint64 {
	word := uint64(uint8(h[0])) | uint64(uint8(h[1]))<<8 | uint64(uint8(h[2]))<<16 | uint64(uint8(h[3]))<<24 |
		uint64(uint8(h[4]))<<32 | uint64(uint8(h[5]))<<40 | uint64(uint8(h[6]))<<48 | uint64(uint8(h[7]))<<56
	return word &^ (word >> 7 & 0x0101010101010101 * 0xff)
}

// A Score is what a passed level earns.
type Score struct {
	Points     int  `json:"level_score"` // for kills and rescues
	TimeBonus  int  `json:"time_bonus"`
	ClearBonus int  `json:"clear_bonus"`
	Cleared    bool `json:"cleared"`
	Total      int  `json:"total"`
}

// ClearBonus returns the bonus for a cleared floor: a fifth of the points and time bonus, to the nearest integer.
func ClearBonus(sum int) int { return (sum + 2) / 5 }

// Score returns what a game has earned, which is nothing unless the level was passed.
func (f *Floor) Score(s *State) Score {
	if s.Ending() != Passed {
		return Score{}
	}
	score := Score{Points: int(s.points), TimeBonus: max(0, f.level.TimeBonus-int(s.turn))}
	// The early design asks for every captive to be rescued; the released game only for an empty floor.
	score.Cleared = s.present == 0 && (!f.level.Dark || s.status&captiveKilled == 0)
	if score.Cleared {
		score.ClearBonus = ClearBonus(score.Points + score.TimeBonus)
	}
	score.Total = score.Points + score.TimeBonus + score.ClearBonus
	return score
}

// Grade returns the letter for a total divided by the level's ace score, or for the mean of such ratios.
func Grade(ratio float64) string {
	for i, least := range []float64{1, 0.9, 0.8, 0.7, 0.6} {
		if ratio >= least {
			return "SABCD"[i : i+1]
		}
	}
	return "F"
}
