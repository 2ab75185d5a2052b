//go:build unix

package extern

import (
	"errors"

	"github.com/playout/playout/internal/botref"
)

// Abandon starts a command, reads a line from it, and then closes its group's pipe.
func Abandon(command string) (release func(), err error) {
	p, err := startProcess(&launcher{ref: botref.Ref{Kind: botref.Command, Name: command}})
	if err != nil {
		return nil, err
	}
	_, err = p.readLine()
	return func() { p.close(0) }, errors.Join(err, p.group.pipe.Close())
}
