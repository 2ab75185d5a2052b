//go:build unix

package extern_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

// pipe returns a named pipe, and a check that every process that opened it is gone.
func pipe(t *testing.T) (path string, wantAllGone func()) {
	path = filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	reader, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		t.Fatal(err)
	}
	return path, func() {
		defer reader.Close()
		_ = reader.SetReadDeadline(time.Now().Add(5 * time.Second))
		if text, err := io.ReadAll(reader); err != nil || len(text) == 0 {
			t.Errorf("a descendant is still running, or none ever was: read %q, %v", text, err)
		}
	}
}

func TestNoDescendantOutlivesTheRun(t *testing.T) {
	launchers := []string{""}
	if runtime.GOOS == "linux" {
		launchers = append(launchers, testenv.Program(t, "setsid"))
	}
	for _, launcher := range launchers {
		path, wantAllGone := pipe(t)
		bot := fmt.Sprintf("exec:exec 3>'%s'; echo started >&3; (%s sleep 30 &); %s",
			path, launcher, strings.TrimPrefix(testBot("crashes batch"), "exec:"))
		result, err := sim.Run(t.Context(), sim.Job{Arena: solo(t, time.Minute, bot), Seed: 1, Games: 100}, 2)
		if err != nil || result.Seats[0].Faults == 0 {
			t.Errorf("got %v, with %d faults", err, result.Seats[0].Faults)
		}
		wantAllGone()
	}
}

// The system drops the pipe when this process is killed.
func TestAGroupEndsWhenItsPipeCloses(t *testing.T) {
	path, wantAllGone := pipe(t)
	release, err := extern.Abandon(fmt.Sprintf("exec 3>'%s'; echo started >&3; sleep 30 & echo ready; wait", path))
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	wantAllGone()
}

func TestABotThatCannotStartSaysWhy(t *testing.T) {
	for name, want := range map[string]string{
		"exec:":                                       "the command is empty",
		"exec:./no-such-bot":                          "no-such-bot",
		"exec:echo oops >&2; exit 4":                  "(exit status 4)\noops",
		"exec:echo hello":                             `with "hello" instead of {"protocol":1}`,
		`exec:echo '{"protocol":2}'`:                  "it speaks protocol 2",
		`exec:echo '{"error":"no weights"}'`:          "cannot start: no weights",
		`exec:echo '{"protocol":1,"full_view":true}'`: "the full view, which wumpus does not offer",
		"missing.py":                                  "cannot read missing.py",
	} {
		if _, err := openArena(t, wumpus.SP, time.Minute, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	if _, err := openArena(t, wumpus.SP, time.Minute, `exec:echo '{"declines":"not today"}'`); !errors.Is(err, sim.ErrDeclined) {
		t.Errorf("got %v", err)
	}
}

// These lines are protocol 1, which bots rely on.
func TestWhatABotIsSent(t *testing.T) {
	const hello = `{"protocol":1,"game":"wumpus","rules":1,"seats":1,"settings":` +
		`{"mode":"SP","players":1,"rooms":50,"bats":5,"pits":5,"arrows":5,"round_cap":30}}`
	const senses = `"observation":{"mode":"SP","room":4,"legal_moves":[1,2,9],"bats":false,"pits":true,"wumpus":false,` +
		`"others":false,"arrows":5,"corpse":[]}}`
	game, _ := wumpus.New(wumpus.Standard(wumpus.SP, 1))
	settings := wumpus.Standard(wumpus.SP, 1)
	settings.RoundCap = 30
	bot, err := open(t, game, `exec:read -r hello; echo '{"protocol":1,"batch":true}'; read -r turns &&
		printf '%s\n' "$hello" "$turns" >&2 && echo '[{"action":"shoot:9"},{"action":{"shoot":false,"room":2}}]'; read -r end`,
		extern.Options{Settings: settings, MoveTimeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	agent := bot.Remote.NewAgent(true)
	defer agent.Close()
	o := &wumpus.Observation{Mode: wumpus.SP, Room: 4, LegalMoves: []int{1, 2, 9}, Pits: true, Arrows: 5}
	asked := []sim.Question[wumpus.Observation, wumpus.Action]{
		{Slot: 0, Observation: o}, {Slot: 3, First: true, Seed: 1<<64 - 1, Observation: o},
	}
	if fault, err := agent.Answer(t.Context(), asked); fault != nil || err != nil {
		t.Fatal(fault, err)
	}
	want := hello + "\n" + `[{"id":0,` + senses + `,{"id":3,"start":{"seat":0,"seed":9007199254740991},` + senses + "]\n"
	if asked[0].Printed != want || asked[0].Action != wumpus.Shoot(9) || asked[1].Action != wumpus.Move(2) {
		t.Errorf("got %+v, want it sent\n%s", asked, want)
	}
}
