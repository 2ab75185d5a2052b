package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern/engine"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/outside"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/textio"
)

// A BotFolder is where a worker finds every file that a bot's name refers to. The zero value has none.
type BotFolder struct {
	Confine      bool // whether or not a job asks for it
	root         *os.Root
	interpreters []string
}

// EnterBotFolder makes a folder the working directory, in which bots are found and run. An exec: command may start
// with one of the interpreters, if a file of the folder comes next.
func EnterBotFolder(folder string, interpreters []string) (BotFolder, error) {
	if err := os.Chdir(folder); err != nil {
		return BotFolder{}, err
	}
	root, err := os.OpenRoot(".")
	return BotFolder{root: root, interpreters: interpreters}, err
}

// open opens a job with this folder's bots in place of those that it names. Their hashes show that they are the same.
func (f BotFolder) open(ctx context.Context, games registry.Games, j job.Job) (*job.Work, error) {
	if j.Format < 1 || j.Format > job.Format { // an unstamped job would be taken on trust
		return nil, otherVersion("job format", j.Format, job.Format)
	}
	spec := j.Spec
	spec.Confine = spec.Confine || f.Confine
	if engine.IsProgram(spec.Game) {
		var err error
		if spec.Game, err = f.resolve(spec.Game); err != nil {
			return nil, fmt.Errorf("game %s: %w", j.Spec.Game, err)
		}
		games = registry.Games{outside.Game(spec.Game)}
	}
	if game, err := games.Find(spec.Game); err == nil && game.Rules != j.Rules {
		return nil, otherVersion(j.Spec.Game+" rules version", j.Rules, game.Rules)
	}
	spec.Bots = slices.Clone(spec.Bots)
	for i, name := range spec.Bots {
		var err error
		if spec.Bots[i], err = f.resolve(name); err != nil {
			return nil, fmt.Errorf("bot %s: %w", name, err)
		}
	}
	arena, err := j.Kind.Open(ctx, games, spec)
	if err != nil {
		return nil, err
	}
	return j.On(arena)
}

// resolve returns the text that a bot has on this worker.
func (f BotFolder) resolve(text string) (string, error) {
	ref, err := botref.Parse(text)
	// A bot's own folder may have another path here, and is then not known for one.
	if err == nil && f.root != nil && (ref.Folder != "" || ref.Kind == botref.Compiled && ref.Suffix == nil && botref.IsPath(ref.Name)) {
		if folder, err := f.findKind(cmp.Or(ref.Folder, ref.Name), fs.FileMode.IsDir); err == nil {
			return folder + ref.ParamText(), nil
		} else if ref.Folder != "" {
			return "", err
		}
	}
	switch {
	case err != nil:
	case ref.Kind == botref.Script, ref.Kind == botref.Compiled && ref.Files() == nil && !botref.IsPath(ref.Name):
		return text, nil
	case f.root == nil:
		err = errors.New("this worker takes only games and bots that need no file: start it with --bots FOLDER")
	case ref.Kind == botref.Command:
		ref.Name, err = f.resolveCommand(ref.Name)
	case ref.Kind == botref.File:
		ref.Name, err = f.find(ref.Name)
	case ref.Suffix != nil: // a built-in bot may read a file too
		*ref.Suffix, err = f.find(*ref.Suffix)
	default:
		err = errors.New("it is neither a built-in bot nor a file that a game can run")
	}
	if err != nil {
		return "", err
	}
	return ref.String(), nil
}

// plainWord matches the words that mean only themselves to a shell.
var plainWord = regexp.MustCompile(`^[\pL\pN_+=.,:@/-]+$`)

func (f BotFolder) resolveCommand(command string) (string, error) {
	words := strings.Fields(command)
	for _, word := range words {
		if !plainWord.MatchString(word) {
			return "", fmt.Errorf("a worker takes only plain words, and %s is shell syntax: put the command in a script",
				textio.Quote(word))
		}
	}
	program := 0
	if len(words) > 1 && slices.Contains(f.interpreters, words[0]) {
		program = 1
	}
	switch {
	case program == 0 && !strings.Contains(words[0], "/"):
		return "", fmt.Errorf("%[1]s is not a path into the worker's folder of bots: write ./%[1]s if it is there, "+
			"or start the worker with --interpreter %[1]s and name a file after it", words[0])
	}
	var err error
	words[program], err = f.find(words[program])
	for i := program + 1; i < len(words) && err == nil; i++ {
		words[i], err = f.resolveArgument(words[i])
	}
	if err != nil {
		return "", err
	}
	return strings.Join(words, " "), nil
}

// resolveArgument finds a path, alone or as in --model=PATH, in the folder. It leaves any other word as it is.
func (f BotFolder) resolveArgument(argument string) (string, error) {
	at := strings.LastIndex(argument, "=") + 1
	if value := argument[at:]; strings.Contains(value, "/") && value[0] != '-' {
		if file, err := f.find(value); err == nil {
			argument = argument[:at] + filepath.ToSlash(file)
		}
	}
	if f.leadsOut(argument) {
		return "", fmt.Errorf("%s leads out of the worker's folder of bots", argument)
	}
	return argument, nil
}

// find returns the file of the folder that has the longest tail of a path: a/b/c.py, else b/c.py, else c.py. The
// leading dot keeps a shell or an interpreter from taking it for an option, a variable or a program on PATH.
func (f BotFolder) find(path string) (string, error) { return f.findKind(path, fs.FileMode.IsRegular) }

func (f BotFolder) findKind(path string, isKind func(fs.FileMode) bool) (string, error) {
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	for ; len(parts) > 0; parts = parts[1:] {
		if slices.Contains(parts, "..") {
			continue
		}
		// The root follows no link out of the folder.
		file := filepath.Join(parts...)
		if info, err := f.root.Stat(file); err == nil && isKind(info.Mode()) {
			return "." + string(filepath.Separator) + file, nil
		}
	}
	return "", fmt.Errorf("%s is not a file in the worker's folder of bots: copy it there", path)
}

// leadsOut tells whether a program could take any part of an argument for a path to outside the folder.
func (f BotFolder) leadsOut(argument string) bool {
	paths := strings.FieldsFunc(argument, func(r rune) bool { return strings.ContainsRune("=,:@", r) })
	if len(paths) > 0 && strings.HasPrefix(argument, "-") {
		for i := range paths[0] { // as in -vI/path, where the path may start after any letter
			paths = append(paths, paths[0][i:])
		}
	}
	return slices.ContainsFunc(append(paths, argument), func(path string) bool {
		// The root gives another error for a link that leads out, whether or not anything is at its end.
		_, err := f.root.Stat(path)
		return path[0] == '/' || slices.Contains(strings.Split(path, "/"), "..") || err != nil && !errors.Is(err, fs.ErrNotExist)
	})
}
