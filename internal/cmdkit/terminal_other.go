//go:build !windows

package cmdkit

import "os"

func enableEscapes(*os.File) bool { return true }
