package project

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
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

var (
	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```$")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors returns the names that GitHub gives to a page's headings.
func anchors(text string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#:\s]*)(?:#([^)]*))?\)`)
	all := pages(t, "README.md", "docs/*.md", "results/*.md", "examples/*.md")
	for page, text := range all {
		for _, match := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = path.Join(path.Dir(page), match[1])
			}
			if _, err := os.Stat(filepath.Join(testenv.Root(t), target)); err != nil {
				t.Errorf("%s links to %s, which is not there", page, target)
			} else if anchor != "" && !slices.Contains(anchors(all[target]), anchor) {
				t.Errorf("%s links to %s#%s, which is no heading there", page, target, anchor)
			}
		}
		if strings.HasPrefix(page, "docs/") && !strings.Contains(all["README.md"], "("+page+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
}

var (
	// Commands, and perhaps some of their output.
	shellBlock = regexp.MustCompile("(?ms)^```sh\n(.*?)^```$(?:\n\n```text\n(.*?)^```$)?")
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
				out, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%s\n%v\n%s", block[1], err, out[max(0, len(out)-2000):])
				}
				for line := range strings.Lines(block[2]) {
					if !strings.Contains(string(out), line) {
						t.Errorf("%s\ndoes not print %q:\n%s", block[1], line, out)
					}
				}
			}
		})
	}
}
