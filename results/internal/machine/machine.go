// Package machine describes the machine on which a results program measures, and its processes' use of it.
package machine

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"time"
)

// Describe names the processor, its cores and Go.
func Describe() string {
	processor := "an unnamed processor"
	info, _ := os.ReadFile("/proc/cpuinfo")
	if found := regexp.MustCompile(`cpu family\s*: (.*)\n(?:.*\n)?model name\s*: (.*)`).FindSubmatch(info); found != nil {
		processor = fmt.Sprintf("%s (family %s)", found[2], found[1])
	}
	return fmt.Sprintf("%s, %d cores, %s %s/%s", processor, runtime.NumCPU(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// Python returns the name and version of the python3 on PATH.
func Python() (string, error) {
	version, err := exec.Command("python3", "--version").Output()
	return strings.TrimSpace(string(version)), err
}

// CPUTime returns the time of a process that has ended, with that of the children it waited for.
func CPUTime(state *os.ProcessState) time.Duration { return state.UserTime() + state.SystemTime() }
