// Speed writes results/speed.md from runs of a playout binary: every workload's rate, where its time goes, and
// the runner's memory and blocking.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/playout/playout/bench"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
)

type playout struct{ path, scratch string }

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: speed PLAYOUT OUT.md")
	}
	scratch, err := os.MkdirTemp("", "playout-speed-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	p := playout{os.Args[1], scratch}

	var measured bench.Report
	stdout, _, _ := p.run("bench", "--json")
	if err := json.Unmarshal([]byte(stdout), &measured); err != nil {
		log.Fatal(err)
	}
	page := fmt.Sprintf(layout, processor(), measured.Cores, measured.Go, measured.OS, measured.Arch,
		rates(&measured).Markdown(), p.memory().Markdown(), p.blocking(), p.hotspots(&measured).Markdown())
	if err := textio.WriteBytes(os.Args[2], []byte(page)); err != nil {
		log.Fatal(err)
	}
}

const layout = `# Speed

Made by ` + "`make results-speed`" + ` on %s, %d cores, %s %s/%s, from a plain build (so with ` + "`default.pgo`" + `).

## Rates

From ` + "`playout bench`" + `: medians of 5 samples on one worker, each with its digest checked. Rates are for each CPU-second, child
processes included. [The reference core](../docs/bench.md#the-reference-core) scales them by a loop that is timed beside each sample.
Spread is half the range of the samples. Speedup is by the clock, on all cores. Growth is the CPU time at ten times the size.
On a shared machine, busy neighbours widen the spread and lower the rates.

%s

## Memory

Peak resident memory of ` + "`playout run wumpus --bot random`" + ` on all cores.

%s

## Blocking

From the execution trace of ` + "`playout run wumpus --mode PVP --games 10M --profile trace`" + `:

` + "```text\n%s```" + `

## Where the time goes

The three functions with the most CPU time of their own, from ` + "`playout bench NAME --quick --samples 2 --profile cpu`" + `.
Time in context and pprof is the cost of the profile's labels.

%s
`

func (p playout) run(args ...string) (stdout, stderr string, state *os.ProcessState) {
	var out, messages bytes.Buffer
	cmd := exec.Command(p.path, append(args, "--profile-dir", p.scratch)...)
	cmd.Stdout, cmd.Stderr = &out, &messages
	if err := cmd.Run(); err != nil {
		log.Fatalf("playout %v: %v\n%s", args, err, &messages)
	}
	return out.String(), messages.String(), cmd.ProcessState
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	if found := regexp.MustCompile(`cpu family\s*: (.*)\n(?:.*\n)?model name\s*: (.*)`).FindSubmatch(info); found != nil {
		return fmt.Sprintf("%s (family %s)", found[2], found[1])
	}
	return "an unnamed processor"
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

func (p playout) memory() tabular.Table {
	table := tabular.Table{Header: []string{"games", "peak memory"}}
	for _, games := range []uint64{1e5, 1e9} {
		_, _, state := p.run("run", "wumpus", "--bot", "random", "--games", fmt.Sprint(games))
		// Marshalling reaches the field without a file for each system. Linux gives kilobytes.
		var usage struct{ Maxrss float64 }
		data, _ := json.Marshal(state.SysUsage())
		_ = json.Unmarshal(data, &usage)
		table.Add(textio.Grouped(games), fmt.Sprintf("%.1f MB", usage.Maxrss*1024/1e6))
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
		table.Add(m.Name, strings.Join(hottest, ", "))
	}
	return table
}
