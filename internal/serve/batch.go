// Package serve steps a batch of environments for a learner, in any game that has a flat view.
//
// A [Batch] holds the games, and [Serve] speaks for it in the protocol of docs/serve-protocol.md.
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// The limits of a batch.
const (
	MaxEnvs      = 65_536
	maxBatchSize = 1 << 30
	maxProcesses = 256 // for all its bots together
)

// A Command is what one environment is to do in a step.
type Command = byte

// The commands.
const (
	Step           Command = iota
	Reset                  // start the next game
	Stay                   // only observe
	StepAndRestart         // step and, if that ends the episode, start the next game
)

// Options shape a batch.
type Options struct {
	Envs     int
	Learners sim.Seats // the seats that the learner plays; each has a row in each environment
	Workers  int       // 0 means 1
	MaxSteps int       // after which an episode is truncated; 0 for no limit
	FullView bool
	Fields   bool // actions are the view's records, even if it numbers them
}

// A Batch is some environments of one game, free of its types.
type Batch interface {
	Description() *Description
	// Seed chooses the game that an environment's next Reset starts, and how far apart the numbers of later ones are.
	Seed(env int, seed, game, stride uint64)
	// Step carries out a command for each environment, with an action for each row, and overwrites the buffer out. Before a
	// restart it writes those rows to finals too. It returns notes for the user. After a Refusal nothing has changed.
	Step(ctx context.Context, commands []Command, actions, out, finals []byte) (notes []string, err error)
	// Engine returns an environment's sim.Engine.
	Engine(env int) any
	// LoadEngine goes on from what an engine's MarshalBinary returned.
	LoadEngine(env int, state []byte) error
	// Save returns all that Load needs to go on in another batch of the same description.
	Save() ([]byte, error)
	Load(ctx context.Context, state []byte) error
	Close() error
}

// A Refusal is an error after which the batch can still be used.
type Refusal struct{ error }

func refuse(format string, args ...any) error { return Refusal{fmt.Errorf(format, args...)} }

// A Native engine, of one seat, writes its fields straight into a buffer, which saves copying frames twice. Its view
// must have no mask, and actions that do not depend on the observation.
type Native interface {
	// Describe returns further fields, which are no part of the observation, and a value for the greeting.
	Describe() (info []sim.Field, details any)
	// WriteFields overwrites each of those fields, and then each of the observation's.
	WriteFields(fields [][]byte)
}

type batch[O, A any] struct {
	layout
	options  Options
	game     *sim.Game[O, A]
	view     *sim.View[O, A]
	entrants []sim.Entrant[O, A] // by seat
	seats    []int               // the learner's
	tables   []*table[O, A]
	shards   []*shard[O, A]
	faults   int
}

