// Package shiprole reads the variables of the Battleships role for Ansible, and gives the role's damage report.
package shiprole

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/playout/playout/internal/textio"
)

// The limits of the reader.
const (
	MaxBytes  = 4 << 20
	mostSteps = 1_000_000 // through tasks and merged mappings, which aliases can multiply
	mostDepth = 32
	mostFiles = 64
)

// A value is a YAML node, with where it came from.
type value struct {
	*yaml.Node
	source string
}

func (v value) at(node *yaml.Node) value {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return value{node, v.source}
}

func (v value) place() string {
	if v.Line == 0 {
		return v.source
	}
	return fmt.Sprintf("%s, line %d", v.source, v.Line)
}

func (v value) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", v.place(), fmt.Errorf(format, args...))
}

func (v value) empty() bool { return v.Node == nil || v.Tag == "!!null" }

// items returns the elements of a list, or none for anything else.
func (v value) items() (items []value) {
	if v.Node != nil && v.Kind == yaml.SequenceNode {
		for _, node := range v.Content {
			items = append(items, v.at(node))
		}
	}
	return items
}

// Vars are variables gathered from files and extra variables. Later ones replace earlier ones.
type Vars struct {
	values       map[string]value
	sources      []string
	steps, files int
}

// entries returns the keys of a mapping in lower case, with merged mappings included, or none for anything else.
func (vs *Vars) entries(v value) map[string]value {
	all := map[string]value{}
	vs.merge(all, v, 0)
	return all
}

func (vs *Vars) merge(all map[string]value, v value, depth int) {
	if vs.steps++; v.Node == nil || v.Kind != yaml.MappingNode || depth > mostDepth || vs.steps > mostSteps {
		return
	}
	vs.steps += len(v.Content)
	for pair := range slices.Chunk(v.Content, 2) {
		if merged := v.at(pair[1]); pair[0].Tag == "!!merge" {
			for _, base := range slices.Backward(append(merged.items(), merged)) {
				vs.merge(all, base, depth+1)
			}
		}
	}
	for pair := range slices.Chunk(v.Content, 2) {
		all[strings.ToLower(strings.TrimSpace(pair[0].Value))] = v.at(pair[1])
	}
}

func (vs *Vars) define(v value) {
	if vs.values == nil {
		vs.values = map[string]value{}
	}
	vs.merge(vs.values, v, 0)
}

// ReadFile adds the variables of a variables file or a playbook.
func (vs *Vars) ReadFile(name string) error {
	if vs.files++; vs.files > mostFiles {
		return fmt.Errorf("%s: more than %d files of variables", name, mostFiles)
	}
	text, err := textio.ReadFile(name, MaxBytes)
	if err != nil {
		return err
	}
	return vs.Read(name, text)
}

// Read is ReadFile for a file's content.
func (vs *Vars) Read(name string, text []byte) error {
	vs.sources = append(vs.sources, name)
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s is not valid YAML: %s%s", name, strings.TrimPrefix(err.Error(), "yaml: "), likelyCause(text))
		}
		switch top := (value{source: name}).at(document.Content[0]); {
		case top.Kind == yaml.MappingNode:
			vs.define(top)
		case top.Kind == yaml.SequenceNode:
			if err := vs.playbook(top); err != nil {
				return err
			}
		case !top.empty():
			return top.errorf("expected variables, such as ships and shots, or a playbook")
		}
		if vs.steps > mostSteps {
			return fmt.Errorf("%s expands to more than %s items", name, textio.Grouped(mostSteps))
		}
	}
}

// likelyCause names what pasting tends to put in a file, and the parser does not explain.
func likelyCause(text []byte) string {
	switch {
	case bytes.Contains(text, []byte("```")):
		return "; remove the ``` lines"
	case bytes.Contains(text, []byte("\n\t")):
		return "; indent with spaces, not tabs"
	case bytes.ContainsRune(text, '\u00a0'):
		return "; replace the no-break spaces with plain ones"
	}
	return ""
}

