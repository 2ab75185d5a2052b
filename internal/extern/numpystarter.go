package extern

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/template"

	"github.com/playout/playout/sim"
)

// NumpyStarter returns a numpy bot that lists the fields of a game's flat view, and plays at random.
func NumpyStarter[O, A any](game *sim.Game[O, A]) ([]byte, error) {
	if game.View == nil {
		return nil, fmt.Errorf("a numpy bot needs the flat view, which %s does not declare", game.Name)
	}
	view := game.View(false)
	values := map[string]any{"Game": game.Name, "Observation": view.Observation, "Action": view.Action}
	if view.Discrete != nil {
		values["Discrete"] = fmt.Sprintf("from 0 to %d. %s", view.Discrete.Count-1, view.Discrete.Doc)
		values["Count"], values["Masked"] = view.Discrete.Count, view.Discrete.Mask != nil
	}
	const name = "numpy_starter.py.tmpl"
	page, err := template.New(name).Funcs(template.FuncMap{"wrap": wrap, "describe": describe, "random": randomValues}).
		ParseFS(pythonFiles, "python/"+name)
	if err != nil {
		return nil, err
	}
	var source bytes.Buffer
	err = page.Execute(&source, values)
	return source.Bytes(), err
}

func sides(f sim.Field) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(f.Shape), "[]"), " ", ", ")
}

// describe writes a field for a docstring.
func describe(f sim.Field) string {
	text := f.Name + ": " + string(f.Type)
	if len(f.Shape) > 0 {
		text += "[" + sides(f) + "]"
	}
	if f.Count != "" {
		text += ", of which " + f.Count + " are in use"
	}
	text += "; " + f.Doc
	for _, named := range []struct {
		what  string
		names []string
	}{{"Rows", f.Rows}, {"Values", f.Values}} {
		separator := ". " + named.what + ": "
		for i, name := range named.names {
			text, separator = text+separator+strconv.Itoa(i)+" "+name, ", "
		}
	}
	return strings.NewReplacer(`\`, `\\`, `"`, "'").Replace(text)
}

// randomValues returns code for values within a field's bounds, or for the one nearest to 0 where those are wide.
func randomValues(f sim.Field) string {
	const maxSpan = 1000
	switch span := f.Max - f.Min; {
	case span > maxSpan:
		return fmt.Sprint(min(max(0, f.Min), f.Max))
	case f.Type == sim.Float32 || f.Type == sim.Float64:
		return fmt.Sprintf("%v + games.random(%s) * %v", f.Min, sides(f), span)
	default:
		return fmt.Sprintf("%v + (games.random(%s) * %v).astype(int)", math.Ceil(f.Min), sides(f), math.Floor(span)+1)
	}
}

func wrap(width int, text string) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
