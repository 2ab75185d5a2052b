package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"sync"
	"time"

	"github.com/playout/playout/internal/searchtree"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/solver/mcts"
)

// Search returns the bot mcts, or says why the engine cannot have it. A Python class is searched in its own process.
func (p *Program) Search(params mcts.Params) (none sim.Entrant[Observation, Action], err error) {
	switch searchable := p.Knows("resample") || p.Hidden != nil && !*p.Hidden; {
	case !searchable && p.IsPython:
		return none, fmt.Errorf("mcts cannot play %s, since it would see whatever the game hides: give the class a method "+
			"resample(self, seat, random) that redraws what the seat cannot know or, if it hides nothing, say hidden = False", p.Text)
	case !searchable:
		return none, fmt.Errorf(`mcts cannot play %s, since it would see whatever the game hides: give the engine the op resample `+
			`or, if it hides nothing and has no chance after the deal, let its welcome say "hidden":false`, p.Text)
	case !p.Knows("copy"):
		return none, fmt.Errorf(`mcts cannot play %s, since the engine does not list copy under "can"`, p.Text)
	}
	encoded, err := json.Marshal(params)
	searches := &sync.Pool{New: func() any { return &batchSearch{Params: params, seed: maphash.MakeSeed()} }}
	return sim.Entrant[Observation, Action]{
		Name: "mcts", New: func() sim.Bot[Observation, Action] { return &searchBot{params: encoded, searches: searches} },
	}, err
}

type searchBot struct {
	params   json.RawMessage
	searches *sync.Pool
	random   rng.Stream
}

func (b *searchBot) Reset(_ int, random rng.Stream) { b.random = random }

func (b *searchBot) Act(obs *Observation) Action {
	g, choice := obs.Game(), 0
	switch {
	case len(obs.Legal) == 1:
	case g.host.IsPython:
		choice = b.askPython(g, obs.Seat)
	default:
		s := b.searches.Get().(*batchSearch)
		choice = s.choose(g, &obs.Turn, &b.random)
		b.searches.Put(s)
	}
	return Action(obs.Legal[choice])
}

// askPython gets an answer a few times a second, so that a long search is not taken for an engine that hangs.
func (b *searchBot) askPython(g *Game, seat int) int {
	request := Request{Op: "search", ID: g.ID(), Seat: &seat, Seed: new(b.random.Uint64() >> 11), Params: b.params}
	for {
		answers, err := g.host.CallWithin(g.host.ctx, g.host.Timeout+time.Second, request)
		if err == nil && answers[0].Error != "" {
			err = errors.New(answers[0].Error)
		}
		if err != nil {
			g.failInSearch(err)
		}
		if answers[0].Choice >= 0 {
			return answers[0].Choice
		}
		request = Request{Op: "search"}
	}
}

func (g *Game) failInSearch(err error) {
	g.fail(fmt.Errorf("in a copy that mcts played on from there:\n%w", err))
}

// A batchSearch runs several simulations at once, so that one message carries a step of each.
type batchSearch struct {
	mcts.Params
	seed     maphash.Seed
	tree     searchtree.Tree
	lanes    []lane
	requests []Request

	game   *Game
	root   *Turn
	random *rng.Stream
}

// A lane holds one simulation after another, in a copy of its own.
type lane struct {
	path   searchtree.Path
	steps  int
	answer int // the place of the request whose answer is its next state; -1 once it has no more to do
}

func (s *batchSearch) choose(g *Game, root *Turn, random *rng.Stream) int {
	// More lanes would save little more time, and each chooses without the results of the others.
	const maxLanes, minTurns = 16, 16
	s.game, s.root, s.random = g, root, random
	s.tree.Reset(g.host.Seats, s.Simulations, s.Exploration)
	s.tree.Root(root.Seat, len(root.Legal))
	if s.lanes == nil {
		s.lanes = make([]lane, min(max(s.Simulations/minTurns, 1), maxLanes))
	}
	from := g.ID()
	s.requests = s.requests[:0]
	for i := range s.lanes {
		s.begin(i, from)
	}
	for left := s.Simulations - len(s.lanes); len(s.requests) > 0; {
		answers := s.call()
		for i := range s.lanes {
			if l := &s.lanes[i]; l.answer >= 0 && !s.advance(i, &answers[l.answer]) {
				if l.answer = -1; left > 0 {
					left--
					s.begin(i, from)
				}
			}
		}
	}
	return s.tree.Decision(len(root.Legal), random)
}

func (s *batchSearch) call() []Answer {
	host := s.game.host
	answers, err := host.CallWithin(host.ctx, time.Duration(len(s.lanes))*host.Timeout, s.requests...)
	for i := 0; err == nil && i < len(answers); i++ {
		_, err = host.StateOf(&answers[i])
	}
	if err != nil {
		s.game.failInSearch(err)
	}
	s.requests = s.requests[:0]
	return answers
}

func (s *batchSearch) begin(i, from int) {
	s.requests = append(s.requests, Request{Op: "copy", ID: SpareID + i, From: &from})
	if s.game.host.Knows("resample") {
		s.requests = append(s.requests, Request{Op: "resample", ID: SpareID + i, Seat: &s.root.Seat, Seed: new(s.random.Uint64() >> 11)})
	}
	l := &s.lanes[i]
	l.steps, l.answer = 0, len(s.requests)-1
	s.tree.Begin(&l.path)
}

// advance queues a lane's next step, or else finishes its simulation and returns false.
func (s *batchSearch) advance(i int, answer *Answer) bool {
	l, seats := &s.lanes[i], s.game.host.Seats
	if answer.Over() || l.steps == searchtree.MaxSteps {
		rewards := answer.Scores
		if !answer.Over() {
			rewards = make([]float64, seats)
		}
		searchtree.Rewards(rewards, s.Rivalry)
		s.tree.Finish(&l.path, rewards)
		return false
	}
	s.requests = append(s.requests, answer.Apply(SpareID+i, seats, func(turn *Turn) int {
		if !l.path.Inside(turn.Seat) {
			return s.random.Below(len(turn.Legal))
		}
		choice := s.tree.Choose(&l.path, turn.Seat, s.seen(turn, l.steps), len(turn.Legal), s.random)
		s.tree.Suspend(&l.path)
		return choice
	}))
	l.steps, l.answer = l.steps+1, len(s.requests)-1
	return true
}

func (s *batchSearch) seen(turn *Turn, step int) uint64 {
	if step == 0 && turn.Seat == s.root.Seat {
		if len(turn.Legal) != len(s.root.Legal) {
			s.game.failInSearch(fmt.Errorf("seat %d has %d legal actions, but %d in the copy", turn.Seat, len(s.root.Legal), len(turn.Legal)))
		}
		return 0
	}
	hash := maphash.Bytes(s.seed, turn.Observation)
	for _, action := range turn.Legal {
		hash = rng.Fold(hash, maphash.Bytes(s.seed, action))
	}
	return hash
}
