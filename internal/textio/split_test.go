package textio_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/playout/playout/internal/textio"
)

func TestSplitCommand(t *testing.T) {
	got, err := textio.SplitCommand(` "C:\My Tools\gini"  -model a'b c' '' $HOME`)
	if want := []string{`C:\My Tools\gini`, "-model", "ab c", "", "$HOME"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := textio.SplitCommand(`cadical "-q`); err == nil {
		t.Error("an unclosed quote was accepted")
	}
}

func FuzzSplitCommand(f *testing.F) {
	f.Add(`a "b c"`)
	f.Fuzz(func(t *testing.T, word string) {
		textio.InputWords(word)
		if strings.Contains(word, "'") || !utf8.ValidString(word) {
			_, _ = textio.SplitCommand(word)
		} else if got, err := textio.SplitCommand(textio.ShellWord(word)); err != nil || !slices.Equal(got, []string{word}) {
			t.Errorf("%q came back as %q, %v", word, got, err)
		}
	})
}

func TestInputWords(t *testing.T) {
	got := textio.InputWords(`node "my bot.js" --weights=w\ 2.bin<in 2>> log.txt|tee`)
	if want := []string{"node", "my bot.js", "--weights", "w 2.bin", "in", "2", "tee"}; !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
}
