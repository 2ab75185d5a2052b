// Package cmdkit holds what every command needs: errors of usage, groups of commands, common flags and the terminal.
package cmdkit

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/textio"
)

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usage marks an error as wrong usage or unreadable input, for exit status 2. Any other error gives status 1, and
// context.Canceled gives 130. Nil stays nil.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// Usagef is Usage for a new error.
func Usagef(format string, args ...any) error { return Usage(fmt.Errorf(format, args...)) }

// IsUsage reports whether Usage has marked an error.
func IsUsage(err error) bool {
	_, is := errors.AsType[usageError](err)
	return is
}

// Group returns a command that only holds others. A missing or wrong name gets the list of right ones.
func Group(use, short, noun string, children ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use:   use,
		Short: short,
		// A wrong name is the error to report, not the flags that follow it.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Args:               cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			var names []string
			for _, child := range cmd.Commands() {
				if !child.Hidden {
					names = append(names, child.Name())
				}
			}
			if len(args) > 0 {
				if _, err := textio.Choose(noun, args[0], names); err != nil && noun == "game" {
					return Usagef("%w\nA game of your own is a .py file or exec:COMMAND", err)
				} else if err != nil {
					return Usage(err)
				}
			}
			return Usagef("name a %s right after '%s': choose from %s", noun, cmd.CommandPath(), strings.Join(names, ", "))
		},
	}
	group.AddCommand(children...)
	return group
}
