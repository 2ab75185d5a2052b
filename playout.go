// Package playout is the whole playout command, as a library. An [App] gives your own game, or your own bot for one of
// the games under games/, every command that the games share: run, replay, compare, tournament, bot, bench and fuzz.
// Package cluster adds the cluster.
package playout

import (
	"github.com/playout/playout/bench"
	"github.com/playout/playout/catalog"
	"github.com/playout/playout/fuzz"
	"github.com/playout/playout/internal/cli"
)

// An App is a command for some games.
type App struct {
	Name  string // as the user types it; help and messages use it
	Games catalog.Catalog
	// Workloads and Suites join those that bench and fuzz make for each game from its default settings and its bots.
	Workloads []bench.Workload
	Suites    []fuzz.Suite
}

// Main runs the command with the process's arguments, and returns its exit status.
func (a App) Main() int { return cli.App(a).Main() }
