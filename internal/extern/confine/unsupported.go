//go:build !linux || !(amd64 || arm64)

package confine

import (
	"fmt"
	"os/exec"
	"runtime"
)

func trySystem() error {
	return fmt.Errorf("it needs Linux on amd64 or arm64, and this is %s on %s", runtime.GOOS, runtime.GOARCH)
}

func wrap(*exec.Cmd, Policy) {}
