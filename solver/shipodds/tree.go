package shipodds

import (
	"sync"
	"sync/atomic"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

// A tree remembers the shot that a deterministic shooter chose after each history of answers.
//
//  1. A shooter follows the answers down from the root, and takes a node's shot without counting.
//  2. Where the tree ends, it works the shot out and adds a node, unless the tree is full.
//  3. A node holds only what any shooter would work out, so the content changes how fast a game goes and nothing else.
//
// Workers share it without a lock.
type tree struct {
	nodes []node // node 0 stands for none, and the child of node 1 is the opening shot
	used  atomic.Uint32
}

// A node is written once, before the compare-and-swap that puts it at the head of its parent's list.
type node struct {
	children atomic.Uint32
	sibling  uint32
	answer   uint16 // to the parent's shot
	shot     battleship.Cell
}

const (
	treeNodes = 1 << 23 // 96 MiB, of which the system provides only the part in use
	treeRoot  = 1
)

func newTree(nodes int) *tree {
	t := &tree{nodes: make([]node, nodes)}
	t.used.Store(treeRoot)
	return t
}

func (t *tree) child(parent uint32, answer uint16) uint32 {
	at := t.nodes[parent].children.Load()
	for at != 0 && t.nodes[at].answer != answer {
		at = t.nodes[at].sibling
	}
	return at
}

// insert returns the node for an answer, or 0 if there is no room for it.
func (t *tree) insert(parent uint32, answer uint16, shot battleship.Cell) uint32 {
	if int(t.used.Load()) >= len(t.nodes) {
		return 0
	}
	at := t.used.Add(1)
	if int(at) >= len(t.nodes) {
		return 0
	}
	n, head := &t.nodes[at], &t.nodes[parent].children
	n.answer, n.shot = answer, shot
	for {
		n.sibling = head.Load()
		if rival := t.child(parent, answer); rival != 0 {
			return rival
		}
		if head.CompareAndSwap(n.sibling, at) {
			return at
		}
	}
}

// A treeShooter asks choose only about the positions that its tree does not hold.
type treeShooter struct {
	evidence *evidence
	choose   chooser
	tree     *tree

	parent, current uint32 // parent is 0 once the game has left the tree
	answer          uint16
}

// sharingTree returns a maker of shooters that have one tree in common.
func sharingTree(rules battleship.Rules, nodes int, newChooser func(*evidence) chooser) func() battleship.Shooter {
	shared := sync.OnceValue(func() *tree { return newTree(nodes) })
	return func() battleship.Shooter {
		c := newEvidence(&rules)
		if rules.Salvo { // few histories of volleys come twice
			return &volleyShooter{evidence: c, choose: newChooser(c)}
		}
		return &treeShooter{evidence: c, choose: newChooser(c), tree: shared()}
	}
}

func (s *treeShooter) Reset(*rng.Stream) {
	s.evidence.reset()
	s.parent, s.current, s.answer = treeRoot, 0, 0
}

func (s *treeShooter) Aim() battleship.Cell {
	// With fewer ships afloat, a position is cheap to work out and seldom comes again.
	const minAfloat = 3
	if s.parent == 0 || len(s.evidence.afloat)-len(s.evidence.unnamedSinks) < minAfloat {
		shot, _ := s.choose()
		return shot
	}
	if s.current = s.tree.child(s.parent, s.answer); s.current != 0 {
		return s.tree.nodes[s.current].shot
	}
	shot, _ := s.choose()
	s.current = s.tree.insert(s.parent, s.answer, shot)
	return shot
}

func (s *treeShooter) Learn(shot battleship.Shot) {
	s.evidence.learn(shot)
	if s.parent, s.current = s.current, 0; s.tree.nodes[s.parent].shot != shot.Cell {
		s.parent = 0
	}
	s.answer = uint16(shot.Result) | uint16(shot.Naming)<<2
	if len(s.evidence.namedHits) > 0 {
		s.answer |= uint16(shot.Ship) << 8
	} else if shot.Result == battleship.Sunk { // ships of one size are alike to a shooter
		s.answer |= uint16(s.evidence.rules.Fleet[shot.Ship].Size) << 8
	}
}
