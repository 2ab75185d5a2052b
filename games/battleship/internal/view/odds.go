package view

import (
	"fmt"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

// trustedSamples is the fewest effective samples whose error bars are shown without a warning.
const trustedSamples = 100

// Headline says in one sentence how many fleets there are, and whether that is exact.
func Headline(odds *shipodds.Odds) string {
	switch e := odds.Estimate; {
	case odds.Contradiction != nil:
		return "No fleet fits: " + odds.Contradiction.Reason + "."
	case odds.PastFleets > 0:
		return "Not exact: odds under a prior from " + textio.Counted(odds.PastFleets, "past fleet") + "."
	case odds.Exact:
		return "Exactly " + textio.Counted(odds.Total, "possible fleet") + "."
	case e.Total == 0:
		return "Not exact: no fleet was found in " + textio.Counted(e.Samples, "sample") + ", but one may exist."
	default:
		return fmt.Sprintf("Not exact: about %.4g ± %.2g possible fleets (standard error).", e.Total, e.TotalError)
	}
}

// Odds returns the heat map and the best shots as text.
func Odds(rules *battleship.Rules, shots []battleship.Shot, odds *shipodds.Odds, colour bool) string {
	text := Headline(odds) + "\n"
	if e := odds.Estimate; e != nil && e.Total > 0 && e.Effective < trustedSamples {
		text += fmt.Sprintf("The samples are worth only %.0f independent fleets, so the errors may be larger than shown.\n", e.Effective)
	}
	text += "\n" + Text(colour, 0, Heat("", rules, shots, odds)) + "\nChance of a hit in % (!! certain); " + key + ".\n"
	ranked := odds.Ranked()
	if len(ranked) == 0 {
		return text
	}
	return text + "Best shots: " + Cells(rules, ranked[:min(len(ranked), 5)], odds) + "\n"
}

// Cells lists cells with their chances.
func Cells(rules *battleship.Rules, cells []battleship.Cell, odds *shipodds.Odds) string {
	var entries []string
	for _, cell := range cells {
		entry := fmt.Sprintf("%v %.1f%%", cell, 100*odds.Chance[rules.Index(cell)])
		if !odds.Exact {
			entry += fmt.Sprintf(" ± %.2f", 100*odds.Estimate.ChanceError[rules.Index(cell)])
		}
		entries = append(entries, entry)
	}
	return strings.Join(entries, ", ")
}

type oddsJSON struct {
	Format        int                `json:"format"`
	ID            string             `json:"id,omitempty"`
	Exact         bool               `json:"exact"`
	Total         any                `json:"total"`
	Cells         any                `json:"cells"`
	Best          []battleship.Cell  `json:"best"`
	Volley        []battleship.Cell  `json:"volley,omitzero"`
	Contradiction *contradictionJSON `json:"contradiction,omitempty"`
	Prior         *priorJSON         `json:"prior,omitempty"`
	*estimateJSON
}

type priorJSON struct {
	PastFleets int `json:"past_fleets"`
}

type estimateJSON struct {
	TotalError  float64   `json:"total_error"`
	Chance      []float64 `json:"chance"`
	ChanceError []float64 `json:"chance_error"`
	Samples     int       `json:"samples"`
	Effective   float64   `json:"effective_samples"`
}

type contradictionJSON struct {
	Shot   int    `json:"shot"` // from 1; 0 if the fleet does not fit
	Cell   string `json:"cell,omitempty"`
	Reason string `json:"reason"`
}

// OddsJSON returns the value whose JSON is the answer for one position. The volley is nil except under salvo.
func OddsJSON(p *shipodds.Position, odds *shipodds.Odds, volley []battleship.Cell) any {
	out := oddsJSON{Format: 1, ID: p.ID, Exact: odds.Exact, Total: odds.Total, Cells: odds.Cells, Volley: volley}
	out.Best = append([]battleship.Cell{}, odds.Best()...)
	if c := odds.Contradiction; c != nil {
		if out.Contradiction = (&contradictionJSON{Shot: c.Shot + 1, Reason: c.Reason}); c.Shot >= 0 {
			out.Contradiction.Cell = p.Shots[c.Shot].Cell.String()
		}
	}
	if odds.PastFleets > 0 {
		out.Prior = &priorJSON{odds.PastFleets}
	}
	if e := odds.Estimate; e != nil {
		cells := make([]float64, len(odds.Chance))
		for i, chance := range odds.Chance {
			cells[i] = chance * e.Total
		}
		out.Total, out.Cells = e.Total, cells
		out.estimateJSON = &estimateJSON{e.TotalError, odds.Chance, e.ChanceError, e.Samples, e.Effective}
	}
	return out
}
