package mazetrace

import (
	"fmt"
	"iter"
	"strings"

	"github.com/playout/playout/sim/maze"
)

// A Language is one in which Narrate writes.
type Language string

// The languages.
const (
	English Language = "en"
	Chinese Language = "zh"
)

// Narrate sets the Text of each step and case of a sound trace. Any language but Chinese is English.
func Narrate(puzzle maze.Grid, steps []Step, language Language) {
	n := narrator{puzzle, &english}
	if language == Chinese {
		n.phrases = &chinese
	}
	n.narrate(steps, n.noSolution)
}

// A Line is one sentence of a narrated trace.
type Line struct {
	Depth int  // how many cases it lies in
	Rule  Rule // a supposition has that of the step which it serves
	Text  string
}

// Lines yields the sentences of a narrated trace as they are read: a supposition, its steps, and then what follows.
func Lines(steps []Step) iter.Seq[Line] {
	return func(yield func(Line) bool) { lines(steps, 0, yield) }
}

func lines(steps []Step, depth int, yield func(Line) bool) bool {
	for _, step := range steps {
		for _, c := range step.Cases {
			if !yield(Line{depth, step.Rule, c.Text}) || !lines(c.Steps, depth+1, yield) {
				return false
			}
		}
		if !yield(Line{depth, step.Rule, step.Text}) {
			return false
		}
	}
	return true
}

// Text returns a narrated trace with one sentence to a line, and the steps of a case indented.
func Text(steps []Step) string {
	var text strings.Builder
	for line := range Lines(steps) {
		text.WriteString(strings.Repeat("  ", line.Depth) + line.Text + "\n")
	}
	return text.String()
}

// phrases are the formats of one language.
type phrases struct {
	place, number, ray, ownRay, it  string
	comma, and                      string
	atLeast, atMost, none           string
	arrows                          [2]string // one, and any other count
	suppose, noSolution, impossible string
	allFail                         string
	rules                           map[Rule]string
	causes                          map[Cause]string
}

var english = phrases{
	place: "row %d, column %d", number: "the %s at %s", ray: "the %[1]s ray of %[2]s", ownRay: "its %s ray", it: "it",
	comma: "; ", and: " and ",
	atLeast: "%s has at least %s", atMost: "%s has at most %s", none: "%s has no arrows", arrows: [2]string{"%d arrow", "%d arrows"},
	suppose: "Suppose that %s.", noSolution: "There is no solution: %s.", impossible: "That is a contradiction: %s.",
	allFail: "every length of %s fails",
	rules: map[Rule]string{
		Total:     "The numbers add up to %d, but there are %d other cells to cover.",
		Given:     "The arrow at %s is pre-filled, so %s.",
		OnlyRay:   "Only %s can reach %s, so %s.",
		Blocked:   "The cell at %s is taken, so %s.",
		Spent:     "The other rays of %s use up the rest, so %s.",
		Shortfall: "The other rays of %s cannot make up the total, so %s.",
		Matching:  "Together, %s add up to %d and can reach just %[2]d cells. They need them all, so %s.",
		Probe:     "The opposite ends in a contradiction, so %s.",
		Search:    "The opposite fails in every case, so %s.",
		Guess:     "The maze has several solutions. Choose one in which %s.",
	},
	causes: map[Cause]string{
		Unreachable: "no ray can reach %s",
		StrayArrow:  "the pre-filled arrow at %s can lie on no ray",
		TooLong:     "%s has too many arrows",
		TooShort:    "%s has too little room",
		Crowded:     "%s add up to %d, but can reach fewer cells than that",
	},
}

var chinese = phrases{
	place: "第%d行第%d列", number: "%[2]s的数字%[1]s", ray: "%[2]s的%[1]s射线", ownRay: "它的%s射线", it: "它",
	comma: "，", and: "，",
	atLeast: "%s至少有%s", atMost: "%s至多有%s", none: "%s没有箭头", arrows: [2]string{"%d个箭头", "%d个箭头"},
	suppose: "假设%s。", noSolution: "此题无解：%s。", impossible: "出现矛盾：%s。",
	allFail: "%s取任何长度都不成立",
	rules: map[Rule]string{
		Total:     "所有数字之和为%d，但需要覆盖的格子有%d个。",
		Given:     "%s的箭头是预先填好的，所以%s。",
		OnlyRay:   "只有%s能到达%s，所以%s。",
		Blocked:   "%s已被占用，所以%s。",
		Spent:     "%s的其他射线已用掉其余的长度，所以%s。",
		Shortfall: "%s的其他射线凑不够总数，所以%s。",
		Matching:  "%s，这些数字之和为%d，能到达的格子也恰好是%[2]d个。这些格子都要留给它们，所以%s。",
		Probe:     "相反的假设导致矛盾，所以%s。",
		Search:    "相反的假设在每种情况下都不成立，所以%s。",
		Guess:     "此题有多个解，任选其一：令%s。",
	},
	causes: map[Cause]string{
		Unreachable: "没有射线能到达%s",
		StrayArrow:  "%s预先填好的箭头不可能在任何射线上",
		TooLong:     "%s的箭头太多",
		TooShort:    "%s的空间不够",
		Crowded:     "%s，这些数字之和为%d，能到达的格子却不够",
	},
}

