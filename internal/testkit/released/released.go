// Package released gives tests what users have from the first release: its examples, its Python package and files that it wrote.
package released

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	_ "embed" // the archive
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// The head of internal/cli/testdata/release-1.txtar says how it was made. A later release adds an archive of its own.
//
//go:embed files-1.tar.gz
var archive []byte

// Files returns a new folder that holds them.
func Files(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := unpack(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func unpack(dir string) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		} else if header.Typeflag == tar.TypeDir {
			continue
		}
		path := filepath.Join(dir, header.Name)
		content, err := io.ReadAll(files)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
	}
}

// CheckFlags wants a program to have all that a file lists, in lines such as "maze gen: --count --width".
func CheckFlags(t *testing.T, root *cobra.Command, file string) {
	t.Helper()
	list, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(list)) {
		path, flags, _ := strings.Cut(line, ":")
		cmd, rest, err := root.Find(strings.Fields(path))
		if err != nil || len(rest) > 0 {
			t.Errorf("the command %q is gone", path)
			continue
		}
		cmd.Flags().AddFlagSet(cmd.InheritedFlags())
		cmd.Flags().AddFlagSet(cmd.PersistentFlags())
		for _, flag := range strings.Fields(flags) {
			if name, long := strings.CutPrefix(flag, "--"); long && cmd.Flags().Lookup(name) == nil || !long && cmd.Flags().ShorthandLookup(flag[1:]) == nil {
				t.Errorf("%q has lost %s", path, flag)
			}
		}
	}
}
