package extern

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// cpuSoFar returns the CPU time of a running process and its descendants, or 0 if it is gone.
func cpuSoFar(pid int) time.Duration {
	const (
		scheduledClock = 2 // as clock_getcpuclockid makes it
		tick           = 10 * time.Millisecond
		cutime         = 13 // the place of the time of its finished children, after its name in /proc/PID/stat
	)
	var clock unix.Timespec
	if unix.ClockGettime(int32(^pid<<3|scheduledClock), &clock) != nil {
		return 0
	}
	total := time.Duration(clock.Nano())
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > cutime+1 {
		user, _ := strconv.Atoi(fields[cutime])
		system, _ := strconv.Atoi(fields[cutime+1])
		total += time.Duration(user+system) * tick
	}
	for _, child := range childrenOf(strconv.Itoa(pid)) {
		total += cpuSoFar(child)
	}
	return total
}

func childrenOf(process string) (pids []int) {
	lists, _ := filepath.Glob("/proc/" + process + "/task/*/children")
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for word := range strings.FieldsSeq(string(text)) {
			pid, _ := strconv.Atoi(word)
			pids = append(pids, pid)
		}
	}
	return pids
}
