package textio

import (
	"fmt"
	"strings"
	"unicode"
)

// SplitCommand cuts a command into words at spaces. Single or double quotes keep a word together. Nothing is expanded,
// and a backslash is an ordinary character, as Windows paths need.
func SplitCommand(command string) (words []string, err error) {
	if !scanWords(command, "", func(word string, _ rune) { words = append(words, word) }) {
		return nil, fmt.Errorf("the command %s has an unclosed quote", Quote(command))
	}
	return words, nil
}

// InputWords returns the words of a shell's command that may name what it reads: all but those that output is
// redirected to. The shell's operators, and the = of a flag, end a word too.
func InputWords(command string) (words []string) {
	scanWords(command, "<>|&;()=", func(word string, operator rune) {
		if operator != '>' {
			words = append(words, word)
		}
	})
	return words
}

// scanWords visits each word with the operator before it, if any, and reports whether every quote was closed. A command
// that has operators is a shell's, so a backslash in it escapes a space.
func scanWords(command, operators string, visit func(word string, operator rune)) (closed bool) {
	var (
		word            []rune
		quote, operator rune
		inWord          bool
	)
	for i, r := range command + " " {
		isOperator := strings.ContainsRune(operators, r)
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, inWord = r, true
		case r == ' ' && operators != "" && i < len(command) && strings.HasSuffix(command[:i], `\`):
			word[len(word)-1] = ' '
		case quote != 0 || !unicode.IsSpace(r) && !isOperator:
			word, inWord = append(word, r), true
		default:
			if inWord {
				visit(string(word), operator)
				word, inWord, operator = word[:0], false, 0
			}
			if isOperator {
				operator = r
			}
		}
	}
	return quote == 0
}
