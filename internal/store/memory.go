package store

import (
	"encoding/json"

	"github.com/playout/playout/internal/registry"
)

// A Memory keeps what bots have said of themselves under one spec's settings and limits. It is an extern.Memory.
type Memory struct {
	file  *gameFile
	terms key
}

// Memory returns the memory for a spec. All are in the file of the zero key.
func (s *Store) Memory(spec registry.Spec) (Memory, error) {
	file, err := s.file(key{})
	spec.Bots, spec.Seed = nil, 0
	return Memory{file, keyOf(spec)}, err
}

// Recall reads a value that an earlier command has kept.
func (m Memory) Recall(about, value any) bool {
	return json.Unmarshal(m.file.notes[keyOf(m.terms, about)], value) == nil
}

// Remember keeps a value if it can. One that is lost is only found out again.
func (m Memory) Remember(about, value any) {
	if text, err := json.Marshal(value); err == nil && len(text) < fullBody {
		_ = m.file.add(append(newRecord(nil, noteKind, keyOf(m.terms, about)), text...))
	}
}
