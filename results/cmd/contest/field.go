package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/results/internal/machine"
	"github.com/playout/playout/results/internal/must"
)

const fieldEntry = `class Entry:
    def __init__(self, mode, room, env):
        self.env = env

    def action(self):
        return True, self.env.legal_moves(self)[%d %% 3]
`

// largeField plays the same entries in fields of ten, and in one field.
func largeField(playout string) tabular.Table {
	table := tabular.Table{Header: []string{"entries in a field", "flags", "memory", "CPU time for all"}}
	for _, row := range []struct {
		size  int
		flags string
	}{{10, ""}, {fieldEntries, ""}, {fieldEntries, "--confine"}} {
		var peak int
		var total time.Duration
		for range fieldEntries / row.size {
			memory, cpu := hold(playout, row.size, row.flags)
			peak, total = max(peak, memory), total+cpu
		}
		table.Add(row.size, row.flags, fmt.Sprint(peak/1e6, " MB"), fmt.Sprintf("%.1f s", total.Seconds()))
	}
	return table
}

func hold(playout string, entries int, flags string) (memory int, cpu time.Duration) {
	folder := must.Get(os.MkdirTemp("", "field"))
	defer os.RemoveAll(folder)
	for i := range entries {
		must.Do(os.WriteFile(filepath.Join(folder, fmt.Sprint("bot", i, ".py")), fmt.Appendf(nil, fieldEntry, i), 0o666))
	}
	args := strings.Fields(fmt.Sprint("tournament wumpus --mode SP --workers 2 --games ", fieldDeals*entries, " ", flags))
	cmd, done := exec.Command(playout, append(args, folder)...), make(chan error)
	must.Do(cmd.Start())
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			return must.Get(memory, err), machine.CPUTime(cmd.ProcessState)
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
	command, _ := os.ReadFile("/proc/" + pid + "/cmdline")
	for _, list := range must.Get(filepath.Glob("/proc/" + pid + "/task/*/children")) {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			// Until a new child runs its own command, it lives in its parent's memory and reports that as its own.
			if own, _ := os.ReadFile("/proc/" + child + "/cmdline"); string(own) != string(command) {
				total += resident(child)
			}
		}
	}
	return total
}
