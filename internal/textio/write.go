package textio

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// WriteFile replaces a file with what write produces. The old file stays whole unless all of the new one reached the
// disk. The name "-" stands for standard output; a device or pipe is written in place. An error of write's own is
// returned as it is.
func WriteFile(name string, write func(io.Writer) error) error {
	if name == "-" {
		return buffered(os.Stdout, "standard output", write)
	}
	target := name
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		target = resolved
	}
	old, err := os.Stat(target)
	if err == nil && !old.Mode().IsRegular() {
		file, err := os.OpenFile(target, os.O_WRONLY, 0)
		if err != nil {
			return cannotWrite(name, err)
		}
		defer file.Close()
		return buffered(file, name, write)
	}

	temporary := filepath.Join(filepath.Dir(target), ".playout-"+rand.Text()[:10]+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return cannotWrite(name, err)
	}
	defer os.Remove(temporary)
	defer file.Close()
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	if err := buffered(file, name, write); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return cannotWrite(name, err)
	}
	if err := file.Close(); err != nil {
		return cannotWrite(name, err)
	}
	return cannotWrite(name, os.Rename(temporary, target))
}

// WriteBytes is WriteFile for content that is ready.
func WriteBytes(name string, content []byte) error {
	return WriteFile(name, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// CheckWritable tells, before a long job starts, whether WriteFile could create the file.
func CheckWritable(name string) error {
	if info, err := os.Stat(name); name == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return nil
	}
	probe := errors.New("probe")
	if err := WriteFile(name, func(io.Writer) error { return probe }); !errors.Is(err, probe) {
		return err
	}
	return nil
}

func buffered(file *os.File, name string, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(file, 64<<10)
	err := write(w)
	// The buffer remembers a failed write, so this also names the file when write stopped because of one.
	if flushErr := w.Flush(); flushErr != nil {
		return cannotWrite(name, flushErr)
	}
	return err
}

func cannotWrite(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", name, cause(err))
}
