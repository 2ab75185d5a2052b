// Build prints results/build.md: the size of both programs, and the time to build them from nothing.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/results/internal/machine"
	"github.com/playout/playout/results/internal/must"
)

const page = `# Building

Made by ` + "`make results-build`" + ` on %s.
The modules are downloaded already. A cold build has an empty build cache, so it compiles Go's own library too; each other row
follows the one above it. ` + "`make dist`" + ` builds without symbols, as the rows with ` + "`-s`" + ` do.

%s
`

func main() {
	table := tabular.Table{Header: []string{"go build", "cache", "by the clock", "CPU time", "size"}}
	measure(&table, "./cmd/playout", "./cmd/playout-cluster", "-ldflags=-s ./cmd/playout", "-ldflags=-s ./cmd/playout-cluster")
	measure(&table, "-pgo=off ./cmd/playout")
	fmt.Printf(page, machine.Describe(), table.Markdown())
}

// measure makes the builds in order, with one new cache.
func measure(table *tabular.Table, builds ...string) {
	folder := must.Get(os.MkdirTemp("", "playout-build-"))
	defer os.RemoveAll(folder)
	program, cache := filepath.Join(folder, "program"), "cold"
	for _, arguments := range builds {
		cmd := exec.Command("go", append([]string{"build", "-o", program}, strings.Fields(arguments)...)...)
		cmd.Env, cmd.Stderr = append(os.Environ(), "GOFLAGS=", "GOCACHE="+filepath.Join(folder, "cache")), os.Stderr
		start := time.Now()
		must.Do(cmd.Run())
		table.Add(arguments, cache, fmt.Sprintf("%.0f s", time.Since(start).Seconds()),
			fmt.Sprintf("%.0f s", machine.CPUTime(cmd.ProcessState).Seconds()), fmt.Sprintf("%.1f MB", float64(must.Get(os.Stat(program)).Size())/1e6))
		cache = "warm"
	}
}
