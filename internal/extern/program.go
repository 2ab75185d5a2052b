package extern

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// A program is how to start one bot.
type program struct {
	adapter        // empty for exec:COMMAND
	command string // for exec:COMMAND
	file    string // for an adapter
	path    string // of the adapter's interpreter
	hash    string
}

func findProgram(game, name string) (p *program, err error) {
	p = &program{}
	if command, found := cutExec(name); found {
		if command == "" {
			return nil, errors.New("the command is empty: write exec:COMMAND")
		}
		p.command = command
		p.hash, err = hashFiles(filesNamedIn(command)...)
		return p, err
	}
	if p.adapter, err = adapterFor(game, name); err != nil {
		return nil, err
	}
	if p.hash, err = hashFiles(name); err != nil {
		return nil, err
	}
	p.file = name
	for _, interpreter := range p.programs {
		if p.path, err = exec.LookPath(interpreter); err == nil {
			return p, nil
		}
	}
	return nil, fmt.Errorf("it needs %s on PATH: %w", p.programs[0], exec.ErrNotFound)
}

// cmd refuses a file that has been edited, since one result would then cover two different bots.
func (p *program) cmd() (*exec.Cmd, error) {
	if p.command != "" {
		return shellCommand(p.command), nil
	}
	if hash, err := hashFiles(p.file); err != nil || hash != p.hash {
		return nil, errors.New("its file has changed since the job began")
	}
	cmd := exec.Command(p.path, p.args...)
	cmd.Args, cmd.Env = append(cmd.Args, p.file), append(os.Environ(), p.env...)
	return cmd, nil
}

// Files returns the files that a bot's name stands for.
func Files(name string) []string {
	if command, found := cutExec(name); found {
		return filesNamedIn(command)
	}
	return []string{name}
}

// shellWord matches a word of a command, with the redirection that comes before it, if any.
var shellWord = regexp.MustCompile(`(>\s*)?((?:'[^']*'|"[^"]*"|\\ |[^\s'"<>|&;()=])+)`)

// filesNamedIn returns the words of a command that are files, leaving out those that it redirects output to.
func filesNamedIn(command string) (names []string) {
	unquote := strings.NewReplacer(`'`, "", `"`, "", `\ `, " ")
	for _, match := range shellWord.FindAllStringSubmatch(command, -1) {
		name := unquote.Replace(match[2])
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && match[1] == "" {
			names = append(names, name)
		}
	}
	return names
}

// hashFiles returns the SHA-256 of the files' contents, or nothing if there are no files.
func hashFiles(names ...string) (string, error) {
	if len(names) == 0 {
		return "", nil
	}
	hash := sha256.New()
	for _, name := range names {
		if err := copyFile(hash, name); err != nil {
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err
			}
			return "", fmt.Errorf("cannot read %s: %w", name, err)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func copyFile(w io.Writer, name string) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a file")
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}
