package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
)

// maxCountingBots is how many bots' counts fit in a terminal or in Markdown.
const maxCountingBots = 8

// CountTable has first the names that lean most to a bot's losses.
func CountTable(bot string, counts *sim.CountsResult) tabular.Table {
	table := tabular.Table{Header: []string{"counted by " + bot, "in wins", "in losses", "mean in a win", "mean in a loss"}}
	excess := func(c sim.CountResult) float64 { return c.InLosses.Rate - c.InWins.Rate }
	for _, c := range slices.SortedStableFunc(slices.Values(counts.Names), func(a, b sim.CountResult) int { return cmp.Compare(excess(b), excess(a)) }) {
		winRate, winMean := countCells(c.InWins, counts.Wins)
		lossRate, lossMean := countCells(c.InLosses, counts.Losses)
		table.Add(c.Name, winRate, lossRate, winMean, lossMean)
	}
	return table
}

func countSection(bot string, counts *sim.CountsResult) section {
	s := section{Heading: "Counted by " + bot, Table: CountTable(bot, counts)}
	s.Lines = []string{fmt.Sprintf("Of its %s, and the %s that it did not win.", textio.Counted(counts.Wins, "win"), textio.Counted(counts.Losses, "game"))}
	if counts.Further {
		s.Lines = append(s.Lines, fmt.Sprintf("It has more than %d names, and the others are left out: keep numbers out of a name.", len(counts.Names)))
	}
	return s
}

func countCells(figures sim.CountFigures, games uint64) (rate, mean string) {
	if games == 0 {
		return "-", "-"
	}
	if mean = threeDigits(math.Abs(figures.Mean)); figures.Mean < 0 {
		mean = "-" + mean
	}
	return tabular.Percent(figures.Rate), mean
}

func runCountSections(r *sim.Result) (sections []section) {
	for i, seat := range r.Seats {
		if len(r.Seats) > 1 {
			seat.Bot += fmt.Sprint(" in seat ", i)
		}
		if seat.Counts != nil {
			sections = append(sections, countSection(seat.Bot, seat.Counts))
		}
	}
	return sections
}

func matchCountSections(bots []match.BotResult) (sections []section) {
	for _, bot := range bots {
		if bot.Counts != nil {
			s := countSection(bot.Bot, bot.Counts)
			s.Wide = len(sections) >= maxCountingBots
			sections = append(sections, s)
		}
	}
	if more := len(sections) - maxCountingBots; more > 0 {
		last := &sections[maxCountingBots-1]
		last.Lines = append(last.Lines, fmt.Sprintf("The report in HTML, CSV or JSON has the counts of %s.", textio.Counted(more, "more bot")))
	}
	return sections
}

// addCounts gives a row of CSV four columns for each name. They start with a word of ours, so no name can take another's.
func (s *sheet) addCounts(row record, counts *sim.CountsResult) {
	if counts == nil {
		return
	}
	for _, c := range counts.Names {
		columns := []string{"rate_in_wins:" + c.Name, "rate_in_losses:" + c.Name, "mean_in_wins:" + c.Name, "mean_in_losses:" + c.Name}
		if !slices.Contains(s.countColumns, columns[0]) {
			s.countColumns = append(s.countColumns, columns...)
		}
		if counts.Wins > 0 {
			row[columns[0]], row[columns[2]] = c.InWins.Rate, c.InWins.Mean
		}
		if counts.Losses > 0 {
			row[columns[1]], row[columns[3]] = c.InLosses.Rate, c.InLosses.Mean
		}
	}
}

func differingDeals(result *job.Result) section {
	r, s := result.Compare, section{Heading: "Where they differ most"}
	if r.DifferingDeals != nil {
		s.Lines = []string{"They differ most on these deals. Each command shows the first step at which they choose differently."}
	}
	for _, deal := range r.DifferingDeals {
		s.Lines = append(s.Lines, fmt.Sprintf("%s is better by %.4g: %s %d",
			strings.ToUpper(string(deal.Better)), math.Abs(deal.Difference), result.Job.DiffCommand(), deal.Deal))
	}
	return s
}
