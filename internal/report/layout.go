package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
	"github.com/playout/playout/stats"
)

func runReplay(r *job.Result) string { return r.Job.ReplayCommand(sim.InOrder(r.Job.Spec.Seats)) }

func speedLine(perSecond float64, workers int, seconds float64, digest sim.Digest) string {
	rate := textio.Grouped(uint64(perSecond))
	if perSecond < 10 {
		rate = fmt.Sprintf("%.2g", perSecond)
	}
	return fmt.Sprintf("%s games a second on %s (%.2f s), digest %s", rate, textio.Counted(workers, "worker"), seconds, digest)
}

func runDocument(result *job.Result) document {
	r, replay := result.Run, runReplay(result)
	measure := "mean score"
	if result.ByLength {
		measure = "mean " + r.LengthUnit
	}
	var names []string
	for i, seat := range r.Seats {
		names = append(names, fmt.Sprint(i, ": ", seat.Bot))
	}
	mean, span := tabular.Estimated(r.MeanLength, r.LengthCI95)
	return document{
		Title: runTitle(r),
		Notes: RunNotes(r),
		Sections: slices.Concat([]section{
			{Heading: "Scores", Table: SeatTable(r), Chart: intervalChart(measure, names, result.Point().Estimates)},
			{Heading: "Roles", Table: RoleTable(r)},
			convergence(result, measure, names),
			lengths(r.LengthUnit, mean+" ("+span+")", r.LengthQuantiles, r.Lengths),
			{Heading: "Endings", Table: EndingTable(r), Chart: endingChart(r.Endings)},
			{Heading: "Fates", Table: FateTable(r)},
		}, runCountSections(r), []section{{Heading: "Cost", Lines: costLines(r.Costs)}}),
		Faults: RunFaults(r, replay),
		Footer: speedLine(r.GamesPerSecond, r.Workers, r.Seconds, r.Digest),
		Replay: fmt.Sprint(replay, " ", r.Endings[0].Example),
	}
}

func convergence(r *job.Result, measure string, names []string) section {
	points, last := slices.Clone(r.Trace), r.Point()
	if len(points) == 0 || points[len(points)-1].Games < last.Games {
		points = append(points, last)
	}
	return section{Heading: "Convergence", Chart: convergenceChart(measure, names, points)}
}

func lengths(unit, mean string, q sim.Quantiles, histogram stats.Histogram) section {
	table := tabular.Table{Header: []string{"mean " + unit, "min", "p5", "median", "p95", "p99", "max"}}
	table.Add(mean, q.Min, q.P5, q.Median, q.P95, q.P99, q.Max)
	return section{Heading: "Lengths", Table: table, Chart: lengthChart(unit, q, histogram), Detail: true}
}

