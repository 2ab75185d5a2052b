package site

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"html/template"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/report"
	"github.com/playout/playout/internal/tabular"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/match"
)

// overallRule is what rankOverall does.
const overallRule = "In each mode an entry gets 1 point for taking part, 1 for each entry that it ranks above, " +
	"and half for each that it ties with. It gets none in a mode that it declines or is excluded from."

// A contest is results as the pages show them. All its text is plain, and not yet escaped.
type contest struct {
	Title, Summary, Rule string
	Modes                []*mode
	Entries              []*entry // the best first
}

type mode struct {
	Name, Anchor, Page, Summary, Measure string
	Notes, Separation                    []string
	Ranked, Excluded, Declined           []*part

	result *job.Result
}

type entry struct {
	Contest                 *contest
	Bot, Name, Author, Page string
	Rank                    int
	Points                  float64
	Parts                   []*part // one for each mode
}

// A part is what an entry did in one mode. It has a Standing, an Exclusion or neither.
type part struct {
	Entry     *entry
	Mode      *mode
	Standing  *match.Standing
	Exclusion *match.Exclusion
	Declines  bool

	Mean, Span, Cost string
	Bar, Dot         template.CSS // the places of the interval and the mean, on the scale of the mode
	Roles            tabular.Table
	Examples         []example
}

func newContest(title string, results []*job.Result) *contest {
	spec := results[0].Job.Spec
	c := &contest{Title: cmp.Or(title, "A "+spec.Game+" tournament"), Rule: overallRule}
	var games uint64
	for i, r := range results {
		c.Modes, games = append(c.Modes, newMode(i, r)), games+r.Tournament.Games
	}
	// A built-in bot's name may differ from its text in letter case, and a second copy's has a number.
	byName, byText := map[string]*entry{}, map[string]*entry{}
	for i, m := range c.Modes {
		for at := range m.result.Tournament.Standings {
			s := &m.result.Tournament.Standings[at]
			text := m.result.Job.Spec.Bots[s.Entrant]
			if byName[s.Bot] == nil {
				byName[s.Bot] = c.add(s.Bot, m.result.Job.Credits[text])
			}
			byText[text] = cmp.Or(byText[text], byName[s.Bot])
			byName[s.Bot].Parts[i].rank(s)
		}
		m.placeBars()
	}
	for i, m := range c.Modes {
		partOf := func(text string) *part {
			if byText[text] == nil {
				byText[text] = c.add(text, m.result.Job.Credits[text])
			}
			return byText[text].Parts[i]
		}
		for _, exclusion := range m.result.Excluded() {
			p := partOf(exclusion.Bot)
			p.Exclusion, m.Excluded = &exclusion, append(m.Excluded, p)
		}
		for _, text := range m.result.Job.Declined {
			p := partOf(text)
			p.Declines, m.Declined = true, append(m.Declined, p)
		}
	}
	c.rankOverall()
	c.Summary = fmt.Sprintf("%s: %s, %s, seed %d", spec.Game, textio.Counted(len(c.Entries), "bot"), textio.Counted(games, "game"), spec.Seed)
	return c
}

func newMode(number int, result *job.Result) *mode {
	r := result.Tournament
	m := &mode{Name: r.Variant, Anchor: fmt.Sprint("mode-", number+1), Measure: "mean " + r.Measure, result: result}
	if m.Page = "modes/" + fileName(r.Variant); len(r.Standings) == 0 {
		m.Summary = "No tournament, since too few bots are left."
		return m
	}
	m.Summary = fmt.Sprintf("%s on %s, with %s. Digest %s.",
		textio.Counted(r.Games, "game"), textio.Counted(r.Deals, "deal"), textio.Counted(r.Seats, "seat"), r.Digest)
	if r.LowerIsBetter {
		m.Summary += " Fewer " + r.Measure + " are better."
	}
	if m.Notes = report.RunNotes(&sim.Result{Partial: r.Partial, Caveats: r.Caveats}); r.Gauntlet != "" {
		m.Notes = append(m.Notes, report.GauntletNote(r))
	}
	m.Separation = report.SeparationLines(r)
	return m
}

