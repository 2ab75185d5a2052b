package warriorgame

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/playout/playout/internal/testkit/testenv"
)

func TestWatchPlaysAgainOnEachSave(t *testing.T) {
	testenv.Program(t, "ruby")
	dir := t.TempDir()
	setup := initCommand()
	setup.SetArgs([]string{dir})
	setup.SetOut(io.Discard)
	if err := setup.Execute(); err != nil {
		t.Fatal(err)
	}

	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	output, screen := io.Pipe()
	play, ended := playCommand(), make(chan error, 1)
	play.SetArgs([]string{"--watch", "-d", dir})
	play.SetOut(screen)
	play.SetErr(screen)
	go func() {
		ended <- play.ExecuteContext(ctx)
		_ = screen.Close()
	}()

	lines := bufio.NewScanner(output)
	for _, step := range []struct{ source, want string }{
		{"", "Level 1 failed"},
		{"class Player; def", "syntax error"},
		{"class Player; def play_turn(warrior) = warrior.walk!; end", "Next is level 2"},
	} {
		if step.source != "" {
			if err := os.WriteFile(filepath.Join(dir, "player.rb"), []byte(step.source), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		seen := false
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "Watching") {
			seen = seen || strings.Contains(lines.Text(), step.want)
		}
		if !seen {
			t.Errorf("%q was not shown", step.want)
		}
	}
	stop()
	_, _ = io.Copy(io.Discard, output)
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("it ended with %v", err)
	}
}
