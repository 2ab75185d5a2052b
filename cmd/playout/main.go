// Playout simulates games and solves puzzles. Run "playout help" for its commands.
package main

import (
	"os"

	"github.com/playout/playout/internal/cli"
)

func main() { os.Exit(cli.Main()) }
