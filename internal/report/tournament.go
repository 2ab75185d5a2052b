package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/match"
	"github.com/playout/playout/stats"
)

// maxForText is the most bots whose head-to-head table and costs the terminal shows.
const maxForText = 20

func tournamentDocument(result *job.Result) document {
	r := result.Tournament
	if len(r.Standings) == 0 {
		return document{
			Title: fmt.Sprintf("%s (%s): no tournament, since too few bots are left", r.Game, r.Variant),
			Notes: absenceNotes(r), Excluded: exclusionText(r.Excluded),
		}
	}
	measure := "mean " + r.Measure
	var bots []match.BotResult
	var names []string
	var estimates []match.Estimate
	byEntrant := make([]string, len(r.Standings))
	for _, s := range r.Standings {
		bots, names, estimates = append(bots, s.BotResult), append(names, s.Bot), append(estimates, s.Estimate)
		byEntrant[s.Entrant] = s.Bot
	}
	board := section{Heading: "Leaderboard", Table: Leaderboard(r), Lines: SeparationLines(r), Chart: intervalChart(measure, names, estimates)}
	sections := append([]section{board}, roleSections(&r.Overview, bots)...)
	sections = append(sections, headToHead(r), convergence(result, measure, byEntrant))
	d := matchDocument(result, &r.Overview, bots, sections...)
	if r.Gauntlet != "" {
		d.Notes = append(d.Notes, GauntletNote(r))
	}
	d.Notes, d.Excluded = append(d.Notes, absenceNotes(r)...), exclusionText(r.Excluded)
	return d
}

// GauntletNote warns that the bots of a gauntlet did not meet the same rivals.
func GauntletNote(r *match.TournamentResult) string {
	return fmt.Sprintf("A gauntlet: only the tables of %s were played, so each other bot's figures are from its games with that one.", r.Gauntlet)
}

func absenceNotes(r *match.TournamentResult) (notes []string) {
	if r.Declined != nil {
		notes = append(notes, "Not taking part: "+strings.Join(r.Declined, ", ")+".")
	}
	var excluded []string
	for _, e := range r.Excluded {
		excluded = append(excluded, e.Bot)
	}
	if excluded != nil {
		notes = append(notes, "Excluded, for the reasons below: "+strings.Join(excluded, ", ")+".")
	}
	return notes
}

func exclusionText(excluded []match.Exclusion) string {
	var text strings.Builder
	for _, e := range excluded {
		fmt.Fprintf(&text, "\nEXCLUDED: %s\n  %s\n", strings.ReplaceAll(e.Bot, "\n", " "), indented(e.Reason, "  "))
		if e.Replay != "" {
			fmt.Fprintf(&text, "  See it with: %s\n", indented(e.Replay, "  "))
		}
	}
	return textio.Printable(text.String())
}

// Leaderboard has columns for display names and for authors if any bot gives one.
func Leaderboard(r *match.TournamentResult) tabular.Table {
	table := tabular.Table{Header: []string{
		"rank", "bot", "name", "author", "mean " + r.Measure, "95% interval", "win rate", "rating", "95% interval", "could rank",
	}}
	for _, s := range r.Standings {
		table.Add(slices.Concat([]any{s.Rank, botLabel(s.BotResult), s.Name, s.Author}, estimatePair(s.Estimate),
			[]any{tabular.Percent(s.WinRate), Rating(s.Rating), RatingSpan(s.RatingCI95), RankSpan(s)})...)
	}
	return WithoutEmptyColumns(table)
}

// WithoutEmptyColumns drops the columns that have nothing under their header.
func WithoutEmptyColumns(table tabular.Table) tabular.Table {
	for column := len(table.Header) - 1; column >= 0; column-- {
		if slices.ContainsFunc(table.Rows, func(row []string) bool { return row[column] != "" }) {
			continue
		}
		table.Header = slices.Delete(table.Header, column, column+1)
		for i, row := range table.Rows {
			table.Rows[i] = slices.Delete(row, column, column+1)
		}
	}
	return table
}

// Rating writes a rating in whole Elo.
func Rating(rating float64) string { return fmt.Sprintf("%+.0f", math.Round(rating)+0) }

// RatingSpan writes a rating's interval, whose ends may be open.
func RatingSpan(span stats.Interval) string {
	low, high := Rating(math.Floor(span.Low)), Rating(math.Ceil(span.High))
	switch noLow, noHigh := math.IsInf(span.Low, 0), math.IsInf(span.High, 0); {
	case noLow && noHigh:
		return "unbounded"
	case noLow:
		return high + " or less"
	case noHigh:
		return low + " or more"
	}
	return low + " to " + high
}

// RankSpan writes the ranks that the evidence allows.
func RankSpan(s match.Standing) string {
	if s.RankRange[1] > s.RankRange[0] {
		return fmt.Sprint(s.RankRange[0], " to ", s.RankRange[1])
	}
	return fmt.Sprint(s.RankRange[0])
}

// SeparationLines names the highest pairs that are not separated, each under the bot that stands higher, and counts the rest.
func SeparationLines(r *match.TournamentResult) (list []string) {
	const maxLines, maxNamed = 3, 4
	unnamed := 0
	for i, s := range r.Standings {
		var below []string
		for _, other := range r.Standings[i+1:] {
			if slices.Contains(s.NotSeparatedFrom, other.Bot) {
				below = append(below, other.Bot)
			}
		}
		if len(list) == maxLines {
			unnamed += len(below)
		} else if below != nil {
			list = append(list, fmt.Sprintf("Not separated by the evidence: %s from %s.", s.Bot, abridged(below, maxNamed)))
		}
	}
	if unnamed > 0 {
		list = append(list, fmt.Sprintf(`Nor is the order settled in %s: see "could rank".`, textio.Counted(unnamed, "lower pair")))
	}
	if list == nil && len(r.Standings) > 1 && !r.FewGames {
		return []string{"The evidence separates every rank."}
	}
	return list
}

func headToHead(r *match.TournamentResult) section {
	s := section{Heading: "Head to head", Table: tabular.Table{Header: []string{"", "head to head"}}, Wide: len(r.Standings) > maxForText}
	if len(r.Standings) < 2 {
		return s
	}
	for i, standing := range r.Standings {
		s.Table.Header = append(s.Table.Header, fmt.Sprint(i+1))
		cells, shades := []any{i + 1, standing.Bot}, []float64{math.NaN(), math.NaN()}
		for _, share := range r.HeadToHead[i] {
			if share == nil {
				cells, shades = append(cells, "-"), append(shades, math.NaN())
			} else {
				cells, shades = append(cells, fmt.Sprintf("%.1f%%", 100*share.Mean)), append(shades, share.Mean)
			}
		}
		s.Table.Add(cells...)
		s.Shades = append(s.Shades, shades)
	}
	s.Lines = []string{"How often the row's bot did better than the column's, with a tie counted as half."}
	return s
}
