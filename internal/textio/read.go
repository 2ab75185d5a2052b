// Package textio reads text as people save and type it, and writes files so that nothing is lost.
package textio

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns r as UTF-8 without a byte-order mark. It recognises UTF-16 by its mark, or by a zero in the first
// two bytes. It waits for no more than the first character, so it suits a pipe that is answered line by line.
func Decode(r io.Reader) io.Reader { return &decoder{source: bufio.NewReader(r)} }

type decoder struct {
	source  *bufio.Reader
	decoded io.Reader
}

func (d *decoder) Read(p []byte) (int, error) {
	if d.decoded == nil {
		d.decoded = sniff(d.source)
	}
	return d.decoded.Read(p)
}

func sniff(r *bufio.Reader) io.Reader {
	utf16 := func(order unicode.Endianness) io.Reader {
		return transform.NewReader(r, unicode.UTF16(order, unicode.UseBOM).NewDecoder())
	}
	head, _ := r.Peek(2)
	switch {
	case len(head) < 2:
	case head[0] == 0xff && head[1] == 0xfe, head[0] != 0 && head[1] == 0:
		return utf16(unicode.LittleEndian)
	case head[0] == 0xfe && head[1] == 0xff, head[0] == 0 && head[1] != 0:
		return utf16(unicode.BigEndian)
	case head[0] == 0xef:
		if mark, _ := r.Peek(3); string(mark) == "\ufeff" {
			_, _ = r.Discard(len(mark))
		}
	}
	return r
}

// Open opens a text file for streaming, decoded as by Decode. The name "-" stands for standard input.
func Open(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(Decode(os.Stdin)), nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, cause(err))
	}
	if info, err := file.Stat(); err == nil && info.IsDir() {
		_ = file.Close()
		return nil, fmt.Errorf("cannot read %s: it is a folder, not a file", name)
	}
	return struct {
		io.Reader
		io.Closer
	}{Decode(file), file}, nil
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
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), nil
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
