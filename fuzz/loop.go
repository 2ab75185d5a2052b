package fuzz

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"reflect"
	"slices"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/sim/doom"
	"github.com/playout/playout/sim/warrior"
	"github.com/playout/playout/sim/wumpus"
)

func init() {
	register(
		loopSuite("wumpus/loop", wumpusLoop).WithTrials(1000), loopSuite("battleship/loop", battleshipLoop).WithTrials(500),
		loopSuite("warrior/loop", warriorLoop).WithTrials(200), loopSuite("doom/loop", doomLoop).WithTrials(100),
	)
}

// loopSuite plays random bots by a game's own loop and by stepping. They must observe the same and score the same,
// and the flat view must agree with what they observe.
func loopSuite[O, A any](name string, subject func(random *rng.Stream, size int) (Subject[O, A], error)) Suite {
	return Property(name, func(random *rng.Stream, size int) error {
		s, err := subject(random, size)
		if err == nil {
			err = checkLoop(s, random)
		}
		if err != nil {
			return fmt.Errorf("with settings %s: %w", asJSON(s.Settings), err)
		}
		return nil
	})
}

func checkLoop[O, A any](s Subject[O, A], random *rng.Stream) error {
	looped, stepped := *s.Game, *s.Game
	looped.Shortcut, stepped.Shortcut, stepped.Loop = nil, nil, nil
	_, fullView := s.Game.NewEngine().(sim.FullViewer[O])
	fullView = fullView && random.Below(2) == 0
	seed, first, games := random.Uint64(), uint64(random.Below(1<<40)), random.Between(1, 5)

	var outcomes [2][]sim.Outcome
	var logs [2]turnLog
	view, hashSeed := newViewCheck(s.Game.View(fullView)), maphash.MakeSeed()
	for i, game := range []*sim.Game[O, A]{&looped, &stepped} {
		entrant := sim.Entrant[O, A]{Name: "random", FullView: fullView, New: func() sim.Bot[O, A] {
			return &loggingBot[O, A]{choose: s.Action, view: view, log: &logs[i], hashSeed: hashSeed}
		}}
		var err error
		outcomes[i], err = playGames(game, slices.Repeat([]sim.Entrant[O, A]{entrant}, game.Seats), seed, first, games)
		if err = cmp.Or(err, logs[i].err); err != nil {
			return err
		}
	}
	if !reflect.DeepEqual(outcomes[0], outcomes[1]) {
		return fmt.Errorf("games from %d of seed %d give %+v by the loop and %+v by stepping", first, seed, outcomes[0], outcomes[1])
	}
	if logs[0].hash != logs[1].hash {
		return fmt.Errorf("in games from %d of seed %d, bots observe other things in the loop than by stepping", first, seed)
	}
	return nil
}

// A turnLog sums up all that the bots of a table observed.
type turnLog struct {
	hash uint64
	err  error
}

type loggingBot[O, A any] struct {
	choose   func(random *rng.Stream, seat int, obs *O) A
	view     *viewCheck[O, A]
	log      *turnLog
	hashSeed maphash.Seed
	seat     int
	random   rng.Stream
	text     []byte
}

func (b *loggingBot[O, A]) Reset(seat int, random rng.Stream) { b.seat, b.random = seat, random }

func (b *loggingBot[O, A]) Act(obs *O) A {
	b.text = any(obs).(interface{ AppendJSON([]byte) []byte }).AppendJSON(b.text[:0])
	b.log.hash = rng.Fold(b.log.hash, maphash.Bytes(b.hashSeed, b.text)+uint64(b.seat))
	if b.random.Below(64) == 0 && b.log.err == nil {
		b.log.err = b.view.check(obs, &b.random)
	}
	return b.choose(&b.random, b.seat, obs)
}

func wumpusLoop(random *rng.Stream, size int) (wumpusSubject, error) {
	settings, patience := wumpusSettings(random, size), random.Below(10)
	game, err := wumpus.New(settings)
	return wumpusSubject{Game: game, Settings: settings, Action: func(random *rng.Stream, _ int, obs *wumpus.Observation) wumpus.Action {
		action := wumpusAction(random, obs, patience)
		// A bot may write over its observation.
		clear(obs.LegalMoves)
		*obs = wumpus.Observation{Others: true, LegalMoves: obs.LegalMoves[1:], Corpse: append(obs.Corpse, 7)}
		return action
	}}, err
}

func battleshipLoop(random *rng.Stream, size int) (battleshipSubject, error) {
	settings := battleshipSettings(random, size/2)
	game, err := battleship.New(settings)
	if err != nil {
		return battleshipSubject{}, err
	}
	deal, err := battleship.Uniform(settings.Rules)
	return battleshipSubject{Game: game, Settings: settings, Action: func(random *rng.Stream, _ int, obs *battleship.Observation) battleship.Action {
		return battleshipAction(random, obs, deal)
	}}, err
}

func warriorLoop(random *rng.Stream, size int) (s Subject[warrior.Observation, warrior.Action], err error) {
	dark, floors, towers := random.Below(2) == 0, make([]*warrior.Floor, random.Between(1, 3)), []string{}
	for i := range floors {
		level := warriorLevel(random, dark, 2+size/16, min(1+size/4, warrior.MaxUnits))
		if floors[i], err = warrior.NewFloor(level); err != nil {
			return s, err
		}
		towers = append(towers, towerText(level))
	}
	s.Settings = towers
	s.Action = func(random *rng.Stream, _ int, obs *warrior.Observation) warrior.Action {
		*obs = warrior.Observation{}
		// Walking often ends the game sooner.
		do := rng.Pick(random, []warrior.Ability{warrior.Walk, warrior.Ability(random.Below(12))})
		return warrior.Action{Do: do, Toward: warrior.Direction(random.Below(4))}
	}
	s.Game, err = warrior.NewGame(floors...)
	return s, err
}

func doomLoop(random *rng.Stream, size int) (doomSubject, error) {
	s, err := doomSenses(random, size)
	if err != nil {
		return s, err
	}
	settings := s.Settings.(doom.Settings)
	settings.Timeout = settings.FrameSkip * size
	s.Settings = settings
	s.Game, err = doom.NewGame(settings)
	return s, err
}