// New returns a batch in which the bots take, in order, the seats that are not the learner's. Until it is seeded,
// environment i plays the games of seed i.
func New[O, A any](ctx context.Context, game *sim.Game[O, A], bots []sim.Entrant[O, A], options Options) (Batch, error) {
	switch {
	case game.View == nil:
		return nil, fmt.Errorf("%s has no flat view, which a learner needs. Only a game in Go can declare one: see docs/flat-view.md", game.Name)
	case options.Envs < 1 || options.Envs > MaxEnvs:
		return nil, fmt.Errorf("the number of environments is %d: it must be from 1 to %d", options.Envs, MaxEnvs)
	}
	b := &batch[O, A]{options: options, game: game}
	for seat := range game.Seats {
		if options.Learners.Has(seat) {
			b.seats = append(b.seats, seat)
			b.entrants = append(b.entrants, sim.Entrant[O, A]{Name: Learner, FullView: options.FullView, New: func() sim.Bot[O, A] { return nil }})
		} else {
			b.entrants, bots = append(b.entrants, bots[0]), bots[1:]
		}
	}
	if _, err := sim.NewArena(game, b.entrants...); err != nil {
		return nil, err
	}
	b.view = game.View(options.FullView)
	if err := b.describe(); err != nil {
		return nil, err
	}
	if b.Size > maxBatchSize {
		return nil, fmt.Errorf("one step would send %s bytes, and the limit is %s: use fewer environments or smaller frames",
			textio.Grouped(uint64(b.Size)), textio.Grouped(maxBatchSize))
	}
	if err := b.divide(); err != nil {
		return nil, err
	}
	if err := b.eachShard(ctx, (*shard[O, A]).seat); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Learner stands for the learner in a list of bots.
const Learner = "learner"

// divide gives each worker a run of the environments.
func (b *batch[O, A]) divide() error {
	b.tables = make([]*table[O, A], b.Envs)
	workers, processes := min(max(b.options.Workers, 1), b.Envs), 0
	for i := range workers {
		first, end := i*b.Envs/workers, (i+1)*b.Envs/workers
		b.shards = append(b.shards, &shard[O, A]{batch: b, first: first, own: b.tables[first:end]})
		for _, entrant := range b.entrants {
			if remote := entrant.Remote; remote != nil && remote.Process {
				processes += 1 + (end-first-1)/gamesOf(remote)
			}
		}
	}
	if processes > maxProcesses {
		return fmt.Errorf("these bots would need %d processes to follow %d games at once, and the limit is %d: "+
			"use fewer environments, or bots that play many games at once", processes, b.Envs, maxProcesses)
	}
	return nil
}

// eachShard runs a function for all shards at once, and returns the error of the first that has one.
func (b *batch[O, A]) eachShard(ctx context.Context, work func(*shard[O, A]) error) error {
	var running sync.WaitGroup
	for _, s := range b.shards[1:] {
		running.Go(func() { s.run(ctx, work) })
	}
	b.shards[0].run(ctx, work)
	running.Wait()
	var err error
	for _, s := range b.shards {
		err = cmp.Or(err, s.err)
	}
	return err
}

func (b *batch[O, A]) Description() *Description { return &b.layout.Description }

func (b *batch[O, A]) Seed(env int, seed, game, stride uint64) {
	b.tables[env].Next = schedule{seed, game, stride}
}

func (b *batch[O, A]) Engine(env int) any { return b.tables[env].engine }

func (b *batch[O, A]) Step(ctx context.Context, commands []Command, actions, out, finals []byte) ([]string, error) {
	if most := slices.Max(commands); most > StepAndRestart {
		return nil, refuse("unknown command %d for environment %d", most, slices.Index(commands, most))
	}
	if err := b.checkActions(actions); err != nil {
		return nil, err
	}
	err := b.eachShard(ctx, func(s *shard[O, A]) error { return s.step(commands, actions, out, finals) })
	return b.takeNotes(), err
}

func (b *batch[O, A]) checkActions(actions []byte) error {
	size := b.Action.Size
	for row := range len(actions) / max(size, 1) {
		record := actions[row*size:][:size]
		if b.Numbered {
			if le.Uint32(record) >= uint32(b.view.Discrete.Count) {
				return refuse("in row %d of the actions, %v", row, b.Action.Check(record))
			}
		} else if _, err := b.view.Decode(record); err != nil {
			return refuse("in row %d of the actions, %v", row, err)
		}
	}
	return nil
}

// takeNotes tells of the first few faults, and then of the tenth, the hundredth and so on.
func (b *batch[O, A]) takeNotes() (notes []string) {
	for _, s := range b.shards {
		for _, note := range s.notes {
			b.faults++
			leading := b.faults
			for leading%10 == 0 {
				leading /= 10
			}
			if b.faults <= 3 {
				notes = append(notes, note)
			} else if leading == 1 {
				notes = append(notes, fmt.Sprintf("the bots have now faulted %s times. Last, %s", textio.Grouped(uint64(b.faults)), note))
			}
		}
		s.notes = nil
	}
	return notes
}

func (b *batch[O, A]) Close() (err error) {
	for _, s := range b.shards {
		for _, a := range s.agents {
			err = errors.Join(err, a.Close())
		}
		s.agents = nil
	}
	return err
}