type narrator struct {
	puzzle maze.Grid
	*phrases
}

// narrate words steps. A contradiction goes into the format of an ending.
func (n narrator) narrate(steps []Step, ending string) {
	for i := range steps {
		step := &steps[i]
		for k := range step.Cases {
			c := &step.Cases[k]
			c.Text = fmt.Sprintf(n.suppose, n.bounds([]Bound{c.Suppose}, n.rayText))
			n.narrate(c.Steps, n.impossible)
		}
		if len(step.Bounds) > 0 || step.Rule == Total {
			step.Text = n.deduction(step)
		} else {
			step.Text = fmt.Sprintf(ending, n.contradiction(step))
		}
	}
}

func (n narrator) deduction(step *Step) string {
	format, at := n.rules[step.Rule], step.place()
	switch step.Rule {
	case Total:
		numbers, others := n.puzzle.Totals()
		return fmt.Sprintf(format, numbers, others)
	case Given, Blocked:
		return fmt.Sprintf(format, n.placeText(at), n.bounds(step.Bounds, n.rayText))
	case OnlyRay:
		return fmt.Sprintf(format, n.rayText(step.Bounds[0]), n.placeText(at), n.bounds(step.Bounds, func(Bound) string { return n.it }))
	case Spent, Shortfall:
		return fmt.Sprintf(format, n.numberText(at), n.bounds(step.Bounds, func(b Bound) string { return fmt.Sprintf(n.ownRay, b.Arrow) }))
	case Matching:
		numbers, total := n.numbers(step.Numbers)
		return fmt.Sprintf(format, numbers, total, n.bounds(step.Bounds, n.rayText))
	}
	return fmt.Sprintf(format, n.bounds(step.Bounds, n.rayText))
}

func (n narrator) contradiction(step *Step) string {
	switch format := n.causes[step.Cause]; step.Cause {
	case Unreachable, StrayArrow:
		return fmt.Sprintf(format, n.placeText(step.place()))
	case TooLong, TooShort:
		return fmt.Sprintf(format, n.numberText(step.place()))
	case Crowded:
		numbers, total := n.numbers(step.Numbers)
		return fmt.Sprintf(format, numbers, total)
	}
	return fmt.Sprintf(n.allFail, n.rayText(step.Cases[0].Suppose))
}

func (n narrator) placeText(p Place) string { return fmt.Sprintf(n.place, p.Row, p.Column) }

func (n narrator) numberText(p Place) string {
	return fmt.Sprintf(n.number, n.puzzle.At(p.Row-1, p.Column-1), n.placeText(p))
}

func (n narrator) rayText(b Bound) string { return fmt.Sprintf(n.ray, b.Arrow, n.numberText(b.Place)) }

func (n narrator) numbers(places []Place) (text string, total int) {
	parts := make([]string, len(places))
	for i, p := range places {
		parts[i], total = n.numberText(p), total+n.puzzle.At(p.Row-1, p.Column-1).Value()
	}
	return n.list(parts), total
}

func (n narrator) bounds(bounds []Bound, subject func(Bound) string) string {
	parts := make([]string, len(bounds))
	for i, b := range bounds {
		arrows := fmt.Sprintf(n.arrows[1], b.Length)
		if b.Length == 1 {
			arrows = fmt.Sprintf(n.arrows[0], b.Length)
		}
		switch {
		case b.Limit == AtLeast:
			parts[i] = fmt.Sprintf(n.atLeast, subject(b), arrows)
		case b.Length > 0:
			parts[i] = fmt.Sprintf(n.atMost, subject(b), arrows)
		default:
			parts[i] = fmt.Sprintf(n.none, subject(b))
		}
	}
	return n.list(parts)
}

func (n narrator) list(parts []string) string {
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], n.comma) + n.and + parts[last]
	}
	return strings.Join(parts, "")
}
