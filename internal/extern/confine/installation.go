package confine

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// An Installation is what an interpreter or a compiler needs in order to run.
type Installation struct {
	Program string // the real one, and not a version manager's shim
	Files   []string
	Path    []string
	Env     []string
}

// A layoutQuery makes a language print its real program and then its folders, one on each line.
type layoutQuery struct {
	name *regexp.Regexp
	args []string
	read func(lines []string) Installation
}

var layoutQueries = []layoutQuery{
	{regexp.MustCompile(`^(python|pypy)[\d.]*$`), []string{"-E", "-c", `import sys
sys.path[:] = filter(None, sys.path)
import site
print(sys.executable, site.getuserbase(), site.getusersitepackages(), sys.prefix, sys.base_prefix, sep="\n")`}, pythonLayout},
	{regexp.MustCompile(`^ruby[\d.]*$`), []string{"-e", `puts RbConfig.ruby, RbConfig::CONFIG["libdir"], Gem.default_dir`}, func(lines []string) Installation {
		return Installation{Program: lines[0], Files: lines}
	}},
	{regexp.MustCompile(`^rustc$`), []string{"--print", "sysroot"}, func(lines []string) Installation {
		return installedAt(filepath.Join(lines[0], "bin", "rustc"))
	}},
	{regexp.MustCompile(`^go$`), []string{"env", "GOROOT"}, func(lines []string) Installation {
		// Debian links these folders to another place.
		files := []string{lines[0], filepath.Join(lines[0], "src"), filepath.Join(lines[0], "pkg", "include")}
		return Installation{Program: filepath.Join(lines[0], "bin", "go"), Files: files}
	}},
}

func pythonLayout(lines []string) Installation {
	lines = append(lines, "", "")
	python := Installation{Program: lines[0], Files: []string{lines[0], lines[2]}, Env: []string{"PYTHONUSERBASE=" + lines[1]}}
	// Not a whole prefix, since a virtual environment may be a project's own folder.
	for _, prefix := range slices.DeleteFunc(lines[3:], func(line string) bool { return line == "" }) {
		for _, part := range []string{"lib", "lib64", "pyvenv.cfg"} {
			python.Files = append(python.Files, filepath.Join(prefix, part))
		}
	}
	return python
}

// installedAt takes a program in a folder bin to need that, and the libraries beside it, unless that is the user's own bin.
func installedAt(program string) Installation {
	found := Installation{Program: program, Files: []string{program}}
	if bin := filepath.Dir(realPath(program)); filepath.Base(bin) == "bin" && filepath.Dir(bin) != os.Getenv("HOME") {
		for _, part := range []string{"bin", "lib", "lib64", "libexec", "share/wasi-sysroot"} {
			found.Files = append(found.Files, filepath.Join(filepath.Dir(bin), part))
		}
	}
	return found
}

var installations sync.Map

// Locate finds the installation of a program of the host's. It may run the program, but with nothing of a bot's. The
// language is that program's usual name, such as python.
func Locate(ctx context.Context, language, program string) (Installation, error) {
	if err := Check(); err != nil {
		return Installation{}, err
	}
	if known, ok := installations.Load(program); ok {
		return known.(Installation), nil
	}
	found := installedAt(program)
	if at := slices.IndexFunc(layoutQueries, func(q layoutQuery) bool { return q.name.MatchString(language) }); at >= 0 {
		query := exec.CommandContext(ctx, program, layoutQueries[at].args...)
		query.Env = append(os.Environ(), "GOTOOLCHAIN=local", "RUSTUP_AUTO_INSTALL=0")
		said, err := query.Output()
		if ctx.Err() != nil {
			return found, ctx.Err()
		} else if err != nil {
			return found, unsupportedError{fmt.Sprintf("%s does not say where it is installed (%v)", program, err)}
		}
		found = layoutQueries[at].read(strings.Split(strings.TrimSpace(string(said)), "\n"))
	}
	found.Path = []string{filepath.Dir(found.Program)}
	installations.Store(program, found)
	return found, nil
}

// LocateFor finds the interpreter that a shell command starts with, or that its script names after #!. A script is
// the bot's own word, so only a program on the host's PATH counts.
func LocateFor(ctx context.Context, command string, files []string) (Installation, error) {
	name, _, _ := strings.Cut(strings.TrimSpace(command), " ")
	if strings.Contains(name, "/") && len(files) > 0 {
		name = cmp.Or(interpreterOf(files[0]), name)
	}
	if strings.Contains(name, "/") && !slices.Contains(filepath.SplitList(os.Getenv("PATH")), filepath.Dir(name)) {
		return Installation{}, Check()
	}
	program, err := exec.LookPath(name)
	if err != nil || !filepath.IsAbs(program) {
		return Installation{}, Check() // the shell will say what is missing
	}
	return Locate(ctx, filepath.Base(name), program)
}

func interpreterOf(script string) string {
	file, err := os.Open(script)
	if err != nil {
		return ""
	}
	defer file.Close()
	line, _ := bufio.NewReader(io.LimitReader(file, 256)).ReadString('\n')
	line, isScript := strings.CutPrefix(line, "#!")
	for word := range strings.FieldsSeq(line) {
		if isScript && filepath.Base(word) != "env" && word[0] != '-' {
			return word
		}
	}
	return ""
}
