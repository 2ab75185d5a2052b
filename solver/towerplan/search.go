package towerplan

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/playout/playout/sim/warrior"
)

// A passEnd tells why one pass of the search ended.
type passEnd uint8

const (
	exhausted passEnd = iota // nothing better than the best plan exists
	narrowed                 // some states were dropped for want of width
	stopped                  // by the budget or the context, or by finding the one plan wanted
)

type node struct {
	state   warrior.State
	parent  int32
	promise int16
	action  warrior.Action
}

type search struct {
	floor   *warrior.Floor
	level   warrior.Level
	budget  int
	anyPlan bool
	// judge returns a score that no play from the state exceeds, and how promising the state looks beside others of
	// the same turn.
	judge func(*warrior.State) (ceiling, promise int)
	best  Plan

	crossfire bool
	nodes     []node
	seen      table
	choices   []warrior.Action
}

func newSearch(floor *warrior.Floor, budget int) *search {
	s := &search{floor: floor, level: floor.Level(), budget: budget, best: Plan{Actions: []warrior.Action{}}}
	s.crossfire = inCrossfire(&s.level) != 0
	return s
}

// run makes one pass, keeping at most width states of each turn.
func (s *search) run(ctx context.Context, width int) passEnd {
	end := exhausted
	s.nodes = append(s.nodes[:0], node{state: s.floor.Start(), parent: -1})
	s.seen.reset()
	var layer []int32
	for first := 0; first < len(s.nodes); {
		layer = layer[:0]
		for ; first < len(s.nodes); first++ {
			layer = append(layer, int32(first))
		}
		if len(layer) > width {
			slices.SortFunc(layer, func(a, b int32) int {
				return cmp.Or(cmp.Compare(s.nodes[b].promise, s.nodes[a].promise), cmp.Compare(a, b))
			})
			layer, end = layer[:width], narrowed
		}
		for i, parent := range layer {
			if len(s.nodes) > s.budget || i%1024 == 0 && ctx.Err() != nil {
				return stopped
			}
			if s.expand(parent); s.anyPlan && s.best.Passed {
				return stopped
			}
		}
	}
	return end
}

func (s *search) expand(parent int32) {
	from := s.nodes[parent].state
	var child node
	for _, action := range s.usefulActions(&from) {
		child = node{state: from, parent: parent, action: action}
		s.floor.Step(&child.state, action)
		switch child.state.Ending() {
		case warrior.Playing:
			s.offer(&child)
		case warrior.Passed:
			if score := s.floor.Score(&child.state).Total; score > s.best.Score || !s.best.Passed {
				s.best = Plan{Passed: true, Score: score, Actions: s.actionsTo(&child)}
			}
		}
	}
}

// offer keeps a state unless it cannot beat the best plan, or its key was reached as early with as much health.
// Neither time nor damage ever helps the warrior, so the other state can do all that this one can.
func (s *search) offer(child *node) {
	s.nodes = append(s.nodes, *child)
	last := len(s.nodes) - 1
	kept := &s.nodes[last]
	ceiling, promise := s.judge(&kept.state)
	if s.best.Passed && ceiling <= s.best.Score {
		s.nodes = s.nodes[:last]
		return
	}
	kept.promise = int16(max(min(promise, 1<<14), -1<<14))
	slot := s.seen.find(s.nodes, &kept.state)
	if slot.node != 0 {
		rival := &s.nodes[slot.node]
		if rival.state.Health() >= kept.state.Health() {
			s.nodes = s.nodes[:last]
			return
		}
		if rival.state.Turn() == kept.state.Turn() {
			*rival, s.nodes = *kept, s.nodes[:last]
			return
		}
	}
	slot.node = int32(last)
}

func (s *search) actionsTo(n *node) []warrior.Action {
	var actions []warrior.Action
	for ; n.parent >= 0; n = &s.nodes[n.parent] {
		actions = append(actions, n.action)
	}
	slices.Reverse(actions)
	return actions
}

// usefulActions leaves out what only lets a turn go by. Waiting never helps, since a warrior who stays where he is
// takes every blow that is struck.
func (s *search) usefulActions(state *warrior.State) []warrior.Action {
	owned, here := s.level.Abilities, s.floor.Position(state)
	var adjacent, inLine, inBlast [4]uint16 // units, by facing
	for rest := state.Present(); rest != 0; rest &= rest - 1 {
		at, bit := s.level.Units[bits.TrailingZeros16(rest)].At, rest&-rest
		dx, dy := at.X-here.X, at.Y-here.Y
		for toward, ahead := range [4]int{-dy, dx, dy, -dx} {
			aside := max(dx, -dx) + max(dy, -dy) - ahead
			if ahead < 1 || ahead > warrior.Range || aside > 1 {
				continue
			}
			if s.level.Dark || ahead+aside <= 2 {
				inBlast[toward] |= bit
			}
			if aside == 0 {
				inLine[toward] |= bit
			}
			if aside == 0 && ahead == 1 {
				adjacent[toward] = bit
			}
		}
	}
	choices := s.choices[:0]
	for d := range warrior.Direction(4) {
		add := func(do warrior.Ability, useful bool) {
			if useful && owned.Has(do) {
				choices = append(choices, warrior.Action{Do: do, Toward: d})
			}
		}
		toward := state.Facing().Turn(d)
		unit := adjacent[toward]
		add(warrior.Walk, unit == 0 && s.level.Contains(here.Step(toward, 1)))
		add(warrior.Attack, unit != 0)
		// Setting an enemy loose can pay only by having it shoot another unit.
		add(warrior.Rescue, unit&state.Bound() != 0 &&
			(s.crossfire || s.level.Units[bits.TrailingZeros16(unit)].Kind == warrior.Captive))
		add(warrior.Bind, unit&^state.Bound() != 0)
		add(warrior.Shoot, inLine[toward] != 0)
		add(warrior.Detonate, inBlast[toward] != 0)
		add(warrior.Throw, inBlast[toward] != 0)
		add(warrior.Pivot, d != warrior.Forward && state.Present() != 0)
		add(warrior.Rest, d == warrior.Forward && state.Health() < warrior.MaxHealth)
	}
	s.choices = choices
	return choices
}

func (s *search) enemyHealth(state *warrior.State) (sum int) {
	for rest := state.Present(); rest != 0; rest &= rest - 1 {
		sum += state.UnitHealth(bits.TrailingZeros16(rest))
	}
	return sum
}
