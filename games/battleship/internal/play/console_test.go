package play

import (
	"context"
	"io"
	"testing"
	"time"
)

func TestTheFirstLineIsAnsweredWhileTheInputIsOpen(t *testing.T) {
	for typed, want := range map[string]string{"\n": "", "?\n": "?", "\ufeffE5\r\n": "e5", "\xff\xfee\x005\x00\n\x00": "e5"} {
		in, keyboard := io.Pipe()
		go func() { _, _ = io.WriteString(keyboard, typed) }()
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		if got, err := (&Console{In: in, Out: io.Discard}).ask(ctx, ""); err != nil || got != want {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
		cancel()
		_ = keyboard.Close()
	}
}
