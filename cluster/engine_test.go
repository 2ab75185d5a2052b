package cluster

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
)

func TestAGameInAFileRunsOnlyFromAWorkersFolder(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "python3")
	l := newLab(t, startServer(t).Address)
	l.write("mine/four.py", l.source("examples/engines/connect4.py"))
	l.write("bots/four.py", l.source("examples/engines/connect4.py"))
	const command = "run mine/four.py@rows=4 --games 300 --json"
	bare := l.worker("")
	l.start("playout-cluster "+command).ends(1, "game mine/four.py@rows=4", "start it with --bots")
	bare.kill()
	l.with("TEMPORAL_TASK_QUEUE=other").worker("--bots bots")
	l.wantLocal(l.start("playout-cluster "+command+" --task-queue other").ends(0), command)
}

func TestTheNewGameInGoBuildsAndPlays(t *testing.T) {
	l := outsideLab(t, "")
	l.start("playout game new . --lang go --clone " + testenv.Root(t)).ends(0)
	build := exec.Command("go", "build", "-C", l.folder, "-ldflags=-s -w")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	l.prints(
		[2]string{"./liars compare liars --bot counter --bot random --games 500 --json", `"verdict":"a"`},
		[2]string{"./liars replay liars --bot counter --bot mcts", "ending"},
		[2]string{"./liars fuzz --games 50", "ok"},
	)
}

func TestConnectFourIsTheSameInGoAndPython(t *testing.T) {
	l := outsideLab(t, "")
	testenv.Program(t, "python3")
	l.buildOutside("connect4", map[string]string{"main.go": l.source("examples/connect4/main.go")})
	l.write("right.py", l.source("examples/engines/connect4.py"))
	l.prints([2]string{"./connect4 fuzz right.py --against connect4 --games 50", "50 cases"})
	if out := l.start("./connect4 fuzz connect4 --against right.py@line=5").ends(1); !strings.Contains(out, "the game is over in connect4, but seat") {
		t.Errorf("fuzz says %s", out)
	}
}
