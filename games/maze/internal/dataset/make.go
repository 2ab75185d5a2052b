package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/textio"
)

// Make writes a valid spec's files into a folder that exists, with some workers (0 for one to a core), and tells
// progress of each maze. If the mazes run out or the context ends, it writes those that it has, and returns their
// summary with the error. Where it has none, or cannot write them, the summary is nil.
func Make(ctx context.Context, spec Spec, dir string, workers int, progress func(chosen uint64)) (*Summary, error) {
	spool, err := newSpool(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot write in %s: %w", dir, err)
	}
	defer spool.close()
	c := newChooser(spec)
	entries, summary := make([][]entry, len(c.splits)), newSummary(spec)
	stopped := c.run(ctx, workers, func(it *item, split int) error {
		e, err := spool.add(it, c.shuffled(it.hash))
		entries[split] = append(entries[split], e)
		summary.add(c.sources[it.source].job, it.rating)
		progress(uint64(c.have))
		return err
	})
	if stopped == nil && c.have < spec.Count {
		stopped = c.exhausted()
	} else if stopped != nil && ctx.Err() == nil {
		return nil, stopped
	}
	if c.have == 0 {
		return nil, stopped
	}

	for _, share := range spec.Splits {
		split := slices.Index(c.splits, share)
		slices.SortFunc(entries[split], func(a, b entry) int {
			if spec.Rising && a.rating != b.rating {
				return cmp.Compare(a.rating, b.rating)
			}
			return cmp.Compare(a.order, b.order)
		})
		file := File{Split: share.Name, Name: share.Name + ".jsonl", Rows: len(entries[split])}
		if spec.Parquet {
			file.Name = share.Name + ".parquet"
		}
		summary.Files = append(summary.Files, file)
		err := textio.WriteFile(filepath.Join(dir, file.Name), func(w io.Writer) error {
			return c.write(w, spool, share.Name, entries[split])
		})
		if err != nil {
			return nil, err
		}
	}
	summary.finish(c)
	return summary, stopped
}

func (c *chooser) write(w io.Writer, spool *spool, split string, entries []entry) error {
	rows := newRowWriter(c.spec, w)
	for index, e := range entries {
		job := c.sources[e.source].job
		it, err := spool.get(e, job)
		if err != nil {
			return err
		}
		row := newRow(job, it, split, index)
		if err := rows.write(&row); err != nil {
			return err
		}
	}
	return rows.close()
}

func (c *chooser) exhausted() error {
	advice := errors.New("these sizes and grades have no more: ask for fewer, for larger sizes or for other grades")
	lowest, highest := 1<<30, -1
	for _, s := range c.sources {
		lowest, highest = min(lowest, s.lowest), max(highest, s.highest)
	}
	if r := c.spec.Ratings; r != nil && highest >= 0 {
		advice = fmt.Errorf("these sizes and grades gave ratings in %s, and no more in %s: change the range, the sizes or the grades",
			Range{lowest, highest}, r)
	}
	if c.tooLong > c.have {
		advice = errors.New("most worked answers are past the limit on their length: raise it, or choose smaller sizes")
	}
	return fmt.Errorf("%w (%s of %s): %w", mazegen.ErrExhausted, textio.Grouped(uint64(c.have)), textio.Grouped(uint64(c.spec.Count)), advice)
}
