package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/match"
	"github.com/playout/playout/stats"
)

// A record is one row of named values.
type record map[string]any

func (r record) interval(name string, span stats.Interval) {
	r[name+"_low"], r[name+"_high"] = span.Low, span.High
}

// The columns of each kind of job. Those of roles follow them, and then the caveats.
var csvColumns = map[job.Kind]string{
	job.Run: "game variant rules seed games digest partial seat bot full_view mean_score sd_score ci95_low ci95_high " +
		"win_rate win_ci95_low win_ci95_high faults mean_length sd_length",
	job.Compare: "game variant rules seed games digest partial side bot full_view measure mean ci95_low ci95_high " +
		"win_rate faults verdict difference difference_ci95_low difference_ci95_high",
	job.Tournament: "game variant rules seed games digest partial rank bot full_view measure mean ci95_low ci95_high " +
		"win_rate faults rating best_rank worst_rank",
}

// CSV writes a row for each seat of a run, or for each bot of a comparison or a tournament.
func CSV(w io.Writer, results []*job.Result) error {
	sheet := &sheet{columns: strings.Fields(csvColumns[results[0].Job.Kind])}
	for _, r := range results {
		first := len(sheet.rows)
		sheet.add(r)
		for i := first; i < len(sheet.rows) && r.Job.Sweep != nil; i++ {
			sheet.rows[i]["sweep_name"], sheet.rows[i]["sweep_value"] = r.Job.Sweep.Name, r.Job.Sweep.Value
		}
	}
	sheet.columns = append(sheet.columns, "few_games", "no_variation")
	if results[0].Tournament != nil {
		sheet.columns = append(sheet.columns, "rating_ci95_low", "rating_ci95_high", "name", "author", "excluded")
	}
	if results[0].Job.Sweep != nil {
		sheet.columns = append(sheet.columns, "sweep_name", "sweep_value")
	}
	return sheet.write(w)
}

func (sheet *sheet) write(w io.Writer) error {
	sheet.columns = append(sheet.columns, sheet.countColumns...)
	var text strings.Builder
	header := record{}
	for _, column := range sheet.columns {
		header[column] = column
	}
	for _, row := range append([]record{header}, sheet.rows...) {
		cells := make([]string, len(sheet.columns))
		for i, column := range sheet.columns {
			cells[i] = csvCell(row[column])
		}
		text.WriteString(strings.Join(cells, ",") + "\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func csvCell(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		if math.IsInf(value, 0) {
			return ""
		}
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return textio.CSVText(fmt.Sprint(value))
	}
}

type sheet struct {
	columns, countColumns []string
	rows                  []record
}

func (s *sheet) add(result *job.Result) {
	switch {
	case result.Run != nil:
		r := result.Run
		for i, seat := range r.Seats {
			row := record{
				"game": r.Game, "variant": r.Variant, "rules": r.Rules, "seed": r.Seed, "games": r.Games, "digest": r.Digest,
				"partial": r.Partial, "seat": i, "bot": seat.Bot, "full_view": seat.FullView, "mean_score": seat.MeanScore,
				"sd_score": seat.SDScore, "win_rate": seat.WinRate, "faults": seat.Faults,
				"mean_length": r.MeanLength, "sd_length": r.SDLength, "few_games": r.FewGames, "no_variation": r.NoVariation,
			}
			row.interval("ci95", seat.CI95)
			row.interval("win_ci95", seat.WinCI95)
			s.addCounts(row, seat.Counts)
			for _, role := range seat.Roles {
				if role.Games > 0 {
					s.addRole(row, role.Role, role.MeanScore, role.CI95)
				}
			}
			s.rows = append(s.rows, row)
		}
	case result.Compare != nil:
		r := result.Compare
		for i, bot := range r.Bots {
			row := s.addBot(&r.Overview, bot)
			row["side"], row["verdict"], row["difference"] = []string{"a", "b", "against"}[min(i, 2)], r.Verdict, r.Difference
			row.interval("difference_ci95", r.CI95)
		}
	default:
		for _, standing := range result.Tournament.Standings {
			row := s.addBot(&result.Tournament.Overview, standing.BotResult)
			row["rank"], row["rating"] = standing.Rank, standing.Rating
			row["best_rank"], row["worst_rank"] = standing.RankRange[0], standing.RankRange[1]
			row["name"], row["author"] = standing.Name, standing.Author
			row.interval("rating_ci95", standing.RatingCI95)
		}
		for _, e := range result.Excluded() {
			r, credit := result.Tournament, result.Job.Credits[e.Bot]
			s.rows = append(s.rows, record{
				"game": r.Game, "variant": r.Variant, "seed": r.Seed, "bot": e.Bot, "name": credit.Name, "author": credit.Author,
				"excluded": strings.Join(strings.Fields(e.Reason), " "),
			})
		}
	}
}

func (s *sheet) addBot(o *match.Overview, bot match.BotResult) record {
	row := record{
		"game": o.Game, "variant": o.Variant, "rules": o.Rules, "seed": o.Seed, "games": o.Games, "digest": o.Digest,
		"partial": o.Partial, "bot": bot.Bot, "full_view": bot.FullView, "measure": o.Measure, "mean": bot.Mean,
		"win_rate": bot.WinRate, "faults": bot.Faults, "few_games": o.FewGames, "no_variation": o.NoVariation,
	}
	row.interval("ci95", bot.CI95)
	s.addCounts(row, bot.Counts)
	for _, role := range bot.Roles {
		s.addRole(row, role.Role, role.Mean, role.CI95)
	}
	s.rows = append(s.rows, row)
	return row
}

func (s *sheet) addRole(row record, role string, mean float64, span stats.Interval) {
	if !slices.Contains(s.columns, role+"_mean") {
		s.columns = append(s.columns, role+"_mean", role+"_ci95_low", role+"_ci95_high")
	}
	row[role+"_mean"] = mean
	row.interval(role+"_ci95", span)
}
