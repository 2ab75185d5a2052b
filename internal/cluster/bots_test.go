package cluster

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/testkit/testenv"
)

func needShell(tb testing.TB) string {
	testenv.Program(tb, "sh")
	return "sh"
}

// botFolder enters a folder of empty bots, beside which lies the file outside.py.
func botFolder(tb testing.TB, interpreters ...string) BotFolder {
	tb.Chdir(tb.TempDir())
	for _, name := range []string{"outside.py", "outside.yml", "bots/a.py", "bots/team/a.py", "bots/engine", "bots/fleet.yml", "bots/-e.rb", "bots/my bot.py"} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	for link, target := range map[string]string{"bots/link.py": "../outside.py", "bots/up": "..", "bots/dangling": "../new.txt"} {
		if err := os.Symlink(target, link); err != nil {
			testenv.Missing(tb, "symbolic links")
		}
	}
	folder := must(EnterBotFolder("bots", interpreters))
	tb.Cleanup(func() { _ = folder.root.Close() })
	return folder
}

var foundBots = map[string]string{
	"hunter":                            "hunter",
	"script:walk*3":                     "script:walk*3",
	"density+edge":                      "density+edge",
	"density+duel/fleet.yml":            "density+./fleet.yml",
	"a.py":                              "./a.py",
	"my bot.py":                         "./my bot.py",
	"bots/team/a.py":                    "./team/a.py",
	"/elsewhere/a.py":                   "./a.py",
	`C:\bots\team\a.py`:                 "./team/a.py",
	"../a.py":                           "./a.py",
	"-e.rb":                             "./-e.rb",
	"EXEC: bots/engine  --depth=3 -v":   "exec:./engine --depth=3 -v",
	"exec:node bots/team/a.py":          "exec:node ./team/a.py",
	"exec:./engine --model=bots/a.py":   "exec:./engine --model=./a.py",
	"exec:./engine -model=team/a.py":    "exec:./engine -model=./team/a.py",
	"exec:./engine engine -e.rb 1/2 a=": "exec:./engine engine -e.rb 1/2 a=",
	"exec:./engine bots/a.py":           "exec:./engine ./a.py",
}

var refusedBots = map[string]string{
	"../outside.py":                      "not a file in",
	"density+../outside.yml":             "not a file in",
	"density+up/outside.yml":             "not a file in",
	"density+/elsewhere/x":               "not a file in",
	"a/b+fleet.yml":                      "neither",
	"fleet.yml":                          "neither",
	"link.py":                            "not a file in",
	"up/outside.py":                      "not a file in",
	"exec:":                              "empty",
	"exec:./team":                        "not a file in",
	"exec:/elsewhere/program":            "not a file in",
	"exec:engine":                        "write ./engine",
	"exec:perl a.py":                     "--interpreter perl",
	"exec:node":                          "name a file after it",
	"exec:node --version a.py":           "not a file in",
	"exec:node link.py":                  "not a file in",
	"exec:./engine; true":                "shell syntax",
	"exec:./engine $HOME":                "shell syntax",
	"exec:./engine > out":                "shell syntax",
	"exec:./engine *":                    "shell syntax",
	"exec:./engine --use=/elsewhere/x":   "leads out",
	"exec:./engine -I/elsewhere":         "leads out",
	"exec:./engine -vI/elsewhere":        "leads out",
	"exec:./engine -vI..":                "leads out",
	"exec:./engine -I/elsewhere/a.py":    "leads out",
	"exec:./engine --use=../x=team/a.py": "leads out",
	"exec:./engine --log=up/new.txt":     "leads out",
	"exec:./engine --log=dangling":       "leads out",
	"exec:./engine ../outside.py":        "leads out",
	"exec:./engine --use link.py":        "leads out",
}

func TestBotsComeOnlyFromTheFolder(t *testing.T) {
	folder := botFolder(t, "node")
	for name, want := range foundBots {
		if got, err := folder.resolve(name); filepath.ToSlash(got) != want || err != nil {
			t.Errorf("%s: %q, %v; want %q", name, got, err, want)
		}
		if _, err := (BotFolder{}).resolve(name); (err != nil) != strings.Contains(want, "./") {
			t.Errorf("%s without a folder: %v", name, err)
		}
	}
	for name, want := range refusedBots {
		if got, err := folder.resolve(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %q, %v; want an error with %q", name, got, err, want)
		}
	}
}

// FuzzResolve only resolves names, and starts nothing.
func FuzzResolve(f *testing.F) {
	for _, names := range []map[string]string{foundBots, refusedBots} {
		for name := range names {
			f.Add(name)
		}
	}
	folder := BotFolder{root: must(os.OpenRoot("testdata")), interpreters: []string{"node"}}
	f.Add("exec:node x/state-1.json -v")
	f.Add("density+x/state-1.json")
	f.Fuzz(func(t *testing.T, name string) {
		got, err := folder.resolve(name)
		ref, _ := botref.Parse(got)
		if err != nil || !ref.IsExternal() && ref.Files() == nil {
			return
		}
		if got = ref.Name; !ref.IsExternal() {
			got = *ref.Suffix
		}
		program, _, _ := strings.Cut(strings.TrimPrefix(filepath.ToSlash(got), "node "), " ")
		if _, err := folder.root.Stat(program); err != nil || !strings.HasPrefix(program, "./") || strings.ContainsAny(got, ";&|$`<>(){}*?~'\"\n") {
			t.Errorf("%q would run as %q", name, got)
		}
	})
}
