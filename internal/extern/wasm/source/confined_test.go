package source

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern/confine"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim/wumpus"
)

func TestAConfinedCompilerReadsOnlyTheBotsFiles(t *testing.T) {
	if err := confine.Check(); err != nil && runtime.GOOS == "linux" {
		testenv.Missing(t, "Landlock and seccomp")
	} else if err != nil {
		t.Skip(err)
	}
	for name, text := range map[string]string{
		"bot.c": "Action act(const Observation *obs) { return (Action){\n#include %q\n}; }",
		"bot.rs": `use playout::*; struct B; bot!(B); impl Bot for B { fn new() -> B { B }
			fn act(&mut self, _: &Observation) -> Action { Action { room: include!(%q), shoot: false } } }`,
	} {
		t.Run(name, func(t *testing.T) {
			dir, game, free := t.TempDir(), newGame(wumpus.SP, 1), Builder{CacheDir: t.TempDir()}
			file := write(t, dir, name, fmt.Sprintf(text, write(t, dir, "room.txt", "7")))
			if _, err := buildFor(t, free, game, file); err != nil {
				t.Fatal(err)
			}
			alone := free.ConfinedTo(t.Context(), botref.Ref{Kind: botref.File, Name: file})
			if _, err := buildFor(t, alone, game, file); err == nil || !strings.Contains(err.Error(), "Permission denied") {
				t.Errorf("as a lone file, with a free build in the cache: %v", err)
			}
			folder, _ := botref.Parse(dir)
			if _, err := buildFor(t, free.ConfinedTo(t.Context(), folder), game, file); err != nil {
				t.Errorf("as a folder: %v", err)
			}
		})
	}
}
