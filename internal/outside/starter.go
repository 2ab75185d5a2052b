package outside

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/playout/playout/internal/program"
)

const module = "github.com/playout/playout"

// Starter returns the files of a small game in "python" or "go", and the commands to try first. A game in Go builds
// against a clone of Playout: the given one, or else the one that this program was built from.
func Starter(language, clone string) (files map[string][]byte, next []string, err error) {
	folder := path.Join("starter", language)
	entries, err := fs.ReadDir(starters, folder)
	if err != nil {
		return nil, nil, err
	}
	files = map[string][]byte{}
	for _, entry := range entries {
		if files[strings.TrimSuffix(entry.Name(), ".tmpl")], err = fs.ReadFile(starters, path.Join(folder, entry.Name())); err != nil {
			return nil, nil, err
		}
	}
	if language == "python" {
		return files, []string{program.Name + " run game.py --bot bot.py --bot random --games 10k", program.Name + " fuzz game.py"}, nil
	}
	next = []string{"go run . run liars --bot counter --bot random", "go run . fuzz liars"}
	err = addModule(files, clone)
	if err != nil && clone == "" {
		files["go.mod"], err = []byte("module liars\n\ngo 1.26.0\n"), nil
		next = append([]string{"go mod edit -replace " + module + "=PATH/TO/playout", "go mod tidy"}, next...)
	}
	return files, next, err
}

// addModule gives the game the clone's own requirements and sums, so that it builds with what is already downloaded.
func addModule(files map[string][]byte, clone string) error {
	if clone == "" {
		_, file, _, _ := runtime.Caller(0)
		clone = filepath.Join(file, "..", "..", "..")
	}
	clone, err := filepath.Abs(clone)
	if err != nil {
		return err
	}
	requirements, modErr := os.ReadFile(filepath.Join(clone, "go.mod"))
	sums, sumErr := os.ReadFile(filepath.Join(clone, "go.sum"))
	requirements, isOurs := bytes.CutPrefix(requirements, []byte("module "+module))
	if errors.Join(modErr, sumErr) != nil || !isOurs {
		return fmt.Errorf("--clone: %s does not hold Playout's go.mod and go.sum", clone)
	}
	files["go.mod"] = fmt.Appendf(nil, "module liars%s\nrequire %s v0.0.0\n\nreplace %[2]s => %q\n", requirements, module, clone)
	files["go.sum"] = sums
	return nil
}
