//go:build unix

package cli_test

import (
	"bytes"
	"os"
	"os/exec"
	ossignal "os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/playout/playout/internal/testkit/testenv"
)

// startRun returns a run without end, once it has played some games.
func startRun(t *testing.T, wrapper ...string) (*exec.Cmd, *bytes.Buffer) {
	log, report := filepath.Join(t.TempDir(), "games.csv"), &bytes.Buffer{}
	words := append(wrapper, "playout", "run", "wumpus", "--bot", "hunter", "--games", "1e12", "--workers", "1", "--log", log)
	run := exec.CommandContext(t.Context(), words[0], words[1:]...)
	run.Stdout = report
	noError(t, run.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if info, err := os.Stat(log); err == nil && info.Size() > 10_000 {
			return run, report
		}
	}
	t.Fatal("the run plays no games")
	return nil, nil
}

func wantReport(t *testing.T, run *exec.Cmd, report *bytes.Buffer) {
	t.Helper()
	if err := run.Wait(); run.ProcessState.ExitCode() != 130 || !strings.Contains(report.String(), "hunter") {
		t.Errorf("%v, with the report %q", err, report)
	}
}

func TestARepeatedSignalLosesNoReport(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Interrupt, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			if signal == syscall.SIGHUP && ossignal.Ignored(signal) {
				signal = syscall.SIGTERM // the tests run under nohup
			}
			run, report := startRun(t)
			for start := time.Now(); time.Since(start) < 50*time.Millisecond; time.Sleep(100 * time.Microsecond) {
				_ = run.Process.Signal(signal)
			}
			wantReport(t, run, report)
		})
	}
}

func TestAClosedTerminalDoesNotInterruptUnderNohup(t *testing.T) {
	run, report := startRun(t, testenv.Program(t, "nohup"))
	noError(t, run.Process.Signal(syscall.SIGHUP))
	time.Sleep(300 * time.Millisecond)
	log := run.Args[len(run.Args)-1]
	before, _ := os.Stat(log)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if now, _ := os.Stat(log); now.Size() > before.Size() {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("the run has stopped")
		}
	}
	noError(t, run.Process.Signal(syscall.SIGTERM))
	wantReport(t, run, report)
}
