package cluster

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
)

// buildOutside builds a main package as a module of its own, into the lab's folder.
func (l *lab) buildOutside(name string, files map[string]string) {
	l.Helper()
	root := testenv.Root(l)
	const module = "github.com/playout/playout"
	// With Playout's own requirements in place, the build needs no network.
	l.write("src/go.mod", strings.Replace(l.source("go.mod"), "module "+module, "module "+name, 1)+
		fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", module, root))
	l.write("src/go.sum", l.source("go.sum"))
	for file, text := range files {
		l.write("src/"+file, text)
	}
	if out, err := exec.Command("go", "build", "-C", filepath.Join(l.folder, "src"), "-ldflags=-s -w", "-o", filepath.Join(l.folder, name)).CombinedOutput(); err != nil {
		l.Fatalf("%v\n%s", err, out)
	}
}

func outsideLab(t *testing.T, address string) *lab {
	if testing.Short() {
		t.Skip("builds a module")
	}
	t.Parallel()
	return newLab(t, address)
}

func (l *lab) source(name string) string {
	text, err := os.ReadFile(filepath.Join(testenv.Root(l), name))
	if err != nil {
		l.Fatal(err)
	}
	return string(text)
}

// prints runs each command, and wants its words on standard output and the word playout nowhere.
func (l *lab) prints(commands ...[2]string) {
	l.Helper()
	for _, c := range commands {
		p := l.start(c[0])
		if out := p.ends(0); !strings.Contains(out, c[1]) || strings.Contains(out+p.stderr.String(), "playout ") {
			l.Errorf("%s should print %q, under its own name:\n%s", c[0], c[1], out)
		}
	}
}

func TestAGameInAnotherModuleGetsEveryCommand(t *testing.T) {
	l := outsideLab(t, "")
	files := map[string]string{}
	for _, name := range []string{"main.go", "game.go", "view.go"} {
		files[name] = l.source("examples/pig/" + name)
	}
	l.buildOutside("pig", files)
	l.prints(
		[2]string{"./pig --help", "pig run pig"},
		[2]string{"./pig games", "--goal"},
		[2]string{"./pig run pig --goal 30 --games 2000 --log log.csv --checkpoint c.json --profile cpu", "pig replay pig --goal 30"},
		[2]string{"./pig run pig --goal 30 --games 3000 --log log.csv --checkpoint c.json --json", `"resumed_from":2000`},
		[2]string{"./pig compare pig --bot hold-at-20 --bot hold-at-10 --json", `"verdict":"a"`},
		[2]string{"./pig tournament pig --games 3000 --out t.html", "hold-at-30"},
		[2]string{"./pig replay pig --out game.html", ""},
		[2]string{"./pig bench pig/hold-at-20 --quick --samples 1", "pig/hold-at-20"},
		[2]string{"./pig fuzz --games 50", "pig/engine"},
	)
	for _, command := range []string{"./pig bench --list", "./pig fuzz --games 1", "./pig games", "./pig version"} {
		if out := l.start(command).ends(0); strings.Contains(out, "wumpus") || strings.Contains(out, "maze") {
			t.Errorf("%s lists another game:\n%s", command, out)
		}
	}
	for page, want := range map[string]string{"t.html": "pig tournament", "game.html": "hold-at-20"} {
		if text, _ := os.ReadFile(filepath.Join(l.folder, page)); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q", page, want)
		}
	}
	linked, err := buildinfo.ReadFile(filepath.Join(l.folder, "pig"))
	if err != nil || strings.Contains(linked.String(), "temporal") {
		t.Errorf("it links %v (%v)", linked, err)
	}

	testenv.Program(t, "python3")
	l.write("hold.sh", `read l; echo '{"protocol":1}'; while read l; do echo '{"action":false}'; done`)
	l.prints(
		[2]string{"./pig bot new pig", "pig bot check pig"},
		[2]string{"./pig bot check pig mybot.py --games 10", "without a fault"},
	)
	if out := l.start("./pig run pig --games 3 --json --bot hold-at-20 --bot", "exec:sh hold.sh").ends(0); !strings.Contains(out, `"wins":3`) {
		t.Errorf("a bot that never rolls should lose: %s", out)
	}
}

func TestTheManualsGameBuildsAndIsFuzzed(t *testing.T) {
	l := outsideLab(t, "")
	_, source, _ := strings.Cut(l.source("docs/your-go.md"), "```go\n")
	source, _, _ = strings.Cut(source, "```")
	l.buildOutside("nim", map[string]string{"main.go": source})
	l.prints([2]string{"./nim tournament nim --max-stones 20 --games 3000 --checkpoint c.json", "expert"}, [2]string{"./nim fuzz", "ok"})

	// This engine keeps its count of moves from game to game.
	l.buildOutside("nim", map[string]string{"main.go": strings.Replace(source, "1)), 0, 0", "1)), 0, e.moves", 1)})
	if out := l.start("./nim fuzz").ends(1); !strings.Contains(out, "played another game first") {
		t.Errorf("fuzz says %s", out)
	}
	l.start("./nim tournament nim --max-stones 20 --games 6000 --checkpoint c.json").ends(2, "the code of nim has changed")
}

func TestABotInAnotherModuleJoinsAGameAndACluster(t *testing.T) {
	l := outsideLab(t, startServer(t).Address)
	source := strings.NewReplacer(
		"os.Exit(playout", "os.Exit(cluster.Main(playout", "}}.Main())", "}}))", "import (", "import (\n\"github.com/playout/playout/cluster\"",
	).Replace(l.source("examples/gobot/main.go"))
	l.buildOutside("edited", map[string]string{"main.go": strings.Replace(source, "obs.Arrows > 0", "obs.Arrows > 1", 1)})
	l.buildOutside("gobot", map[string]string{"main.go": source})
	const job = " compare wumpus --bot careful --bot hunter --json"
	l.prints(
		[2]string{"./gobot" + job + " --checkpoint mine.json", `"verdict":"b"`},
		[2]string{"./gobot bench --list", "wumpus/careful"},
		[2]string{"./gobot run wumpus --games 100 --checkpoint theirs.json", "cautious"},
		[2]string{"./edited run wumpus --games 200 --checkpoint theirs.json --json", `"resumed_from":100`},
	)
	l.start("./edited"+job+" --checkpoint mine.json").ends(2, "bot careful has changed")

	worker := l.start("./gobot cluster worker --workers 1").says("the queue gobot")
	if got, want := l.start("./gobot cluster"+job).ends(0), l.start("./gobot"+job).ends(0); timing.ReplaceAllString(got, "") != timing.ReplaceAllString(want, "") {
		t.Errorf("the cluster gives\n%s\nand a local run\n%s", got, want)
	}
	l.start("./edited cluster"+job).ends(1, "bot careful has changed", "gobot cluster resume")
	worker.kill()
}
