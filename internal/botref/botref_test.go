package botref

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

var texts = map[string]Ref{
	"hunter":                      {Kind: Compiled, Name: "hunter"},
	"density+edge":                {Kind: Compiled, Name: "density", Suffix: new("edge")},
	"density+me@home.yml@depth=2": {Kind: Compiled, Name: "density", Suffix: new("me@home.yml"), Params: []Assignment{{"depth", "2"}}},
	"a/b+fleet.yml":               {Kind: Compiled, Name: "a/b+fleet.yml"},
	"SCRIPT:walk@a=1":             {Kind: Script, Name: "walk@a=1"},
	`C:\c++\Bot.PY`:               {Kind: File, Name: `C:\c++\Bot.PY`},
	"my.py@risk = 0.2, to=a@b":    {Kind: File, Name: "my.py", Params: []Assignment{{"risk", "0.2"}, {"to", "a@b"}}},
	"EXEC: ./a @x=1":              {Kind: Command, Name: "./a @x=1"},
	"exec@depth=3:node a.js":      {Kind: Command, Name: "node a.js", Params: []Assignment{{"depth", "3"}}},
}

func TestParse(t *testing.T) {
	for text, want := range texts {
		want.Text = text
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{"exec: ": "empty", "a.py@risk=0,5": "with a point", "a@x=1,x=2": "twice", "exec@x:a": "NAME=VALUE"} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAFileUnderTheWholeTextWins(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("bot@v=2.py", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if r, err := Parse("bot@v=2.py"); err != nil || r.Kind != File || r.Params != nil {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestAssign(t *testing.T) {
	declared := []Param{{Name: "risk", Value: 0.4}, {Name: "depth", Value: 2}, {Name: "shy", Value: false}, {Name: "motto", Value: "go"}}
	for text, want := range map[string]string{
		"a@risk=1,shy=True": "risk=1/0.4 depth=2/2 shy=true/false motto=go/go <nil>",
		"a@depth=2.5":       `depth is "2.5", and must be a whole number. Its parameters are risk (a number, 0.4 by default), depth`,
		"a@risk=nan":        "must be a number",
		"a@rsk=1":           `no parameter "rsk"`,
	} {
		r, _ := Parse(text)
		assigned, err := r.Assign(declared)
		got := ""
		for _, p := range assigned {
			got += fmt.Sprintf("%s=%v/%v ", p.Name, p.Value, p.Default)
		}
		if got += fmt.Sprint(err); !strings.Contains(got, want) {
			t.Errorf("%s: %s", text, got)
		}
	}
}

func TestHashCoversTheFilesOfACommand(t *testing.T) {
	t.Chdir(t.TempDir())
	hash := func(file, content string) string {
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		r, _ := Parse(`EXEC:node "my bot.js" --weights=w.bin 2>> log.txt`)
		hash, err := r.Hash()
		if err != nil {
			t.Fatal(err)
		}
		return hash
	}
	hash("w.bin", "1")
	first := hash("my bot.js", "a")
	if first == "" || hash("log.txt", "noise") != first || hash("my bot.js", "b") == first || hash("my bot.js", "a") != first {
		t.Error("the hash should follow the program, and not its log")
	}
	if hash("w.bin", "2") == first {
		t.Error("the hash should follow a file that a flag names")
	}
}

func FuzzParse(f *testing.F) {
	for text := range texts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := Parse(text)
		if err != nil {
			return
		}
		again, err := Parse(first.String())
		if again.Text = text; err != nil || !reflect.DeepEqual(first, again) {
			t.Errorf("%q is %+v, which is written as %q", text, first, first)
		}
	})
}
