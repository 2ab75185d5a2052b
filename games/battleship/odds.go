package battleshipgame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"github.com/playout/playout/games/battleship/internal/ansible"
	"github.com/playout/playout/games/battleship/internal/fleetfile"
	"github.com/playout/playout/games/battleship/internal/play"
	"github.com/playout/playout/games/battleship/internal/view"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

type oddsJob struct {
	cmd        *cobra.Command
	file       string
	shots, out string
	json       bool
	volleySize int             // from the flag, or 0
	past       *fleetfile.File // or nil

	solver        *shipodds.Solver
	solverRules   battleship.Rules
	hints         play.Hints
	picture       *view.Board
	records, bad  int
	answerFailure error
}

func oddsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "odds [FILE]",
		Short: "Count the fleets that fit a position, and show the best shots",
		Long: "Count the fleets that fit a position, and show the best shots.\n\n" +
			"FILE holds positions as JSON lines, typed shots, or the Ansible role's YAML. The flags give the rules that it leaves out.",
		Example: `  playout battleship odds --shots "e5 miss, f6 hit, f7 sunk patrolboat"` + "\n" +
			`  playout battleship odds --rules russian --shots "c3 hit, c4 sunk"` + "\n" +
			"  playout battleship odds positions.jsonl --json\n  playout battleship odds game.yml --out odds.png\n" +
			`  playout battleship odds --fleets examples/battleship/fleets.jsonl --shots "a1 hit"`,
		Args: cobra.MaximumNArgs(1),
	}
	job, flags := &oddsJob{cmd: cmd}, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&job.shots, "shots", "", "the `SHOTS` so far, in order, each with miss, hit or sunk, and what was told of the ship")
	flags.StringVar(&job.out, "out", "", "also draw the heat map of one position in a .svg or .png `FILE`")
	flags.BoolVar(&job.json, "json", false, "print a line of JSON for each position")
	fleets := flags.String("fleets", "", "weigh the odds by an opponent's past fleets, in this `FILE` of JSON lines")
	extra, readRules := extraVarsFlag(cmd), rulesFlags(flags)
	readShots := shotsPerTurnFlag(flags, "with --salvo, the shots in the volley to advise (default one for each ship)")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		rules, err := readRules()
		if err == nil {
			job.volleySize, err = readShots()
		}
		if err == nil && flags.Changed("fleets") {
			job.past, err = fleetfile.ReadSome(*fleets)
		}
		if err != nil {
			return cmdkit.Usage(err)
		}
		draw, err := job.painter()
		switch {
		case err != nil:
		case len(args) == 1 && flags.Changed("shots"):
			err = cmdkit.Usagef("give either a file or --shots, not both")
		case len(args) == 1:
			job.file = args[0]
			err = job.answerFile(&ansible.PositionReader{Rules: rules, Extra: *extra, Visit: job.answer})
		case job.volleySize > 1 && !rules.Salvo:
			err = cmdkit.Usagef("--shots-per-turn goes with --salvo: other shots are answered one by one")
		case len(*extra) > 0:
			err = cmdkit.Usagef("-e goes with a file of the Ansible role's variables")
		default:
			err = job.answerTyped(rules)
		}
		if err != nil || draw == nil {
			return err
		}
		return textio.WriteFile(job.out, func(w io.Writer) error { return draw(job.picture, w) })
	}
	return cmd
}

func (j *oddsJob) painter() (draw func(*view.Board, io.Writer) error, err error) {
	switch extension := strings.ToLower(filepath.Ext(j.out)); {
	case j.out == "":
		return nil, nil //nolint:nilnil // no picture was asked for
	case extension == ".svg":
		draw = (*view.Board).SVG
	case extension == ".png":
		draw = (*view.Board).PNG
	default:
		return nil, cmdkit.Usagef("--out is %s: its name must end in .svg or .png", textio.Quote(j.out))
	}
	return draw, cmdkit.Usage(textio.CheckWritable(j.out))
}

