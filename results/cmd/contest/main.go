// Contest prints results/contest.md: what a large field and a late entry cost. Its argument is the playout to run, on Linux.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/playout/playout/results/internal/machine"
	"github.com/playout/playout/results/internal/must"
)

const fieldEntries, fieldDeals, earlyEntries = 100, 500, 50

const page = `# What a contest costs

Made by ` + "`make results-contest`" + ` on %s, with %s.
Times are CPU time, with that of the bots' processes.

## A large field

%d small Python entries play %d deals each of solo WumpusWars on 2 workers. In small fields every process is kept, so they show
what the bound on processes costs. Memory is the highest sum of the resident sizes of Playout and its descendants, read 10 times a
second; shared pages count in each. The target for one field is 300 MB, at no less than half the speed.

%s

## A late entry

A tournament of %d small Python entries in WumpusWars fills a store. One more entry is then added, and the tournament is
held with that store and without. The program stops unless both give the same digest. The target is a share below 10%%.

%s
`

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: contest PLAYOUT")
	}
	playout := must.Get(filepath.Abs(os.Args[1]))
	fmt.Printf(page, machine.Describe(), must.Get(machine.Python()), fieldEntries, fieldDeals, largeField(playout).Markdown(),
		earlyEntries, lateEntries(playout).Markdown())
}
