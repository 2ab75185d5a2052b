// Package searchtree holds the statistics of a Monte Carlo tree search over information sets. It knows no engine, so one
// tree serves both those in this process and those that are stepped in batches in another.
//
// Each seat has a tree of its own, as in the multiple-observer search of Cowling, Powley and Whitehouse (2012). A node is
// what that seat has seen and done since the root. So no seat's choice depends on what it cannot know, be that a hidden card
// or a rival's choice in the same step, and each outcome of chance that it sees gets a node. Choices follow UCB1.
package searchtree

import (
	"math"
	"math/bits"
	"slices"

	"github.com/playout/playout/rng"
)

// The limits of a search. Past maxNodes or maxArms a tree stops growing, at about 400 MB.
const (
	MaxSimulations = 10_000_000
	// MaxSteps ends a simulation that random play does not end. It then counts as a draw.
	MaxSteps = 10_000
	maxNodes = 1 << 22
	maxArms  = 1 << 23
)

// An arm is one legal action at a node.
type arm struct {
	mean   float64
	width  float64 // 1/√visits
	sum    float64
	visits uint32
}

// A node has arms only from its second visit, since most never get one.
type node struct {
	key    uint64 // 0 in an empty slot
	arms   uint32 // where they start; 0 if it has none yet
	visits uint32
}

// A Tree is reused for search after search, and does not allocate once it is warm.
type Tree struct {
	exploration float64
	slots       []node // a hash table with linear probing
	nodes       int
	arms        []arm
	low, high   []float64 // the rewards seen so far, by seat
	scale       []float64 // exploration times their range
}

// Reset empties the tree for a search.
func (t *Tree) Reset(seats, simulations int, exploration float64) {
	size := 1 << bits.Len(uint(2*min((simulations+1)*seats, maxNodes)-1))
	t.slots, t.nodes = slices.Grow(t.slots[:0], size)[:size], 0
	clear(t.slots)
	t.exploration, t.arms = exploration, append(t.arms[:0], arm{})
	t.low, t.high, t.scale = t.low[:0], t.high[:0], t.scale[:0]
	for range seats {
		t.low, t.high, t.scale = append(t.low, math.Inf(1)), append(t.high, math.Inf(-1)), append(t.scale, 1)
	}
}

// A Path is the way of one simulation through the trees. Several may be under way at once.
type Path struct {
	history []uint64 // by seat: a hash of what it has seen and done
	outside uint64   // the seats that have left their trees
	edges   []edge
}

type edge struct {
	arm  uint32
	seat uint32
	paid float64 // what the arm's sum already holds for this simulation
}

// Begin starts a simulation at the root.
func (t *Tree) Begin(p *Path) {
	p.history, p.outside, p.edges = p.history[:0], 0, p.edges[:0]
	for seat := range t.low {
		p.history = append(p.history, uint64(seat))
	}
}

// Inside reports whether a seat's choices still come from its tree. If not, they are uniformly random.
func (p *Path) Inside(seat int) bool { return p.outside>>seat&1 == 0 }

// Choose returns the index of a seat's action among n legal ones. The seat must be Inside, and seen is a hash of what it observes.
func (t *Tree) Choose(p *Path, seat int, seen uint64, n int, random *rng.Stream) int {
	key := keyOf(p.history[seat], seen, n)
	if n == 1 {
		p.history[seat] = key
		return 0
	}
	at := t.slot(key)
	if at.key == 0 || at.arms == 0 && !t.expand(at, n) {
		if at.key == 0 && 2*t.nodes < len(t.slots) {
			at.key = key
			t.nodes++
		}
		p.outside |= 1 << seat
		return random.Below(n)
	}
	arms := t.arms[at.arms:][:n]
	choice := t.best(arms, at.visits, t.scale[seat], random)
	at.visits++
	p.history[seat] = key + uint64(choice)
	p.edges = append(p.edges, edge{arm: at.arms + uint32(choice), seat: uint32(seat)})
	arms[choice].visits++
	return choice
}

func keyOf(history, seen uint64, n int) uint64 {
	return rng.Fold(rng.Fold(history, uint64(n)), seen) | 1<<63
}

