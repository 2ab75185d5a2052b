package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/internal/tune"
	"github.com/playout/playout/sim"
)

// A Search is the result of tune, with its job.
type Search struct {
	Job job.Job
	*tune.Result
}

// Write writes the report in the format of a file's name, which FormatOf has accepted.
func (s Search) Write(w io.Writer, file string) error {
	switch strings.ToLower(filepath.Ext(file)) {
	case ".html", ".htm":
		return writeHTML(w, s.Job, []document{s.document()})
	case ".md", ".markdown":
		return writeMarkdown(w, []document{s.document()})
	case ".txt":
		return writeText(w, []document{s.document()})
	case ".csv":
		return s.sheet().write(w)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(s.Result)
}

func (s Search) sheet() *sheet {
	sheet := &sheet{columns: strings.Fields("game variant rules seed games bot verdict difference ci95_low ci95_high " +
		"parameter range start best effect importance")}
	for _, p := range s.Params {
		row := record{
			"game": s.Game, "variant": s.Variant, "rules": s.Rules, "seed": s.Seed, "games": s.Games, "bot": s.Bot, "verdict": string(s.Verdict),
			"difference": s.Difference, "parameter": p.Name, "range": p.Range, "start": p.Start, "best": p.Best,
			"effect": p.Effect, "importance": p.Importance,
		}
		row.interval("ci95", s.CI95)
		sheet.rows = append(sheet.rows, row)
	}
	return sheet
}

func (s Search) document() document {
	d := document{Title: fmt.Sprintf("%s (%s): tuning %s", s.Game, s.Variant, s.StartBot), Headline: s.headline(), Notes: s.notes()}
	if len(s.Against) > 0 {
		d.Title += " against " + abridged(s.Against, 5)
	}
	d.Title += fmt.Sprintf(", %s, seed %d", textio.Counted(s.Games, "game"), s.Seed)

	byEffect := slices.Clone(s.Params)
	slices.SortStableFunc(byEffect, func(a, b tune.ParamResult) int { return cmp.Compare(b.Effect, a.Effect) })
	places := tabular.Decimals(cmp.Or(s.CI95.HalfWidth(), math.Abs(s.Mean)/50))
	params := section{Heading: "Parameters", Table: tabular.Table{Header: []string{"parameter", "range", "start", "best", "effect", "importance"}}}
	for _, p := range byEffect {
		params.Table.Add(p.Name, p.Range, p.Param.Start, p.BestValue, fmt.Sprintf("%.*f", places, p.Effect), fmt.Sprintf("%.0f%%", 100*p.Importance))
	}
	params.Lines = []string{"An effect is a model's estimate of how far the mean " + s.Measure + " moves over the range, with the others at their best."}
	params.Chart = effectChart(s.Measure, byEffect)

	check := section{Heading: "The check", Lines: []string{fmt.Sprintf("On %s, the mean %s was %.*f with the best values and %.*f with the starting ones.",
		textio.Counted(s.CheckDeals, "fresh deal"), s.Measure, places, s.Mean, places, s.StartMean), s.advice()}}
	if s.Verdict == tune.Unchanged {
		check.Lines[0] = fmt.Sprintf("On %s, the mean %s was %.*f.", textio.Counted(s.CheckDeals, "fresh deal"), s.Measure, places, s.Mean)
	}
	check.Code = "--bot " + textio.ShellWord(s.Bot)
	d.Sections = append(d.Sections, params, check, section{
		Heading: "The search", Detail: true, Wide: true, Chart: courseChart(s.Result),
		Lines: []string{"Each dot is one candidate in one round, on few deals. The best dots are lucky, so only the check measures the gain. The lines are the check's means."},
	})
	const maxCurves = 12
	for _, p := range byEffect[:min(len(byEffect), maxCurves)] {
		index := slices.IndexFunc(s.Params, func(other tune.ParamResult) bool { return other.Name == p.Name })
		d.Sections = append(d.Sections,
			section{Heading: textio.Printable(p.Name) + ": its effect", Wide: true, Chart: curveChart(s.Result, index)},
			section{Heading: textio.Printable(p.Name) + ": the values tried", Wide: true, Chart: triedChart(s.Result, index)})
	}
	d.Footer = fmt.Sprintf("Method %s: %s in %s, and %s for the check (%.2f s)", s.Method, textio.Counted(s.Candidates, "candidate"),
		textio.Counted(s.Rounds, "round"), textio.Counted(s.CheckGames, "game"), s.Seconds)
	d.Replay = s.replayWith(s.Bot) + " 0"
	return d
}

func (s Search) replayWith(bot string) string {
	j := s.Job
	j.Spec.Bots = append([]string{bot}, s.Against...)
	return j.ReplayCommand(sim.InOrder(j.Spec.Seats))
}

func (s Search) headline() string {
	point, span := tabular.Estimated(s.Difference, s.CI95)
	if !strings.HasPrefix(point, "-") {
		point = "+" + point
	}
	change := fmt.Sprintf("the mean %s changes by %s (95%% interval %s)", s.Measure, point, span)
	switch s.Verdict {
	case tune.Better:
		return "The best values are better: " + change + "."
	case tune.Worse:
		return "The best values of the search are worse than the starting ones: " + change + "."
	case tune.Unchanged:
		return "No values proved better than the starting ones."
	}
	return "No gain is shown: " + change + "."
}

func (s Search) advice() string {
	switch s.Verdict {
	case tune.Better:
		return "Use next:"
	case tune.Unchanged:
		return "Try more --games or other ranges, or keep:"
	}
	return "Keep the starting values, or try more --games. The search ended on:"
}

func (s Search) notes() (notes []string) {
	if s.Faults > 0 {
		notes = append(notes, fmt.Sprintf("Candidates forfeited %s, which counted against them. To see why, run the first that did: --bot %s",
			textio.Counted(s.Faults, "game"), textio.ShellWord(s.FaultyBot)))
	}
	const minImportance = 0.1
	for _, p := range s.Params {
		atEnd := p.Param.Kind != tune.Choice && (p.BestValue == p.Param.At(0) || p.BestValue == p.Param.At(1))
		if atEnd && s.Verdict == tune.Better && p.BestValue != p.Param.Start && p.Importance >= minImportance {
			notes = append(notes, fmt.Sprintf("The best %s is at an end of its range: widen the range if you can.", p.Name))
		}
	}
	return notes
}
