// Package textio reads text as people save and type it, and writes files so that nothing is lost.
package textio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns r as UTF-8. A byte-order mark, of UTF-8 or UTF-16, is honoured and dropped. Nothing is returned
// until three bytes or the end have arrived.
func Decode(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// Open opens a text file for streaming, decoded as by Decode. The name "-" stands for standard input.
func Open(name string) (io.ReadCloser, error) {
	file, err := OpenBytes(name)
	if err != nil {
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{Decode(file), file}, nil
}

// OpenBytes is Open without the decoding.
func OpenBytes(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, cause(err))
	}
	if info, err := file.Stat(); err == nil && info.IsDir() {
		_ = file.Close()
		return nil, fmt.Errorf("cannot read %s: it is a folder, not a file", name)
	}
	return file, nil
}

// ReadFile returns a whole text file as UTF-8 with every line ending made "\n". It refuses more than limit bytes.
func ReadFile(name string, limit int) ([]byte, error) {
	file, err := Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, cause(err))
	}
	if len(text) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %s bytes", name, Grouped(uint64(limit)))
	}
	return unifyLineEnds(text), nil
}

// unifyLineEnds works in place, since the text may be large.
func unifyLineEnds(text []byte) []byte {
	unified := text[:0]
	for {
		line, rest, found := bytes.Cut(text, []byte("\r"))
		if unified = append(unified, line...); !found {
			return unified
		}
		unified, text = append(unified, '\n'), bytes.TrimPrefix(rest, []byte("\n"))
	}
}

// cause drops the operation and path from a file error, since our messages name the file themselves.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