// matchDocument lays out what a comparison and a tournament share, around their own sections.
func matchDocument(r *job.Result, o *match.Overview, bots []match.BotResult, sections ...section) document {
	replay := func(game match.Game) string { return fmt.Sprint(r.Job.ReplayCommand(game.Seating), " ", game.Deal) }
	endings := tabular.Table{Header: []string{"ending", "games", "share"}}
	for _, ending := range o.Endings {
		endings.Add(ending.Name, textio.Grouped(ending.Count), tabular.Percent(ending.Rate))
	}
	d := document{
		Title: fmt.Sprintf("%s (%s), %s, rules %d, seed %d: %s on %s", o.Game, o.Variant, textio.Counted(o.Seats, "seat"),
			o.Rules, o.Seed, textio.Counted(o.Games, "game"), textio.Counted(o.Deals, "deal")),
		Notes: RunNotes(&sim.Result{Partial: o.Partial, Caveats: o.Caveats, Precision: o.Precision, PrecisionMet: o.PrecisionMet}),
		Sections: append(slices.Concat(sections, matchCountSections(bots)),
			lengths(o.LengthUnit, fmt.Sprintf("%.2f", o.MeanLength), o.LengthQuantiles, o.Lengths),
			section{Heading: "Endings", Table: endings, Chart: endingChart(o.Endings), Detail: true},
			section{Heading: "Cost", Lines: costLines(o.Costs), Detail: len(o.Costs) > maxForText}),
		Footer: speedLine(o.GamesPerSecond, o.Workers, o.Seconds, o.Digest),
		Replay: replay(r.Example),
	}
	if r.Stored {
		d.Notes = append(d.Notes, textio.Counted(o.ResumedFrom, "game")+" came from the store.")
	} else {
		d.Notes = append(d.Notes, RunNotes(&sim.Result{ResumedFrom: o.ResumedFrom})...)
	}
	if o.Pool > 0 && o.Deals >= o.Pool {
		d.Notes = append(d.Notes, fmt.Sprintf("The pool of %s is used up. The intervals allow for that, and only a larger pool narrows them.",
			textio.Counted(o.Pool, "deal")))
	}
	for _, bot := range bots {
		if bot.Faults > 0 {
			d.Notes = append(d.Notes, fmt.Sprintf("FAULTS: %s forfeited %s of its %s, and the figures count them as lost.",
				bot.Bot, textio.Grouped(bot.Faults), textio.Counted(bot.Games, "game")))
		}
		for _, kind := range bot.FaultKinds {
			d.Faults += Faults(bot.Bot, []sim.FaultCount{kind.FaultCount}, func(uint64) string { return replay(kind.Game) })
		}
	}
	return d
}

func botLabel(bot match.BotResult) string {
	return BotName(sim.SeatResult{Bot: bot.Bot, FullView: bot.FullView})
}

func estimatePair(e match.Estimate) []any {
	point, span := tabular.Estimated(e.Mean, e.CI95)
	return []any{point, span}
}

// roleSections ranks the bots in each role apart.
func roleSections(o *match.Overview, bots []match.BotResult) (sections []section) {
	type entry struct {
		bot string
		match.RoleResult
	}
	var roles []string
	entries := map[string][]entry{}
	for _, bot := range bots {
		for _, role := range bot.Roles {
			if entries[role.Role] == nil {
				roles = append(roles, role.Role)
			}
			entries[role.Role] = append(entries[role.Role], entry{botLabel(bot), role})
		}
	}
	for _, role := range roles {
		slices.SortStableFunc(entries[role], func(a, b entry) int { return betterFirst(o, a.Mean, b.Mean) })
		table := tabular.Table{Header: []string{"as " + role, "games", "mean " + o.Measure, "95% interval"}}
		for _, e := range entries[role] {
			table.Add(append([]any{e.bot, textio.Grouped(e.Games)}, estimatePair(e.Estimate)...)...)
		}
		sections = append(sections, section{Heading: "As " + role, Table: table})
	}
	return sections
}

