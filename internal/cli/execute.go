package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
)

// The exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1 // the job, or a record in it, could not be done
	exitUsage       = 2 // wrong usage or unreadable input
	exitInterrupted = 130
)

// execute runs a root command with what all our commands share: --profile, Ctrl-C, messages and exit statuses.
func execute(root *cobra.Command) int {
	ctx := interruptible()
	cobra.EnableCaseInsensitive = true
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(explainFlagError)
	root.Version = program.Version()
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

	message, status := "", exitFailed
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, context.Canceled):
		message, status = "interrupted", exitInterrupted
	case !started:
		message, status = fmt.Sprintf("%s\nSee '%s --help'.", strings.TrimSpace(err.Error()), cmd.CommandPath()), exitUsage
	case cmdkit.IsUsage(err):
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
