//go:build unix

package extern

import (
	"io"
	"os"
	"os/exec"
	"syscall"
)

// A family is the process group of a bot. Its leader is a shell that waits on a pipe from this process and then kills
// the group, so the bot and its descendants end even if this process is killed outright.
type family struct {
	leader *exec.Cmd
	leash  io.Closer
}

func shellCommand(command string) *exec.Cmd { return exec.Command("/bin/sh", "-c", command) }

func startFamily(cmd *exec.Cmd) (f *family, err error) {
	f = &family{leader: shellCommand("read line; kill -s KILL 0")}
	f.leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if f.leash, err = f.leader.StdinPipe(); err != nil {
		return nil, err
	}
	orphans.expect()
	if err = f.leader.Start(); err != nil {
		orphans.collect(0)
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: f.leader.Process.Pid}
	if err = cmd.Start(); err != nil {
		f.kill()
		f.release()
		return nil, err
	}
	return f, nil
}

// kill must come before release, which frees the group's number for reuse.
func (f *family) kill() { _ = syscall.Kill(-f.leader.Process.Pid, syscall.SIGKILL) }

func (f *family) release() {
	_ = f.leash.Close()
	_ = f.leader.Wait()
	orphans.collect(f.leader.Process.Pid)
}

func askForTrace(process *os.Process) bool { return process.Signal(syscall.SIGUSR1) == nil }
