package dataset

import (
	"math"
	"slices"

	"github.com/playout/playout/gen/mazegen"
)

// A source is the stream of candidates of one size and grade, with what it has yielded lately.
type source struct {
	job   mazegen.Job
	grade int // index in Spec.Grades
	effort
	next  uint64    // the index of its next candidate
	tries float64   // recent candidates
	hits  []float64 // the new mazes among them, by bin

	found           int // mazes, new or not
	lowest, highest int // of their ratings
}

// effort says roughly what candidates of a grade take. It stands in for time, so that the plan is the same everywhere.
type effort struct {
	cost     int // of one, in fifths of a millisecond
	batch    int // how many a worker takes at once
	patience int // the most that are worth one maze
}

func effortOf(grade mazegen.Grade) effort {
	switch grade {
	case mazegen.Easy:
		return effort{1, 64, 2000}
	case mazegen.Medium:
		return effort{10, 8, 200}
	case mazegen.Hard:
		return effort{100, 1, 64}
	}
	return effort{100_000, 1, 3}
}

// A bin is a part of the data set with a quota of its own: a band of ratings, or else what one source gives.
type bin struct {
	ratings     Range
	have, quota int
	closed      bool // no source can fill it, so that the others take its share
}

// A plan decides, round by round, how many candidates to draw from each source.
type plan struct {
	spec        Spec
	sources     []*source
	bins        []bin
	have        int
	firstQuotas []int // of the bins, before any was closed
	// thorough is set once the sources that yield readily have run out, or if the bins must be even.
	thorough bool
}

func newPlan(spec Spec) *plan {
	const maxBands = 20
	p := &plan{spec: spec, bins: make([]bin, len(spec.Grades)*len(spec.Sizes)), thorough: spec.Ratings != nil}
	if r := spec.Ratings; r != nil {
		// The last band also holds the upper end, so that 5..9 gives bands that start at 5, 5.2 and so on.
		p.bins = nil
		width := max(1, (r.High-r.Low+maxBands-1)/maxBands)
		for width != 1 && width != 2 && width%5 != 0 {
			width++
		}
		for low := r.Low; low < r.High || low == r.Low; low += width {
			p.bins = append(p.bins, bin{ratings: Range{low, low + width - 1}})
		}
		p.bins[len(p.bins)-1].ratings.High = r.High
	}
	for grade, share := range spec.Grades {
		for _, size := range spec.Sizes {
			job := spec.job(size, share.Name)
			p.sources = append(p.sources, &source{
				job: job, grade: grade, effort: effortOf(job.Difficulty), hits: make([]float64, len(p.bins)), lowest: math.MaxInt,
			})
		}
	}
	p.setQuotas()
	for _, b := range p.bins {
		p.firstQuotas = append(p.firstQuotas, b.quota)
	}
	return p
}

// binOf returns the bin for a maze of a source, or -1.
func (p *plan) binOf(source, rating int) int {
	if p.spec.Ratings == nil {
		return source
	}
	return slices.IndexFunc(p.bins, func(b bin) bool { return b.ratings.Low <= rating && rating <= b.ratings.High })
}

func (p *plan) wants(bin int) bool { return bin >= 0 && p.bins[bin].have < p.bins[bin].quota }

func (p *plan) patience(s *source) float64 {
	const readily = 16
	if p.thorough {
		return float64(s.patience)
	}
	return float64(min(s.patience, readily))
}

// yield is the share of a source's candidates that suit a bin, or 0 if that is too few to be worth drawing.
func (p *plan) yield(s *source, bin int) float64 {
	if s.hits[bin] == 0 || s.hits[bin]*p.patience(s) < s.tries {
		return 0
	}
	return s.hits[bin] / s.tries
}

// mayYield tells whether a source has been tried too little to rule it out for a bin.
func (p *plan) mayYield(index, bin int) bool {
	const sample, margin = 3, 25 // in tenths: ratings of one source seldom stray further from a few of them
	s, band := p.sources[index], p.bins[bin].ratings
	if p.spec.Ratings == nil {
		return index == bin && s.tries < p.patience(s)
	}
	return s.tries < p.patience(s) && (s.found < sample || s.lowest-margin <= band.High && band.Low <= s.highest+margin)
}

