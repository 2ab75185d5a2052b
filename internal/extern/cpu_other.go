//go:build !linux

package extern

import "time"

// cpuSoFar is unknown here, so a process's time is taken when it ends, and includes its start.
func cpuSoFar(int) time.Duration { return 0 }
