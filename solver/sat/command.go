package sat

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/playout/playout/internal/textio"
)

// A Command solves with another program, run anew for each Solve with a DIMACS file as its last argument. The program
// prints an s line and v lines, and exits with status 0, 10 or 20, or with any status if it says that it gave up. Its
// model is checked; its word that there is none is trusted.
type Command struct {
	words       []string
	formula     Formula
	assumptions []Lit
	model       model
}

// NewCommand returns a solver that runs a program with some first arguments.
func NewCommand(program string, arguments ...string) *Command {
	return &Command{words: append([]string{program}, arguments...)}
}

// Add requires that at least one of the literals be true.
func (c *Command) Add(clause ...Lit) { c.formula.Add(clause...) }

// Assume makes literals true for the next call of Solve alone.
func (c *Command) Assume(literals ...Lit) { c.assumptions = append(c.assumptions, literals...) }

// Value reads the model that the last Solve found.
func (c *Command) Value(l Lit) bool { return c.model.value(l) }

// Solve runs the program.
func (c *Command) Solve(ctx context.Context) (Result, error) {
	formula := c.formula // a copy, whose added clauses the next Add overwrites
	for _, l := range c.assumptions {
		formula.Add(l)
	}
	c.assumptions = c.assumptions[:0]

	output, err := c.run(ctx, &formula)
	if ctx.Err() != nil {
		return Unknown, ctx.Err()
	}
	var result Result
	if err == nil {
		result, c.model, err = parseAnswer(output, formula.variables)
	}
	if err == nil && result == Satisfiable && !formula.holdsIn(c.model) {
		err = errors.New("its v lines are missing or do not satisfy the formula (some solvers need a flag to print them)")
	}
	if err != nil {
		return Unknown, fmt.Errorf("SAT solver %s: %w", textio.Quote(strings.Join(c.words, " ")), err)
	}
	return result, nil
}

func (c *Command) run(ctx context.Context, formula *Formula) ([]byte, error) {
	file, err := os.CreateTemp("", "playout-*.cnf")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(formula.WriteDIMACS(file), file.Close()); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stdout, stderr := &capped{stop: stop}, &capped{stop: stop}
	program := exec.CommandContext(ctx, c.words[0], slices.Concat(c.words[1:], []string{file.Name()})...)
	program.Stdout, program.Stderr, program.WaitDelay = stdout, stderr, time.Second
	err = program.Run()
	if stdout.full || stderr.full {
		return nil, fmt.Errorf("it printed more than the limit of %d MB", maxOutputBytes>>20)
	}
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return stdout.text, err
	}
	result, _, err := parseAnswer(stdout.text, 0)
	promised, conventional := exitStatuses[exit.ExitCode()]
	switch {
	case err == nil && result == Unknown: // solvers have no common status for this: CryptoMiniSat's is 15
	case errors.Is(err, errOtherForm):
	case !conventional:
		return nil, fmt.Errorf("%w, with the message %s", exit, textio.Quote(string(bytes.TrimSpace(stderr.text))))
	case err == nil && result != promised:
		return nil, fmt.Errorf("it printed that the formula is %s, but its %w means %s", result, exit, promised)
	}
	return stdout.text, nil
}

var exitStatuses = map[int]Result{10: Satisfiable, 20: Unsatisfiable}

const maxOutputBytes = 64 << 20

// capped gathers a program's output, and stops a program that floods it.
type capped struct {
	text []byte
	full bool
	stop func()
}

func (c *capped) Write(p []byte) (int, error) {
	if c.full = c.full || len(c.text)+len(p) > maxOutputBytes; c.full {
		c.stop()
	} else {
		c.text = append(c.text, p...)
	}
	return len(p), nil
}

var verdicts = map[string]Result{
	"SATISFIABLE": Satisfiable, "UNSATISFIABLE": Unsatisfiable, "UNKNOWN": Unknown, "INDETERMINATE": Unknown,
}

// bareVerdicts are what solvers of other forms print on a line of its own, such as MiniSat and Z3.
var bareVerdicts = []string{"SATISFIABLE", "UNSATISFIABLE", "INDETERMINATE", "SAT", "UNSAT", "INDET", "UNKNOWN"}

var errOtherForm = errors.New("it answers in another form than the SAT competitions' s and v lines")

// parseAnswer reads the output format of the SAT competitions.
func parseAnswer(output []byte, variables int) (result Result, m model, err error) {
	m = make(model, variables)
	answered, bare := false, ""
	for line := range strings.Lines(string(output)) {
		switch words := strings.Fields(line); {
		case len(words) == 2 && words[0] == "s":
			if result, answered = verdicts[strings.ToUpper(words[1])]; !answered {
				return Unknown, nil, fmt.Errorf("it printed the unknown verdict %s", textio.Quote(words[1]))
			}
		case len(words) == 2 && words[0] == "c" && words[1] == "UNKNOWN": // CaDiCaL at one of its limits
			answered = true
		case len(words) == 1 && slices.Contains(bareVerdicts, strings.ToUpper(words[0])):
			bare = words[0]
		case len(words) > 0 && words[0] == "v":
			for _, word := range words[1:] {
				n, err := strconv.Atoi(word)
				if err != nil {
					return Unknown, nil, fmt.Errorf("it printed %s in a v line", textio.Quote(word))
				} else if n > 0 && n <= variables {
					m[n-1] = true
				}
			}
		}
	}
	if !answered && bare != "" {
		return Unknown, nil, fmt.Errorf("%w, with a bare %s as minisat does: use a solver such as cadical, "+
			"or a script that prints those lines", errOtherForm, textio.Quote(bare))
	}
	if !answered {
		return Unknown, nil, errors.New(`it printed no line "s SATISFIABLE" or "s UNSATISFIABLE"`)
	}
	return result, m, nil
}
