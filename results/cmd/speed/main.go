// Speed writes results/speed.md from runs of a playout program: its rates, its memory, and where its time goes.
package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/playout/playout/bench"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/results/internal/machine"
	"github.com/playout/playout/results/internal/must"
)

type playout struct{ path, scratch string }

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: speed PLAYOUT OUT.md")
	}
	p := playout{os.Args[1], must.Get(os.MkdirTemp("", "playout-speed-"))}
	defer os.RemoveAll(p.scratch)

	var measured bench.Report
	stdout, _, _ := p.run("bench", "--json")
	must.Do(json.Unmarshal([]byte(stdout), &measured))
	page := fmt.Sprintf(layout, machine.Describe(), must.Get(machine.Python()), len(measured.Workloads[0].Samples),
		rates(&measured).Markdown(), p.longRun(), timePositions(200).Markdown(), p.memory().Markdown(), p.blocking(),
		p.hotspots(&measured).Markdown())
	must.Do(textio.WriteBytes(os.Args[2], []byte(strings.ReplaceAll(page, "´", "`"))))
}

//go:embed page.txt
var layout string

func (p playout) run(args ...string) (stdout, stderr string, state *os.ProcessState) {
	var out, messages bytes.Buffer
	cmd := exec.Command(p.path, append(args, "--profile-dir", p.scratch)...)
	cmd.Stdout, cmd.Stderr = &out, &messages
	if err := cmd.Run(); err != nil {
		log.Panicf("playout %v: %v\n%s", args, err, &messages)
	}
	return out.String(), messages.String(), cmd.ProcessState
}

func rates(measured *bench.Report) tabular.Table {
	table := tabular.Table{Header: []string{"workload", "unit", "this machine", "spread", "reference core", "target", "speedup", "growth"}}
	for _, m := range measured.Workloads {
		target, speedup := tabular.Rate(m.Target), "-"
		if m.ReferenceRate < m.Target {
			target += " (missed)"
		}
		if m.Workers > 0 {
			speedup = fmt.Sprintf("%.2f", m.Speedup)
		}
		table.Add(m.Name, m.Unit, tabular.Rate(m.Rate), fmt.Sprintf("±%.0f%%", 100*m.Spread), tabular.Rate(m.ReferenceRate),
			target, speedup, fmt.Sprintf("%.1f", m.TimeGrowth))
	}
	return table
}

// longRun returns the rate of exact on the reference core, in the run that its target is for.
func (p playout) longRun() string {
	const games = 100_000
	before := bench.PCGNanos()
	_, _, state := p.run("run", "battleship", "--bot", "exact", "--workers", "1", "--games", fmt.Sprint(games))
	scale := (before + bench.PCGNanos()) / 2 / bench.ReferenceNanos
	return tabular.Rate(games / machine.CPUTime(state).Seconds() * scale)
}

// memory reads /proc while each run lasts.
func (p playout) memory() tabular.Table {
	table := tabular.Table{Header: []string{"games", "peak", "Playout's data", "pages of the program"}}
	line := regexp.MustCompile(`(VmHWM|RssAnon|RssFile):\s*(\d+) kB`)
	for _, games := range []uint64{1e5, 1e9} {
		cmd, done := exec.Command(p.path, "run", "wumpus", "--bot", "random", "--games", fmt.Sprint(games)), make(chan error, 1)
		must.Do(cmd.Start())
		go func() { done <- cmd.Wait() }()
		most := map[string]int{}
		for ; len(done) == 0; time.Sleep(time.Millisecond) {
			status, _ := os.ReadFile(fmt.Sprint("/proc/", cmd.Process.Pid, "/status"))
			for _, found := range line.FindAllStringSubmatch(string(status), -1) {
				most[found[1]] = max(most[found[1]], must.Get(strconv.Atoi(found[2])))
			}
		}
		must.Do(<-done)
		size := func(key string) string { return fmt.Sprintf("%.1f MB", float64(most[key])*1024/1e6) }
		table.Add(textio.Grouped(games), size("VmHWM"), size("RssAnon"), size("RssFile"))
	}
	return table
}

func (p playout) blocking() string {
	_, summary, _ := p.run("run", "wumpus", "--mode", "PVP", "--games", "10M", "--profile", "trace")
	summary, _, _ = strings.Cut(strings.TrimLeft(summary, "\n"), "Explore it")
	return summary
}

func (p playout) hotspots(measured *bench.Report) tabular.Table {
	table, row := tabular.Table{Header: []string{"workload", "hottest functions"}}, regexp.MustCompile(`([\d.]+)%  (.*)`)
	for _, m := range measured.Workloads {
		_, summary, _ := p.run("bench", m.Name, "--quick", "--samples", "2", "--profile", "cpu")
		_, functions, _ := strings.Cut(summary, "Hottest functions:")
		var hottest []string
		for _, found := range row.FindAllStringSubmatch(functions, 3) {
			share, _ := strconv.ParseFloat(found[1], 64)
			hottest = append(hottest, fmt.Sprintf("%s %.0f%%", strings.NewReplacer("(*", "", ")", "").Replace(found[2]), share))
		}
		if hottest != nil {
			table.Add(m.Name, strings.Join(hottest, ", "))
		}
	}
	return table
}
