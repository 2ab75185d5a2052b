package cluster

import (
	"testing"

	"github.com/playout/playout/internal/cli"
	"github.com/playout/playout/internal/testkit/builtin"
	"github.com/playout/playout/internal/testkit/released"
)

func TestTheFlagsOfRelease1AreKept(t *testing.T) {
	games, err := cli.Entries(builtin.Catalog())
	if err != nil {
		t.Fatal(err)
	}
	released.CheckFlags(t, command(games), "testdata/flags-1.txt")
}
