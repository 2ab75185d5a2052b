package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// Run writes the result of a run as text. replay is the command that replays one of its games, up to the number.
func Run(w io.Writer, r *sim.Result, replay string) error {
	var text strings.Builder
	text.WriteString(runTitle(r) + "\n")
	for _, note := range RunNotes(r) {
		text.WriteString(note + "\n")
	}
	fmt.Fprint(&text, "\n", SeatTable(r))
	for _, table := range []tabular.Table{RoleTable(r), EndingTable(r), FateTable(r), FaultTable(r)} {
		if len(table.Rows) > 0 {
			fmt.Fprint(&text, "\n", table)
		}
	}
	for _, s := range runCountSections(r) {
		fmt.Fprint(&text, "\n", s.Table, lines(s.Lines...))
	}
	mean, span := tabular.Estimated(r.MeanLength, r.LengthCI95)
	q := r.LengthQuantiles
	fmt.Fprintf(&text, "\n%s: mean %s (%s), sd %.2f, min %d, median %d, p95 %d, max %d\n%s",
		r.LengthUnit, mean, span, r.SDLength, q.Min, q.Median, q.P95, q.Max, lengthBars(r))
	fmt.Fprintf(&text, "\n%s\n", speedLine(r.GamesPerSecond, r.Workers, r.Seconds, r.Digest))
	for _, line := range costLines(r.Costs) {
		text.WriteString(line + "\n")
	}
	fmt.Fprintf(&text, "See a game with: %s %d\n", replay, r.Endings[0].Example)
	text.WriteString(RunFaults(r, replay))
	_, err := io.WriteString(w, textio.Printable(text.String()))
	return err
}

func runTitle(r *sim.Result) string {
	return fmt.Sprintf("%s (%s), rules %d, seed %d: %s", r.Game, r.Variant, r.Rules, r.Seed, textio.Counted(r.Games, "game"))
}

// RunNotes returns what a reader must know before trusting the figures.
func RunNotes(r *sim.Result) []string {
	var notes []string
	if r.Partial {
		notes = append(notes, "PARTIAL: the run was cut short, and this covers only the games that were finished.")
	}
	if r.FewGames {
		notes = append(notes, fewGamesNote(r.Caveats))
	}
	if r.NoVariation {
		notes = append(notes, "The games do not vary: every deal gave the same results. If neither the game nor the bots use chance, "+
			"all deals repeat the first, and the intervals add nothing to it.")
	}
	if r.ResumedFrom > 0 {
		notes = append(notes, textio.Counted(r.ResumedFrom, "game")+" came from the checkpoint.")
	}
	if r.PrecisionMet != nil && *r.PrecisionMet {
		notes = append(notes, fmt.Sprintf("Every interval is within ±%v.", r.Precision))
	} else if r.PrecisionMet != nil {
		notes = append(notes, fmt.Sprintf("The precision of ±%v was NOT reached.", r.Precision))
	}
	if r.Pool > 0 && r.Games >= r.Pool {
		notes = append(notes, fmt.Sprintf("The games share %s. The intervals allow for that, and only a larger pool narrows them.",
			textio.Counted(r.Pool, "deal")))
	}
	if r.BestScore != nil {
		notes = append(notes, fmt.Sprintf("The best possible score is %v.", *r.BestScore))
	}
	return notes
}

func fewGamesNote(c sim.Caveats) string {
	const maxNamed = 4
	return fmt.Sprintf("Too few games to trust the 95%% intervals. In doubt: %s.", abridged(c.FewGamesFor, maxNamed))
}

// abridged lists up to limit names. The last place counts those that are left out, if any are.
func abridged(names []string, limit int) string {
	if len(names) > limit {
		names = append(slices.Clone(names[:limit-1]), fmt.Sprint(len(names)-limit+1, " more"))
	}
	return strings.Join(names, ", ")
}

