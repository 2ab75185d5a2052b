package extern_test

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/playout/playout/internal/extern"
)

// The bot shares one core with five busy threads of this process, so 20ms of its work take longer than its limit.
func TestWaitingForAProcessorIsNotCharged(t *testing.T) {
	const rivals = 5
	arena, err := limitedArena(t, limitedBot(t, "os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})", "burn(0.02)"),
		extern.Options{MoveTimeout: 50 * time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	var allowed, first unix.CPUSet
	_ = unix.SchedGetaffinity(0, &allowed)
	for core := 0; first.Count() == 0; core++ {
		if allowed.IsSet(core) {
			first.Set(core)
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(rivals + 2))
	var done atomic.Bool
	var busy sync.WaitGroup
	defer busy.Wait()
	defer done.Store(true)
	for range rivals {
		busy.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			_ = unix.SchedSetaffinity(0, &first)
			for !done.Load() {
			}
			_ = unix.SchedSetaffinity(0, &allowed)
		})
	}
	if fault := outcomes(t, arena, 1)[0].Seats[0].Fault; fault != nil {
		t.Error(fault)
	}
}
