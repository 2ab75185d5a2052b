package extern

import (
	"sync"

	"golang.org/x/sys/unix"
)

// An orphanReaper ends the descendants of bots that have left their process groups, as daemons do. While any bot runs,
// this process adopts its orphaned descendants; when the last bot is gone, it kills them.
type orphanReaper struct {
	mutex  sync.Mutex
	groups int
}

var orphans orphanReaper

// expect comes before a group starts.
func (o *orphanReaper) expect() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.groups++
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

// collect comes after a group, if it had a number, was killed.
func (o *orphanReaper) collect(group int) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for group != 0 && reap(-group) {
	}
	if o.groups--; o.groups > 0 {
		return
	}
	// Each one that dies may leave orphans of its own.
	for again := true; again; {
		again = false
		for _, pid := range strays() {
			again = unix.Kill(pid, unix.SIGKILL) == nil && reap(pid) || again
		}
	}
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
}

func reap(pid int) bool {
	_, err := unix.Wait4(pid, nil, 0, nil)
	return err == nil || err == unix.EINTR
}

// strays returns this process's children outside its own process group, which is where all but bots are started.
func strays() (pids []int) {
	for _, pid := range childrenOf("self") {
		if group, err := unix.Getpgid(pid); err == nil && group != unix.Getpgrp() {
			pids = append(pids, pid)
		}
	}
	return pids
}
