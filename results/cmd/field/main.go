// Command field prints results/field.md: the memory and the time that a large field takes. Its argument is the playout
// to run. It needs Linux.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/results/internal/must"
)

const page = `# What a large field costs

Made by ` + "`make results-field`" + `, on %d cores of %s/%s.

%d small Python entries play %d deals each of solo WumpusWars on 2 workers. In small fields every process is kept, so they show
what the bound on processes costs. Memory is the highest sum of the resident sizes of Playout and its descendants, read 10 times a
second; shared pages count in each. CPU time includes the bots'. The target for one field is 300 MB, at no less than half the speed.

%s
`

const (
	deals = 500
	entry = `class Entry:
    def __init__(self, mode, room, env):
        self.env = env

    def action(self):
        return True, self.env.legal_moves(self)[%d %% 3]
`
)

func main() {
	entries := flag.Int("entries", 100, "a multiple of 10")
	flag.Parse()
	playout := must.Get(filepath.Abs(flag.Arg(0)))
	table := tabular.Table{Header: []string{"entries in a field", "flags", "memory", "CPU time for all"}}
	for _, row := range []struct {
		size  int
		flags string
	}{{10, ""}, {*entries, ""}, {*entries, "--confine"}} {
		var peak int
		var total time.Duration
		for range *entries / row.size {
			memory, cpu := hold(playout, row.size, row.flags)
			peak, total = max(peak, memory), total+cpu
		}
		table.Add(row.size, row.flags, fmt.Sprint(peak/1e6, " MB"), fmt.Sprintf("%.1f s", total.Seconds()))
	}
	fmt.Printf(page, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, *entries, deals, table.Markdown())
}

func hold(playout string, entries int, flags string) (memory int, cpu time.Duration) {
	folder := must.Get(os.MkdirTemp("", "field"))
	defer os.RemoveAll(folder)
	for i := range entries {
		must.Do(os.WriteFile(filepath.Join(folder, fmt.Sprint("bot", i, ".py")), fmt.Appendf(nil, entry, i), 0o666))
	}
	args := strings.Fields(fmt.Sprint("tournament wumpus --mode SP --workers 2 --games ", deals*entries, " ", flags))
	cmd, done := exec.Command(playout, append(args, folder)...), make(chan error)
	must.Do(cmd.Start())
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			return must.Get(memory, err), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		case <-time.After(100 * time.Millisecond):
			memory = max(memory, resident(strconv.Itoa(cmd.Process.Pid)))
		}
	}
}

// resident returns the bytes that a process and its descendants hold.
func resident(pid string) int {
	var size, pages int
	sizes, _ := os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(sizes), &size, &pages)
	total := pages * os.Getpagesize()
	for _, list := range must.Get(filepath.Glob("/proc/" + pid + "/task/*/children")) {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += resident(child)
		}
	}
	return total
}
