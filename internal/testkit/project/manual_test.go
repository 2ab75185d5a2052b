package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
)

func pages(t *testing.T, patterns ...string) map[string]string {
	root, texts := testenv.Root(t), map[string]string{}
	for _, pattern := range patterns {
		names, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			texts[filepath.ToSlash(name[len(root)+1:])] = string(text)
		}
	}
	if len(texts) == 0 {
		t.Fatal("no pages")
	}
	return texts
}

func TestLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#:\s]+)(#[^)]*)?\)`)
	all := pages(t, "README.md", "docs/*.md", "results/*.md")
	for page, text := range all {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(testenv.Root(t), filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s links to %s, which is not there", page, match[1])
			}
		}
		if strings.HasPrefix(page, "docs/") && !strings.Contains(all["README.md"], "("+page+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
}

var (
	shellBlock = regexp.MustCompile("(?ms)^```sh\n(.*?)^```$")
	// What a block needs beyond Go, going by its words.
	needs = map[string]*regexp.Regexp{
		"python3": regexp.MustCompile(`\.py\b|python`),
		"ruby":    regexp.MustCompile(`\.rb\b|ruby|warrior play`),
		"clang":   regexp.MustCompile(`\.c\b|--lang c\b`),
		"cadical": regexp.MustCompile(`cadical`),
	}
	// The test has built the binary already, and must not start itself again.
	standIns = strings.NewReplacer("go run ./cmd/playout ", "playout ", "go run ", "go -C \"$ROOT\" run ", "go install ./cmd/...", ":", "make test", ":")
)

// Each page's sh blocks run in order, in a folder of their own that holds a copy of the examples.
func TestTheCommandsOfTheManualWork(t *testing.T) {
	if testing.Short() {
		t.Skip("builds playout")
	}
	root, bin, shell := testenv.Root(t), t.TempDir(), testenv.Program(t, "bash")
	if out, err := exec.Command("go", "build", "-C", root, "-pgo=off", "-o", bin, "./cmd/playout").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for page, text := range pages(t, "README.md", "docs/*.md") {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(root, "examples"))); err != nil {
				t.Fatal(err)
			}
			for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
				for program, words := range needs {
					if words.MatchString(block[1]) {
						testenv.Program(t, program)
					}
				}
				if strings.Contains(block[1], "numpy") {
					testenv.Python(t, "numpy")
				}
				cmd := exec.CommandContext(t.Context(), shell, "-e", "-c", standIns.Replace(block[1]))
				cmd.Dir, cmd.Env = dir, append(os.Environ(), "ROOT="+root, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Fatalf("%s\n%v\n%s", block[1], err, out[max(0, len(out)-2000):])
				}
			}
		})
	}
}
