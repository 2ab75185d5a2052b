package extern

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A processGroup is a job object, whose processes end when its handle is closed, even if this process is killed outright.
type processGroup struct{ job windows.Handle }

func shellCommand(command string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /S /C "` + command + `"`}
	return cmd
}

func startGroup(cmd *exec.Cmd) (*processGroup, error) {
	f, err := newGroup()
	if err != nil {
		return nil, err
	}
	if err = startSuspended(cmd); err == nil {
		if err = f.join(cmd.Process); err == nil {
			return f, nil
		}
		_, _ = cmd.Process.Kill(), cmd.Wait()
	}
	f.release()
	return nil, err
}

func newGroup() (*processGroup, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return nil, errors.Join(err, windows.CloseHandle(job))
	}
	return &processGroup{job}, nil
}

// startSuspended makes a process that does not run yet, and so can start no child before it is in a job.
func startSuspended(cmd *exec.Cmd) error {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// In a process group of its own, Ctrl-C does not look like a crash.
	cmd.SysProcAttr.CreationFlags = windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP
	return cmd.Start()
}

// ntResumeProcess stands in for ResumeThread, since os/exec closes the handle of the first thread.
var ntResumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// join puts a suspended process in the job, and lets it run.
func (f *processGroup) join(process *os.Process) (err error) {
	gone := process.WithHandle(func(handle uintptr) {
		if err = windows.AssignProcessToJobObject(f.job, windows.Handle(handle)); err != nil {
			return
		}
		if status, _, _ := ntResumeProcess.Call(handle); status != 0 {
			err = windows.NTStatus(status)
		}
	})
	return errors.Join(gone, err)
}

func (f *processGroup) kill() { _ = windows.TerminateJobObject(f.job, 1) }

func (f *processGroup) release() { _ = windows.CloseHandle(f.job) }

func askForTrace(*os.Process) bool { return false }
