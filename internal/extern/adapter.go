package extern

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed python/*.py starters/*.*
var files embed.FS

// An adapter speaks the protocol on behalf of one game's bots in one language.
type adapter struct {
	game, extension string
	programs        []string // the interpreter: the first of these that is on PATH
	args            []string // the bot's file follows them
	env             []string // added to the environment
	preamble        string   // written to standard input before the greeting
	traces          bool     // SIGUSR1 makes the program print where it is
	// encode, if set, appends an observation in a form of the adapter's own, in place of its usual JSON.
	encode func(message []byte, observation any) []byte
}

var adapters []adapter

func register(a adapter) { adapters = append(adapters, a) }

// pythonEncoders holds the encode function of each game's Python adapter that has one.
var pythonEncoders = map[string]func([]byte, any) []byte{"battleship": appendBattleshipNews, "wumpus": appendWumpusSenses}

// pythonLoader runs the modules that the preamble holds. It first takes the working directory off the path, where a
// bot called random.py would hide the standard module.
const pythonLoader = `import sys
sys.path[:] = filter(None, sys.path)
import json
for name, source in json.loads(sys.stdin.buffer.readline()):
    module = sys.modules[name] = type(sys)(name)
    exec(compile(source, "<" + name + ">", "exec"), vars(module))`

func init() {
	const prefix = "python/playout_"
	common := []string{"sharing", "adapter"}
	module := func(name string) [2]string {
		source, _ := files.ReadFile(prefix + name + ".py")
		return [2]string{"playout_" + name, string(source)}
	}
	paths, _ := fs.Glob(files, prefix+"*.py")
	for _, file := range paths {
		game := strings.TrimSuffix(strings.TrimPrefix(file, prefix), ".py")
		if slices.Contains(common, game) {
			continue
		}
		modules, _ := json.Marshal([][2]string{module(common[0]), module(common[1]), module(game)})
		register(adapter{
			game: game, extension: ".py", programs: []string{"python3", "python"}, args: []string{"-B", "-c", pythonLoader},
			// Without a fixed hash seed, the order of a set of strings differs between processes.
			env: []string{"PYTHONHASHSEED=0"}, preamble: string(modules) + "\n", traces: true, encode: pythonEncoders[game],
		})
	}
}

func extensionOf(file string) string { return strings.ToLower(filepath.Ext(file)) }

// Names reports whether a bot's name stands for another process.
func Names(name string) bool {
	_, isCommand := cutExec(name)
	return isCommand || slices.ContainsFunc(adapters, func(a adapter) bool { return a.extension == extensionOf(name) })
}

func cutExec(name string) (command string, found bool) {
	kind, command, found := strings.Cut(name, ":")
	return strings.TrimSpace(command), found && strings.EqualFold(kind, "exec")
}

func adapterFor(game, file string) (adapter, error) {
	for _, a := range adapters {
		if a.game == game && a.extension == extensionOf(file) {
			return a, nil
		}
	}
	return adapter{}, fmt.Errorf("%s cannot run %s files: a program that speaks the protocol can play as exec:COMMAND",
		game, extensionOf(file))
}

// Starter returns a working bot for a game, in the language of a file's extension.
func Starter(game, file string) ([]byte, error) {
	source, err := files.ReadFile("starters/" + game + extensionOf(file))
	if err == nil {
		return source, nil
	}
	starters, _ := fs.Glob(files, "starters/"+game+".*")
	if len(starters) == 0 {
		return nil, fmt.Errorf("%s has no starter bot", game)
	}
	for i, starter := range starters {
		starters[i] = path.Ext(starter)
	}
	return nil, fmt.Errorf("%s: the name of a %s bot must end in %s", file, game, strings.Join(starters, " or "))
}
