package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

type assistant struct {
	*Console
	*adviser
	shots      []battleship.Shot
	advised    []battleship.Cell // those without an answer yet
	volleySize int
	record     string // the file to which the fleet is added, if any
	revealed   []battleship.Placement
}

func (a *assistant) help() {
	hit, sunk := "hit", map[string]string{"name": "sunk NAME", "size": "sunk SIZE", "sunk": "sunk"}[a.rules.Announces()]
	if a.rules.NameHits {
		hit, sunk = "hit NAME", "sunk NAME"
	}
	if a.rules.Silent {
		a.say(`Type each shot with its answer: "e5 miss" or "f6 %s".`, hit)
	} else {
		a.say(`Type each shot with its answer: "e5 miss", "f6 %s" or "f7 %s".`, hit, sunk)
	}
	if a.rules.Salvo {
		a.say(`Answers alone go for the advised cells in order. When you have more or fewer shots, type "volley N".`)
		a.say("Also: undo, hint, help, quit.")
	} else {
		a.say("The answer alone goes for the advised cell. Also: undo, hint, help, quit.")
	}
	if a.record != "" {
		a.say(`When you quit, a sunk fleet is added to %s. If you lose, type the one that you are shown: "fleet a1-e1 ...".`, a.record)
	}
}

// Assist advises on a game that is played elsewhere, starting after some shots. If record names a file, the opponent's
// fleet is added to it.
func Assist(ctx context.Context, c *Console, settings battleship.Settings, shots []battleship.Shot, hints Hints, record string) error {
	adviser, err := newAdviser(&settings.Rules, hints)
	if err != nil {
		return err
	}
	a := &assistant{Console: c, adviser: adviser, volleySize: cmp.Or(settings.ShotsPerTurn, len(settings.Fleet)), record: record}
	if hints.Bot == "wary" {
		c.say("The advice is wary's, with seed %d.", hints.Seed)
	}
	a.help()
	if err := a.accept(shots); err != nil {
		return err
	}
	for {
		line, err := c.ask(ctx, "answer")
		if err != nil {
			a.sayHowToResume()
			if errors.Is(err, errQuit) {
				err = nil
			}
			return errors.Join(err, a.save())
		}
		if err := a.obey(line); err != nil {
			c.say("Not taken: %v.", err)
		}
	}
}

func (a *assistant) obey(line string) error {
	switch line {
	case "", "help", "?":
		a.help()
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
	if ends, ok := strings.CutPrefix(line, "fleet"); ok {
		return a.reveal(ends)
	}
	if size, ok := strings.CutPrefix(line, "volley"); ok && a.rules.Salvo {
		n, err := strconv.Atoi(strings.TrimSpace(size))
		if err != nil || n < 1 || n > a.rules.Cells() {
			return fmt.Errorf(`write the shots in a volley, from 1 to %d, as in "volley 4"`, a.rules.Cells())
		}
		a.volleySize = n
		return a.accept(a.shots)
	}
	return a.answer(line)
}

var bareAnswer = regexp.MustCompile(`^\s*(miss|hit|sunk)\b`)

// answer takes typed shots. It gives no new advice until the volley that it advised has all its answers.
func (a *assistant) answer(line string) error {
	var more []battleship.Shot
	waiting, asAdvised := slices.Clone(a.advised), true
	for item := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ',' || r == ';' }) {
		if bareAnswer.MatchString(item) {
			if len(waiting) == 0 {
				return fmt.Errorf("no advised cell is left for %s: type the cell before it", textio.Quote(strings.TrimSpace(item)))
			}
			item = waiting[0].String() + " " + item
		}
		shots, err := a.rules.ParseShots(item)
		if err != nil {
			return cmp.Or(errors.Unwrap(err), err) // without the shot's number, which counts only within this item
		}
		for _, shot := range shots {
			asAdvised = asAdvised && slices.Contains(waiting, shot.Cell)
			waiting = slices.DeleteFunc(waiting, func(cell battleship.Cell) bool { return cell == shot.Cell })
		}
		more = append(more, shots...)
	}
	if !asAdvised || len(waiting) == 0 {
		return a.accept(slices.Concat(a.shots, more))
	}
	if _, err := a.take(slices.Concat(a.shots, more)); err != nil {
		return err
	}
	a.advised = waiting
	a.say("Still to answer: %s.", strings.Trim(fmt.Sprint(waiting), "[]"))
	return nil
}

// take keeps a history, unless it cannot be true.
func (a *assistant) take(shots []battleship.Shot) (*shipodds.Odds, error) {
	odds, err := a.solver.Solve(shots)
	if err != nil {
		return nil, err
	}
	if odds.Contradiction != nil {
		return nil, errors.New(odds.Contradiction.Reason)
	}
	a.shots = shots
	if _, found := a.disproof(a.revealed); found {
		a.revealed = nil
	}
	return odds, nil
}

// accept takes a history, and advises on it.
func (a *assistant) accept(shots []battleship.Shot) error {
	odds, err := a.take(shots)
	if err != nil {
		return err
	}
	if a.advised = a.advise(a.Console, shots, odds, nil, a.volleySize); len(a.advised) == 0 {
		a.say("The whole fleet is sunk, in %s. Type quit, or undo.", textio.Counted(len(shots), "shot"))
	}
	return nil
}

func (a *assistant) sayHowToResume() {
	if len(a.shots) == 0 || len(a.advised) == 0 {
		return
	}
	words := make([]string, len(a.shots))
	for i, shot := range a.shots {
		words[i] = a.rules.Describe(shot)
	}
	a.say("To go on from here, add: --shots %s", textio.ShellWord(strings.Join(words, ", ")))
}
