package textio

import (
	"fmt"
	"strings"
	"unicode"
)

// SplitCommand cuts a command into words at spaces. Single or double quotes keep a word together. Nothing is expanded,
// and a backslash is an ordinary character, as Windows paths need.
func SplitCommand(command string) ([]string, error) {
	var (
		words  []string
		word   strings.Builder
		quote  rune
		inWord bool
	)
	for _, r := range command + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, inWord = r, true
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
			inWord = true
		case inWord:
			words, inWord = append(words, word.String()), false
			word.Reset()
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("the command %s has an unclosed quote", Quote(command))
	}
	return words, nil
}
