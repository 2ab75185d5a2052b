//go:build !unix && !windows

package serve

import "errors"

// A Memory cannot be had on this system.
type Memory struct{}

// OpenMemory fails.
func OpenMemory(string) (*Memory, error) { return nil, errors.ErrUnsupported }

func (*Memory) attach(int) ([]byte, error) { return nil, errors.ErrUnsupported }
