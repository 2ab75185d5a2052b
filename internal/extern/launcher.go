package extern

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern/confine"
)

// A launcher is how to start one bot.
type launcher struct {
	ref     botref.Ref
	hash    string
	further []string        // the files that the bot imports and declares, once it has named them
	memory  uint64          // 0 for no limit
	policy  *confine.Policy // nil unless it is confined

	// These are for a file, which an adapter runs.
	*language
	path     string // of the interpreter
	preamble string // written to standard input before the greeting
	encode   func(message []byte, observation any) []byte
}

func newLauncher(ctx context.Context, game string, ref botref.Ref, adapters []Adapter) (l *launcher, err error) {
	l = &launcher{ref: ref}
	if l.isCommand() {
		l.hash, err = ref.Hash()
		return l, err
	}
	at := slices.IndexFunc(adapters, func(a Adapter) bool { return a.Extension == ref.Extension() })
	if l.language = languages[ref.Extension()]; at < 0 || l.language == nil {
		return nil, fmt.Errorf("%s cannot run %s files: a program that speaks the protocol can play as exec:COMMAND", game, ref.Extension())
	}
	if l.hash, err = ref.Hash(); err != nil {
		return nil, err
	}
	sources, err := readSources(adapters[at].FS, adapters[at].Sources...)
	if err != nil {
		return nil, err
	}
	if l.preamble, err = l.language.preamble(sources); err != nil {
		return nil, err
	}
	l.encode = adapters[at].Encode
	l.path, err = l.find(ctx)
	return l, err
}

// cover takes the files that the bot imports and declares into its hash.
func (l *launcher) cover(further []string) (err error) {
	if err := l.checkOwn(further); err != nil {
		return err
	}
	l.further = further
	l.hash, err = l.ref.HashWith(further)
	return err
}

func (l *launcher) isCommand() bool { return l.ref.Kind == botref.Command }

// cmd refuses a file that has been edited, since one result would then cover two different bots.
func (l *launcher) cmd() (*exec.Cmd, error) {
	if l.isCommand() {
		return shellCommand(l.ref.Name), nil
	}
	if hash, err := l.ref.HashWith(l.further); err != nil || hash != l.hash {
		return nil, errors.New("its file, or one that it imports or declares, has changed since the job began")
	}
	cmd := exec.Command(l.path, l.args...)
	cmd.Args, cmd.Env = append(cmd.Args, l.ref.Name), append(os.Environ(), l.env...)
	return cmd, nil
}
