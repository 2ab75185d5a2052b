package extern

import (
	"os"

	"golang.org/x/sys/unix"
)

// widen lets a pipe hold a whole batch, which saves switching between the two processes within a message.
func widen(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 256<<10) })
	}
}
