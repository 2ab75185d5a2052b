// Package store keeps the outcome of every game that a contest has played, so that a later run plays only what is new.
//
// A store is a folder. Its file "format" holds the version, and a writer locks the file "lock". Each game under one set
// of settings and limits has a file KEY.games, to which records are only ever added (see file.go).
package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
)

const (
	format     = 1
	formatLine = "playout store %d\n"
	formatFile = "format"
	lockFile   = "lock"
)

// ErrLocked marks the error of a store that another process has open.
var ErrLocked = errors.New("is in use by another tournament: wait for that to end, or name another folder")

// A Store is an open folder of games. It answers only with those that were there when it was opened.
type Store struct {
	folder string
	lock   *os.File
	notes  io.Writer
	files  map[key]*gameFile
}

// Open makes the folder a store if it is absent or empty, and locks it until Close or the end of the process.
func Open(folder string, notes io.Writer) (_ *Store, err error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the store: %w", err)
	}
	isNew, err := checkFormat(folder)
	if err != nil {
		return nil, err
	}
	s := &Store{folder: folder, notes: notes, files: map[key]*gameFile{}}
	if s.lock, err = os.OpenFile(filepath.Join(folder, lockFile), os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		return nil, fmt.Errorf("cannot write to the store: %w", err)
	}
	if err = tryLock(s.lock); err != nil {
		err = fmt.Errorf("the store %s %w", folder, err)
	} else if isNew {
		err = textio.WriteBytes(filepath.Join(folder, formatFile), fmt.Appendf(nil, formatLine, format))
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func checkFormat(folder string) (isNew bool, err error) {
	name := filepath.Join(folder, formatFile)
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		items, err := os.ReadDir(folder)
		// A hidden file may be the system's, or a first write that was cut short.
		if slices.ContainsFunc(items, func(item fs.DirEntry) bool { return item.Name() != lockFile && item.Name()[0] != '.' }) {
			err = fmt.Errorf("%s has other files, and is not a store: name a new or empty folder", folder)
		}
		return true, err
	}
	text, err := textio.ReadFile(name, 1024)
	if err != nil {
		return false, err
	}
	var found int
	if _, err := fmt.Sscanf(strings.TrimSpace(string(text))+"\n", formatLine, &found); err != nil {
		return false, fmt.Errorf("%s is damaged, or %s is not a store: it starts with %s", name, folder, textio.Quote(string(text)))
	}
	if found != format {
		return false, fmt.Errorf("%s is a store of format %d, but this %s reads format %d", folder, found, program.Name, format)
	}
	return false, nil
}

func (s *Store) file(terms key) (_ *gameFile, err error) {
	if s.files[terms] == nil {
		f, err := openGameFile(filepath.Join(s.folder, fmt.Sprintf("%x.games", terms)), s.notes)
		if err != nil {
			return nil, err
		}
		s.files[terms] = f
	}
	return s.files[terms], nil
}

// Close brings the games to the disk, and lets another writer in.
func (s *Store) Close() error {
	var errs []error
	for _, f := range s.files {
		errs = append(errs, f.file.Sync(), f.file.Close())
	}
	return errors.Join(append(errs, s.lock.Close())...)
}
