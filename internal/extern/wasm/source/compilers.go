package source

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/playout/playout/internal/textio"
)

// stackSize is that of a bot in C or Rust. The stack comes first in memory, so that an overflow traps.
const stackSize = "stack-size=1048576"

func onThisSystem(linux, mac, windows string) string {
	switch runtime.GOOS {
	case "darwin":
		return mac
	case "windows":
		return windows
	}
	return linux
}

var (
	installClang = onThisSystem("sudo apt install clang lld", "brew install llvm lld, and put $(brew --prefix llvm)/bin first on PATH",
		"winget install LLVM.LLVM")
	clang = compiler{program: "clang", install: installClang, parts: [][2]string{
		{`wasm-ld(-\d+)?" doesn't exist|unable to execute command|No available targets`, "Install a clang and a linker for WebAssembly with: " + installClang},
		{libcHeader + `' file not found|crt1-reactor\.o|libclang_rt\.builtins`, "playout.h has printf, memcpy, memset, memcmp and sqrt. " +
			"For more of the C library, include its headers in the bot's main file, and install it with: " +
			onThisSystem("sudo apt install wasi-libc libclang-rt-dev-wasm32", "brew install wasi-libc wasi-runtimes", "the WASI SDK, first on PATH")},
	}}
	rustc = compiler{
		program: "rustc", install: "rustup target add wasm32-unknown-unknown, after getting rustup from https://rustup.rs",
		parts: [][2]string{{"target may not be installed", "Install Rust's WebAssembly target with: rustup target add wasm32-unknown-unknown"}},
		env:   []string{"RUSTUP_AUTO_INSTALL=0"},
	}
	goCommand = compiler{
		program: "go", install: onThisSystem("sudo snap install go --classic", "brew install go", "winget install GoLang.Go") + " (or see https://go.dev/dl)",
		parts: [][2]string{{"-buildmode=c-shared not supported", "A bot needs Go 1.24 or later: see https://go.dev/dl"}},
		env:   []string{"GOOS=wasip1", "GOARCH=wasm", "GOWASM=", "GOFLAGS=-buildvcs=false", "CGO_ENABLED=0", "GOPROXY=off", "GOTOOLCHAIN=local"},
	}
)

// libcHeader matches the standard headers that clang does not bring itself.
const libcHeader = `(assert|complex|ctype|errno|inttypes|locale|math|stdio|stdlib|string|strings|time|unistd|wchar)\.h`

var includesLibc = regexp.MustCompile(`(?m)^\s*#\s*include\s*<` + libcHeader + `>`)

func compileC(b *build) ([]string, error) {
	target := []string{"--target=wasm32", "-ffreestanding", "-nostdlibinc", "-nostdlib", "-Wl,--no-entry"}
	if includesLibc.Match(b.text) {
		target = []string{"--target=wasm32-wasi", "-mexec-model=reactor"}
	}
	rule := filepath.Join(b.scratch, "bot.d")
	// Naming the header makes its guard switch off a copy beside the bot, which may be for other settings.
	_, err := b.run(clang, append(target, "-O2", "-g", "-Wall", "-mbulk-memory", "-mnontrapping-fptoint", "-msign-ext",
		"-ffile-prefix-map="+b.scratch+string(filepath.Separator)+"=", "-fdebug-compilation-dir=.",
		"-I", b.scratch, "-include", b.header, "-MMD", "-MF", rule, "-MT", "bot", "-Wl,--stack-first,-z,"+stackSize,
		"-o", b.output, "-x", "c", "./"+b.file)...)
	if err != nil {
		return nil, err
	}
	return readRule(rule)
}

func compileRust(b *build) ([]string, error) {
	common := []string{
		"--edition=2021", "--target=wasm32-unknown-unknown", "-Copt-level=3", "-Cpanic=abort", "-Cdebuginfo=1", "-Ccodegen-units=1",
		"--remap-path-prefix=" + b.dir + "=", "--remap-path-prefix=" + b.scratch + "=",
	}
	library, rule := filepath.Join(b.scratch, "libplayout.rlib"), filepath.Join(b.scratch, "bot.d")
	if _, err := b.run(rustc, append(common, "--crate-type=rlib", "--crate-name=playout", "-o", library, b.header)...); err != nil {
		return nil, err
	}
	_, err := b.run(rustc, append(common, "--crate-type=cdylib", "--crate-name=bot", "--extern=playout="+library, "-Clto",
		"-Clink-arg=-z"+stackSize, "--emit=link,dep-info", "--out-dir", b.scratch, "./"+b.file)...)
	if err != nil {
		return nil, err
	}
	return readRule(rule)
}

