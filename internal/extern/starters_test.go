package extern_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/catalog"
	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/testenv"
)

func TestEveryStarterIsSound(t *testing.T) {
	starters, _ := filepath.Glob("starters/*.*")
	if len(starters) == 0 {
		t.Fatal("no starters")
	}
	for _, starter := range starters {
		name, language, _ := strings.Cut(filepath.Base(starter), ".")
		t.Run(filepath.Base(starter), func(t *testing.T) {
			testenv.Program(t, map[string]string{"py": "python3", "rb": "ruby"}[language])
			file := filepath.Join(t.TempDir(), "mybot."+language)
			source, err := extern.Starter(name, file)
			must(t, err)
			must(t, os.WriteFile(file, source, 0o600))
			game, err := catalog.Find(name)
			must(t, err)
			setup, err := game.Flags(pflag.NewFlagSet("", 0))(io.Discard)
			must(t, err)
			arena, err := catalog.Spec{Game: name, Settings: setup.Settings, Seats: 1, Bots: []string{file}}.Open()
			must(t, err)
			trial, err := extern.Try(t.Context(), arena, 1, 20, time.Second)
			must(t, err)
			if seat := trial.Result.Seats[0]; !trial.Sound() || seat.Wins == 0 || arena.Roster()[0].Hash == "" {
				t.Errorf("%d wins, faults %v, a game that differs: %v", seat.Wins, seat.FaultKinds, trial.Differs != nil)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
