package serve

import (
	"context"
	"fmt"

	"github.com/playout/playout/sim"
)

// A worker takes tables in blocks whose records fit the fastest cache.
const (
	maxBlockTables = 64
	maxBlockBytes  = 16 << 10
)

// A shard is the environments of one worker, with agents of its own.
type shard[O, A any] struct {
	*batch[O, A]
	first int // the number of own[0]
	own   []*table[O, A]

	agents, asked []*agent[O, A]
	block         int    // in tables
	records       []byte // for the rows of a block
	fields        [][]byte
	notes         []string

	// These last for one call of run.
	ctx     context.Context
	err     error
	current *table[O, A] // whom to blame for a panic
	botSeat int
}

func (s *shard[O, A]) run(ctx context.Context, work func(*shard[O, A]) error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case Refusal:
			s.err = value
		default:
			s.err = s.panicked(value)
		}
	}()
	s.ctx, s.botSeat = ctx, sim.NoSeat
	s.err = work(s)
}

func (s *shard[O, A]) panicked(value any) error {
	who := "the engine or its view"
	if s.botSeat != sim.NoSeat {
		who = fmt.Sprintf("bot %s in seat %d", s.entrants[s.botSeat].Name, s.botSeat)
	}
	if s.current == nil {
		return fmt.Errorf("%s panicked: %v", who, value)
	}
	return fmt.Errorf("%s panicked in game %d of seed %d: %v", who, s.current.Game, s.current.Seed, value)
}

// seat makes the tables, each at the start of game 0 of seed 0.
func (s *shard[O, A]) seat() error {
	s.block = min(max(maxBlockBytes/(s.recordSize*len(s.seats)), 1), maxBlockTables)
	s.records, s.fields = make([]byte, s.block*len(s.seats)*s.recordSize+shortField), make([][]byte, len(s.observed))
	newest := make([]*agent[O, A], s.game.Seats)
	s.makeTables()
	for i, t := range s.own {
		for seat, entrant := range s.entrants {
			p := &t.players[seat]
			if entrant.Remote != nil {
				if p.slot = i % gamesOf(entrant.Remote); p.slot == 0 {
					newest[seat] = &agent[O, A]{Agent: entrant.Remote.NewAgent(false), seat: seat}
					s.agents = append(s.agents, newest[seat])
				}
				if p.agent = newest[seat]; !entrant.Remote.Batch {
					p.bot, _ = p.agent.Agent.(sim.Bot[O, A])
				}
				p.agent.tables = append(p.agent.tables, t)
				continue
			}
			s.botSeat = seat
			p.bot = entrant.New()
			if searcher, ok := p.bot.(sim.Searcher[O, A]); ok {
				searcher.Attach(sim.NewPosition(t.engine, seat))
			}
		}
		s.deal(t)
		t.Next = schedule{Seed: uint64(s.first + i), Stride: 1}
	}
	return s.settle()
}

func (s *shard[O, A]) step(commands []Command, actions, out, finals []byte) error {
	for _, c := range s.status {
		clear(c.rows(out, s.first*len(s.seats), len(s.own)*len(s.seats)))
	}
	span := s.block
	if len(s.agents) > 0 { // they are best asked about all games at once
		span = len(s.own)
	}
	for first, last := s.first, s.first+len(s.own); first < last; first += span {
		end := min(first+span, last)
		for env := first; env < end; env++ {
			s.command(env, commands[env], actions)
		}
		if err := s.settle(); err != nil {
			return err
		}
		for env := first; env < end; env++ {
			if command := commands[env]; command != Reset && command != Stay && s.pay(env, out) && command == StepAndRestart {
				s.write(env, env+1, finals)
				s.deal(s.tables[env])
			}
		}
		if err := s.settle(); err != nil {
			return err
		}
		for env := first; env < end; env += s.block {
			s.write(env, min(env+s.block, end), out)
		}
	}
	return nil
}

func (s *shard[O, A]) command(env int, command Command, actions []byte) {
	switch t := s.tables[env]; {
	case command == Reset:
		s.deal(t)
	case command != Stay && t.acting != 0:
		s.current = t
		t.Steps++
		for i, seat := range s.seats {
			if t.acting.Has(seat) {
				t.Actions = append(t.Actions, actions[(env*len(s.seats)+i)*s.Action.Size:][:s.Action.Size]...)
			}
		}
		if s.move(t) {
			s.advance(t)
		}
	}
}

// pay writes the status of a table that has been stepped, over zeros.
func (s *shard[O, A]) pay(env int, out []byte) (ended bool) {
	t := s.tables[env]
	s.current = t
	over, cut := t.acting == 0, s.options.MaxSteps > 0 && t.Steps >= s.options.MaxSteps
	if !over && !cut && t.scorer == nil && s.game.Measure != sim.ShorterLength {
		return false
	}
	for i, seat := range s.seats {
		row := env*len(s.seats) + i
		if earned := s.earned(t, seat); earned != t.Paid[i] {
			s.reward.setFloat(out, row, s.game.Points(earned-t.Paid[i]))
			t.Paid[i] = earned
		}
		if s.truncated.setBool(out, row, cut); !over {
			continue
		}
		outOfTime := t.timed != nil && t.timed.OutOfTime()
		s.over.setBool(out, row, true)
		s.terminated.setBool(out, row, !outOfTime)
		s.truncated.setBool(out, row, outOfTime)
		s.score.setFloat(out, row, s.game.Points(t.outcome.Seats[seat].Score))
		s.won.setBool(out, row, t.outcome.Seats[seat].Won)
		s.length.setInt(out, row, t.outcome.Length)
		s.ending.setInt(out, row, t.outcome.Ending)
		s.fault.setBool(out, row, len(t.Forfeits) > 0)
	}
	return over || cut
}

// write overwrites the info and the observations of at most a block of environments.
func (s *shard[O, A]) write(first, end int, out []byte) {
	records := s.records
	for env := first; env < end; env++ {
		t := s.tables[env]
		if s.current = t; t.native != nil {
			for i, c := range s.observed {
				s.fields[i] = c.rows(out, env, 1)
			}
			t.native.WriteFields(s.fields)
			continue
		}
		for i := range s.seats {
			s.encode(t, i, records[:s.recordSize])
			records = records[s.recordSize:]
		}
	}
	if len(records) < len(s.records) {
		for _, c := range s.observed {
			c.gather(out, first*len(s.seats), (end-first)*len(s.seats), s.records, s.recordSize)
		}
	}
}

// encode gives zeros to a seat that has nothing to see. One that does not act has only action 0, so that no mask is empty.
func (b *batch[O, A]) encode(t *table[O, A], learner int, record []byte) {
	seat, seen, mask := b.seats[learner], record[:b.maskAt], record[b.maskAt:b.actingAt]
	if (t.acting & t.encoded).Has(seat) {
		kept := part(t.records, learner, len(record))
		b.view.Update(&t.obs[seat], kept[:b.maskAt], kept[b.maskAt:b.actingAt])
		copy(record, kept)
		return
	}
	if t.acting.Has(seat) {
		if b.view.Encode(&t.obs[seat], seen); len(mask) > 0 {
			b.view.Discrete.Mask(&t.obs[seat], mask)
		}
		if record[b.actingAt] = 1; b.view.Update != nil {
			copy(part(t.records, learner, len(record)), record)
			t.encoded |= 1 << seat
		}
		return
	}
	if clear(record); t.acting == 0 && t.timed != nil {
		b.view.Encode(&t.obs[seat], seen)
	}
	if len(mask) > 0 {
		mask[0] = 1
	}
}
