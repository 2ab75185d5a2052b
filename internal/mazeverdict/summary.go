package mazeverdict

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/playout/playout/sim/maze"
)

// A Summary counts verdicts by size, grade and reason. The zero Summary is empty.
type Summary struct {
	All     Score
	Reasons [maze.CountMismatch + 1]uint64 // by code

	sizes  map[[2]int]*Score
	grades map[string]*Score
}

// A Score counts the answers of one group.
type Score struct {
	Name             string
	Answers, Correct uint64
}

// Past these limits a grade counts as "other", so that no input makes the summary grow without bound.
const (
	maxGrades     = 32
	maxGradeBytes = 40
)

// Add counts one verdict.
func (s *Summary) Add(record *maze.Record, v maze.Verdict) {
	if s.sizes == nil {
		s.sizes, s.grades = map[[2]int]*Score{}, map[string]*Score{}
	}
	for _, score := range [...]*Score{&s.All, s.size(record.Maze), s.grade(record.Grade)} {
		if score.Answers++; v.Correct() {
			score.Correct++
		}
	}
	s.Reasons[v.Code]++
}

func (s *Summary) size(g maze.Grid) *Score {
	size := [2]int{g.Width, g.Height}
	if s.sizes[size] == nil {
		s.sizes[size] = &Score{Name: fmt.Sprintf("%dx%d", g.Width, g.Height)}
	}
	return s.sizes[size]
}

func (s *Summary) grade(text []byte) *Score {
	if score := s.grades[string(text)]; score != nil {
		return score
	}
	name := "other"
	if len(s.grades) < maxGrades && len(text) <= maxGradeBytes {
		name = string(text)
	}
	if s.grades[name] == nil {
		s.grades[name] = &Score{Name: cmp.Or(name, "ungraded")}
	}
	return s.grades[name]
}

// Sizes returns the score of each size, from small to large.
func (s *Summary) Sizes() []Score {
	return inOrder(s.sizes, func(a, b [2]int) int { return cmp.Or(a[0]*a[1]-b[0]*b[1], a[0]-b[0]) })
}

// Grades returns the score of each grade, from easy to hard.
func (s *Summary) Grades() []Score {
	rank := map[string]int{"easy": -3, "medium": -2, "hard": -1, "": 1}
	return inOrder(s.grades, func(a, b string) int { return cmp.Or(rank[a]-rank[b], strings.Compare(a, b)) })
}

func inOrder[K comparable](scores map[K]*Score, compare func(a, b K) int) (list []Score) {
	for _, key := range slices.SortedFunc(maps.Keys(scores), compare) {
		list = append(list, *scores[key])
	}
	return list
}
