package wumpusgame

import (
	"embed"

	"github.com/playout/playout/catalog"
)

//go:embed adapter/*.py starter
var files embed.FS

var python = catalog.Adapter{
	Extension: ".py", FS: files, Sources: []string{"adapter/playout_wumpus.py"}, Starter: "starter/bot.py",
}
