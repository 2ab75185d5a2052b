package textio

import (
	"fmt"
	"slices"
	"strings"
)

var labels = strings.Fields(`id name title label kind note notes comment comments remarks description source tags meta metadata
	checked expected author player opponent game seed turn index number date time timestamp`)

// IsLabel reports whether a key in lower case only describes its record, so that a reader may pass over it. Any other
// key that a reader does not know could have been meant to change the answer.
func IsLabel(key string) bool { return strings.HasPrefix(key, "_") || slices.Contains(labels, key) }

// UnknownKey returns the error for a key that is neither known nor a label.
func UnknownKey(what, key string, known []string) error {
	return fmt.Errorf("%s has no key %s: it takes %s; start a key with _ to have it ignored", what, Quote(key), strings.Join(known, ", "))
}
