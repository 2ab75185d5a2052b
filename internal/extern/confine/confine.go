// Package confine starts a command that can reach only the files that it is given, and no network or other process.
//
// The command is started through this program's own executable. Package helper sees that, binds the process
// with Landlock, seccomp and resource limits, and replaces it by the command. So any program that links the package
// can confine, and no code of the command runs before the rules hold.
package confine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/playout/playout/internal/extern/confine/helper"
)

// MaxFileSize is the most bytes that a confined command can put in one file.
const MaxFileSize = helper.MaxFileSize

// A Policy is what a command may do. Its paths are files, or folders with all that is under them. One that does not
// exist is left out.
type Policy struct {
	Read  []string // to read and run, besides the system's programs and libraries
	List  []string // folders in which it may see names alone
	Write []string
	Temp  string   // its own folder, which is its HOME and TMPDIR
	Path  []string // folders of programs, before the system's
	Env   []string // all of its environment, but for those three and LANG

	Fork    bool          // it may start processes, and not only threads
	MaxData uint64        // bytes of private writable memory in each process; 0 for no limit
	MaxCPU  time.Duration // for each process; 0 for no limit

	Landlock int // the version of Landlock to use; 0 for the newest that the kernel has
}

// systemFiles are what ordinary programs need in order to run. They leave out /usr/src and the rest of /usr/local and
// /etc, where people keep things of their own.
var systemFiles = strings.Fields(`/bin /lib /lib32 /lib64 /usr/bin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/share /usr/include
	/usr/local/bin /usr/local/lib /usr/local/lib64 /nix/store /etc/ld.so.cache /etc/localtime /etc/ssl/openssl.cnf
	/dev/zero /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /proc/self/maps /proc/self/stat /proc/self/statm /proc/self/status
	/sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage`)

var systemPath = []string{"/usr/local/bin", "/usr/bin", "/bin"}

// An unsupportedError is the host's trouble, and not that of one command.
type unsupportedError struct{ reason string }

func (e unsupportedError) Error() string { return "--confine cannot work here: " + e.reason }
func (e unsupportedError) Unwrap() error { return errors.ErrUnsupported }

// Check tells why this system cannot confine, if so, with an error that wraps errors.ErrUnsupported.
var Check = sync.OnceValue(func() error {
	if err := trySystem(); err != nil {
		return unsupportedError{err.Error() + ". Bots that are .wasm files are confined on every system"}
	}
	return nil
})

// Apply changes a command that has not started, so that it runs under the policy or not at all.
func (p Policy) Apply(cmd *exec.Cmd) error {
	if err := Check(); err != nil {
		return err
	}
	if cmd.Err != nil {
		return cmd.Err
	}
	cmd.Env = append([]string{
		"HOME=" + p.Temp, "TMPDIR=" + p.Temp, "LANG=C.UTF-8", "PATH=" + strings.Join(slices.Concat(p.Path, systemPath), ":"),
	}, p.Env...)
	rules := helper.Rules{
		Read: slices.Concat(systemFiles, absolute(p.Read)), List: absolute(p.List), Write: absolute(append(slices.Clip(p.Write), p.Temp)),
		Fork: p.Fork, MaxData: p.MaxData, MaxSeconds: uint64(p.MaxCPU / time.Second), Landlock: p.Landlock,
	}
	cmd.Path, cmd.Args = ownExecutable, rules.Args(append([]string{cmd.Path}, cmd.Args...)...)
	return nil
}

// ownExecutable stays this program even if its file is replaced.
const ownExecutable = "/proc/self/exe"

// trySystem takes every step short of starting a command.
func trySystem() error {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		return fmt.Errorf("it needs Linux on amd64 or arm64, and this is %s on %s", runtime.GOOS, runtime.GOARCH)
	}
	trial := exec.Cmd{Path: ownExecutable, Args: helper.Rules{}.Args(), Env: []string{}}
	if said, err := trial.CombinedOutput(); err != nil {
		return errors.New(cmp.Or(strings.TrimSpace(string(said)), err.Error()))
	}
	return nil
}

func absolute(paths []string) (whole []string) {
	for _, path := range paths {
		if full, err := filepath.Abs(path); err == nil && path != "" {
			whole = append(whole, full)
		}
	}
	return whole
}

// Reads tells whether the policy lets a command read a file, or all of a folder.
func (p Policy) Reads(path string) bool {
	return slices.ContainsFunc(slices.Concat(p.Read, p.Write, systemFiles), func(root string) bool { return within(path, root) })
}

// within tells whether a path, with its links followed, is the root or lies under it.
func within(path, root string) bool {
	relative, err := filepath.Rel(realPath(root), realPath(path))
	return err == nil && filepath.IsLocal(relative)
}

func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// NewTemp makes a folder for Policy.Temp.
func NewTemp() (string, error) {
	folder, err := os.MkdirTemp("", "playout-bot-")
	if err != nil {
		return "", fmt.Errorf("cannot make its temporary folder: %w", err)
	}
	return filepath.Abs(folder)
}

// RemoveTemp removes such a folder once its command has ended, with any folders in it that their owner may not open.
func RemoveTemp(folder string) {
	if folder == "" || os.RemoveAll(folder) == nil {
		return
	}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(folder)
}