// setQuotas closes the bins that cannot be filled and shares the count out: among bands by their width, or else among
// grades and then among the sizes of each.
func (p *plan) setQuotas() {
	for b := range p.bins {
		p.bins[b].closed = true
		for i, s := range p.sources {
			if p.yield(s, b) > 0 || p.mayYield(i, b) {
				p.bins[b].closed = false
			}
		}
	}
	if p.spec.Ratings != nil {
		shareOut(p.spec.Count, p.bins, func(b int) int { return p.bins[b].ratings.High - p.bins[b].ratings.Low + 1 })
		return
	}
	bySize := slices.Collect(slices.Chunk(p.bins, len(p.spec.Sizes)))
	grades := make([]bin, len(bySize))
	for g, sizes := range bySize {
		grades[g].closed = true
		for _, b := range sizes {
			grades[g].have, grades[g].closed = grades[g].have+b.have, grades[g].closed && b.closed
		}
	}
	shareOut(p.spec.Count, grades, func(g int) int { return p.spec.Grades[g].Parts })
	for g, sizes := range bySize {
		shareOut(grades[g].quota, sizes, func(int) int { return 1 })
	}
}

// shareOut leaves closed bins with what they have, and gives the rest to the others by weight.
func shareOut(total int, bins []bin, weight func(int) int) {
	weights := make([]int, len(bins))
	for i, b := range bins {
		if b.closed {
			total -= b.have
		} else {
			weights[i] = weight(i)
		}
	}
	for i, part := range apportion(max(total, 0), weights) {
		if bins[i].quota = part; bins[i].closed {
			bins[i].quota = bins[i].have
		}
	}
}

// next returns how many candidates each source is to give in the next round, or nil if nothing more can be had.
// Every bin advances by the same share of what it lacks, so that the splits fill alike from all of them.
func (p *plan) next() []int {
	const maxRows, maxCost, maxTries = 1000, 50_000, 50_000
	if p.have == p.spec.Count {
		return nil
	}
	p.setQuotas()
	needed, probes := make([]float64, len(p.sources)), make([]bool, len(p.sources))
	for b := range p.bins {
		if !p.wants(b) {
			continue
		}
		// Sources are drawn on in proportion to their yield, which keeps a mix of sizes in each band.
		squares := 0.0
		for _, s := range p.sources {
			squares += float64(p.yield(s, b) * p.yield(s, b))
		}
		for i, s := range p.sources {
			if squares > 0 {
				needed[i] = max(needed[i], float64(p.bins[b].quota-p.bins[b].have)*p.yield(s, b)/squares)
			}
			probes[i] = probes[i] || p.mayYield(i, b) && (squares == 0 || s.next == 0)
		}
	}
	cost, tries := 1.0, 1.0
	for i, s := range p.sources {
		cost, tries = cost+float64(needed[i]*float64(s.cost)), tries+needed[i]
	}
	share := min(1, maxRows/float64(p.spec.Count-p.have), maxCost/cost, maxTries/tries)
	counts := make([]int, len(p.sources))
	for i, s := range p.sources {
		if counts[i] = int(math.Ceil(share * needed[i])); probes[i] {
			counts[i] = max(counts[i], s.batch, int(s.tries))
		}
	}
	if slices.Max(counts) > 0 {
		return counts
	} else if p.thorough {
		return nil
	}
	p.thorough = true
	return p.next()
}

// drew notes that a source has given some candidates, and fades older ones, so that one which runs out is noticed.
func (p *plan) drew(s *source, count int) {
	for s.tries > 2*max(p.patience(s), 16) {
		s.tries /= 2
		for b := range s.hits {
			s.hits[b] /= 2
		}
	}
	s.next, s.tries = s.next+uint64(count), s.tries+float64(count)
}