// BotName marks a bot that took the full view.
func BotName(seat sim.SeatResult) string {
	if seat.FullView {
		return seat.Bot + " (full view)"
	}
	return seat.Bot
}

func estimateCells(e sim.Estimate) []any {
	score, scoreSpan := tabular.Estimated(e.MeanScore, e.CI95)
	rate, rateSpan := tabular.EstimatedPercent(e.WinRate, e.WinCI95)
	return []any{score, scoreSpan, rate, rateSpan}
}

// SeatTable has each seat's mean score and win rate.
func SeatTable(r *sim.Result) tabular.Table {
	table := tabular.Table{Header: []string{"seat", "bot", "mean score", "95% interval", "win rate", "95% interval"}}
	for i, seat := range r.Seats {
		table.Add(append([]any{i, BotName(seat)}, estimateCells(seat.Estimate)...)...)
	}
	return table
}

// RoleTable splits each seat's figures by role. It has no rows if the game has no roles.
func RoleTable(r *sim.Result) tabular.Table {
	table := tabular.Table{Header: []string{"seat", "role", "games", "mean score", "95% interval", "win rate", "95% interval"}}
	for i, seat := range r.Seats {
		for _, role := range seat.Roles {
			if role.Games > 0 {
				table.Add(append([]any{i, role.Role, textio.Grouped(role.Games)}, estimateCells(role.Estimate)...)...)
			}
		}
	}
	return table
}

// EndingTable tells how the games ended.
func EndingTable(r *sim.Result) tabular.Table {
	table := tabular.Table{Header: []string{"ending", "games", "share", "example game"}}
	for _, ending := range r.Endings {
		table.Add(ending.Name, textio.Grouped(ending.Count), tabular.Percent(ending.Rate), ending.Example)
	}
	return table
}

// FateTable tells what became of each seat. It has no rows for a lone seat, whose fate is the ending.
func FateTable(r *sim.Result) tabular.Table {
	table := tabular.Table{Header: []string{"seat", "its fate (example game)"}}
	for i, seat := range r.Seats {
		var fates []string
		byCount := func(a, b sim.Share) int { return int(int64(b.Count - a.Count)) }
		for _, fate := range slices.SortedStableFunc(slices.Values(seat.Fates), byCount) {
			fates = append(fates, fmt.Sprintf("%s %s (%d)", fate.Name, tabular.Percent(fate.Rate), fate.Example))
		}
		if len(r.Seats) > 1 && fates != nil {
			table.Add(i, strings.Join(fates, ", "))
		}
	}
	return table
}

// FaultTable counts the games that bots forfeited.
func FaultTable(r *sim.Result) tabular.Table {
	table := tabular.Table{Header: []string{"seat", "FAULT", "games forfeited", "example game"}}
	for i, seat := range r.Seats {
		for _, faults := range seat.FaultKinds {
			table.Add(i, faults.Kind, textio.Grouped(faults.Count), faults.Example)
		}
	}
	return table
}

// lengthBars draws the distribution of game length. The last bar takes in the longest 1% of the games.
func lengthBars(r *sim.Result) string {
	const maxBars, fullBar = 8, 40
	q := r.LengthQuantiles
	if q.Min == q.Max {
		return ""
	}
	width := (q.P99-q.Min)/maxBars + 1
	counts := make([]uint64, (q.P99-q.Min)/width+1)
	for _, bucket := range r.Lengths.Buckets() {
		counts[min((bucket.Value-q.Min)/width, len(counts)-1)] += bucket.Count
	}
	var text strings.Builder
	for i, count := range counts {
		low := q.Min + i*width
		label, high := fmt.Sprint(low), low+width-1
		if i == len(counts)-1 {
			high = q.Max
		}
		if high > low {
			label += fmt.Sprint("-", high)
		}
		bar := strings.Repeat("#", int(fullBar*float64(count)/float64(slices.Max(counts))+0.5))
		line := fmt.Sprintf("%12s %7s %s", label, tabular.Percent(float64(count)/float64(r.Games)), bar)
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}
