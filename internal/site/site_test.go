package site

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
	"github.com/playout/playout/sim/wumpus"
)

const markup = `<img src=x> | [a](b)`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tournament has a cautious bot first, and then random ones.
func tournament(t *testing.T, mode wumpus.Mode, seats int, names ...string) *job.Result {
	var bots []wumpus.Entrant
	for _, name := range names {
		bot := wumpus.Random()
		if bots == nil {
			bot = wumpus.Cautious()
		}
		bot.Name = name
		bots = append(bots, bot)
	}
	j := job.Job{
		Kind: job.Tournament, Games: 600, Spec: registry.Spec{Game: "wumpus", Seats: seats, Bots: names},
		Credits: map[string]botref.Credit{"a": {Name: markup, Author: markup}}, Excluded: []match.Exclusion{{Bot: "../" + markup, Reason: markup}},
	}
	work := must(j.On(must(sim.NewArena(must(wumpus.New(wumpus.Standard(mode, seats))), bots...))))
	return must(job.Local{}.Execute(t.Context(), work))
}

func TestTheOverallRule(t *testing.T) {
	c := newContest("", []*job.Result{tournament(t, wumpus.SP, 1, "a", "b", "c"), tournament(t, wumpus.SP, 1, "b", "d")})
	var got []string
	for _, e := range c.Entries {
		got = append(got, fmt.Sprint(e.Rank, " ", e.Bot, " ", e.Points))
	}
	if want := "1 b 3.5, 2 a 3, 3 c 1.5, 4 d 1, 5 ../" + markup + " 0"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

// walk follows every link from the front page, and returns the pages.
func walk(t *testing.T, folder string) map[string]string {
	link, found := regexp.MustCompile(`<a href="([^"#]+)`), map[string]string{}
	for queue := []string{"index.html"}; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; found[name] == "" {
			text, err := fs.ReadFile(os.DirFS(folder), name)
			if found[name] = string(text); err != nil {
				t.Fatal(err)
			}
			for _, target := range link.FindAllStringSubmatch(found[name], -1) {
				queue = append(queue, path.Join(path.Dir(name), target[1]))
			}
		}
	}
	return found
}

func TestASiteIsWholeAndKeepsNothingStale(t *testing.T) {
	folder := t.TempDir()
	must(0, os.WriteFile(filepath.Join(folder, "CNAME"), nil, 0o666))
	for _, names := range [][]string{{"a", "A", "gone"}, {"a", "A"}} {
		results := []*job.Result{tournament(t, wumpus.SP, 1, names...), tournament(t, wumpus.PVP, 2, names...)}
		must(0, Write(t.Context(), folder, markup, results, io.Discard))
		pages := walk(t, folder)
		for name, text := range pages {
			if (path.Ext(name) == ".html" || path.Ext(name) == ".md") && strings.Contains(text, "<img src=x") {
				t.Errorf("%s has a name as markup", name)
			}
		}
		if files := len(must(filepath.Glob(filepath.Join(folder, "*", "*")))); files != len(pages)-4 {
			t.Errorf("%d files are in folders, and %d pages are linked", files, len(pages))
		}
		if page := pages["entries/"+fileName("a")]; strings.Count(page, `href="../replays/`) != 4 || !strings.Contains(page, "A typical win") {
			t.Errorf("the page of an entry lacks a win and a loss in each mode:\n%s", page)
		}
	}
	must(os.Stat(filepath.Join(folder, "CNAME")))
}
