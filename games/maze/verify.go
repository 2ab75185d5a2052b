package mazegame

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/mazeverdict"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/maze"
)

type mazeVerifyFlags struct {
	verifier                       maze.Verifier
	line                           int
	strict, json, quiet, noSummary bool
}

func verifyCommand() *cobra.Command {
	f := &mazeVerifyFlags{}
	cmd := &cobra.Command{
		Use:   "verify FILE [ANSWER]",
		Short: "Check models' answers by the rules, and sum them up",
		Long: "Check models' answers by the rules, and sum them up.\n\n" +
			"FILE holds records: SynLogic's, verl's rows, or objects with a maze. The response is text or chat\n" +
			"messages, under response, completion, gpt_response or messages. Each record is answered\n" +
			"as it arrives; - is standard input. With ANSWER, FILE holds a maze and ANSWER the response to it.",
		Example: "  playout maze verify examples/maze/responses.jsonl\n" +
			"  playout maze verify examples/maze/small.txt examples/maze/small-answer.txt",
		Args: wantFiles(2, "name a FILE of records, or a maze file and an answer file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			file := newMazeFile(cmd, args[0], f.json)
			if len(args) == 2 {
				return f.verifyOne(cmd.Context(), file, args[1])
			}
			return f.verifyAll(cmd, file)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.strict, "strict", false, "accept only the format that the prompt asks for")
	flags.BoolVar(&f.json, "json", false, "print a line of JSON for each record, and the summary to standard error")
	flags.BoolVar(&f.quiet, "quiet", false, "print only the summary and any bad records")
	flags.BoolVar(&f.noSummary, "no-summary", false, "leave the summary out")
	cmdkit.IntVar(flags, &f.line, "line", "with ANSWER, take the maze that starts on this line")
	return cmd
}

func (f *mazeVerifyFlags) verifyOne(ctx context.Context, file *mazeFile, answerName string) error {
	if file.name == "-" && answerName == "-" {
		return cmdkit.Usagef("only one of the maze and the answer can come from standard input")
	}
	record, err := file.one(ctx, f.line)
	if err != nil {
		return err
	}
	response, err := textio.ReadFile(answerName, maze.MaxRecordBytes)
	if err != nil {
		return cmdkit.Usage(err)
	}
	if bytes.HasPrefix(response, []byte("\x1f\x8b")) {
		return cmdkit.Usagef("cannot read %s: it is compressed with gzip: unpack it with gunzip", answerName)
	}
	f.verifier.Strict = f.strict || record.Strict
	verdict := f.verifier.Verify(record.Maze, response)
	if f.json {
		_, _ = file.out.Write(mazeverdict.AppendVerdictJSON(nil, &record, verdict))
	} else {
		fmt.Fprintf(file.out, "%s\n", mazeverdict.AppendVerdict(nil, verdict))
	}
	return file.out.Flush()
}

var errNoResponse = errors.New(`the record has no "response", "completion" or "gpt_response": add one, or name an answer file after the maze file`)

func (f *mazeVerifyFlags) verifyAll(cmd *cobra.Command, file *mazeFile) error {
	if f.line != 0 {
		return cmdkit.Usagef("--line chooses the maze for an answer file: name one after %s", file.title())
	}
	var summary mazeverdict.Summary
	err := file.answerAll(cmd.Context(), func(record *maze.Record) error {
		if !record.HasResponse {
			return &maze.RecordError{Line: record.Line, Err: cmp.Or(record.ResponseErr, errNoResponse)}
		}
		f.verifier.Strict = f.strict || record.Strict
		verdict := f.verifier.Verify(record.Maze, record.Response)
		summary.Add(record, verdict)
		line := file.out.AvailableBuffer()
		switch {
		case f.quiet:
		case f.json:
			line = mazeverdict.AppendVerdictJSON(line, record, verdict)
		default:
			line = append(mazeverdict.AppendVerdict(fmt.Appendf(line, "line %d: ", record.Line), verdict), '\n')
		}
		_, err := file.out.Write(line)
		return err
	})
	if f.noSummary || file.good == 0 {
		return err
	}
	to := cmd.OutOrStdout()
	if f.json {
		to = cmd.ErrOrStderr()
	} else if !f.quiet {
		fmt.Fprintln(to)
	}
	if _, writeErr := fmt.Fprint(to, summaryText(&summary, file.bad, errors.Is(err, context.Canceled))); err == nil {
		return writeErr
	}
	return err
}
