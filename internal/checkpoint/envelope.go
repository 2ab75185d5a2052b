package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
)

const (
	format = 1
	// maxBytes leaves room for the largest tournament, in each of a game's modes.
	maxBytes = 256 << 20
)

// The envelope's checksum is that of its content without white space.
type envelope struct {
	Format  int             `json:"playout_checkpoint"`
	SHA256  string          `json:"sha256"`
	Content json.RawMessage `json:"content"`
}

// readFile returns nil for a file that is absent or empty.
func readFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case name == "-" || err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file, which a checkpoint must be", name)
	case errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0:
		return nil, nil
	}
	return textio.ReadFile(name, maxBytes)
}

func refused(name string, err error) error {
	return fmt.Errorf("%s %w\nThe file is left as it is. To start afresh, name another or remove it", name, err)
}

func damaged(cause any) error { return fmt.Errorf("is damaged, or is not a checkpoint: %v", cause) }

// unseal decodes a file's content, whose first key tells a search from other jobs. Its errors follow the name of the file.
func unseal(text []byte, v any, firstKey string) error {
	var outer envelope
	var content bytes.Buffer
	switch err := json.Unmarshal(text, &outer); {
	case err != nil:
		return damaged(err)
	case outer.Format < 1:
		return damaged(`it has no "playout_checkpoint" key`)
	case outer.Format != format:
		return fmt.Errorf("is a checkpoint of format %d, but this %s reads format %d", outer.Format, program.Name, format)
	case json.Compact(&content, outer.Content) != nil || checksum(content.Bytes()) != outer.SHA256:
		return damaged("its content does not match its checksum")
	case bytes.HasPrefix(content.Bytes(), []byte(`{"tune":`)) != (firstKey == "tune"):
		return errors.New("is the checkpoint of another command")
	}
	if err := textio.DecodeJSON(content.Bytes(), v); errors.Is(err, textio.ErrUnknownKey) {
		return fmt.Errorf("has the %w: resume it with the release of %s that wrote it", err, program.Name)
	} else if err != nil {
		return damaged(err)
	}
	return nil
}

func writeFile(name string, v any) error {
	text, err := seal(v)
	if err != nil {
		return err
	}
	return textio.WriteBytes(name, text)
}

func seal(v any) ([]byte, error) {
	content, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(envelope{format, checksum(content), content})
	return append(text, '\n'), err
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
