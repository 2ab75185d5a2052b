package play

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
)

const assistHelp = `Type each shot with its answer: "e5 miss", "f6 hit" or "f7 sunk NAME".
The answer alone goes for the advised cell. Also: undo, hint, help, quit.`

type assistant struct {
	*Console
	*adviser
	shots   []battleship.Shot
	advised battleship.Cell
}

// Assist advises on a game that is played elsewhere, starting after some shots.
func Assist(ctx context.Context, c *Console, rules battleship.Rules, shots []battleship.Shot) error {
	adviser, err := newAdviser(&rules)
	if err != nil {
		return err
	}
	a := &assistant{Console: c, adviser: adviser}
	c.say(assistHelp)
	if err := a.accept(shots); err != nil {
		return err
	}
	for {
		line, err := c.ask(ctx, "answer")
		if err != nil {
			a.sayHowToResume()
			if errors.Is(err, errQuit) {
				return nil
			}
			return err
		}
		if err := a.obey(line); err != nil {
			c.say("Not taken: %v.", err)
		}
	}
}

func (a *assistant) obey(line string) error {
	switch line {
	case "", "help", "?":
		a.say(assistHelp)
		return nil
	case "hint", "h":
		return a.accept(a.shots)
	case "undo", "u":
		if len(a.shots) == 0 {
			return errors.New("there is no shot to undo")
		}
		last := len(a.shots) - 1
		a.say("Undid %s.", a.rules.Describe(a.shots[last]))
		return a.accept(a.shots[:last])
	}
	if a.advised != battleship.NoCell && (line == "miss" || line == "hit" || strings.HasPrefix(line, "sunk")) {
		line = a.advised.String() + " " + line
	}
	more, err := a.rules.ParseShots(line)
	if err != nil {
		return cmp.Or(errors.Unwrap(err), err) // without the shot's number, which counts only within this line
	}
	return a.accept(slices.Concat(a.shots, more))
}

// accept takes a history, unless it cannot be true.
func (a *assistant) accept(shots []battleship.Shot) error {
	odds, err := a.solver.Solve(shots)
	if err != nil {
		return err
	}
	if odds.Contradiction != nil {
		return errors.New(odds.Contradiction.Reason)
	}
	a.shots = shots
	if a.advised = a.advise(a.Console, shots, odds); a.advised == battleship.NoCell {
		a.say("The whole fleet is sunk, in %s. Type quit, or undo.", textio.Counted(len(shots), "shot"))
	}
	return nil
}

func (a *assistant) sayHowToResume() {
	if len(a.shots) == 0 || a.advised == battleship.NoCell {
		return
	}
	words := make([]string, len(a.shots))
	for i, shot := range a.shots {
		words[i] = a.rules.Describe(shot)
	}
	a.say("To go on from here, add: --shots %s", textio.ShellWord(strings.Join(words, ", ")))
}
