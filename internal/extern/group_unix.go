//go:build unix

package extern

import (
	"io"
	"os"
	"os/exec"
	"syscall"
)

// A processGroup holds a bot and its descendants. Its leader is a shell that waits on a pipe from this process and then kills
// the group, so the bot and its descendants end even if this process is killed outright.
type processGroup struct {
	leader *exec.Cmd
	pipe   io.Closer
}

func shellCommand(command string) *exec.Cmd { return exec.Command("/bin/sh", "-c", command) }

func startGroup(cmd *exec.Cmd) (f *processGroup, err error) {
	f = &processGroup{leader: shellCommand("read line; kill -s KILL 0")}
	f.leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if f.pipe, err = f.leader.StdinPipe(); err != nil {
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
func (f *processGroup) kill() { _ = syscall.Kill(-f.leader.Process.Pid, syscall.SIGKILL) }

func (f *processGroup) release() {
	_ = f.pipe.Close()
	_ = f.leader.Wait()
	orphans.collect(f.leader.Process.Pid)
}

func askForTrace(process *os.Process) bool { return process.Signal(syscall.SIGUSR1) == nil }
