// Package catalog describes games and their bots to a command. A [Definition] is one game, and a [Catalog] is the list
// that a playout.App takes.
package catalog

import (
	"crypto/sha256"
	"fmt"

	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/registry"
)

// A Catalog lists the games of a command.
type Catalog []Game

// A Game is a [Definition], or the value that a package under games/ exports.
type Game interface {
	// Entry is for Playout's own packages. What it returns is no part of the public API.
	Entry() *registry.Game
}

// Stable is the Version of a game or bot that never changes its play: its name and the rules version identify it in
// checkpoints and on a cluster, whichever build runs it.
const Stable = "stable"

// hashOf returns what identifies code of a given Version.
func hashOf(version string) (string, error) {
	switch version {
	case Stable:
		return "", nil
	case "":
		return program.Hash()
	}
	return hashAll(version), nil
}

func hashAll(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