// compileGo builds the file in its own folder, so that it can embed files and import the packages of its module.
func compileGo(b *build) ([]string, error) {
	const header = "playout-header.go"
	overlay := filepath.Join(b.scratch, "overlay.json")
	replaced, _ := json.Marshal(map[string]map[string]string{"Replace": {header: b.header}})
	if err := os.WriteFile(overlay, replaced, 0o600); err != nil {
		return nil, err
	}
	if err := b.placeInlinedAct(); err != nil {
		return nil, err
	}
	hints := filepath.Join(b.scratch, "inline.pprof")
	if err := textio.WriteFile(hints, inliningHint().Write); err != nil {
		return nil, err
	}
	files := []string{"-overlay", overlay, "./" + b.file, header}
	flags := []string{
		"build", "-buildmode=c-shared", "-trimpath", "-pgo=off", `-gcflags=-dwarf=false "-pgoprofile=` + hints + `"`,
		"-ldflags=-buildid= -X=runtime.modinfo=", "-o", b.output, // both would hold the name of the scratch folder
	}
	if _, err := b.run(goCommand, append(flags, files...)...); err != nil {
		return nil, err
	}
	const inputs = `{{if not .Standard}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}` +
		`{{with .Module}}{{.GoMod}}{{"\n"}}{{end}}{{end}}`
	list, err := b.run(goCommand, append([]string{"list", "-deps", "-f", inputs}, files...)...)
	var paths []string
	for path := range strings.FieldsFuncSeq(string(list), func(r rune) bool { return r == '\n' }) {
		if relative, err := filepath.Rel(b.dir, path); err == nil {
			path = relative
		}
		if filepath.Base(path) != header {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// inliningHint is a profile in which the header's call of Act is hot, so that Go inlines it. That makes a quick bot a
// sixth faster: Go's calls are slow in WebAssembly, and the observation then has a constant address.
func inliningHint() *profile.Profile {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}}}
	for i, name := range []string{"main.Act", "main.playoutAct"} {
		function := &profile.Function{ID: uint64(i + 1), Name: name, StartLine: 1}
		p.Function = append(p.Function, function)
		p.Location = append(p.Location, &profile.Location{ID: function.ID, Line: []profile.Line{{Function: function, Line: 1}}})
	}
	p.Sample = []*profile.Sample{{Location: p.Location, Value: []int64{1}}}
	return p
}

var goAct = regexp.MustCompile(`(?m)^func Act\(`)

// placeInlinedAct gives the header's last function the line of Act, for which it stands in profiles.
func (b *build) placeInlinedAct() error {
	header, err := os.ReadFile(b.header)
	at := goAct.FindIndex(b.text)
	if err != nil || at == nil {
		return err
	}
	const function = "func playoutAct("
	placed := fmt.Sprintf("//line %s:%d\n%s", b.file, 1+bytes.Count(b.text[:at[0]], []byte("\n")), function)
	return os.WriteFile(b.header, bytes.Replace(header, []byte(function), []byte(placed), 1), 0o600)
}

var ruleWord = regexp.MustCompile(`(\\ |\S)+`)

// readRule returns the prerequisites of the first rule in a makefile that a compiler wrote.
func readRule(name string) ([]string, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	rule, _, _ := strings.Cut(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(string(text)), "\n")
	_, prerequisites, found := strings.Cut(rule, ": ")
	if !found {
		return nil, fmt.Errorf("the compiler's list of files is not understood: %s", rule)
	}
	files := ruleWord.FindAllString(prerequisites, -1)
	for i, file := range files {
		files[i] = strings.NewReplacer(`\ `, " ", `\#`, "#", "$$", "$").Replace(file)
	}
	return files, nil
}
