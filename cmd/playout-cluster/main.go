// Playout-cluster carries out playout's jobs across machines, on Temporal. Run "playout-cluster help" for its commands.
package main

import (
	"os"

	"github.com/playout/playout/internal/clustercli"
)

func main() { os.Exit(clustercli.Main()) }
