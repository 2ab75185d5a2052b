//go:build amd64 || arm64

package helper

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The first versions of Landlock that cover each of these.
const (
	landlockWithRefer    = 2
	landlockWithTruncate = 3
	landlockWithSignals  = 6
)

const (
	firstRights = unix.LANDLOCK_ACCESS_FS_MAKE_SYM<<1 - 1 // all that version 1 has
	readRights  = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
	// fileRights are those that a rule on anything but a folder can give.
	fileRights = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_WRITE_FILE |
		unix.LANDLOCK_ACCESS_FS_TRUNCATE
	deviceRights = unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK
)

// restrictFiles binds this thread, and returns the version of Landlock that does so. The network is left to seccomp.
func restrictFiles(p Rules) (version int, err error) {
	newest, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	switch errno {
	case 0:
	case unix.EOPNOTSUPP:
		return 0, errors.New("the kernel has Landlock switched off: add landlock to lsm= on its command line")
	default:
		return 0, fmt.Errorf("the kernel offers no Landlock (%w): it takes Linux 5.13 or later, and a container must allow its calls", errno)
	}
	version = min(cmp.Or(p.Landlock, int(newest)), int(newest))
	handled := unix.LandlockRulesetAttr{Handled_access_fs: firstRights}
	if version >= landlockWithRefer {
		handled.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if version >= landlockWithTruncate {
		handled.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if version >= landlockWithSignals {
		handled.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return 0, fmt.Errorf("cannot make Landlock's rules: %w", errno)
	}
	for rights, paths := range map[uint64][]string{
		readRights:                                p.Read,
		unix.LANDLOCK_ACCESS_FS_READ_DIR:          p.List,
		handled.Handled_access_fs &^ deviceRights: append(p.Write, os.DevNull),
	} {
		for _, path := range paths {
			if err := allow(ruleset, path, rights); err != nil {
				return 0, fmt.Errorf("cannot make Landlock's rule for %s: %w", path, err)
			}
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return 0, fmt.Errorf("cannot apply Landlock's rules: %w", errno)
	}
	return version, nil
}

func allow(ruleset uintptr, path string, rights uint64) error {
	file, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil //nolint:nilerr // what cannot be reached needs no rule
	}
	defer unix.Close(file)
	var info unix.Stat_t
	if err := unix.Fstat(file, &info); err != nil {
		return err
	}
	if info.Mode&unix.S_IFMT != unix.S_IFDIR {
		rights &= fileRights
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(file)}
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
