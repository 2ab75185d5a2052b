//go:build !linux

package extern

import "os"

func widen(*os.File) {}
