package extern

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// An Adapter speaks the protocol on behalf of one game's bots in one language. See catalog.Adapter.
type Adapter struct {
	Extension string
	FS        fs.FS
	Sources   []string
	Starter   string
	Encode    func(message []byte, observation any) []byte
}

// A source is one file of an adapter.
type source struct{ name, text string }

func readSources(files fs.FS, names ...string) (sources []source, err error) {
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, fmt.Errorf("the game's adapter: %w", err)
		}
		sources = append(sources, source{path.Base(name), string(text)})
	}
	return sources, nil
}

// A language is how to run an adapter. Its sources go to standard input, since command lines are short on Windows.
type language struct {
	name string
	find func(context.Context) (interpreter string, err error)
	args []string // the bot's file follows them
	env  []string // added to the environment
	// preamble returns what to write before the greeting.
	preamble func(sources []source) (string, error)
}

var languages = map[string]*language{
	".py": {
		name: "python", find: findPython, args: []string{"-B", "-c", pythonLoader}, preamble: pythonPreamble,
		// Without a fixed hash seed, the order of a set of strings differs between processes.
		env: []string{"PYTHONHASHSEED=0"},
	},
	".rb": {name: "ruby", find: findRuby, args: []string{"-E", "UTF-8", "-e", rubyLoader, "--"}, preamble: rubyPreamble},
}

//go:embed python/*.py python/*.tmpl
var pythonFiles embed.FS

// pythonLoader runs the modules that the preamble holds, as sources or as bytecode. It first takes the working directory off the path, where a
// bot called random.py would hide the standard module.
const pythonLoader = `import sys
sys.path[:] = filter(None, sys.path)
import json, marshal
line = sys.stdin.buffer.readline().decode()
for name, code in json.loads(line) if line.startswith("[") else marshal.loads(bytes.fromhex(line.strip())):
    module = sys.modules[name] = type(sys)(name)
    exec(compile(code, "<" + name + ">", "exec") if isinstance(code, str) else code, vars(module))`

func pythonPreamble(sources []source) (string, error) {
	names := []string{}
	for name := range strings.FieldsSeq("sharing neighbours declared sampler random counts prints records driver arrays adapter") { // as they import
		names = append(names, "python/playout_"+name+".py")
	}
	if sources == nil {
		names = append(names, "python/playout_plain.py")
	}
	common, err := readSources(pythonFiles, names...)
	if err != nil {
		return "", err
	}
	var modules [][2]string
	for _, s := range append(common, sources...) {
		modules = append(modules, [2]string{strings.TrimSuffix(s.name, ".py"), s.text})
	}
	line, err := json.Marshal(modules)
	return string(line) + "\n", err
}

// rubyLoader runs the preamble: a count of files, and for each a line with its name and length, then its text.
const rubyLoader = `abort('it needs Ruby 3.0 or later, not ' + RUBY_VERSION) if RUBY_VERSION.to_i < 3; ` +
	`$stdin.binmode; Integer($stdin.gets).times { name, size = $stdin.gets.split; ` +
	`eval($stdin.read(size.to_i).force_encoding('UTF-8'), TOPLEVEL_BINDING, '<playout>/' + name) }`

func rubyPreamble(sources []source) (string, error) {
	preamble := fmt.Sprintln(len(sources))
	for _, s := range sources {
		preamble += fmt.Sprintln(s.name, len(s.text)) + s.text
	}
	return preamble, nil
}
