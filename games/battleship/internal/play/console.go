// Package play holds the two Battleships dialogues: a person against a bot, and an assistant for a game elsewhere.
package play

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/playout/playout/games/battleship/internal/view"
	"github.com/playout/playout/internal/textio"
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
