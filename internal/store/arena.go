package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"sort"
	"sync/atomic"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern/wasm"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/sim"
)

// An Arena gives stored outcomes where it has them. It plays the other games, and stores them.
type Arena struct {
	sim.Arena
	file     *gameFile
	seed     uint64
	bots     []key
	names    []string
	readOnly bool
	reused   *atomic.Uint64
}

// Arena wraps the arena that a spec has opened.
func (s *Store) Arena(spec registry.Spec, inner sim.Arena) (*Arena, error) {
	file, err := s.file(termsOf(spec, inner.Info()))
	if err != nil {
		return nil, err
	}
	a := &Arena{Arena: inner, file: file, seed: spec.Seed, reused: new(atomic.Uint64)}
	for i, member := range inner.Roster() {
		a.bots, a.names = append(a.bots, botKey(spec.Bots[i], member)), append(a.names, cmp.Or(member.Name, ownName))
	}
	return a, nil
}

// termsOf covers all that a game depends on but its bots. A limit that is added to Spec must be left out of its JSON
// while it has its default, or stored games would no longer be found.
func termsOf(spec registry.Spec, info *sim.Info) key {
	spec.Game, spec.Bots = info.Name, nil
	spec.MoveTimeout, spec.Fuel = cmp.Or(spec.MoveTimeout, registry.DefaultMoveTimeout), cmp.Or(spec.Fuel, wasm.DefaultFuel)
	return keyOf(info.Rules, info.Hash, spec)
}

// botKey leaves out the name of a bot whose hash says all, so that its file can move.
func botKey(text string, member sim.Member) key {
	if ref, _ := botref.Parse(text); member.Hash != "" && (ref.Kind == botref.File || ref.Folder != "") {
		return keyOf(ref.Extension(), member.Hash)
	}
	return keyOf(member.Name, member.Hash)
}

func keyOf(parts ...any) key {
	text, _ := json.Marshal(parts) // they are plain values, and settings that have been parsed
	sum := sha256.Sum256(text)
	return key(sum[:])
}

// ReadOnly returns an arena that stores nothing, and whose games do not count as reused.
func (a *Arena) ReadOnly() *Arena {
	reader := *a
	reader.readOnly, reader.reused = true, new(atomic.Uint64)
	return &reader
}

// Reused returns how many games have come from the store.
func (a *Arena) Reused() uint64 { return a.reused.Load() }

// NewPlayer returns a player that starts a bot only for a game that is not stored.
func (a *Arena) NewPlayer() (sim.Player, error) {
	inner, err := a.Arena.NewPlayer()
	if err != nil {
		return nil, err
	}
	return &player{Player: inner, arena: a, skipped: sim.NewOutcomes(1, a.Info().Seats)}, nil
}

type player struct {
	sim.Player
	arena        *Arena
	names        []string // of the table
	buffer, body []byte
	skipped      []sim.Outcome
}

// Grain spreads the header of a record over many games.
func (p *player) Grain() uint64 {
	const minGrain = 32
	return max(sim.GrainOf(p.Player), minGrain)
}

func (p *player) Play(ctx context.Context, seed, first uint64, seating []int, out []sim.Outcome) (err error) {
	if seed != p.arena.seed {
		return p.Player.Play(ctx, seed, first, seating, out)
	}
	table := p.sit(seating)
	extents := p.arena.file.tables[table]
	extents = extents[sort.Search(len(extents), func(i int) bool { return extents[i].end > first }):]
	for len(out) > 0 && err == nil {
		games := uint64(len(out))
		if len(extents) > 0 && extents[0].first <= first {
			games = min(games, extents[0].end-first)
			err, extents = p.read(extents[0], first, out[:games]), extents[1:]
		} else {
			if len(extents) > 0 {
				games = min(games, extents[0].first-first)
			}
			if err = p.Player.Play(ctx, seed, first, seating, out[:games]); err == nil && !p.arena.readOnly {
				err = p.write(table, first, out[:games])
			}
		}
		first, out = first+games, out[games:]
	}
	return err
}

// sit returns the key of a table: that of its bots, in order.
func (p *player) sit(seating []int) key {
	p.buffer, p.names = p.buffer[:0], p.names[:0]
	for _, bot := range seating {
		p.buffer, p.names = append(p.buffer, p.arena.bots[bot][:]...), append(p.names, p.arena.names[bot])
	}
	sum := sha256.Sum256(p.buffer)
	return key(sum[:])
}

func (p *player) read(e extent, first uint64, out []sim.Outcome) error {
	p.body = append(p.body[:0], make([]byte, e.size)...)
	_, err := p.arena.file.file.ReadAt(p.body, e.offset)
	from, c := cursor{rest: p.body}, codec{info: p.arena.Info(), names: p.names}
	for deal := e.first; deal < first && err == nil; deal++ {
		err = c.read(&from, &p.skipped[0])
	}
	for i := 0; i < len(out) && err == nil; i++ {
		err = c.read(&from, &out[i])
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w. Remove that file to play its games again", p.arena.file.file.Name(), err)
	}
	p.arena.reused.Add(uint64(len(out)))
	return nil
}

func (p *player) write(table key, first uint64, out []sim.Outcome) error {
	for len(out) > 0 {
		c, games := codec{info: p.arena.Info(), names: p.names}, 0
		for p.body = p.body[:0]; games < len(out) && len(p.body) < fullBody; games++ {
			p.body = c.append(p.body, &out[games])
		}
		p.buffer = binary.AppendUvarint(binary.AppendUvarint(newRecord(p.buffer, gamesKind, table), first), uint64(games))
		p.buffer = append(p.buffer, p.body...)
		if err := p.arena.file.add(p.buffer); err != nil {
			return err
		}
		first, out = first+uint64(games), out[games:]
	}
	return nil
}

// Costs returns what the bots' decisions have cost in all runs, and stores that. Call it once, when the players are closed.
func (a *Arena) Costs() (costs []sim.Cost, err error) {
	spent, seen := map[string]sim.Cost{}, map[string]bool{}
	for _, cost := range sim.Costs(a.Arena) {
		spent[cost.Bot] = cost
	}
	for i, name := range a.names {
		if seen[name] {
			continue
		}
		var total sim.Cost
		_ = json.Unmarshal(a.file.notes[a.bots[i]], &total) // without a note it has cost nothing yet
		if now, played := spent[name]; played {
			total = addCosts(total, now)
			text, _ := json.Marshal(total) // it is finite numbers
			err = cmp.Or(err, a.file.add(append(newRecord(nil, noteKind, a.bots[i]), text...)))
		}
		if total.Bot, seen[name] = name, true; total.Decisions > 0 {
			costs = append(costs, total)
		}
	}
	return costs, err
}

func addCosts(a, b sim.Cost) sim.Cost {
	share := float64(b.Decisions) / float64(a.Decisions+b.Decisions)
	return sim.Cost{
		Decisions: a.Decisions + b.Decisions, CPUSeconds: a.CPUSeconds + share*(b.CPUSeconds-a.CPUSeconds), Fuel: a.Fuel + share*(b.Fuel-a.Fuel),
	}
}
