// Package dataset makes sets of mazes for training language models, in the form that verl reads.
package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/maze"
)

// Version is that of the rows' format.
const Version = 1

// MaxCount is the most rows in a data set.
const MaxCount = 100_000_000

const maxSizes = 1000

// A Spec says which data set to make. It gives the same files on any machine and any number of workers.
type Spec struct {
	Job     mazegen.Job // for the seed, the language and the fill rate
	Count   int
	Sizes   []Size
	Grades  []Share
	Splits  []Share
	Ratings *Range // if set, it is filled evenly, and the shares of sizes and grades follow from that
	Rising  bool   // rows are in order of rating, not shuffled
	Parquet bool
	// MaxTrace is the most characters in a worked answer; 0 for no worked answers.
	MaxTrace int
	Exclude  map[uint64]struct{} // by mazegen.Hash
}

// A Size is that of a maze.
type Size struct{ Width, Height int }

func (s Size) String() string { return fmt.Sprintf("%dx%d", s.Width, s.Height) }

// A Share is a named part of a whole, in millionths.
type Share struct {
	Name  string
	Parts int
}

const whole = 1_000_000

// A Range is of ratings, in tenths, with both ends included.
type Range struct{ Low, High int }

func (r Range) String() string { return fmt.Sprintf("%g..%g", float64(r.Low)/10, float64(r.High)/10) }

var (
	sizePattern  = regexp.MustCompile(`^(\d{1,9})(?:(\.\.|-|x)(\d{1,9}))?$`)
	rangePattern = regexp.MustCompile(`^(\d{1,2}(?:\.\d)?)(?:\.\.|-)(\d{1,2}(?:\.\d)?)$`)
	namePattern  = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)
)

func tidy(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }

// ParseSizes reads a list of sides, ranges of sides and sizes, such as "4..8,10,12x6".
func ParseSizes(text string) (sizes []Size, _ error) {
	for item := range strings.SplitSeq(tidy(text), ",") {
		parts := sizePattern.FindStringSubmatch(item)
		if parts == nil {
			return nil, fmt.Errorf("%s is no size: write it like 8, 4..15, 6,8,10 or 12x6", textio.Quote(item))
		}
		first, _ := strconv.Atoi(parts[1])
		second, _ := strconv.Atoi(cmp.Or(parts[3], parts[1]))
		switch {
		case min(first, second) < 1 || max(first, second) > maze.MaxSide:
			return nil, fmt.Errorf("in %s, a side must be from 1 to %d", item, maze.MaxSide)
		case parts[2] == "x":
			sizes = append(sizes, Size{first, second})
		case first > second:
			return nil, fmt.Errorf("%s runs backwards: write the smaller side first", item)
		}
		for side := first; side <= second && parts[2] != "x"; side++ {
			sizes = append(sizes, Size{side, side})
		}
	}
	slices.SortFunc(sizes, func(a, b Size) int { return cmp.Or(a.Width*a.Height-b.Width*b.Height, a.Width-b.Width) })
	return slices.Compact(sizes), nil
}

// ParseRange reads LOW..HIGH.
func ParseRange(text string) (*Range, error) {
	parts := rangePattern.FindStringSubmatch(tidy(text))
	if parts == nil {
		return nil, fmt.Errorf("%s is no range: write it like 5..9 or 6.5..10", textio.Quote(text))
	}
	low, _ := strconv.ParseFloat(parts[1], 64)
	high, _ := strconv.ParseFloat(parts[2], 64)
	if low > high {
		return nil, fmt.Errorf("%s runs backwards: write the lower rating first", parts[0])
	}
	return &Range{tenths(low), tenths(high)}, nil
}

// ParseFill reads a share of arrows, or a range of shares.
func ParseFill(text string) (least, most float64, _ error) {
	first, second, isRange := strings.Cut(tidy(text), "..")
	if !isRange {
		second = first
	}
	least, firstErr := strconv.ParseFloat(first, 64)
	most, secondErr := strconv.ParseFloat(second, 64)
	if firstErr != nil || secondErr != nil {
		return 0, 0, fmt.Errorf("%s is no share: write it like 0.3 or 0..0.5", textio.Quote(text))
	}
	return least, most, nil
}

func tenths(rating float64) int { return int(math.Round(10 * rating)) }

