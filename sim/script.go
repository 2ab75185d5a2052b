package sim

import (
	"errors"
	"fmt"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/rng"
)

// Script returns a bot that plays a list of actions over and over, whatever it observes. Items are separated by
// commas, and each is an action of the game with an optional *COUNT, as in "walk*3,attack:left".
func Script[O, A any](game *Game[O, A], items string) (Entrant[O, A], error) {
	var none Entrant[O, A]
	if game.ParseAction == nil {
		return none, fmt.Errorf("%s has no script bots", game.Name)
	}
	if strings.TrimSpace(items) == "" {
		return none, errors.New("the script is empty: write script:ITEM,ITEM,... with at least one action")
	}
	var runs []scriptRun[A]
	for item := range strings.SplitSeq(items, ",") {
		run, err := parseScriptItem(game.ParseAction, item)
		if err != nil {
			return none, fmt.Errorf("script item %d, %s: %w", len(runs)+1, textio.Quote(item), err)
		}
		runs = append(runs, run)
	}
	return Entrant[O, A]{Name: "script:" + items, New: func() Bot[O, A] { return &scriptBot[O, A]{runs: runs} }}, nil
}

// A scriptRun is one action, repeated.
type scriptRun[A any] struct {
	action A
	count  uint64
}

func parseScriptItem[A any](parse func(string) (A, error), item string) (run scriptRun[A], err error) {
	action, count, repeated := strings.Cut(item, "*")
	run.count = 1
	if repeated {
		if run.count, err = textio.ParseCount(count); err != nil {
			return run, err
		}
		if run.count == 0 {
			return run, errors.New("the count must be at least 1")
		}
	}
	run.action, err = parse(strings.TrimSpace(action))
	return run, err
}

// A Blind bot never reads its observation, so a Shortcut may give it nil. Script bots are blind.
type Blind[O, A any] interface {
	Bot[O, A]
	Blind()
}

type scriptBot[O, A any] struct {
	runs   []scriptRun[A]
	at     int
	played uint64
}

func (b *scriptBot[O, A]) Reset(int, rng.Stream) { b.at, b.played = 0, 0 }

func (*scriptBot[O, A]) Blind() {}

func (b *scriptBot[O, A]) Act(*O) A {
	run := &b.runs[b.at]
	if b.played++; b.played == run.count {
		b.at, b.played = (b.at+1)%len(b.runs), 0
	}
	return run.action
}
