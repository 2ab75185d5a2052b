// Package ansible reads the variables of the Battleships role for Ansible, and gives the role's damage report.
package ansible

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/playout/playout/internal/textio"
)

// The limits of the reader.
const (
	maxBytes = 4 << 20      // in a line of JSON, or in all other files together
	maxText  = 4 * maxBytes // with every alias and reference written out
	maxDepth = 32
	maxFiles = 64
	maxRoles = 1000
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

// oneOrMore returns the elements of a list, or anything else alone.
func (v value) oneOrMore() []value {
	if v.empty() || v.Kind == yaml.SequenceNode {
		return v.items()
	}
	return []value{v}
}

// Vars are variables gathered from files and extra variables. Later ones replace earlier ones.
type Vars struct {
	values  map[string]value
	sources []string
	used    usage

	progress *progress // while a playbook is read
}

// usage is what counts against the limits.
type usage struct{ files, bytes, text, roles int }

var errExpands = fmt.Errorf("its aliases and references expand to more than %s bytes", textio.Grouped(maxText))

// writtenOut returns a node's size with its aliases written out, as far as just past maxText. It remembers anchors.
func writtenOut(node *yaml.Node, anchors map[*yaml.Node]int) int {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if size, known := anchors[node]; known {
		return size
	} else if node.Anchor != "" {
		anchors[node] = maxText + 1 // for an alias inside its own anchor
	}
	const perNode = 3 // which lets the densest file without aliases pass
	size := perNode + len(node.Value)
	for _, child := range node.Content {
		size = min(size+writtenOut(child, anchors), maxText+1)
	}
	if node.Anchor != "" {
		anchors[node] = size
	}
	return size
}

// entries returns the keys of a mapping in lower case, with merged mappings included, or none for anything else.
func (v value) entries() map[string]value {
	all := map[string]value{}
	v.mergeInto(all)
	return all
}

func (v value) mergeInto(all map[string]value) {
	if v.Node == nil || v.Kind != yaml.MappingNode {
		return
	}
	for pair := range slices.Chunk(v.Content, 2) {
		if merged := v.at(pair[1]); pair[0].Tag == "!!merge" {
			for _, base := range slices.Backward(append(merged.items(), merged)) {
				base.mergeInto(all)
			}
		}
	}
	for pair := range slices.Chunk(v.Content, 2) {
		all[strings.ToLower(strings.TrimSpace(pair[0].Value))] = v.at(pair[1])
	}
}

func (vs *Vars) define(mappings ...value) {
	if vs.values == nil {
		vs.values = map[string]value{}
	}
	for _, v := range mappings {
		v.mergeInto(vs.values)
	}
}

var errManyFiles = fmt.Errorf("more than %d files of variables are read; does one include itself?", maxFiles)

// ReadFile adds the variables of a variables file or a playbook.
func (vs *Vars) ReadFile(name string) error {
	if vs.used.files++; vs.used.files > maxFiles {
		return fmt.Errorf("%s: %w", name, errManyFiles)
	}
	text, err := textio.ReadFile(name, maxBytes)
	if err != nil {
		return err
	}
	return vs.Read(name, text)
}

// Read is ReadFile for a file's content.
func (vs *Vars) Read(name string, text []byte) error {
	if vs.used.bytes += len(text); vs.used.bytes > maxBytes {
		return fmt.Errorf("%s: the files of variables are larger than the limit of %s bytes in all", name, textio.Grouped(maxBytes))
	}
	vs.sources = append(vs.sources, name)
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s is not valid YAML: %s%s", name, strings.TrimPrefix(err.Error(), "yaml: "), likelyCause(text))
		}
		vs.used.text += writtenOut(&document, map[*yaml.Node]int{})
		switch top := (value{source: name}).at(document.Content[0]); {
		case vs.used.text > maxText:
			return fmt.Errorf("%s: %w", name, errExpands)
		case top.Kind == yaml.MappingNode:
			vs.define(top)
		case top.Kind == yaml.SequenceNode:
			if err := vs.playbook(top); err != nil {
				return err
			}
		case !top.empty():
			return top.errorf("expected variables, such as ships and shots, or a playbook")
		}
	}
}

var tabIndent = regexp.MustCompile(`(?m)^[ -]*\t`)

// likelyCause names what pasting tends to put in a file, and the parser does not explain.
func likelyCause(text []byte) string {
	switch {
	case bytes.Contains(text, []byte("```")):
		return "; remove the ``` lines"
	case tabIndent.Match(text):
		return "; indent with spaces, not tabs"
	case bytes.ContainsRune(text, '\u00a0'):
		return "; replace the no-break spaces with plain ones"
	}
	return ""
}

var assignment = regexp.MustCompile(`^\s*(\w+)=("[^"]*"|'[^']*'|\S*)`)

func mapping(key string, node *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Value: key}, node}}
}

// pairs reads key=value pairs, which stand on one line of their source, as a mapping. A value in brackets is a list.
func pairs(text string, line int) (*yaml.Node, error) {
	all := &yaml.Node{Kind: yaml.MappingNode}
	for text = strings.TrimSpace(text); text != ""; {
		match := assignment.FindStringSubmatchIndex(text)
		if match == nil {
			return nil, fmt.Errorf(`cannot read %s: write key=value, '{"shots": ["a1"]}' or @FILE`, textio.Quote(text))
		}
		start, end := match[4], match[5]
		if strings.HasPrefix(text[start:], "[") {
			end = start + bracketed(text[start:])
		}
		node := &yaml.Node{Kind: yaml.ScalarNode, Value: strings.Trim(text[start:end], `"'`), Line: line}
		if strings.HasPrefix(node.Value, "[") {
			var document yaml.Node
			if yaml.Unmarshal([]byte(node.Value), &document) != nil || writtenOut(&document, map[*yaml.Node]int{}) > 8*len(node.Value) {
				return nil, fmt.Errorf("%s is not a list", textio.Quote(node.Value))
			}
			node = document.Content[0]
		}
		all.Content = append(all.Content, &yaml.Node{Value: text[match[2]:match[3]]}, node)
		text = text[end:]
	}
	return all, nil
}

// bracketed returns the length of the list that starts a text, or of the whole text if the list is never closed.
func bracketed(text string) int {
	depth := 0
	for i, c := range text {
		switch c {
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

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
	node, err := pairs(text, 0)
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	vs.sources = append(vs.sources, source)
	vs.define(value{node, source})
	return nil
}

var reference = regexp.MustCompile(`^\s*\{\{\s*(\w+)\s*\}\}\s*$`)

// resolve follows "{{ name }}" to that variable. No other template is evaluated.
func (vs *Vars) resolve(v value) (value, error) {
	for range maxDepth {
		if v.Node != nil && v.Tag == unknownTag {
			return v, v.errorf("%s: give it with -e", v.Value)
		}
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
		if vs.used.text += writtenOut(next.Node, map[*yaml.Node]int{}); vs.used.text > maxText {
			return v, v.errorf("%w", errExpands)
		}
		v = next
	}
	return v, v.errorf("the variable refers to itself")
}
