// Package play holds the two Battleships dialogues: a person against a bot, and an assistant for a game elsewhere.
package play

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/playout/playout/games/battleship/internal/view"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

// A Console is where a dialogue takes place.
type Console struct {
	In      io.Reader
	Out     io.Writer
	Colour  bool
	Columns int

	lines *bufio.Scanner
}

var errQuit = errors.New("quit")

func (c *Console) say(format string, args ...any) {
	fmt.Fprintln(c.Out, textio.Printable(fmt.Sprintf(format, args...)))
}

func (c *Console) show(boards ...*view.Board) {
	fmt.Fprint(c.Out, "\n", view.Text(c.Colour, c.Columns, boards...))
}

// sayAfloat lists the ships that are still to be sunk, where the answers tell that.
func (c *Console) sayAfloat(rules *battleship.Rules, shots []battleship.Shot) {
	var afloat []string
	for i, ship := range rules.Fleet {
		if !slices.ContainsFunc(shots, func(s battleship.Shot) bool { return s.Result == battleship.Sunk && int(s.Ship) == i }) {
			afloat = append(afloat, fmt.Sprint(ship.Name, " ", ship.Size))
		}
	}
	label := "To sink"
	if rules.Silent {
		label = "The fleet"
	}
	c.say("%s: %s.", label, strings.Join(afloat, ", "))
}

func (c *Console) scan() bool {
	if c.lines == nil {
		in := bufio.NewReader(c.In)
		c.lines = bufio.NewScanner(in)
		// A typed line may be shorter than the three bytes that Decode waits for.
		if first, err := in.Peek(1); err == nil && first[0] >= utf8.RuneSelf {
			c.lines = bufio.NewScanner(textio.Decode(in))
		}
	}
	return c.lines.Scan()
}

// ask returns the next line in lower case, or errQuit when the person leaves.
func (c *Console) ask(ctx context.Context, prompt string) (string, error) {
	fmt.Fprint(c.Out, prompt, "> ")
	scanned := make(chan bool, 1)
	go func() { scanned <- c.scan() }() // a read cannot be cancelled, so Ctrl-C must not wait for it
	select {
	case <-ctx.Done():
		c.say("")
		return "", ctx.Err()
	case ok := <-scanned:
		line := strings.ToLower(strings.TrimSpace(c.lines.Text()))
		if err := c.lines.Err(); err != nil {
			return "", fmt.Errorf("cannot read a line of at most 64 KiB: %w", err)
		}
		if !ok || line == "quit" || line == "q" || line == "exit" {
			c.say("")
			return "", errQuit
		}
		return line, nil
	}
}

// An adviser works out the odds, and the shot that the strongest bot would take.
type adviser struct {
	rules  *battleship.Rules
	solver *shipodds.Solver
	master battleship.Shooter
}

func newAdviser(rules *battleship.Rules) (*adviser, error) {
	solver, err := shipodds.NewSolver(*rules)
	if err != nil {
		return nil, err
	}
	return &adviser{rules, solver, shipodds.Master(*rules)()}, nil
}

// advise shows the odds. It returns NoCell if no unshot cell can hold a ship.
func (a *adviser) advise(c *Console, shots []battleship.Shot, odds *shipodds.Odds) battleship.Cell {
	fmt.Fprint(c.Out, "\n", view.Odds(a.rules, shots, odds, c.Colour))
	if odds.Exact && len(odds.Best()) == 0 {
		return battleship.NoCell
	}
	c.sayAfloat(a.rules, shots)
	a.master.Reset(nil)
	for _, shot := range shots {
		a.master.Learn(shot)
	}
	cell := a.master.Aim()
	if cell != battleship.NoCell {
		c.say("Advice: shoot %v (%.1f%%), the master bot's choice for finishing soonest.", cell, 100*odds.Chance[a.rules.Index(cell)])
	}
	return cell
}
