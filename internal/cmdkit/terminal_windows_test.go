package cmdkit

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"
)

func TestColourTurnsOnTheConsolesEscapes(t *testing.T) {
	if os.Getenv("PLAYOUT_TEST_CONSOLE") == "" {
		// The test runs again, in a hidden console of its own.
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
		again.Env = append(os.Environ(), "PLAYOUT_TEST_CONSOLE=1", "NO_COLOR=", "TERM=")
		again.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
		if output, err := again.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
		return
	}
	console, err := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer console.Close()
	handle := windows.Handle(console.Fd())
	if err := windows.SetConsoleMode(handle, windows.ENABLE_WRAP_AT_EOL_OUTPUT); err != nil {
		t.Fatal(err)
	}
	coloured := UseColour(console)
	const want = windows.ENABLE_WRAP_AT_EOL_OUTPUT | windows.ENABLE_PROCESSED_OUTPUT | windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING
	var mode uint32
	if err := windows.GetConsoleMode(handle, &mode); err != nil || !coloured || mode != want {
		t.Errorf("got colour %v and mode %#x (%v), want mode %#x", coloured, mode, err, want)
	}
}
