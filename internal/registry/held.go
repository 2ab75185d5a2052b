package registry

import (
	"crypto/sha256"
	"fmt"
	"sync"
	"sync/atomic"
)

// Settings hold the text of their files, and each step through JSON copies them several times. So the text of a large
// file stays out: the settings get a Reference in its place, and the process holds what was read from it. That is
// enough for a checkpoint, which is only ever compared with settings that were read anew.

const maxInlineBytes = 1 << 20

var (
	held       sync.Map // by Reference
	inlineOnly atomic.Bool
)

// InlineAll keeps all later settings whole, for a command that sends them to other processes.
func InlineAll() { inlineOnly.Store(true) }

// Reference returns what may stand for a text in settings.
func Reference(text []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(text)) }

// Hold returns what settings are to store for a file's text, from which a value was read: the text, or its Reference.
func Hold(text []byte, value any) (stored string) {
	if len(text) <= maxInlineBytes || inlineOnly.Load() {
		return string(text)
	}
	stored = Reference(text)
	held.Store(stored, value)
	return stored
}

// Held returns the value behind what Hold returned, or nil if that is the text itself. Its callers share the value.
func Held(stored string) any {
	value, _ := held.Load(stored)
	return value
}
