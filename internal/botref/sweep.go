package botref

import (
	"fmt"
	"slices"
	"strings"
)

// Combinations returns a bot's text once for each combination of its values, where a parameter has several: A|B|C.
// Any other text, even one that does not parse, comes back alone.
func Combinations(text string, most int) ([]string, error) {
	ref, err := Parse(text)
	if err != nil || !strings.Contains(ref.ParamText(), "|") {
		return []string{text}, nil
	}
	refs := []Ref{ref}
	for _, a := range ref.Params {
		values := strings.Split(a.Value, "|")
		if len(refs)*len(values) > most {
			return nil, fmt.Errorf("bot %s has over %d combinations: give fewer values, or search them with tune", text, most)
		}
		var more []Ref
		for _, ref := range refs {
			for _, value := range values {
				more = append(more, ref.With([]Assignment{{a.Name, strings.TrimSpace(value)}}))
			}
		}
		refs = more
	}
	var texts []string
	for _, ref := range refs {
		if !slices.Contains(texts, ref.Text) {
			texts = append(texts, ref.Text)
		}
	}
	return texts, nil
}
