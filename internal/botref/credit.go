package botref

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

// A Credit is how an entry wishes to be shown.
type Credit struct {
	Name   string `json:"name,omitempty"`
	Author string `json:"author,omitempty"`
}

const (
	creditFile      = "entry.txt" // in an entry's own folder
	maxCreditBytes  = 4096        // of a file that are searched
	maxCreditLength = 80
)

var creditLine = regexp.MustCompile(`(?i)^\s*(#+|//+|/\*+|\*)?\s*(name|author)\s*:(.*?)(?:\*/)?\s*$`)

// Credit reads the lines "name: ..." and "author: ..." of the entry's entry.txt, or else of the comments near the top of
// its file. It runs nothing, so an entry that cannot start has its credit too.
func (r Ref) Credit() Credit {
	var listed, commented Credit
	if r.Folder != "" && isFile(filepath.Join(r.Folder, creditFile)) {
		listed = parseCredit(readStart(filepath.Join(r.Folder, creditFile), maxCreditBytes), false)
	}
	if files := r.Files(); r.IsExternal() && files != nil && isFile(files[0]) {
		commented = parseCredit(readStart(files[0], maxCreditBytes), true)
	}
	return Credit{cmp.Or(listed.Name, commented.Name), cmp.Or(listed.Author, commented.Author)}
}

func parseCredit(text string, inComments bool) (c Credit) {
	for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch match := creditLine.FindStringSubmatch(line); {
		case match == nil || inComments && match[1] == "":
		case strings.EqualFold(match[2], "name"):
			c.Name = cmp.Or(c.Name, plainLine(match[3]))
		default:
			c.Author = cmp.Or(c.Author, plainLine(match[3]))
		}
	}
	return c
}

// plainLine drops the characters that could move or reorder the text around a name, and cuts a long one short.
func plainLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.In(r, unicode.White_Space, unicode.Cc, unicode.Bidi_Control) })
	letters := []rune(strings.Join(words, " "))
	if len(letters) > maxCreditLength {
		return string(letters[:maxCreditLength-1]) + "…"
	}
	return string(letters)
}
