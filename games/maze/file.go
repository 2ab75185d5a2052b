package mazegame

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/maze"
)

// A mazeFile streams the records of a file, and answers the bad ones itself.
type mazeFile struct {
	name      string
	json      bool
	out       *bufio.Writer // flushed before each wait for input, so that a pipe is answered line by line
	good, bad int
	firstBad  error
}

func newMazeFile(cmd *cobra.Command, name string, json bool) *mazeFile {
	return &mazeFile{name: name, json: json, out: bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)}
}

func (f *mazeFile) title() string {
	if f.name == "-" {
		return "standard input"
	}
	return f.name
}

// scan calls visit with each record, or with the fault of a bad one, until visit returns an error.
func (f *mazeFile) scan(ctx context.Context, visit func(*maze.Record, *maze.RecordError) error) error {
	file, err := textio.OpenBytes(f.name)
	if err != nil {
		return cmdkit.Usage(err)
	}
	defer file.Close()
	// The decoder asks for little at a time, and each wait for input costs a flush and a goroutine.
	reader := maze.NewReader(textio.Decode(bufio.NewReaderSize(interruptible{ctx, file, f.out}, 256<<10)))
	for {
		record, err := reader.Next()
		bad, isBad := errors.AsType[*maze.RecordError](err)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !isBad:
			if flushErr := f.out.Flush(); flushErr != nil {
				return flushErr
			}
			return cmdkit.Usagef("cannot read %s: %w", f.title(), err)
		}
		if err := visit(record, bad); err != nil {
			return err
		}
	}
}

// answerAll calls answer with each good record. If it returns a *maze.RecordError, the others are still answered.
func (f *mazeFile) answerAll(ctx context.Context, answer func(*maze.Record) error) error {
	err := f.scan(ctx, func(record *maze.Record, bad *maze.RecordError) error {
		if bad == nil {
			err := answer(record)
			if bad, _ = errors.AsType[*maze.RecordError](err); bad == nil {
				f.good++
				return err
			}
		}
		return f.reject(bad)
	})
	if flushErr := f.out.Flush(); err == nil {
		err = flushErr
	}
	switch {
	case err != nil:
		return err
	case f.good == 0 && f.bad == 0:
		return cmdkit.Usagef("%s holds no maze", f.title())
	case f.good == 0:
		return cmdkit.Usagef("%s, %w", f.title(), f.firstBad)
	case f.bad > 0:
		return fmt.Errorf("%s has %s; the first is at %w", f.title(), textio.Counted(f.bad, "bad record"), f.firstBad)
	}
	return nil
}

func (f *mazeFile) reject(bad *maze.RecordError) error {
	if f.bad++; f.firstBad == nil {
		f.firstBad = bad
	}
	if f.json {
		return cmdkit.PrintJSON(f.out, map[string]any{"error": bad.Err.Error(), "line": bad.Line})
	}
	_, err := fmt.Fprintf(f.out, "line %d: error: %s\n", bad.Line, textio.Printable(bad.Err.Error()))
	return err
}

// one returns the maze that starts on a line or, for line 0, the file's only maze.
func (f *mazeFile) one(ctx context.Context, line int) (chosen maze.Record, err error) {
	err = f.scan(ctx, func(record *maze.Record, bad *maze.RecordError) error {
		switch {
		case bad != nil && (line == 0 || line == bad.Line):
			return cmdkit.Usagef("%s, %w", f.title(), bad)
		case bad != nil || line != 0 && line != record.Line:
		case chosen.Line != 0:
			return cmdkit.Usagef("%s holds more than one maze: choose one with --line, such as --line %d", f.title(), record.Line)
		default:
			chosen = maze.Record{Line: record.Line, Maze: record.Maze.Clone(), Strict: record.Strict}
		}
		return nil
	})
	switch {
	case err != nil || chosen.Line != 0:
		return chosen, err
	case line != 0:
		return chosen, cmdkit.Usagef("no maze starts on line %d of %s", line, f.title())
	}
	return chosen, cmdkit.Usagef("%s holds no maze", f.title())
}

// interruptible is an input that flushes the output before it waits, and stops waiting at Ctrl-C.
type interruptible struct {
	ctx context.Context
	in  io.Reader
	out *bufio.Writer
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := errors.Join(r.out.Flush(), r.ctx.Err()); err != nil {
		return 0, err
	}
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = r.in.Read(p)
		done <- err
	}()
	select {
	case err := <-done:
		return n, err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}