func betterFirst(o *match.Overview, a, b float64) int {
	if o.LowerIsBetter {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(b, a)
}

func comparisonDocument(result *job.Result) document {
	r := result.Compare
	measure := "mean " + r.Measure
	table := tabular.Table{Header: []string{"", "bot", measure, "95% interval", "win rate"}}
	var names []string
	var estimates []match.Estimate
	for i, bot := range r.Bots {
		table.Add(slices.Concat([]any{[]string{"A", "B", "against"}[min(i, 2)], botLabel(bot)},
			estimatePair(bot.Estimate), []any{tabular.Percent(bot.WinRate)})...)
		names, estimates = append(names, bot.Bot), append(estimates, bot.Estimate)
	}
	sections := append([]section{
		{Heading: "Difference", Lines: differenceLines(r)},
		{Heading: "Scores", Table: table, Chart: intervalChart(measure, names, estimates)},
	}, roleSections(&r.Overview, r.Bots)...)
	sections = append(sections, convergence(result, measure+", A minus B", []string{""}), section{Heading: "The test", Lines: testLines(r)},
		differingDeals(result))
	d := matchDocument(result, &r.Overview, r.Bots, sections...)
	d.Headline = verdictLine(r)
	return d
}

func marginText(r *match.ComparisonResult) string {
	switch {
	case r.Test.Normalized:
		return fmt.Sprintf("%.3g normalized Elo", r.Test.Margin)
	case r.Duel != nil:
		return fmt.Sprintf("%.3g Elo", r.Test.Margin)
	case r.LowerIsBetter:
		return fmt.Sprintf("%.3g %s", r.Test.Margin, r.Measure)
	default:
		return fmt.Sprintf("%.3g in score", r.Test.Margin)
	}
}

func verdictLine(r *match.ComparisonResult) string {
	a, b := r.Bots[0].Bot, r.Bots[1].Bot
	atEnd := r.Partial || r.Pool > 0 && r.Deals >= r.Pool
	switch {
	case r.Verdict == match.AIsBetter:
		return fmt.Sprintf("A is better: %s beats %s.", a, b)
	case r.Verdict == match.BIsBetter:
		return fmt.Sprintf("B is better: %s beats %s.", b, a)
	case r.Verdict == match.Equal && r.Test.Margin == 0:
		return fmt.Sprintf("Equal: %s and %s had the same result in every game.", a, b)
	case r.Verdict == match.Equal && r.NoVariation:
		return fmt.Sprintf("Equal: %s and %s tie, but on the same %s repeated %s times.", a, b,
			textio.Counted(r.Games/r.Deals, "game"), textio.Grouped(r.Deals))
	case r.Verdict == match.Equal:
		return fmt.Sprintf("Equal: %s and %s differ by less than %s.", a, b, marginText(r))
	case atEnd && !r.CI95.Contains(0):
		return fmt.Sprintf("Undecided between %s and %s: the interval leaves out 0, but the test needs more deals.", a, b)
	case atEnd:
		return fmt.Sprintf("Undecided: the evidence does not separate %s and %s, nor show them equal.", a, b)
	default:
		return fmt.Sprintf("Undecided between %s and %s: raise --games, or widen --margin.", a, b)
	}
}

func differenceLines(r *match.ComparisonResult) []string {
	point, span := tabular.Estimated(r.Difference, r.CI95)
	line := fmt.Sprintf("A minus B, in mean %s: %s (95%% interval %s)", r.Measure, point, span)
	if r.LowerIsBetter {
		line += "; fewer are better"
	}
	if r.Duel == nil {
		return []string{line}
	}
	elo := func(value float64) string { return strings.Replace(fmt.Sprintf("%+.1f", value), "Inf", "infinity", 1) }
	return []string{
		line,
		fmt.Sprintf("Elo of A over B: %s (95%% interval %s to %s)",
			elo(stats.EloOfScore(r.Duel.Score)), elo(r.Duel.EloCI95.Low), elo(r.Duel.EloCI95.High)),
		fmt.Sprintf("Pairs of games in which A took 0, 0.5, 1, 1.5 and 2 points: %v", r.Duel.Pentanomial),
	}
}

func testLines(r *match.ComparisonResult) []string {
	test := "a confidence sequence on the paired difference"
	if d := r.Duel; d != nil {
		test = fmt.Sprintf("SPRT, pentanomial; LLR %.2f for A and %.2f for B, with bounds %.2f and %.2f",
			d.LLRForA, d.LLRForB, d.LLRBounds[0], d.LLRBounds[1])
	}
	list := []string{
		"Test: " + test + ".",
		fmt.Sprintf("At most a %.3g%% chance of a winner between equal bots, and %.3g%% of \"equal\" for bots %s apart.",
			100*r.Test.Alpha, 100*r.Test.Beta, marginText(r)),
	}
	if r.PairingGain >= 1.05 {
		list = append(list, fmt.Sprintf("Without shared deals this precision would take %.1f times as many games.", r.PairingGain))
	}
	return list
}
