package bench

import (
	"os"
	"path/filepath"

	"github.com/playout/playout/examples"
)

// withFile calls use with the path of a temporary file that holds the source.
func withFile[T any](name string, source []byte, use func(file string) (T, error)) (none T, _ error) {
	dir, err := os.MkdirTemp("", "playout-bench-")
	if err != nil {
		return none, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, name)
	if err := os.WriteFile(file, source, 0o600); err != nil {
		return none, err
	}
	return use(file)
}

func exampleBot(name string) ([]byte, error) { return examples.Bots.ReadFile("bots/" + name) }
