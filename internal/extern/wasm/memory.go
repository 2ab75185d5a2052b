package wasm

import (
	"bytes"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/playout/playout/internal/extern/wasm/meter"
)

// A memory backs an instance: the card table, and from base on the module's own memory.
type memory struct {
	all    []byte // zero from its length up to its capacity
	base   int
	shrink int // if not 0, the length that the next Reallocate gives
	handle api.Memory

	// The records, which move with the memory.
	observation, action []byte
	declared            *declared
}

// Allocate implements experimental.MemoryAllocator.
func (m *memory) Allocate(_, _ uint64) experimental.LinearMemory { return m }

// Reallocate implements experimental.LinearMemory.
func (m *memory) Reallocate(size uint64) []byte {
	switch {
	case m.shrink != 0:
		m.all, m.shrink = m.all[:m.shrink], 0
	case size > uint64(cap(m.all)):
		larger := make([]byte, size, size+uint64(len(m.all))/2)
		copy(larger, m.all)
		m.all = larger
		m.findRecords()
	default:
		m.all = m.all[:size]
	}
	return m.all
}

// Free implements experimental.LinearMemory.
func (m *memory) Free() {}

func (m *memory) own() []byte { return m.all[m.base:] }

func (m *memory) findRecords() {
	if d := m.declared; d != nil {
		m.observation, m.action = m.own()[d.observation.address:][:d.observation.Size], m.own()[d.action.address:][:d.action.Size]
	}
}

// markWritten notes a range that the host writes.
func (m *memory) markWritten(address, size int) {
	for card := address / meter.CardSize; card <= (address+size-1)/meter.CardSize; card++ {
		m.all[card] = 1
	}
}

// restore makes the memory equal to the snapshot that it started from, in size too.
func (m *memory) restore(snapshot []byte) {
	own := m.own()
	cards := m.all[:len(own)/meter.CardSize+1]
	for first := 0; ; {
		clean := bytes.IndexByte(cards[first:], 1)
		if clean < 0 {
			break
		}
		first += clean
		end := first
		for ; end < len(cards) && cards[end] != 0; end++ {
			cards[end] = 0
		}
		from := first * meter.CardSize
		written := own[from:min(end*meter.CardSize+meter.CardOverhang, len(own))]
		if copied := copy(written, snapshot[min(from, len(snapshot)):]); copied < len(written) {
			clear(written[copied:])
		}
		first = end
	}
	if len(own) > len(snapshot) {
		// WebAssembly memory only grows, but wazero takes its bounds from whatever Reallocate returns.
		m.shrink = m.base + len(snapshot)
		m.handle.Grow(1)
	}
}
