package towerplan

import (
	"math/bits"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/warrior"
)

// A slot holds the healthiest node with some key. Node 0, the start, is never entered, and marks a free slot.
type slot struct {
	hash uint32
	node int32
}

// A table finds nodes by key, with linear probing. Keys stay in the nodes, and are compared in full.
type table struct {
	slots []slot
	used  int
}

func (t *table) reset() {
	if t.slots == nil {
		t.slots = make([]slot, 256)
	}
	clear(t.slots)
	t.used = 0
}

// find returns the slot of a state's key. The caller must fill a free one.
func (t *table) find(nodes []node, state *warrior.State) *slot {
	if 2*t.used > len(t.slots) {
		t.grow()
	}
	key := state.Key()
	hash := uint32(rng.Mix(rng.Mix(key[0]^bits.RotateLeft64(key[1], 5)) + key[2]))
	mask := uint32(len(t.slots) - 1)
	for at := hash & mask; ; at = (at + 1) & mask {
		s := &t.slots[at]
		if s.node == 0 {
			s.hash = hash
			t.used++
			return s
		}
		if s.hash == hash && nodes[s.node].state.Key() == key {
			return s
		}
	}
}

func (t *table) grow() {
	old := t.slots
	t.slots = make([]slot, 2*len(old))
	mask := uint32(len(t.slots) - 1)
	for _, s := range old {
		if s.node == 0 {
			continue
		}
		at := s.hash & mask
		for t.slots[at].node != 0 {
			at = (at + 1) & mask
		}
		t.slots[at] = s
	}
}
