package botref

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
)

// Files returns the files that the bot's text names.
func (r Ref) Files() []string {
	switch {
	case r.Kind == Command:
		return filesNamedIn(r.Name)
	case r.Kind == File:
		return []string{r.Name}
	case r.Suffix != nil && IsPath(*r.Suffix):
		return []string{*r.Suffix}
	}
	return nil
}

// shellWord matches a word of a command, with the redirection that comes before it, if any.
var shellWord = regexp.MustCompile(`(>\s*)?((?:'[^']*'|"[^"]*"|\\ |[^\s'"<>|&;()=])+)`)

// filesNamedIn returns the words of a command that are files, leaving out those that it redirects output to.
func filesNamedIn(command string) (names []string) {
	unquote := strings.NewReplacer(`'`, "", `"`, "", `\ `, " ")
	for _, match := range shellWord.FindAllStringSubmatch(command, -1) {
		if name := unquote.Replace(match[2]); match[1] == "" && isFile(name) {
			names = append(names, name)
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
		if err := copyFile(hash, name); err != nil {
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err
			}
			return "", fmt.Errorf("cannot read %s: %w", name, err)
		}
	}
	fmt.Fprint(hash, r.ParamText())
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
