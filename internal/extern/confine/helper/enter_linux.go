//go:build amd64 || arm64

package helper

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

func init() {
	if len(os.Args) < 2 || os.Args[0] != name {
		return
	}
	// The rules bind one thread, and that is all that exec keeps.
	runtime.LockOSThread()
	if err := enter(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(126)
	}
	syscall.Exit(0)
}

func enter(args []string) error {
	p, command, err := parse(args)
	if err != nil {
		return err
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("cannot give up privileges: %w", err)
	}
	version, err := restrictFiles(p)
	if err != nil {
		return err
	}
	// Files that the host was itself started with would otherwise stay open.
	if err := unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return fmt.Errorf("cannot close inherited files: %w", err)
	}
	// Orphans stay its descendants, so that their time and memory count as its own.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("cannot adopt orphans: %w", err)
	}
	if err := dropCapabilities(); err != nil {
		return fmt.Errorf("cannot give up capabilities: %w", err)
	}
	if err := limitResources(p); err != nil {
		return fmt.Errorf("cannot limit resources: %w", err)
	}
	if err := restrictCalls(p.Fork, version >= landlockWithSignals); err != nil {
		return fmt.Errorf("the kernel takes no seccomp filter (%w)", err)
	}
	if len(command) == 0 {
		return nil
	}
	return fmt.Errorf("cannot run %s under --confine: %w", command[0], syscall.Exec(command[0], command[1:], os.Environ()))
}

// dropCapabilities leaves root only the right to read files of other owners, which Landlock bounds.
func dropCapabilities() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	kept := sets[0].Permitted & (1 << unix.CAP_DAC_READ_SEARCH)
	sets = [2]unix.CapUserData{{Effective: kept, Permitted: kept}}
	return unix.Capset(&header, &sets[0])
}

func limitResources(p Rules) error {
	// The limit on tasks counts all those of the user, so it can only be a margin over what the system has now.
	const spareTasks = 4096
	var system unix.Sysinfo_t
	if err := unix.Sysinfo(&system); err != nil {
		return err
	}
	for resource, most := range map[int]uint64{
		unix.RLIMIT_CORE: 0, unix.RLIMIT_FSIZE: MaxFileSize, unix.RLIMIT_NOFILE: maxOpenFiles,
		unix.RLIMIT_NPROC: uint64(system.Procs) + spareTasks,
		unix.RLIMIT_DATA:  cmp.Or(p.MaxData, unix.RLIM_INFINITY),
		unix.RLIMIT_CPU:   cmp.Or(p.MaxSeconds, unix.RLIM_INFINITY),
	} {
		var limit unix.Rlimit
		if err := unix.Getrlimit(resource, &limit); err != nil {
			return err
		}
		most = min(most, limit.Max)
		if err := unix.Setrlimit(resource, &unix.Rlimit{Cur: most, Max: most}); err != nil {
			return err
		}
	}
	return nil
}
