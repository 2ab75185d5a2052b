package source

import (
	"bytes"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/playout/playout/internal/extern/wasm"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/sim"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{"words": strings.Fields}).ParseFS(templateFiles, "templates/*"))

// Records are the layouts that a header is made for.
type Records struct {
	Game                string
	Observation, Action *sim.Layout
}

// A RecordsFunc returns the records of a game's plain or full view.
type RecordsFunc func(full bool) Records

// RecordsOf fails for a game that has no flat view.
func RecordsOf[O, A any](game *sim.Game[O, A]) (RecordsFunc, error) {
	if game.View == nil {
		return nil, fmt.Errorf("%s has no flat view, which a bot in WebAssembly needs: a game in Go declares one as its View", game.Name)
	}
	return func(full bool) Records {
		view := game.View(full)
		return Records{game.Name, &view.Observation, &view.Action}
	}, nil
}

// minRoomyRows is how many rows Roomy gives each list.
const minRoomyRows = 256

// Roomy gives the lists of an observation more room than these settings need, so that a module plays under others too.
func (records RecordsFunc) Roomy(full bool) Records {
	r, roomy := records(full), &sim.Layout{}
	for _, f := range r.Observation.Fields {
		if f.Count != "" && f.Rows == nil {
			f.Shape = append([]int{max(f.Shape[0], minRoomyRows)}, f.Shape[1:]...)
		}
		roomy.Add(f)
	}
	r.Observation = roomy
	return r
}

// A declaration is what the templates see: records in the names and types of one language.
type declaration struct {
	Game, Language, Program string
	Observation, Action     structure
	Constants               [][]constant // a group for each field that names its values or rows
}

type structure struct {
	Description string
	Fields      []member
}

type member struct {
	Name, Type, Doc string
	Notes           []string // on its constants
	Sides           string   // C puts these after the name
	Row             string   // for a list, the type of an item
	Count           string   // and the member that counts them
	// Min and Choices give the values of a single number that has few, for a starter to choose from.
	Min, Choices int
	IsBool       bool
}

type constant struct {
	Name, Type string
	Value      int
}

// Header returns the code through which a bot in this language sees a game.
func (l *Language) Header(records Records) []byte {
	return l.format(l.render("header"+l.Extension, records))
}

// Starter returns a bot to start from, and under it a list of the fields. Without a game's own, it is one that acts
// at random.
func (l *Language) Starter(own []byte, records Records) []byte {
	if own == nil {
		own = l.render("starter"+l.Extension, records)
	}
	// A game's starter in Go has this line, so that Go does not take it for a package.
	own = bytes.TrimPrefix(own, []byte("//go:build ignore\n\n"))
	return l.format(slices.Concat(own, l.render("fields", records)))
}

func (l *Language) render(name string, records Records) []byte {
	d := declaration{Game: oneLine(records.Game), Language: l.Name, Program: program.Name}
	taken := map[string]bool{}
	d.Observation = l.declare(records.Observation, &d, taken)
	d.Action = l.declare(records.Action, &d, taken)
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, name+".tmpl", d); err != nil {
		panic(err) // the templates are fixed
	}
	return []byte(text.String())
}

func (l *Language) declare(layout *sim.Layout, d *declaration, taken map[string]bool) structure {
	s, names := structure{Description: wasm.Describe(layout)}, map[string]string{}
	for _, f := range layout.Fields {
		m := member{Name: l.memberName(f.Name), Doc: oneLine(f.Doc), Count: names[f.Count], IsBool: f.Type == sim.Bool}
		for slices.Contains(l.keywords, m.Name) || slices.ContainsFunc(s.Fields, func(other member) bool { return other.Name == m.Name }) {
			m.Name += "_"
		}
		names[f.Name] = m.Name
		element := l.types[f.Type]
		if m.Type, m.Sides = l.array(element, f.Shape); f.Count != "" {
			m.Row, _ = l.array(element, f.Shape[1:])
			m.Doc += "; the first " + m.Count + " are in use"
		}
		counts := slices.ContainsFunc(layout.Fields, func(other sim.Field) bool { return other.Count == f.Name })
		if len(f.Shape) == 0 && !counts && f.Max-f.Min < 1<<15 && f.Type != sim.Float32 && f.Type != sim.Float64 {
			m.Min, m.Choices = int(f.Min), int(f.Max-f.Min)+1
		}
		for _, group := range []struct {
			words     []string
			kind, doc string
		}{{f.Values, element, "one of"}, {f.Rows, l.indexType, "indexed by"}} {
			if constants := l.constants(f.Name, group.words, group.kind, taken); constants != nil {
				d.Constants = append(d.Constants, constants)
			}
			if len(group.words) > 0 {
				m.Notes = append(m.Notes, group.doc+" "+l.listConstants(f.Name, group.words))
			}
		}
		s.Fields = append(s.Fields, m)
	}
	return s
}

// constants leaves out a name that is taken, as that of a second ship of one name is.
func (l *Language) constants(field string, words []string, kind string, taken map[string]bool) (constants []constant) {
	for value, word := range words {
		if name := l.constantName(field, word); !taken[name] && !slices.Contains(l.keywords, name) {
			constants, taken[name] = append(constants, constant{name, kind, value}), true
		}
	}
	return constants
}

func (l *Language) listConstants(field string, words []string) string {
	names := make([]string, len(words))
	for i, word := range words {
		names[i] = l.constantName(field, word)
	}
	return strings.Join(names, ", ")
}

var nameWord = regexp.MustCompile(`[A-Za-z0-9]+`)

func upperSnakeCase(field, word string) string {
	return strings.ToUpper(field + "_" + strings.Join(nameWord.FindAllString(word, -1), "_"))
}

// camelCase keeps a short word in capitals, such as PVP, as it is.
func camelCase(text string) string {
	words := nameWord.FindAllString(text, -1)
	for i, word := range words {
		if len(word) > 3 || len(words) > 2 {
			word = strings.ToLower(word)
		}
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// oneLine makes text safe in a line comment, which in C a last backslash would continue.
func oneLine(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " "), `\ `)
}
