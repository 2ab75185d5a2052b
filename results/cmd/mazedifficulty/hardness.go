package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
)

const (
	mazesPerPoint = 5
	maxHardness   = 250_000 // CaDiCaL is stopped here
)

// A kind is one line of the plot.
type kind struct {
	Side           int
	ResistMatching bool
}

var (
	kinds   = []kind{{12, false}, {20, true}, {20, false}, {30, false}}
	efforts = []int{1, 4, mazegen.DefaultEffort}
)

func (k kind) String() string {
	if k.ResistMatching {
		return fmt.Sprintf("%dx%[1]d --resist-matching", k.Side)
	}
	return fmt.Sprintf("%dx%[1]d", k.Side)
}

// A point holds the measurements of one kind at one effort, an entry for each maze.
type point struct {
	Kind     kind
	Effort   int
	Mazes    []mazegen.Candidate
	Hardness []int64
	Own      []int64   // the median conflicts of mazesolve over the symmetries
	Ratings  []float64 `json:"-"`
}

func measureExtremes(cache string) (points []point, _ error) {
	for _, k := range kinds {
		for _, effort := range efforts {
			p, file := point{Kind: k, Effort: effort}, filepath.Join(cache, fmt.Sprintf("%s at %d.json", k, effort))
			if text, err := os.ReadFile(file); cache == "" || err != nil || json.Unmarshal(text, &p) != nil {
				if err := p.measure(); err != nil {
					return nil, fmt.Errorf("%s at effort %d: %w", k, effort, err)
				}
			}
			if text, _ := json.Marshal(p); cache != "" {
				if err := textio.WriteBytes(file, text); err != nil {
					return nil, err
				}
			}
			for _, c := range p.Mazes {
				rating, err := new(mazesolve.Rater).Rate(context.Background(), c.Maze, c.Solution)
				if err != nil {
					return nil, err
				}
				p.Ratings = append(p.Ratings, rating)
			}
			fmt.Fprintln(os.Stderr, k, "at effort", effort, p.Hardness, p.Own)
			points = append(points, p)
		}
	}
	return points, nil
}

func (p *point) measure() (err error) {
	p.Mazes, err = mazesOf(mazegen.Job{
		Count: mazesPerPoint, Width: p.Kind.Side, Height: p.Kind.Side,
		Difficulty: mazegen.Extreme, Effort: p.Effort, ResistMatching: p.Kind.ResistMatching,
	})
	for _, c := range p.Mazes {
		var own []int64
		for turn := range mazelogic.Symmetries {
			result, err := mazesolve.Solve(context.Background(), turn.Apply(c.Maze), mazesolve.Options{})
			if err != nil || result.Status != mazesolve.Unique {
				return errors.Join(fmt.Errorf("candidate %d is %s", c.Index, result.Status), err)
			}
			own = append(own, result.Conflicts)
		}
		conflicts, err := hardness(c.Maze)
		if err != nil {
			return err
		}
		p.Hardness, p.Own = append(p.Hardness, conflicts), append(p.Own, median(own))
	}
	return err
}

var (
	conflictsLine = regexp.MustCompile(`(?m)^c conflicts:\s+(\d+)`)
	valuesLine    = regexp.MustCompile(`(?m)^v (.*)`)
)

// hardness returns CaDiCaL's conflicts to find a maze's solution, plus those to show that it has no other.
func hardness(puzzle maze.Grid) (conflicts int64, _ error) {
	var formula bytes.Buffer
	if err := mazesolve.WriteDIMACS(&formula, puzzle); err != nil {
		return 0, err
	}
	arrows := bytes.Count(formula.Bytes(), []byte("c arrow ")) // they are the first variables
	for _, want := range []string{"s SATISFIABLE", "s UNSATISFIABLE"} {
		// -f lets the formula have one clause more than its header says.
		cadical := exec.Command("cadical", "-f", "-c", fmt.Sprint(maxHardness-conflicts))
		cadical.Stdin = bytes.NewReader(formula.Bytes())
		output, err := cadical.Output()
		if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
			return 0, err
		}
		if match := conflictsLine.FindSubmatch(output); match != nil { // absent if there were none
			count, _ := strconv.ParseInt(string(match[1]), 10, 64)
			conflicts += count
		}
		if conflicts >= maxHardness {
			return maxHardness, nil
		} else if !bytes.Contains(output, []byte(want)) {
			return 0, fmt.Errorf("cadical does not print %q for\n%s", want, puzzle)
		}
		for _, line := range valuesLine.FindAllSubmatch(output, -1) {
			for word := range strings.FieldsSeq(string(line[1])) {
				if variable, _ := strconv.Atoi(word); variable > 0 && variable <= arrows {
					fmt.Fprint(&formula, -variable, " ")
				}
			}
		}
		formula.WriteString("0\n")
	}
	return conflicts, nil
}
