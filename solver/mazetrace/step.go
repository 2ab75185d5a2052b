// Package mazetrace holds the reasoning that solves an Arrow Maze: as data, in words, and with a checker.
//
// A trace narrows the least and the greatest length of each ray. At the start the least is 0, and the greatest is the
// ray's number or the count of cells before the edge or another number, whichever is less. The package knows the rules
// of the maze and nothing of the solver, so Check is a second opinion on what mazesolve.Trace writes.
package mazetrace

// A Rule names the reason for a step.
type Rule string

// The rules. At is a field of the step.
const (
	Total         Rule = "total"         // the numbers do not add up to the count of the other cells
	Given         Rule = "given"         // the pre-filled arrow At lies on its ray
	OnlyRay       Rule = "only-ray"      // one ray alone can reach the cell At
	Blocked       Rule = "blocked"       // another ray has taken the cell At
	Spent         Rule = "spent"         // a ray gets no more than the other rays of the number At leave
	Shortfall     Rule = "shortfall"     // a ray makes up what the other rays of the number At cannot
	Matching      Rule = "matching"      // Numbers need every cell that they can reach, so other rays stop short of those
	Probe         Rule = "probe"         // a case leads straight to a contradiction
	Search        Rule = "search"        // cases lead to contradictions, by way of further cases
	Guess         Rule = "guess"         // a free choice, in a maze with several solutions
	Contradiction Rule = "contradiction" // see Cause
)

// A Cause is a kind of contradiction.
type Cause string

// The causes.
const (
	Unreachable Cause = "unreachable" // no ray can reach the cell At
	StrayArrow  Cause = "stray-arrow" // no ray can reach the pre-filled arrow At in its direction
	TooLong     Cause = "too-long"    // the rays of the number At are longer than it
	TooShort    Cause = "too-short"   // the rays of the number At cannot add up to it
	Crowded     Cause = "crowded"     // Numbers add up to more than the cells that they can reach
)

// A Place is a cell's row and column, counted from 1.
type Place struct {
	Row    int `json:"row"`
	Column int `json:"column"`
}

// A Cell is a place with its arrow.
type Cell struct {
	Place
	Arrow string `json:"arrow"`
}

// A Limit says which end of a ray's range a bound is.
type Limit string

// The limits.
const (
	AtLeast Limit = "least"
	AtMost  Limit = "most"
)

// A Bound limits the length of the ray that leaves the number at a place in the direction of an arrow.
type Bound struct {
	Place
	Arrow  string `json:"arrow"`
	Limit  Limit  `json:"limit"`
	Length int    `json:"length"`
}

// A Step is one deduction: why it holds, and what it changes. A step without bounds is a contradiction, and the last
// of its list.
type Step struct {
	Rule    Rule    `json:"rule"`
	Text    string  `json:"text"` // set by Narrate
	Cause   Cause   `json:"cause,omitempty"`
	At      *Place  `json:"at,omitempty"`
	Numbers []Place `json:"numbers,omitempty"`
	Cases   []Case  `json:"cases,omitempty"` // all about one ray
	Bounds  []Bound `json:"bounds,omitempty"`
	Cells   []Cell  `json:"cells,omitempty"` // those that the bounds fill
}

// A Case is a supposition with the steps that take it to a contradiction.
type Case struct {
	Suppose Bound  `json:"suppose"`
	Text    string `json:"text"` // set by Narrate
	Steps   []Step `json:"steps"`
}

// Count returns how many steps there are, with those inside cases.
func Count(steps []Step) int {
	count := len(steps)
	for i := range steps {
		for _, c := range steps[i].Cases {
			count += Count(c.Steps)
		}
	}
	return count
}
