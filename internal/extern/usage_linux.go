package extern

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// canMeasure says that the CPU time and the memory of a running process can be read.
const canMeasure = true

// walkThreads calls visit with the folders under /proc of the threads of a process, and then of each descendant, for
// as long as it returns true.
func walkThreads(pid int, visit func(threads []string) bool) bool {
	folder := "/proc/" + strconv.Itoa(pid) + "/task/"
	entries, _ := os.ReadDir(folder)
	threads := make([]string, len(entries))
	for i, entry := range entries {
		threads[i] = folder + entry.Name()
	}
	if !visit(threads) {
		return false
	}
	for _, thread := range threads {
		children, _ := os.ReadFile(thread + "/children")
		for word := range strings.FieldsSeq(string(children)) {
			if child, _ := strconv.Atoi(word); !walkThreads(child, visit) {
				return false
			}
		}
	}
	return true
}

// activityOf sets stalled if no thread runs or waits to.
func activityOf(pid int) activity {
	now := activity{cpu: cpuSoFar(pid), stalled: true}
	walkThreads(pid, func(threads []string) bool {
		for _, thread := range threads {
			stat, _ := os.ReadFile(thread + "/stat")
			if bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" R")) {
				now.stalled = false
			}
			times, _ := os.ReadFile(thread + "/schedstat")
			if fields := strings.Fields(string(times)); len(fields) > 1 {
				nanos, _ := strconv.ParseInt(fields[1], 10, 64)
				now.queued += time.Duration(nanos)
			}
		}
		return true
	})
	return now
}

// sizeOf returns the memory of a process and its descendants, and the number of their threads, up to a little over
// maxThreads. The memory is the highest peak of any one, or what all hold now apart from files, if that is more.
func sizeOf(pid int) (memory uint64, threads int) {
	var peak, sum uint64
	walkThreads(pid, func(own []string) bool {
		for _, thread := range own { // one that has ended tells nothing
			status, _ := os.ReadFile(thread + "/status")
			if highest := statusBytes(status, "VmHWM"); highest > 0 {
				peak = max(peak, highest)
				sum += statusBytes(status, "RssAnon") + statusBytes(status, "RssShmem") + statusBytes(status, "VmSwap")
				break
			}
		}
		threads += len(own)
		return threads <= 4*maxThreads
	})
	return max(peak, sum), threads
}

func statusBytes(status []byte, key string) uint64 {
	_, rest, _ := bytes.Cut(status, []byte("\n"+key+":"))
	number, _, _ := bytes.Cut(rest, []byte("kB"))
	kibibytes, _ := strconv.ParseUint(string(bytes.TrimSpace(number)), 10, 64)
	return kibibytes << 10
}

func limitData(pid int, size uint64) {
	_ = unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: size, Max: size}, nil)
}

func unread(pipe *os.File) (size int) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { size, _ = unix.IoctlGetInt(int(fd), unix.TIOCINQ) })
	}
	return size
}
