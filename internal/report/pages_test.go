package report_test

import (
	"encoding/csv"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/internal/testkit/toygame"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/wumpus"
)

const (
	scriptName  = `</script><script>hacked()</script>`
	formulaName = "=1+1"
	markupName  = "a|b <img src=x> [c](d)"
)

func checked[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func oddlyNamedArena() sim.Arena {
	bots := []wumpus.Entrant{wumpus.Cautious(), wumpus.Random(), wumpus.Random()}
	bots[0].Name, bots[1].Name, bots[2].Name = scriptName, formulaName, markupName
	return checked(sim.NewArena(checked(wumpus.New(wumpus.Standard(wumpus.AU, 3))), bots...))
}

func oddlyNamedResult(t *testing.T, kind job.Kind, games uint64, log *job.Log) []*job.Result {
	spec := registry.Spec{Game: "wumpus", Seats: 3, Bots: []string{scriptName, formulaName, markupName}}
	work := checked(job.Job{Kind: kind, Spec: spec, Games: games, Precision: 1e-9}.On(oddlyNamedArena()))
	return []*job.Result{checked(job.Local{Trace: true, Log: log}.Execute(t.Context(), work))}
}

func written[T any](write func(io.Writer, T) error, value T) string {
	var text strings.Builder
	return checked(&text, write(&text, value)).String()
}

var jobKinds = []job.Kind{job.Run, job.Compare, job.Tournament}

func TestNamesStayText(t *testing.T) {
	for _, kind := range jobKinds {
		for _, games := range []uint64{6, 600} {
			var log strings.Builder
			results := oddlyNamedResult(t, kind, games, job.NewLog(&log, "log", false, 3))
			for _, text := range []string{written(report.CSV, results), log.String()} {
				cells := slices.Concat(checked(csv.NewReader(strings.NewReader(text)).ReadAll())...)
				if slices.Contains(cells, formulaName) || !slices.Contains(cells, "'"+formulaName) || !slices.Contains(cells, markupName) {
					t.Errorf("%s as CSV:\n%s", kind, text)
				}
			}
			if page := written(report.HTML, results); regexp.MustCompile(`<script|<img|NaN|ZgotmplZ`).MatchString(page) || !strings.Contains(page, "&lt;script&gt;") {
				t.Errorf("%s as HTML:\n%s", kind, page)
			}
			prose := regexp.MustCompile(`(?m)^    .*$`).ReplaceAllString(written(report.Markdown, results), "")
			if strings.Contains(prose, "<") || !strings.Contains(prose, `| a\|b &lt;img src=x&gt; \[c\](d) |`) {
				t.Errorf("%s as Markdown:\n%s", kind, prose)
			}
		}
	}
}

func TestANameCannotForgeALine(t *testing.T) {
	results := oddlyNamedResult(t, job.Compare, 6, nil)
	results[0].Compare.Bots[1].Bot = "x\nB is better"
	if text := written(report.Text, results); strings.Contains(text, "\nB is better") {
		t.Error(text)
	}
}

func TestTheWordsAgreeWithTheFigures(t *testing.T) {
	results := oddlyNamedResult(t, job.Compare, 6, nil)
	r := results[0].Compare
	r.Partial, r.CI95.Low, r.CI95.High, r.GamesPerSecond = true, 0.1, 0.9, 0.29
	if text := written(report.Text, results); !strings.Contains(text, "the test needs more deals") || !strings.Contains(text, "\n0.29 games a second") {
		t.Error(text)
	}
}

func TestEveryFormatSaysWhenGamesAreFew(t *testing.T) {
	for _, kind := range jobKinds {
		for games, few := range map[uint64]bool{12: true, 6000: false} {
			results := oddlyNamedResult(t, kind, games, nil)
			for _, format := range []report.Format{report.Text, report.Markdown, report.HTML} {
				if text := written(format, results); strings.Contains(text, "Too few games to trust") != few {
					t.Errorf("%s of %d games:\n%s", kind, games, text)
				}
			}
			rows := checked(csv.NewReader(strings.NewReader(written(report.CSV, results))).ReadAll())
			inCSV := rows[1][slices.Index(rows[0], "few_games")] == "true"
			if inJSON := strings.Contains(written(report.JSON, results), `"few_games":true`); inJSON != few || inCSV != few {
				t.Errorf("%s of %d games: few_games is %v in JSON and %v in CSV", kind, games, inJSON, inCSV)
			}
		}
	}
}

func TestGamesThatDoNotVaryAreNamed(t *testing.T) {
	game := toygame.Duel(0, 0)
	game.Score = func(_, _ *rng.Stream, _ []float64, out *sim.Outcome) { out.Length, out.Seats[0].Score = 7, 1 }
	for _, kind := range jobKinds {
		work := checked(job.Job{Kind: kind, Spec: registry.Spec{Seats: 2, Bots: []string{"a", "b"}}, Games: 2000}.On(game))
		text := written(report.Text, []*job.Result{checked(job.Local{}.Execute(t.Context(), work))})
		if !strings.Contains(text, "The games do not vary") || kind == job.Compare && !strings.Contains(text, "on the same 2 games repeated") {
			t.Error(text)
		}
	}
}

func TestThePageOfALongGameIsBounded(t *testing.T) {
	const steps = 50_000
	replay, painted := &sim.Replay{StepName: "tic"}, 0
	replay.Deal.Paint = func() string {
		painted++
		return "<svg><text>" + strings.Repeat(string(rune('一'+painted)), 10_000) + "</text></svg>"
	}
	for step := range steps {
		replay.Steps = append(replay.Steps, sim.Step{Number: step + 1, Scene: replay.Deal})
	}
	page := written(report.ReplayHTML, replay)
	if len(page) > 14<<20 || painted < 300 || !strings.Contains(page, `{"step":50000,`) || !strings.Contains(page, "picture is redrawn at one tic in") {
		t.Errorf("the page has %d bytes and %d pictures", len(page), painted)
	}
}

// load returns a page's document after Chromium has run its scripts. It fails on any message to the console, which is
// where script errors and blocked requests go.
func load(t *testing.T, page, fragment string) string {
	t.Helper()
	dir := t.TempDir()
	file := filepath.Join(dir, "page.html")
	if err := os.WriteFile(file, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	var messages strings.Builder
	browser := exec.CommandContext(t.Context(), testenv.Program(t, "chromium"), "--headless", "--disable-gpu",
		"--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--enable-logging=stderr",
		"--user-data-dir="+filepath.Join(dir, "profile"), "--dump-dom", "file://"+filepath.ToSlash(file)+fragment)
	if os.Geteuid() == 0 { // Chromium has no sandbox for root
		browser.Args = append(browser.Args, "--no-sandbox")
	}
	browser.Stderr = &messages
	document, err := browser.Output()
	if err != nil || strings.Contains(messages.String(), ":CONSOLE") {
		t.Fatalf("chromium: %v\n%s", err, &messages)
	}
	return string(document)
}

func TestPagesLoadInChromium(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	wantAll := func(document string, parts ...string) {
		t.Helper()
		for _, part := range append(parts, "&lt;script&gt;hacked()&lt;/script&gt;") {
			if !strings.Contains(document, part) {
				t.Errorf("the page lacks %q", part)
			}
		}
	}
	var results []*job.Result
	for _, kind := range jobKinds {
		results = append(results, oddlyNamedResult(t, kind, 600, nil)...)
	}
	document := load(t, written(report.HTML, results), "")
	wantAll(document, "<h2>Head to head</h2>", "<h2>As impostor</h2>", `class="headline"`)
	for _, chart := range []string{"Convergence", "Lengths", "Endings"} {
		if n := strings.Count(document, `aria-label="Chart: `+chart+`"><svg`); n != len(results) {
			t.Errorf("the page has %d charts of %s", n, chart)
		}
	}

	replay := &sim.Replay{}
	for game := uint64(0); len(replay.Steps) < 5; game++ {
		replay = checked(oddlyNamedArena().Replay(t.Context(), 1, game, sim.InOrder(3)))
	}
	const keys = `<script>for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft"]) document.dispatchEvent(new KeyboardEvent("keydown", {key}));
		document.getElementById("next").click()</script>`
	document = load(t, written(report.ReplayHTML, replay)+keys, "#1")
	third := replay.Steps[2]
	wantAll(document, ">Round 3</h2>", ">"+third.Turns[0].Knew+"<")
	// A browser writes an empty element with a closing tag.
	if picture := regexp.MustCompile(`<(\w+)([^<>]*)/>`).ReplaceAllString(third.Paint(), "<$1$2></$1>"); !strings.Contains(document, picture) {
		t.Errorf("the page does not show the picture of round 3:\n%s", picture)
	}
}
