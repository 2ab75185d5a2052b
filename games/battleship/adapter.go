package battleshipgame

import (
	"embed"

	"github.com/playout/playout/catalog"
	"github.com/playout/playout/sim/battleship"
)

//go:embed adapter/*.py starter
var files embed.FS

var python = catalog.Adapter{
	Extension: ".py", FS: files, Sources: []string{"adapter/playout_battleship.py"}, Starter: "starter/bot.py", Encode: appendLatest,
}

// appendLatest writes an observation with only the latest of the seat's own shots. The adapter has seen all the
// others, and reading them again at every turn would take most of its time.
func appendLatest(dst []byte, observation any) []byte {
	news := *observation.(*battleship.Observation)
	if !news.Settings.Salvo { // or else several are new
		news.Shots = news.Shots[max(len(news.Shots)-1, 0):]
	}
	return news.AppendJSON(dst)
}
