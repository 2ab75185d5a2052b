// Command doom plays every row of the real engine's recorded returns, and prints the comparison as Markdown.
//
//	go run ./results/cmd/doom ../shared/doom/returns.csv
package main

import (
	"context"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/doom"
)

// chanceZ is the largest |z| that chance explains over this many rows.
const chanceZ = 3.5

// A sample sums up one measure over some episodes.
type sample struct{ mean, sd, episodes float64 }

// z is the difference of two means in standard errors, or 0 where neither varies.
func (s sample) z(other sample) float64 {
	standardError := math.Sqrt(s.sd*s.sd/s.episodes + other.sd*other.sd/other.episodes)
	if standardError == 0 {
		return 0
	}
	return (s.mean - other.mean) / standardError
}

// agrees allows an absolute slack where the real engine's figure hardly varies.
func (s sample) agrees(recorded sample, slack float64) bool {
	near := math.Abs(s.mean-recorded.mean) <= slack
	if s.sd == 0 && recorded.sd == 0 {
		return math.Abs(s.mean-recorded.mean) < 1e-9
	}
	return math.Abs(s.z(recorded)) <= chanceZ || recorded.sd <= slack && near
}

// A row is one scenario under one policy, in both engines.
type row struct {
	scenario               doom.Scenario
	policy                 string
	realReturn, realLength sample
	ourReturn, ourLength   sample
}

func (r *row) agrees() bool {
	slack := 0.1
	if r.scenario == doom.MyWayHome || r.scenario == doom.PredictPosition {
		slack = 0.001
	}
	return r.ourReturn.agrees(r.realReturn, slack) && r.ourLength.agrees(r.realLength, 0.1)
}

func readRows(path string) ([]row, error) {
	file, err := textio.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil || len(records) < 2 {
		return nil, errors.Join(fmt.Errorf("%s is not a table of returns", path), err)
	}
	rows := make([]row, len(records)-1)
	for i, record := range records[1:] {
		text := func(column string) string {
			if at := slices.Index(records[0], column); at >= 0 {
				return record[at]
			}
			return ""
		}
		number := func(column string) float64 {
			value, parseErr := strconv.ParseFloat(text(column), 64)
			err = errors.Join(err, parseErr)
			return value
		}
		r := row{policy: text("policy")}
		r.realReturn = sample{number("return_mean"), number("return_sd"), number("episodes")}
		r.realLength = sample{number("length_mean"), number("length_sd"), number("episodes")}
		if err = errors.Join(err, r.scenario.UnmarshalText([]byte(text("scenario")))); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, i+2, err)
		}
		rows[i] = r
	}
	return rows, nil
}

func (r *row) play(episodes uint64) error {
	settings := doom.Defaults(r.scenario, doom.Current)
	game, err := doom.NewGame(settings)
	if err != nil {
		return err
	}
	entrant, err := doom.NewEntrant(r.policy, settings)
	if button, holds := strings.CutPrefix(r.policy, "hold_"); holds {
		entrant, err = sim.Script(game, button)
	}
	if err != nil {
		return err
	}
	arena, err := sim.NewArena(game, entrant)
	if err != nil {
		return err
	}
	result, err := sim.Run(context.Background(), sim.Job{Arena: arena, Seed: 1, Games: episodes}, 0)
	if err != nil {
		return err
	}
	r.ourReturn = sample{result.Seats[0].MeanScore, result.Seats[0].SDScore, float64(episodes)}
	r.ourLength = sample{result.MeanLength, result.SDLength, float64(episodes)}
	return nil
}

func report(w io.Writer, rows []row, episodes uint64) {
	agreeing, varying, squares, largest := 0, 0, 0.0, 0.0
	var table strings.Builder
	for _, r := range rows {
		verdict := "**no**"
		if r.agrees() {
			agreeing, verdict = agreeing+1, "yes"
		}
		fmt.Fprintf(&table, "| %s | %s | %.0f |", r.scenario, r.policy, r.realReturn.episodes)
		for _, pair := range [][2]sample{{r.realReturn, r.ourReturn}, {r.realLength, r.ourLength}} {
			z := pair[1].z(pair[0])
			fmt.Fprintf(&table, " %.6g ± %.3g | %.6g ± %.3g | %+.1f |", pair[0].mean, pair[0].sd, pair[1].mean, pair[1].sd, z)
		}
		fmt.Fprintf(&table, " %s |\n", verdict)
		if z := r.ourLength.z(r.realLength); r.realLength.sd > 0 {
			varying, squares, largest = varying+1, squares+z*z, max(largest, math.Abs(z))
		}
	}
	fmt.Fprintf(w, `# Doom: returns beside the real engine's

%d of %d rows agree in both mean return and mean length. Over the %d rows whose length varies, the z of the mean length
has a root mean square of %.2f (chance alone gives 1) and a largest size of %.1f.

The ViZDoom columns were recorded from ViZDoom 1.2.5 with its own scenario files. The Playout columns come from
`+"`make results-doom`"+`: rules %d, preset `+"`current`"+`, seed 1, %s episodes a row. Each cell is a mean ± the standard
deviation of one episode, and z is the difference of the means in standard errors. A figure agrees if |z| is at most %v.
Where ViZDoom's standard deviation is at most 0.1, a difference of 0.1 also agrees (0.001 for both, for the small returns
of my_way_home and predict_position). A figure that varies in neither engine must be equal.

`+"`hold_X` is the bot `script:X`"+`. [The manual](../docs/doom.md#bots) describes the other policies.

| scenario | policy | ViZDoom episodes | return, ViZDoom | return, Playout | z | tics, ViZDoom | tics, Playout | z | agrees |
|---|---|--:|--:|--:|--:|--:|--:|--:|---|
%s`, agreeing, len(rows), varying, math.Sqrt(squares/float64(varying)), largest,
		doom.RulesVersion, textio.Grouped(episodes), chanceZ, table.String())
}

func run(path string, episodes uint64) error {
	rows, err := readRows(path)
	if err != nil {
		return err
	}
	for i := range rows {
		if err := rows[i].play(episodes); err != nil {
			return err
		}
	}
	report(os.Stdout, rows, episodes)
	return nil
}

func main() {
	episodes := flag.Uint64("episodes", 5000, "episodes to play for each row")
	flag.Parse()
	if err := run(flag.Arg(0), *episodes); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
