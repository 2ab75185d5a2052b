//go:build unix

package serve

import (
	"fmt"
	"strconv"

	"golang.org/x/sys/unix"
)

// A Memory is a file that the client made without a name, so that it is gone when both have ended, however they end.
type Memory struct{ descriptor int }

// OpenMemory takes the number of an inherited file. Bots that are started later do not inherit it.
func OpenMemory(name string) (*Memory, error) {
	descriptor, err := strconv.ParseUint(name, 10, 31)
	if err == nil {
		_, err = unix.FcntlInt(uintptr(descriptor), unix.F_SETFD, unix.FD_CLOEXEC)
	}
	if err != nil {
		return nil, fmt.Errorf("%q is not the number of a file that this process inherited", name)
	}
	return &Memory{int(descriptor)}, nil
}

// attach maps the memory for as long as the process lasts.
func (m *Memory) attach(size int) ([]byte, error) {
	var info unix.Stat_t
	if err := unix.Fstat(m.descriptor, &info); err != nil {
		return nil, err
	} else if info.Size < int64(size) {
		return nil, fmt.Errorf("it has %d bytes, and needs %d", info.Size, size)
	}
	return unix.Mmap(m.descriptor, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
}
