package mazesolve

import (
	"fmt"

	"github.com/playout/playout/internal/mazelogic"
	"github.com/playout/playout/internal/textio"
)

// A Step is one deduction in words. Rows and columns count from 1.
type Step struct {
	// Rule is total, given, only-ray, blocked, spent, shortfall, probe, contradiction or search.
	Rule string `json:"rule"`
	Text string `json:"text"`
}

func (s *solving) say(rule, text string) {
	if s.Explain != nil {
		s.Explain(Step{rule, text})
	}
}

func (s *solving) explain(d mazelogic.Deduction) {
	if d.Rule >= mazelogic.Unreachable {
		s.say("contradiction", "There is no solution: "+s.contradiction(d.Rule, d.Spot)+".")
		return
	}
	ray := fmt.Sprintf("the %s ray of %s", d.Ray.Direction(), s.number(d.Ray.Spot()))
	tip := d.Ray.Spot() + d.Length*s.board.Steps[d.Ray.Direction()]
	atLeast, atMost := "has at least "+textio.Counted(d.Length, "arrow"), "has at most "+textio.Counted(d.Length, "arrow")
	if d.Length == 0 {
		atMost = "has no arrows"
	}
	switch d.Rule {
	case mazelogic.Given:
		s.say("given", fmt.Sprintf("The arrow at %s is pre-filled, so %s %s.", s.place(tip), ray, atLeast))
	case mazelogic.OnlyRay:
		s.say("only-ray", fmt.Sprintf("Only %s can reach %s, so it %s.", ray, s.place(tip), atLeast))
	case mazelogic.Blocked:
		s.say("blocked", fmt.Sprintf("The cell at %s is taken, so %s %s.", s.place(tip+s.board.Steps[d.Ray.Direction()]), ray, atMost))
	case mazelogic.Spent:
		s.say("spent", fmt.Sprintf("The other rays use up the rest, so %s %s.", ray, atMost))
	case mazelogic.Shortfall:
		s.say("shortfall", fmt.Sprintf("The other rays cannot make up the total, so %s %s.", ray, atLeast))
	case mazelogic.NotLonger:
		s.say("probe", fmt.Sprintf("If %s had a length of %d, then in the end %s; so it %s.",
			ray, d.Length+1, s.contradiction(d.Cause, d.Spot), atMost))
	default:
		s.say("probe", fmt.Sprintf("If %s had a length of %d, then in the end %s; so it %s.",
			ray, d.Length-1, s.contradiction(d.Cause, d.Spot), atLeast))
	}
}

func (s *solving) contradiction(rule mazelogic.Rule, spot int) string {
	switch rule {
	case mazelogic.Unreachable:
		return "no ray can reach " + s.place(spot)
	case mazelogic.StrayArrow:
		return "the pre-filled arrow at " + s.place(spot) + " can lie on no ray"
	case mazelogic.TooLong:
		return s.number(spot) + " has too many arrows"
	default:
		return s.number(spot) + " has too little room"
	}
}

func (s *solving) place(spot int) string { return s.puzzle.Place(s.board.Index(spot)) }

func (s *solving) number(spot int) string {
	return fmt.Sprintf("the %s at %s", s.puzzle.Cells[s.board.Index(spot)], s.place(spot))
}
