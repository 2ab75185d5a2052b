//go:build amd64 || arm64

package confine

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// helperName, in place of the program's name, makes a process confine itself. A policy follows, and then the path and
// the arguments of the command, if there is one.
const helperName = "playout-confine"

func init() {
	if len(os.Args) < 2 || os.Args[0] != helperName {
		return
	}
	// The rules bind one thread, and that is all that exec keeps.
	runtime.LockOSThread()
	if err := enter(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(126)
	}
	syscall.Exit(0)
}

func wrap(cmd *exec.Cmd, p Policy) {
	var encoded bytes.Buffer
	_ = gob.NewEncoder(&encoded).Encode(p) // unlike JSON, it keeps a name that is not UTF-8
	args := []string{helperName, base64.StdEncoding.EncodeToString(encoded.Bytes())}
	if cmd.Path != "" {
		args = append(append(args, cmd.Path), cmd.Args...)
	}
	cmd.Path, cmd.Args = "/proc/self/exe", args
}

// trySystem takes every step short of starting a command.
func trySystem() error {
	cmd := &exec.Cmd{Env: []string{}}
	wrap(cmd, Policy{})
	said, err := cmd.CombinedOutput()
	if err != nil {
		return errors.New(cmp.Or(strings.TrimSpace(string(said)), err.Error()))
	}
	return nil
}

func enter(encoded string, command []string) error {
	var p Policy
	if err := gob.NewDecoder(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded))).Decode(&p); err != nil {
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

func limitResources(p Policy) error {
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
		unix.RLIMIT_CPU:   cmp.Or(uint64(p.MaxCPU/time.Second), unix.RLIM_INFINITY),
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
