package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/results/internal/machine"
	"github.com/playout/playout/results/internal/must"
)

const lateEntry = `import random

class Entry:
    def __init__(self, mode, room, env):
        self.env = env

    def action(self):
        return random.random() < %v, random.choice(self.env.legal_moves(self))
`

func lateEntries(playout string) tabular.Table {
	table := tabular.Table{Header: []string{"flags", "games", "reused", "fresh", "late entry", "share", "bytes a game"}}
	table.Add(measure(playout, "--mode SP", 2000, func(bots int) int { return bots })...)
	table.Add(measure(playout, "--mode PVP --seats 2", 100, func(bots int) int { return bots * (bots - 1) })...)
	return table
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
			must.Do(os.WriteFile(name, fmt.Appendf(nil, lateEntry, 0.2+float64(i)/100), 0o666))
		}
		cmd := exec.Command(playout, strings.Fields(fmt.Sprint("tournament wumpus entries --json --games ", deals*gamesPerDeal(bots), " ", flags, more))...)
		cmd.Dir = folder
		must.Do(json.Unmarshal(must.Get(cmd.Output()), &r))
		r.cpu = machine.CPUTime(cmd.ProcessState)
		return r
	}
	hold(earlyEntries, " --store games")
	late, fresh := hold(earlyEntries+1, " --store games"), hold(earlyEntries+1, "")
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
