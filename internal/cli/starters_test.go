package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/testkit/builtin"
	"github.com/playout/playout/internal/testkit/testenv"
)

func TestEveryStarterIsSound(t *testing.T) {
	starters, _ := filepath.Glob("../../games/*/starter/*.*")
	if len(starters) == 0 {
		t.Fatal("no starters")
	}
	t.Setenv("PLAYOUT_CACHE", t.TempDir())
	for _, starter := range starters {
		name, extension := filepath.Base(filepath.Dir(filepath.Dir(starter))), filepath.Ext(starter)
		t.Run(name+extension, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "mybot"+extension)
			game, err := builtin.Games().Find(name)
			noError(t, err)
			source, err := game.Starter(t.Context(), file)
			noError(t, err)
			noError(t, os.WriteFile(file, source, 0o600))
			spec, err := game.Spec(t.Context(), nil, file)
			noError(t, err)
			arena, err := game.Open(t.Context(), spec)
			if errors.Is(err, exec.ErrNotFound) {
				testenv.Missing(t, "a program: "+err.Error())
			}
			noError(t, err)
			trial, err := extern.Try(t.Context(), arena, 1, 20, time.Second)
			noError(t, err)
			if seat := trial.Result.Seats[0]; !trial.Sound() || seat.Wins == 0 || arena.Roster()[0].Hash == "" {
				t.Errorf("%d wins, faults %v, a game that differs: %v", seat.Wins, seat.FaultKinds, trial.Differs != nil)
			}
		})
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
