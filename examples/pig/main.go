// Pig is a dice game of a user's own, with every command that Playout's games share.
//
//	go run ./examples/pig tournament pig
package main

import (
	"os"

	"github.com/playout/playout"
	"github.com/playout/playout/catalog"
)

func main() {
	pig := &catalog.Definition[settings, observation, action]{
		Name: "pig", Summary: "Pig: roll on, or bank the pot", Rules: 1, Defaults: settings{Goal: 100}, Build: build,
	}
	os.Exit(playout.App{Name: "pig", Games: catalog.Catalog{pig.With(holdAt(20), holdAt(10), holdAt(30))}}.Main())
}
