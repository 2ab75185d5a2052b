// Command contest prints results/contest.md: what a late entry costs with a store. Its argument is the playout to run.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/results/internal/must"
)

const page = `# What a late entry costs

Made by ` + "`make results-contest`" + `, on %d cores of %s/%s.

A tournament of %d small Python entries in WumpusWars fills a store. One more entry is then added, and the tournament is
held with that store and without. The times are CPU time, with that of the bots' processes. The program stops unless both
give the same digest. The target is a share below 10%%.

%s
`

const (
	entries = 50
	entry   = `import random

class Entry:
    def __init__(self, mode, room, env):
        self.env = env

    def action(self):
        return random.random() < %v, random.choice(self.env.legal_moves(self))
`
)

func main() {
	scale := flag.Float64("scale", 1, "multiplies the number of deals")
	flag.Parse()
	playout := must.Get(filepath.Abs(flag.Arg(0)))
	table := tabular.Table{Header: []string{"flags", "games", "reused", "fresh", "late entry", "share", "bytes a game"}}
	table.Add(measure(playout, "--mode SP", int(2000**scale), func(bots int) int { return bots })...)
	table.Add(measure(playout, "--mode PVP --seats 2", int(100**scale), func(bots int) int { return bots * (bots - 1) })...)
	fmt.Printf(page, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, entries, table.Markdown())
}

type result struct {
	Games  uint64 `json:"games"`
	Reused uint64 `json:"resumed_from"`
	Digest string `json:"digest"`
	cpu    time.Duration
}

func measure(playout, flags string, deals int, gamesPerDeal func(bots int) int) []any {
	folder := must.Get(os.MkdirTemp("", "contest"))
	defer os.RemoveAll(folder)
	must.Do(os.Mkdir(filepath.Join(folder, "entries"), 0o777))
	hold := func(bots int, more string) (r result) {
		for i := range bots {
			name := filepath.Join(folder, "entries", fmt.Sprint("bot", i, ".py"))
			must.Do(os.WriteFile(name, fmt.Appendf(nil, entry, 0.2+float64(i)/100), 0o666))
		}
		cmd := exec.Command(playout, strings.Fields(fmt.Sprint("tournament wumpus entries --json --games ", deals*gamesPerDeal(bots), " ", flags, more))...)
		cmd.Dir = folder
		must.Do(json.Unmarshal(must.Get(cmd.Output()), &r))
		r.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		return r
	}
	hold(entries, " --store games")
	late, fresh := hold(entries+1, " --store games"), hold(entries+1, "")
	if late.Digest != fresh.Digest {
		log.Panicf("%s: the digest is %s with the store, and %s without", flags, late.Digest, fresh.Digest)
	}
	var size int64
	for _, name := range must.Get(filepath.Glob(filepath.Join(folder, "games", "*"))) {
		size += must.Get(os.Stat(name)).Size()
	}
	return []any{
		flags, textio.Grouped(late.Games), textio.Grouped(late.Reused), fmt.Sprintf("%.1f s", fresh.cpu.Seconds()),
		fmt.Sprintf("%.1f s", late.cpu.Seconds()), tabular.Percent(late.cpu.Seconds() / fresh.cpu.Seconds()),
		fmt.Sprintf("%.1f", float64(size)/float64(late.Games)),
	}
}