func (j *oddsJob) answerTyped(rules battleship.Rules) error {
	if err := j.prepare(rules); err != nil {
		return cmdkit.Usage(err)
	}
	shots, err := rules.ParseShots(j.shots)
	if err != nil {
		return cmdkit.Usagef("--shots: %w", err)
	}
	return j.answer(ansible.Record{Position: &shipodds.Position{Rules: rules, Shots: shots}})
}

func (j *oddsJob) answerFile(reader *ansible.PositionReader) error {
	file, err := textio.Open(j.file)
	if err != nil {
		return cmdkit.Usage(err)
	}
	defer file.Close()
	switch err := reader.Read(j.file, file); {
	case j.answerFailure != nil:
		return j.answerFailure
	case err != nil:
		return cmdkit.Usage(err)
	case j.records == 0:
		return cmdkit.Usagef("%s holds no position", j.file)
	case j.bad > 0:
		return fmt.Errorf("%s: %d of %s could not be read", j.file, j.bad, textio.Counted(j.records, "position"))
	}
	return nil
}

func (j *oddsJob) answer(record ansible.Record) error {
	j.answerFailure = j.print(j.cmd.Context(), record)
	return j.answerFailure
}

func (j *oddsJob) print(ctx context.Context, record ansible.Record) error {
	if j.records++; j.records > 1 && j.out != "" {
		return cmdkit.Usagef("--out draws one position, but %s holds more", j.file)
	}
	out, p := j.cmd.OutOrStdout(), record.Position
	uniform, err := j.solve(record)
	if err != nil {
		if j.bad++; j.json {
			return cmdkit.PrintJSON(out, map[string]any{"error": err.Error(), "line": record.Line})
		}
		fmt.Fprintln(j.cmd.ErrOrStderr(), textio.Printable(fmt.Sprintf("%s, line %d: %v", j.file, record.Line, err)))
		return nil
	}
	odds := j.hints.Weigh(uniform, p.Shots)
	if j.out != "" {
		j.picture = view.Heat(view.Headline(odds), &p.Rules, p.Shots, odds)
	}
	var volley []battleship.Cell
	if p.Rules.Salvo {
		volley = j.hints.Advice(&p.Rules, p.Shots, uniform, cmp.Or(p.ShotsPerTurn, j.volleySize, len(p.Rules.Fleet)))
	}
	if j.json {
		return errors.Join(cmdkit.PrintJSON(out, view.OddsJSON(p, odds, volley)), ctx.Err())
	}
	heading := ""
	if p.ID != "" {
		heading = textio.Printable(p.ID) + ": "
	}
	if j.records > 1 {
		heading = "\n" + heading
	}
	text := heading + view.Odds(&p.Rules, p.Shots, odds, cmdkit.UseColour(out))
	if len(volley) > 0 {
		text += "Volley: " + view.Cells(&p.Rules, volley, odds) + "\n"
	}
	_, err = fmt.Fprint(out, text)
	return errors.Join(err, ctx.Err())
}

func (j *oddsJob) solve(record ansible.Record) (*shipodds.Odds, error) {
	if record.Err != nil {
		return nil, record.Err
	}
	if err := j.prepare(record.Position.Rules); err != nil {
		return nil, err
	}
	return j.solver.Solve(record.Position.Shots)
}

// prepare makes the solver and the prior, unless those of the last position will do.
func (j *oddsJob) prepare(rules battleship.Rules) error {
	if j.solver != nil && reflect.DeepEqual(rules, j.solverRules) {
		return nil
	}
	solver, err := shipodds.NewSolver(rules)
	if err != nil {
		return err
	}
	prior, err := priorFrom(j.past, rules)
	if err != nil {
		return err
	}
	if j.solver, j.solverRules, j.hints = solver, rules, (play.Hints{Bot: "master"}); prior != nil {
		j.hints = play.Hints{Bot: "wary", Prior: prior}
	}
	return nil
}
