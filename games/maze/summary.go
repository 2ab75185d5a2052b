package mazegame

import (
	"fmt"

	"github.com/playout/playout/internal/mazeverdict"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/stats"
)

// summaryText lays out a summary of one verdict or more as a headline and three tables.
func summaryText(s *mazeverdict.Summary, badRecords int, partial bool) string {
	share := func(count uint64) string { return tabular.Percent(float64(count) / float64(s.All.Answers)) }
	headline := fmt.Sprintf("%s of %s correct (%s)", textio.Grouped(s.All.Correct), textio.Counted(s.All.Answers, "answer"), share(s.All.Correct))
	if badRecords > 0 {
		headline += ", not counting " + textio.Counted(badRecords, "bad record")
	}
	if partial {
		headline += " (partial)"
	}
	reasons := tabular.Table{Header: []string{"reason", "answers", "share"}}
	for code, count := range s.Reasons {
		if count > 0 {
			reasons.Add(maze.Code(code), textio.Grouped(count), share(count))
		}
	}
	return fmt.Sprintf("%s\n\n%s\n%s\n%s", headline, mazeScores("size", s.Sizes()), mazeScores("grade", s.Grades()), reasons)
}

func mazeScores(group string, scores []mazeverdict.Score) tabular.Table {
	table := tabular.Table{Header: []string{group, "answers", "correct", "rate", "95% interval"}}
	for _, s := range scores {
		share := float64(s.Correct) / float64(s.Answers)
		rate, interval := tabular.EstimatedPercent(share, stats.Conservative(share, share*(1-share), float64(s.Answers), 0, 1))
		if s.Answers < stats.MinValues {
			interval += " (too few answers to trust it)"
		}
		table.Add(s.Name, textio.Grouped(s.Answers), textio.Grouped(s.Correct), rate, interval)
	}
	return table
}
