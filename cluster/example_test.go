package cluster_test

import (
	"os"

	"github.com/playout/playout"
	"github.com/playout/playout/catalog"
	"github.com/playout/playout/cluster"
	wumpusgame "github.com/playout/playout/games/wumpus"
)

// The main function of a command that has "mybot run" and "mybot cluster worker" alike.
func ExampleMain() {
	os.Exit(cluster.Main(playout.App{Name: "mybot", Games: catalog.Catalog{wumpusgame.Game}}))
}
