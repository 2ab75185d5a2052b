package wumpusgame

import (
	"embed"
	"strconv"

	"github.com/playout/playout/catalog"
	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/sim/wumpus"
)

//go:embed adapter/*.py starter
var files embed.FS

var python = catalog.Adapter{
	Extension: ".py", FS: files, Sources: []string{"adapter/playout_wumpus.py"}, Starter: "starter/bot.py", Encode: appendSenses,
}

// appendSenses writes an observation's values without their keys, which take Python longer to read than a quick
// bot takes to play.
func appendSenses(dst []byte, observation any) []byte {
	o := observation.(*wumpus.Observation)
	dst = append(append(append(dst, `["`...), o.Mode...), `",`...)
	dst = append(extern.AppendNumbers(dst, o.Room), '[')
	dst = append(extern.CloseArray(extern.AppendNumbers(dst, o.LegalMoves...)), ',')
	for _, sensed := range [...]bool{o.Bats, o.Pits, o.Wumpus, o.Others} {
		dst = append(strconv.AppendBool(dst, sensed), ',')
	}
	dst = append(extern.AppendNumbers(dst, o.Arrows), '[')
	return append(extern.CloseArray(extern.AppendNumbers(dst, o.Corpse...)), ']')
}