func (t *Tree) slot(key uint64) *node {
	mask := uint64(len(t.slots) - 1)
	for i := key; ; i++ {
		if at := &t.slots[i&mask]; at.key == key || at.key == 0 {
			return at
		}
	}
}

func (t *Tree) expand(at *node, n int) bool {
	start := len(t.arms)
	if start > maxArms {
		return false
	}
	at.arms, t.arms = uint32(start), slices.Grow(t.arms, n)[:start+n]
	clear(t.arms[start:])
	return true
}

// best tries each arm once, in random order, and then the one with the highest upper confidence bound.
func (t *Tree) best(arms []arm, visits uint32, scale float64, random *rng.Stream) (choice int) {
	if untried := len(arms) - int(visits); untried > 0 {
		for skip := random.Below(untried); arms[choice].visits > 0 || skip > 0; choice++ {
			if arms[choice].visits == 0 {
				skip--
			}
		}
		return choice
	}
	bonus, highest := float64(scale*math.Sqrt(log(visits))), math.Inf(-1)
	for i := range arms {
		// The conversion keeps a processor from fusing the product, and so from playing another game.
		if bound := arms[i].mean + float64(bonus*arms[i].width); bound > highest {
			choice, highest = i, bound
		}
	}
	return choice
}

// log is the natural logarithm, straight between the powers of two. Unlike math.Log, it is the same on every processor.
func log(n uint32) float64 {
	return float64(math.Float64bits(float64(n))-math.Float64bits(1)) * (math.Ln2 / (1 << 52))
}

// Suspend counts a simulation's choices as the worst result so far, until Finish. Others that run meanwhile then spread out.
func (t *Tree) Suspend(p *Path) {
	for i := range p.edges {
		if e := &p.edges[i]; !math.IsInf(t.low[e.seat], 0) {
			t.pay(e, t.low[e.seat])
		}
	}
}

// Finish credits a simulation's choices with the reward of each seat.
func (t *Tree) Finish(p *Path, rewards []float64) {
	for seat, reward := range rewards {
		if reward < t.low[seat] || reward > t.high[seat] {
			t.low[seat], t.high[seat] = min(t.low[seat], reward), max(t.high[seat], reward)
			if t.low[seat] < t.high[seat] {
				t.scale[seat] = t.exploration * (t.high[seat] - t.low[seat])
			}
		}
	}
	for i := range p.edges {
		t.pay(&p.edges[i], rewards[p.edges[i].seat])
	}
}

func (t *Tree) pay(e *edge, reward float64) {
	a := &t.arms[e.arm]
	a.sum, e.paid = a.sum+(reward-e.paid), reward
	a.mean, a.width = a.sum/float64(a.visits), 1/math.Sqrt(float64(a.visits))
}

// Root gives a seat its first node, of n legal actions, so that the first simulation counts too. Its simulations pass seen as 0 there.
func (t *Tree) Root(seat, n int) {
	key := keyOf(uint64(seat), 0, n)
	at := t.slot(key)
	at.key = key
	t.nodes++
	t.expand(at, n)
}

// Decision returns the root's most visited action, or of several the one with the best mean, or of those a random one.
func (t *Tree) Decision(n int, random *rng.Stream) (choice int) {
	arms, ties := t.arms[1:][:n], 0
	for i, a := range arms {
		switch best := arms[choice]; {
		case a.visits > best.visits || a.visits == best.visits && a.mean > best.mean:
			choice, ties = i, 1
		case a.visits == best.visits && a.mean == best.mean:
			if ties++; random.Below(ties) == 0 {
				choice = i
			}
		}
	}
	return choice
}

// Rewards turns the seats' scores into what each searches for, in place: its own score, minus rivalry times the mean of the others'.
func Rewards(scores []float64, rivalry float64) {
	if len(scores) == 1 {
		return
	}
	var total float64
	for _, score := range scores {
		total += score
	}
	for seat, score := range scores {
		scores[seat] = score - rivalry*(total-score)/float64(len(scores)-1)
	}
}
