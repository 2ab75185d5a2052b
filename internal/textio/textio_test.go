package textio

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestParseCount(t *testing.T) {
	for text, want := range map[string]uint64{
		"1000000": 1e6, "1_000_000": 1e6, "1,000,000": 1e6, "1e6": 1e6, "1M": 1e6, " 1m ": 1e6, "1.5k": 1500, "010": 10,
		"10000M": 1e10, "2B": 2e9, "1T": 1e12, "0": 0, "18446744073709551615": 1<<64 - 1,
	} {
		if got, err := ParseCount(text); err != nil || got != want {
			t.Errorf("%q: got %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "-1", "1.5", "1,5", "1e-3", "0x10", "1__0", "M", "1e99", "18446744073709551616", "NaN"} {
		if got, err := ParseCount(text); err == nil {
			t.Errorf("%q was read as %d", text, got)
		}
	}
}

func FuzzParseCount(f *testing.F) {
	f.Add("1_0.5e2k")
	f.Fuzz(func(t *testing.T, text string) {
		n, err := ParseCount(text)
		if plain, plainErr := strconv.ParseUint(text, 10, 64); plainErr == nil && len(text) <= 64 && (err != nil || n != plain) {
			t.Fatalf("%q: got %d, %v", text, n, err)
		}
		if again, _ := ParseCount(Grouped(n)); again != n {
			t.Fatalf("%d is read back as %d", n, again)
		}
	})
}

func TestReadFileTakesTextAsPeopleSaveIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	for _, saved := range []string{
		"a\n↑", "\ufeffa\r\n↑", "a\r↑", "\xff\xfea\x00\n\x00\x91\x21", "\xfe\xff\x00a\x00\n\x21\x91",
	} {
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadFile(path, 6); err != nil || string(got) != "a\n↑" {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
	if _, err := ReadFile(path, 4); err == nil || !strings.Contains(err.Error(), "limit of 4 bytes") {
		t.Errorf("past the limit: %v", err)
	}
	if _, err := ReadFile(t.TempDir(), 4); err == nil || !strings.Contains(err.Error(), "folder") {
		t.Errorf("a folder: %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("\xff\xfea\x00")
	f.Add("\ufeffplain")
	f.Fuzz(func(t *testing.T, saved string) {
		got, err := io.ReadAll(Decode(strings.NewReader(saved)))
		if utf8.ValidString(saved) && !strings.Contains(saved, "\x00") && (err != nil || string(got) != strings.TrimPrefix(saved, "\ufeff")) {
			t.Fatalf("%q: got %q, %v", saved, got, err)
		}
	})
}

func TestAFailedWriteLosesNothing(t *testing.T) {
	dir := t.TempDir()
	path, broken := filepath.Join(dir, "f"), errors.New("broken")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	err := WriteFile(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return broken
	})
	checkErr := CheckWritable(path)
	kept, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(dir); !errors.Is(err, broken) || checkErr != nil || string(kept) != "old" || len(files) != 1 {
		t.Errorf("%v, %v: %d files, and %d bytes in ours", err, checkErr, len(files), len(kept))
	}
	for _, bad := range []string{dir, filepath.Join(dir, "missing", "f")} {
		if err := CheckWritable(bad); err == nil || !strings.Contains(err.Error(), bad) {
			t.Errorf("%s: %v", bad, err)
		}
	}
}

func TestInputCannotSteerATerminalOrAShell(t *testing.T) {
	if got := Printable("a\x1b[2J\r\u202e↑\n"); got != `a\x1b[2J\r\u202e↑`+"\n" {
		t.Errorf("Printable gives %q", got)
	}
	if got := ShellWord("bot.py") + " " + ShellWord("it's $x*"); got != `bot.py 'it'\''s $x*'` {
		t.Errorf("ShellWord gives %s", got)
	}
}