// ParseShares reads names with shares that add up to 1, such as "train=0.9,test=10%". Names with none share the rest equally.
func ParseShares(text string) (shares []Share, _ error) {
	left, unstated := whole, 0
	for item := range strings.SplitSeq(tidy(text), ",") {
		name, value, stated := strings.Cut(item, "=")
		value, percent := strings.CutSuffix(value, "%")
		share, err := strconv.ParseFloat(value, 64)
		if percent {
			share /= 100
		}
		switch {
		case !namePattern.MatchString(name):
			return nil, fmt.Errorf("%s is no name: use letters, digits and _, as in NAME=0.5", textio.Quote(name))
		case slices.ContainsFunc(shares, func(s Share) bool { return s.Name == name }):
			return nil, fmt.Errorf("%s is named twice", name)
		case !stated:
			unstated++
		case err != nil || !(1.0/whole <= share && share <= 1):
			return nil, fmt.Errorf("the share in %s must be above 0 and at most 1, such as 0.1 or 10%%", textio.Quote(item))
		}
		shares = append(shares, Share{name, int(math.Round(share * whole))})
		left -= shares[len(shares)-1].Parts
	}
	const rounding = whole / 1000 // as in three times 0.333
	if unstated > 0 && left < unstated {
		return nil, errors.New("the shares leave nothing for the names that have none")
	} else if unstated == 0 && (left < -rounding || left > rounding) {
		return nil, fmt.Errorf("the shares add up to %g: they must add up to 1", float64(whole-left)/whole)
	}
	for i := range shares {
		if shares[i].Parts == 0 {
			shares[i].Parts = left / unstated
		}
	}
	return shares, nil
}

func (s Spec) job(size Size, grade string) mazegen.Job {
	job := s.Job
	job.Count, job.Width, job.Height, job.Difficulty = uint64(s.Count), size.Width, size.Height, mazegen.Grade(grade)
	job.Quick = job.Difficulty == mazegen.Hard
	return job
}

// Validate tells whether the spec is well formed.
func (s Spec) Validate() error {
	if s.Count < 1 || s.Count > MaxCount {
		return fmt.Errorf("the count must be from 1 to %s", textio.Grouped(MaxCount))
	}
	if len(s.Sizes) > maxSizes {
		return fmt.Errorf("there are more than %d sizes", maxSizes)
	}
	for i, quota := range apportion(s.Count, weightsOf(s.splitsInOrder())) {
		if quota == 0 {
			return fmt.Errorf("a count of %d leaves the split %s empty: raise the count or its share", s.Count, s.splitsInOrder()[i].Name)
		}
	}
	for _, grade := range s.Grades {
		for _, size := range s.Sizes {
			if err := s.job(size, grade.Name).Validate(); err != nil {
				return err
			}
		}
	}
	return nil
}

// splitsInOrder lays the splits along the range of hashes: train from the bottom and test from the top, so that they
// stay apart as far as they can between runs with other shares, and the rest between them by name.
func (s Spec) splitsInOrder() []Share {
	rank := map[string]int{"train": -1, "test": 1}
	return slices.SortedFunc(slices.Values(s.Splits), func(a, b Share) int {
		return cmp.Or(rank[a.Name]-rank[b.Name], strings.Compare(a.Name, b.Name))
	})
}

// splitOf returns the index of the split that holds a hash, among splits in order.
func splitOf(splits []Share, hash uint64) int {
	total := 0
	for _, split := range splits {
		total += split.Parts
	}
	at := int((hash >> 32) * uint64(total) >> 32)
	for i, split := range splits {
		if at -= split.Parts; at < 0 {
			return i
		}
	}
	return len(splits) - 1
}

func weightsOf(shares []Share) (weights []int) {
	for _, share := range shares {
		weights = append(weights, share.Parts)
	}
	return weights
}

// apportion shares a total out by weights, rounding the running sum so that remainders are spread evenly.
func apportion(total int, weights []int) []int {
	var sum, sofar, given int64
	for _, weight := range weights {
		sum += int64(weight)
	}
	parts := make([]int, len(weights))
	for i := 0; i < len(weights) && sum > 0; i++ {
		sofar += int64(weights[i])
		next := (int64(total)*sofar + sum/2) / sum
		parts[i], given = int(next-given), next
	}
	return parts
}