// playbook refuses plays that disagree, since each would be a different game.
func (vs *Vars) playbook(plays value) error {
	setBy := map[string]value{}
	for _, play := range plays.items() {
		before := []value{vs.values["ships"], vs.values["shots"]}
		if err := vs.play(vs.entries(play), filepath.Dir(plays.source)); err != nil {
			return err
		}
		for i, name := range []string{"ships", "shots"} {
			now := vs.values[name]
			if earlier, again := setBy[name]; again && now != before[i] {
				return now.errorf("a second play sets %s, after %s: keep one game in a playbook", name, earlier.place())
			} else if now != before[i] {
				setBy[name] = now
			}
		}
	}
	return nil
}

// play takes variables in Ansible's order of precedence, lowest first.
func (vs *Vars) play(play map[string]value, folder string) error {
	for _, vars := range append(play["vars"].items(), play["vars"]) {
		vs.define(vars)
	}
	files := play["vars_files"]
	for _, file := range append(files.items(), files) {
		if file.empty() || file.Kind != yaml.ScalarNode {
			continue
		}
		name := strings.NewReplacer("{{ playbook_dir }}", ".", "{{playbook_dir}}", ".").Replace(file.Value)
		if !filepath.IsAbs(name) {
			name = filepath.Join(folder, name)
		}
		if err := vs.ReadFile(name); err != nil {
			return file.errorf("%w", err)
		}
	}
	var facts, parameters []value
	for _, role := range play["roles"].items() {
		vs.define(vs.entries(role)["vars"])
		parameters = append(parameters, role)
	}
	var walk func(tasks value, depth int)
	walk = func(tasks value, depth int) {
		for _, item := range tasks.items() {
			if depth > mostDepth || vs.steps > mostSteps {
				return
			}
			task := vs.entries(item)
			module := func(name string) value {
				if v, ok := task[name]; ok {
					return v
				}
				return task["ansible.builtin."+name]
			}
			if module("include_role").Node != nil {
				parameters = append(parameters, task["vars"])
			} else if module("import_role").Node != nil || task["block"].Node != nil {
				vs.define(task["vars"])
			}
			facts = append(facts, module("set_fact"))
			walk(task["block"], depth+1)
		}
	}
	for _, section := range []string{"pre_tasks", "tasks", "post_tasks"} {
		walk(play[section], 0)
	}
	for _, vars := range append(facts, parameters...) {
		vs.define(vars)
	}
	return nil
}

var assignment = regexp.MustCompile(`^\s*(\w+)=("[^"]*"|'[^']*'|\[[^\]]*\]|\S*)`)

// Extra adds what Ansible's -e takes: @FILE, a JSON or YAML mapping, or key=value pairs.
func (vs *Vars) Extra(text string) error {
	const source = "-e"
	text = strings.TrimSpace(text)
	if file, ok := strings.CutPrefix(text, "@"); ok {
		return vs.ReadFile(file)
	}
	if strings.HasPrefix(text, "{") {
		return vs.Read(source, []byte(text))
	}
	for text != "" {
		match := assignment.FindStringSubmatch(text)
		if match == nil {
			return fmt.Errorf(`-e: cannot read %s: write key=value, '{"shots": ["a1"]}' or @FILE`, textio.Quote(text))
		}
		content := strings.Trim(match[2], `"'`)
		node := &yaml.Node{Kind: yaml.ScalarNode, Value: content}
		if strings.HasPrefix(content, "[") {
			var document yaml.Node
			if err := yaml.Unmarshal([]byte(content), &document); err != nil {
				return fmt.Errorf("-e: %s is not a list", textio.Quote(content))
			}
			node = document.Content[0]
		}
		vs.define(value{&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Value: match[1]}, node}}, source})
		text = text[len(match[0]):]
	}
	return nil
}

var reference = regexp.MustCompile(`^\s*\{\{\s*(\w+)\s*\}\}\s*$`)

// resolve follows "{{ name }}" to that variable. No other template is evaluated.
func (vs *Vars) resolve(v value) (value, error) {
	for range mostDepth {
		if v.Node == nil || v.Kind != yaml.ScalarNode || !strings.Contains(v.Value, "{{") {
			return v, nil
		}
		match := reference.FindStringSubmatch(v.Value)
		if match == nil {
			return v, v.errorf("%s is a template, which is not evaluated here: write its value", textio.Quote(v.Value))
		}
		next, ok := vs.values[strings.ToLower(match[1])]
		if !ok {
			return v, v.errorf("%s is not defined: give it with -e", match[1])
		}
		v = next
	}
	return v, v.errorf("the variable refers to itself")
}
