package mazegame

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
)

// generateHere is maze gen on this machine. Extreme mazes take so long that a run which writes them to a file keeps a
// checkpoint beside it unasked, until it is done.
func generateHere(cmd *cobra.Command, job mazegen.Job, flags *genFlags, checkpointName string) error {
	unasked := checkpointName == "" && job.Difficulty == mazegen.Extreme && isPlainFile(flags.Out)
	if unasked {
		checkpointName = flags.Out + ".checkpoint"
	}
	if checkpointName == "" {
		return writeMazes(cmd, job, flags.Out, func(w io.Writer, progress func(uint64)) (uint64, error) {
			return mazegen.Run(cmd.Context(), job, flags.Workers, promptly(job, w), progress)
		})
	}
	if textio.SamePath(checkpointName, flags.Out) {
		return cmdkit.Usagef("--checkpoint and --out must name different files")
	}
	saved, err := openCheckpoint(checkpointName, job)
	if err != nil {
		return err
	}
	err = writeMazes(cmd, job, flags.Out, func(w io.Writer, progress func(uint64)) (uint64, error) {
		writer := mazegen.NewWriter(job, promptly(job, w))
		if err := saved.replay(writer); err != nil {
			return writer.Written(), err
		}
		if progress(writer.Written()); writer.Written() > 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), "Resumed with %s from %s.\n", textio.Counted(writer.Written(), "maze"), textio.Printable(checkpointName))
		}
		err := writer.Finish(cmd.Context(), flags.Workers, saved.save, progress)
		return writer.Written(), err
	})
	closeErr := saved.file.Close()
	switch over := err == nil || errors.Is(err, mazegen.ErrExhausted); {
	case over && unasked:
		return errors.Join(err, os.Remove(checkpointName))
	case !over && !cmdkit.IsUsage(err):
		fmt.Fprintf(cmd.ErrOrStderr(), "%s has the mazes made so far: the same command goes on from there.\n", textio.Printable(checkpointName))
	}
	return errors.Join(err, closeErr)
}

// isPlainFile tells whether a name is that of a plain file, or of none yet. /dev/stdout may be a link to one.
func isPlainFile(name string) bool {
	info, err := os.Lstat(name)
	return name != "-" && (err != nil || info.Mode().IsRegular())
}

// promptly passes each extreme maze on at once, where a buffer would hold it back for minutes.
func promptly(job mazegen.Job, w io.Writer) io.Writer {
	if buffered, ok := w.(flushWriter); ok && job.Difficulty == mazegen.Extreme {
		return unbuffered{buffered}
	}
	return w
}

type flushWriter interface {
	io.Writer
	Flush() error
}

type unbuffered struct{ to flushWriter }

func (u unbuffered) Write(record []byte) (int, error) {
	n, err := u.to.Write(record)
	if err == nil {
		err = u.to.Flush()
	}
	return n, err
}
