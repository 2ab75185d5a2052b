package serve

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A Memory is a mapping that the client made in the paging file, so that it is gone when both have ended, however they end.
type Memory struct{ name *uint16 }

// OpenMemory takes the name that the mapping will have.
func OpenMemory(name string) (*Memory, error) {
	wide, err := windows.UTF16PtrFromString(name)
	return &Memory{wide}, err
}

// attach maps the memory for as long as the process lasts.
func (m *Memory) attach(size int) ([]byte, error) {
	mapping, err := windows.CreateFileMapping(windows.InvalidHandle, nil, windows.PAGE_READWRITE, uint32(uint64(size)>>32), uint32(size), m.name)
	if err == nil {
		return nil, errors.New("the client has made no mapping of that name")
	} else if !errors.Is(err, windows.ERROR_ALREADY_EXISTS) {
		return nil, err
	}
	address, err := windows.MapViewOfFile(mapping, windows.FILE_MAP_WRITE, 0, 0, uintptr(size))
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), size), nil
}
