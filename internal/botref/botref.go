// Package botref is the one parser of the text that names a bot.
package botref

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// A Kind is the way in which a bot is run.
type Kind int

// The kinds of bot.
const (
	Compiled Kind = iota // NAME or NAME+SUFFIX: a bot that is part of this program
	Script               // script:ITEM,ITEM,...
	File                 // a file with one of the Extensions
	Command              // exec:COMMAND
)

// Extensions are those of the files that are bots.
var Extensions = []string{".py", ".rb", ".wasm", ".c", ".rs", ".go"}

// A Ref is a bot's text, parsed.
type Ref struct {
	Text string // as typed
	Kind Kind
	// Name is what the kind needs: a compiled bot's name, a script's items, a file's path or a command.
	Name   string
	Suffix *string // what follows a + in a compiled bot's name: a word, or a file
	Params []Assignment
	// Folder is set for a bot that is named by a folder of its own. Name is then its main file, or the command that runs that.
	Folder string

	own []string // the files of Folder, with the main one first
}

// firstParam finds the @ at which parameters start. Any other is part of a name.
var firstParam = regexp.MustCompile(`@\s*[\pL_][\pL\pN_-]*\s*=`)

// Parse reads a bot's text. A file that exists under the whole text has no parameters.
func Parse(text string) (Ref, error) {
	r := Ref{Text: text, Name: text}
	head, rest, hasColon := strings.Cut(text, ":")
	kind, params, hasParams := strings.Cut(head, "@")
	switch {
	case hasColon && strings.EqualFold(head, "script"):
		r.Kind, r.Name = Script, rest
		return r, nil
	case hasColon && strings.EqualFold(kind, "exec"):
		if r.Kind, r.Name = Command, strings.TrimSpace(rest); r.Name == "" {
			return r, errors.New("the command is empty: write exec:COMMAND")
		}
	default:
		at := firstParam.FindStringIndex(text)
		if hasParams = at != nil && !isFile(text) && !textio.IsFolder(text); hasParams {
			r.Name, params = text[:at[0]], text[at[0]+1:]
		}
		if strings.ContainsAny(r.Name, `/\`) && textio.IsFolder(r.Name) {
			if err := r.enterFolder(); err != nil {
				return r, err
			}
		} else if slices.Contains(Extensions, r.Extension()) {
			r.Kind = File
		} else if name, suffix, found := strings.Cut(r.Name, "+"); found && !IsPath(name) {
			r.Name, r.Suffix = name, &suffix
		}
	}
	if !hasParams {
		return r, nil
	}
	var err error
	if r.Params, err = parseAssignments(params); err != nil {
		return r, fmt.Errorf("bot %s: %w", text, err)
	}
	return r, nil
}

// ParseAll reads the texts of several bots.
func ParseAll(texts []string) ([]Ref, error) {
	refs := make([]Ref, len(texts))
	for i, text := range texts {
		var err error
		if refs[i], err = Parse(text); err != nil {
			return nil, err
		}
	}
	return refs, nil
}

// String writes the text that parses to the value's parts, whatever Text holds.
func (r Ref) String() string {
	switch {
	case r.Kind == Script:
		return "script:" + r.Name
	case r.Folder != "":
		return r.Folder + r.ParamText()
	case r.Kind == Command:
		return "exec" + r.ParamText() + ":" + r.Name
	case r.Suffix != nil:
		return r.Name + "+" + *r.Suffix + r.ParamText()
	}
	return r.Name + r.ParamText()
}

// Extension returns that of the bot's name, in lower case.
func (r Ref) Extension() string { return strings.ToLower(filepath.Ext(r.Name)) }

// IsExternal reports whether the bot's code is not part of this program.
func (r Ref) IsExternal() bool { return r.Kind == File || r.Kind == Command }

// IsPath reports whether a word is taken for a file: it has an extension or a folder.
func IsPath(word string) bool { return strings.ContainsAny(word, `./\`) }

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}
