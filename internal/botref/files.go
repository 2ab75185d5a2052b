package botref

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// Files returns the files that the bot's text names. For a folder those are all in it, with the main one first.
func (r Ref) Files() []string {
	switch {
	case r.Folder != "":
		return r.own
	case r.Kind == Command:
		return filesAmong(textio.InputWords(r.Name))
	case r.Kind == File:
		return []string{r.Name}
	case r.Suffix != nil && IsPath(*r.Suffix):
		return []string{*r.Suffix}
	}
	return nil
}

func filesAmong(words []string) (names []string) {
	for _, word := range words {
		if isFile(word) {
			names = append(names, word)
		}
	}
	return names
}

// Hash returns the SHA-256 of the bot's files and parameters, or nothing if it has neither.
func (r Ref) Hash() (string, error) {
	names := r.Files()
	if names == nil && r.Params == nil {
		return "", nil
	}
	hash := sha256.New()
	for _, name := range names {
		if err := hashFile(hash, name); err != nil {
			return "", err
		}
	}
	fmt.Fprint(hash, r.ParamText())
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// HashWith is Hash for a bot that has named further files. Their hash comes after that of the text alone, which is
// all that the first release stored. It leaves out their names, so that the bot can move to another machine.
func (r Ref) HashWith(further []string) (string, error) {
	own, err := r.Hash()
	if err != nil || len(further) == 0 {
		return own, err
	}
	all := sha256.New()
	for _, name := range further {
		one := sha256.New()
		if err := hashFile(one, name); err != nil {
			return "", err
		}
		all.Write(one.Sum(nil))
	}
	return own + "+" + hex.EncodeToString(all.Sum(nil)), nil
}

// SplitHash returns the two parts of what HashWith gives.
func SplitHash(hash string) (own, further string) {
	own, further, _ = strings.Cut(hash, "+")
	return own, further
}

func hashFile(hash io.Writer, name string) error {
	err := copyFile(hash, name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", name, err)
	}
	return nil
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
