package cli

import (
	"strings"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
)

// choosePaths returns the items that the names select, or all if there are no names. A name selects the item with that
// path, in any letter case, and those below it.
func choosePaths[T any](what string, names []string, items []T, pathOf func(T) string) ([]T, error) {
	if len(names) == 0 {
		return items, nil
	}
	chosen := make([]bool, len(items))
	for _, name := range names {
		prefix, found := strings.ToLower(strings.TrimSuffix(name, "/"))+"/", false
		var paths []string
		for i, item := range items {
			if paths = append(paths, pathOf(item)); strings.HasPrefix(strings.ToLower(paths[i])+"/", prefix) {
				chosen[i], found = true, true
			}
		}
		if !found {
			return nil, cmdkit.Usagef("unknown %s %s: choose from %s", what, textio.Quote(name), strings.Join(paths, ", "))
		}
	}
	var selected []T
	for i, item := range items {
		if chosen[i] {
			selected = append(selected, item)
		}
	}
	return selected, nil
}
