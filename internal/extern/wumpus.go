package extern

import (
	"strconv"

	"github.com/playout/playout/sim/wumpus"
)

// appendWumpusSenses writes an observation's values without their keys, which take Python longer to read than a quick
// bot takes to play.
func appendWumpusSenses(dst []byte, observation any) []byte {
	o := observation.(*wumpus.Observation)
	dst = append(append(append(dst, `["`...), o.Mode...), `",`...)
	dst = append(appendNumbers(dst, o.Room), '[')
	dst = append(closeArray(appendNumbers(dst, o.LegalMoves...)), ',')
	for _, sensed := range [...]bool{o.Bats, o.Pits, o.Wumpus, o.Others} {
		dst = append(strconv.AppendBool(dst, sensed), ',')
	}
	dst = append(appendNumbers(dst, o.Arrows), '[')
	return append(closeArray(appendNumbers(dst, o.Corpse...)), ']')
}
