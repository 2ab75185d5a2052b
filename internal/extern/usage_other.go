//go:build !linux

package extern

import "os"

// canMeasure says that the CPU time and the memory of a running process can be read. Without that, a bot's clock
// runs whenever this process does.
const canMeasure = false

func activityOf(int) activity { return activity{stalled: true} }

func sizeOf(int) (memory uint64, threads int) { return 0, 0 }

func limitData(int, uint64) {}

func unread(*os.File) int { return 0 }
