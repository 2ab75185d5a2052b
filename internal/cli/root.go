// Package cli is the playout command: flags in, reports out. Each command has a file, which registers it.
package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/textio"
)

// The exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1 // the job, or a record in it, could not be done
	exitUsage       = 2 // wrong usage or unreadable input
	exitInterrupted = 130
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

// commands holds a maker for each top-level command.
var commands []func() *cobra.Command

func register(command func() *cobra.Command) { commands = append(commands, command) }

// Main runs playout with the process's arguments and returns its exit status.
func Main() int {
	root := &cobra.Command{
		Use:   "playout",
		Short: "Estimate how good a bot is, and solve puzzles exactly",
		Example: "  playout games\n" +
			"  playout run wumpus --mode PVP --bot cautious --bot random --games 10M\n" +
			"  playout replay wumpus --bot hunter --game 7",
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	return Execute(root)
}

// Execute runs a root command with what all our commands share: --profile, Ctrl-C, messages and exit statuses.
func Execute(root *cobra.Command) int {
	ctx, stop := extern.Interruptible()
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	cobra.EnableCaseInsensitive = true
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(explainFlagError)
	root.Version = version()
	root.AddCommand(versionCommand())
	profiling, started := addProfileFlags(root), false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
			return err
		}
		started = true
		return profiling.start(cmd)
	}
	cmd, err := executeSafely(ctx, root)
	err = errors.Join(err, profiling.stop(root.ErrOrStderr()))

	_, isUsage := errors.AsType[usageError](err)
	message, status := "", exitFailed
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, context.Canceled):
		message, status = "interrupted", exitInterrupted
	case !started:
		message, status = fmt.Sprintf("%s\nSee '%s --help'.", strings.TrimSpace(err.Error()), cmd.CommandPath()), exitUsage
	case isUsage:
		message, status = err.Error(), exitUsage
	default:
		message = err.Error()
	}
	fmt.Fprintf(root.ErrOrStderr(), "%s: %s\n", root.Name(), textio.Printable(message))
	return status
}

func executeSafely(ctx context.Context, root *cobra.Command) (cmd *cobra.Command, err error) {
	defer func() {
		if value := recover(); value != nil {
			cmd, err = root, fmt.Errorf("internal error, please report it with the command that you ran: %v", value)
		}
	}()
	return root.ExecuteContextC(ctx)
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
				if _, err := textio.Choose(noun, args[0], names); err != nil {
					return Usage(err)
				}
			}
			return Usagef("name a %s right after '%s': choose from %s", noun, cmd.CommandPath(), strings.Join(names, ", "))
		},
	}
	group.AddCommand(children...)
	return group
}
