package botref

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func writeTree(t *testing.T, files map[string]string) {
	t.Helper()
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o777); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEntriesOfAFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no file is executable by its mode")
	}
	t.Chdir(t.TempDir())
	writeTree(t, map[string]string{
		"a.py": "", "B.RS": "", "my tool": "#!/bin/sh", "notes.txt": "marked executable", "_shared.py": "",
		"team/helper.py": "", "team/bot.py": "", "lone/x.rb": "", "native/run": "#!/bin/sh", "unclear/a.py": "", "unclear/b.py": "",
		"pictures/a.png": "", "lib/__init__.py": "", "lib/caves.py": "",
	})
	bots, passedOver, err := Entries(".")
	if want := []string{"B.RS", "a.py", "./lone", "exec:'./my tool'", "./native", "./team", "./unclear"}; err != nil || !slices.Equal(bots, want) {
		t.Errorf("entries %q (%v), want %q", bots, err, want)
	}
	if len(passedOver) != 4 {
		t.Errorf("want notes on _shared.py, lib, notes.txt and pictures: %q", passedOver)
	}
	for text, want := range map[string]Ref{
		"./team@x=1": {Kind: File, Name: "team/bot.py"}, "./lone": {Kind: File, Name: "lone/x.rb"},
		"./native": {Kind: Command, Name: "native/run"}, "team": {Kind: Compiled, Name: "team"},
	} {
		if r, err := Parse(text); err != nil || r.Kind != want.Kind || r.Name != want.Name || r.String() != text {
			t.Errorf("%s: %+v (%v)", text, r, err)
		}
	}
	if _, err := Parse("./unclear"); err == nil || !strings.Contains(err.Error(), "2 files") {
		t.Errorf("a folder with no main file: %v", err)
	}
}

func TestAFolderIsHashedWholeButForItsCredit(t *testing.T) {
	t.Chdir(t.TempDir())
	writeTree(t, map[string]string{"team/bot.py": "# Name: Old\r\n# author:  A\u202e  B \r\nname: str\r\n", "team/data/weights": "1"})
	read := func() (string, Credit) {
		r, _ := Parse("./team")
		hash, err := r.Hash()
		if err != nil {
			t.Fatal(err)
		}
		return hash, r.Credit()
	}
	first, credit := read()
	if credit != (Credit{"Old", "A B"}) {
		t.Errorf("credit %q", credit)
	}
	writeTree(t, map[string]string{"team/entry.txt": "\ufeffname: New", "team/.git/HEAD": "", "team/__pycache__/x": ""})
	if hash, credit := read(); hash != first || credit != (Credit{"New", "A B"}) {
		t.Errorf("hash %s, was %s; credit %q", hash, first, credit)
	}
	writeTree(t, map[string]string{"team/data/weights": "2"})
	if hash, _ := read(); hash == first {
		t.Error("the hash misses a file of the folder")
	}
}

func FuzzCredit(f *testing.F) {
	f.Add("/* name: A */\n// author: \x1b[2J" + strings.Repeat("x", 99))
	f.Fuzz(func(t *testing.T, text string) {
		c := parseCredit(text, false)
		for _, line := range []string{c.Name, c.Author} {
			if !utf8.ValidString(line) || utf8.RuneCountInString(line) > maxCreditLength || strings.ContainsFunc(line, unicode.IsControl) {
				t.Errorf("%q is not one short line", line)
			}
		}
	})
}
