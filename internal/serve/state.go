package serve

import (
	"context"
	"encoding"
	"encoding/json"
	"hash/crc32"
	"slices"
)

const stateFormat = 1

type state struct {
	Format int          `json:"format"`
	Rules  int          `json:"rules"`
	Envs   []savedTable `json:"envs"`
}

type savedTable struct {
	episode
	Check uint32 `json:"check"`
}

// checksum covers what the learner is shown, and how many moves it took to get there.
func (s *shard[O, A]) checksum(t *table[O, A]) uint32 {
	s.current = t
	sum, record := uint32(t.moves), make([]byte, s.recordSize)
	for i, seat := range s.seats {
		if t.native != nil {
			s.observe(t, seat)
		}
		s.encode(t, i, record)
		sum = crc32.Update(sum, crc32.IEEETable, record)
	}
	return sum
}

func (b *batch[O, A]) Save() ([]byte, error) {
	saved := state{Format: stateFormat, Rules: b.Rules, Envs: make([]savedTable, b.Envs)}
	err := b.eachShard(context.Background(), func(s *shard[O, A]) error {
		for i, t := range s.own {
			saved.Envs[s.first+i] = savedTable{t.episode, s.checksum(t)}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(saved)
}

// Load leaves the games undefined, up to their next Reset, if it refuses a state that is well formed.
func (b *batch[O, A]) Load(ctx context.Context, data []byte) error {
	var saved state
	switch err := json.Unmarshal(data, &saved); {
	case err != nil && saved.Format <= stateFormat:
		return refuse("this is not a saved batch: %v", err)
	case saved.Format != stateFormat || saved.Rules != b.Rules:
		return refuse("the batch was saved in format %d under rules %d, but this build reads format %d under rules %d",
			saved.Format, saved.Rules, stateFormat, b.Rules)
	case len(saved.Envs) != b.Envs || slices.ContainsFunc(saved.Envs, b.isUnfit):
		return refuse("the saved batch is damaged, or has other environments, seats or actions")
	}
	return b.eachShard(ctx, func(s *shard[O, A]) error {
		for i, t := range s.own {
			t.episode = saved.Envs[s.first+i].episode
			s.begin(t)
		}
		if err := s.settle(); err != nil {
			return err
		}
		for i, t := range s.own {
			if s.checksum(t) != saved.Envs[s.first+i].Check || t.played != len(t.Actions) {
				t.Actions = t.Actions[:t.played]
				return refuse("game %d of seed %d went differently when it was played again to copy it: "+
					"the game or a bot has changed, or a bot does not play the same way twice", t.Game, t.Seed)
			}
		}
		return nil
	})
}

func (b *batch[O, A]) isUnfit(t savedTable) bool {
	_, loads := b.tables[0].engine.(encoding.BinaryUnmarshaler)
	if len(t.Paid) != len(b.seats) || t.Start != nil && !loads || len(t.Actions)%max(b.Action.Size, 1) != 0 {
		return true
	}
	return b.checkActions(t.Actions) != nil
}

func (b *batch[O, A]) LoadEngine(env int, data []byte) error {
	t := b.tables[env]
	loader, ok := t.engine.(encoding.BinaryUnmarshaler)
	if !ok || len(b.seats) < b.game.Seats {
		return refuse("only an engine that has UnmarshalBinary, in a game without bots, can load a state")
	}
	if err := loader.UnmarshalBinary(data); err != nil {
		return Refusal{err}
	}
	t.episode = episode{Start: data, Paid: t.Paid, Next: t.Next}
	s := b.shards[0]
	s.run(context.Background(), func(s *shard[O, A]) error {
		s.begin(t)
		for i, seat := range s.seats {
			t.Paid[i] = s.earned(t, seat)
		}
		return nil
	})
	return s.err
}