// HasRivals tells whether a game has several seats, and so whether a bot's fate may differ from the game's ending.
func (m *mode) HasRivals() bool { return m.result.Tournament.Seats > 1 }

var notInFileNames = regexp.MustCompile(`[^a-z0-9]+`)

// fileName depends on the name alone, so that a link to a page outlasts changes to the field.
func fileName(name string) string {
	const maxLength = 40
	plain := notInFileNames.ReplaceAllString(strings.ToLower(name), "-")
	hash := sha256.Sum256([]byte(name))
	return strings.TrimLeft(fmt.Sprintf("%s-%x.html", strings.Trim(plain[max(len(plain)-maxLength, 0):], "-"), hash[:5]), "-")
}

func (c *contest) add(bot string, credit botref.Credit) *entry {
	e := &entry{Contest: c, Bot: bot, Name: cmp.Or(credit.Name, bot), Author: credit.Author, Page: "entries/" + fileName(bot)}
	for _, m := range c.Modes {
		e.Parts = append(e.Parts, &part{Entry: e, Mode: m})
	}
	c.Entries = append(c.Entries, e)
	return e
}

func (p *part) rank(s *match.Standing) {
	p.Standing, p.Mode.Ranked = s, append(p.Mode.Ranked, p)
	p.Mean, p.Span = tabular.Estimated(s.Mean, s.CI95)
	for _, role := range s.Roles {
		mean, span := tabular.Estimated(role.Mean, role.CI95)
		p.Roles.Add(role.Role, textio.Grouped(role.Games), mean, span)
	}
	for _, cost := range p.Mode.result.Tournament.Costs {
		if cost.Bot == p.Mode.result.Job.Spec.Bots[s.Entrant] {
			p.Cost = report.CostText(cost)
		}
	}
}

// Share returns what part of the entry's games a count is.
func (p *part) Share(count uint64) float64 { return float64(count) / float64(p.Standing.Games) }

// Command returns the command that replays a game.
func (p *part) Command(game match.Game) string {
	return fmt.Sprint(p.Mode.result.Job.ReplayCommand(game.Seating), " ", game.Deal)
}

// Place is the entry's cell in the overall table.
func (p *part) Place() string {
	switch {
	case p.Standing != nil:
		return fmt.Sprint(p.Standing.Rank)
	case p.Exclusion != nil:
		return "out"
	}
	return "-"
}

func (m *mode) placeBars() {
	low, high := math.Inf(1), math.Inf(-1)
	ends := func(p *part) (low, high float64) {
		if span := p.Standing.CI95; !math.IsInf(span.HalfWidth(), 0) {
			return span.Low, span.High
		}
		return p.Standing.Mean, p.Standing.Mean
	}
	for _, p := range m.Ranked {
		from, to := ends(p)
		low, high = min(low, from), max(high, to)
	}
	percent := func(value float64) float64 { return 100 * (value - low) / cmp.Or(high-low, 1) }
	for _, p := range m.Ranked {
		from, to := ends(p)
		p.Bar = template.CSS(fmt.Sprintf("left:%.1f%%;width:%.1f%%", percent(from), percent(to)-percent(from)))
		p.Dot = template.CSS(fmt.Sprintf("left:%.1f%%", percent(p.Standing.Mean)))
	}
}

func (c *contest) rankOverall() {
	for _, m := range c.Modes {
		for _, p := range m.Ranked {
			p.Entry.Points += 0.5 // it ties with itself, which makes the point for taking part
			for _, rival := range m.Ranked {
				p.Entry.Points += float64(1+cmp.Compare(rival.Standing.Rank, p.Standing.Rank)) / 2
			}
		}
	}
	slices.SortStableFunc(c.Entries, func(a, b *entry) int { return cmp.Compare(b.Points, a.Points) })
	for i, e := range c.Entries {
		if e.Rank = i + 1; i > 0 && e.Points == c.Entries[i-1].Points {
			e.Rank = c.Entries[i-1].Rank
		}
	}
}
