// Package program tells what the running executable is: its name, its version and its hash.
package program

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
)

// The commands that messages tell the user to type. The main function sets them before anything else runs.
var (
	Name    = "playout"
	Cluster = "playout-cluster"
)

// release is set by the linker in make dist.
var release string

// Version returns the version of the main module.
func Version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}

// Hash returns the SHA-256 of the executable.
var Hash = sync.OnceValues(func() (string, error) {
	hash := sha256.New()
	if err := copyExecutable(hash); err != nil {
		return "", fmt.Errorf("cannot read this program's own file, so declare a Version for its games and bots: %w", err)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
})

func copyExecutable(w io.Writer) (err error) {
	// This name leads to the running code even after a new build has replaced the file, as it may under a worker.
	path := "/proc/self/exe"
	if runtime.GOOS != "linux" {
		if path, err = os.Executable(); err != nil {
			return err
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}
