// Package checkpoint keeps the state of a command's jobs in a file, so that the same command can resume them.
package checkpoint

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/textio"
)

// A Checkpoint is the state of the jobs of one command.
type Checkpoint struct {
	Jobs []Entry `json:"jobs"`
	Log  *Log    `json:"log,omitempty"`
}

// An Entry is a job and how far it has come.
type Entry struct {
	Job job.Job `json:"job"`
	job.State
	// LogStart is the log as it was before the job's first game, to which it goes back if a bot is excluded.
	LogStart *Log `json:"log_start,omitempty"`
}

// A Log says how much of the command's log belongs to the saved games.
type Log struct {
	JSON  bool   `json:"json"`
	Bytes int64  `json:"bytes"`
	CRC32 uint32 `json:"crc32"`
	// Counts says that its rows end with what the bots counted.
	Counts bool `json:"counts,omitempty"`
}

// Load reads the checkpoint of these jobs, or makes an empty one if the file is absent or empty. It refuses a file that
// is damaged or belongs to other jobs, and never writes.
func Load(name string, works []*job.Work) (*Checkpoint, error) {
	text, err := readFile(name)
	if err != nil {
		return nil, err
	} else if text == nil {
		return fresh(works), nil
	}
	c, err := parse(text, works)
	if err != nil {
		return nil, refused(name, err)
	}
	return c, nil
}

func fresh(works []*job.Work) *Checkpoint {
	c := &Checkpoint{}
	for _, w := range works {
		c.Jobs = append(c.Jobs, freshEntry(w))
	}
	return c
}

func freshEntry(w *job.Work) Entry { return Entry{Job: w.Job, State: job.State{Tally: w.NewTally()}} }

// Jobs returns the jobs of a checkpoint, or none if it cannot be read: Load says why.
func Jobs(name string) (jobs []job.Job) {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || name == "-" {
		return nil
	}
	var outer struct {
		Content struct{ Jobs []struct{ Job job.Job } }
	}
	if text, err := textio.ReadFile(name, maxBytes); err != nil || json.Unmarshal(text, &outer) != nil {
		return nil
	}
	for _, entry := range outer.Content.Jobs {
		jobs = append(jobs, entry.Job)
	}
	return jobs
}

// parse words its errors to follow the name of the file.
func parse(text []byte, works []*job.Work) (*Checkpoint, error) {
	c := &Checkpoint{}
	if err := unseal(text, c, "jobs"); err != nil {
		return nil, err
	}
	if differences := c.differences(works); differences != nil {
		return nil, fmt.Errorf("is the checkpoint of another job:\n  %s", strings.Join(differences, "\n  "))
	}
	for i, w := range works {
		entry := &c.Jobs[i]
		if err := w.CheckTally(entry.Tally); err != nil {
			return nil, damaged(err)
		}
		if done, end := entry.Tally.Count(), w.Plan().End; done > end {
			return nil, fmt.Errorf("already holds %s, more than the %s asked for: raise --games",
				textio.Counted(done*w.GamesEach(), "game"), textio.Grouped(end*w.GamesEach()))
		}
		entry.Job = w.Job
	}
	return c, nil
}

func (c *Checkpoint) differences(works []*job.Work) []string {
	for i := range min(len(works), len(c.Jobs)) {
		if list := job.Differences(c.Jobs[i].Job, works[i].Job); list != nil {
			return list
		}
	}
	if len(c.Jobs) != len(works) {
		return []string{fmt.Sprintf("the number of tournaments, or of values in a sweep, was %d, and is now %d", len(c.Jobs), len(works))}
	}
	return nil
}

// started reports whether any games have been played.
func (c *Checkpoint) started() bool {
	for _, entry := range c.Jobs {
		if entry.Tally.Count() > 0 {
			return true
		}
	}
	return false
}

// Save replaces the file in one step, once the new content is on the disk.
func (c *Checkpoint) Save(name string) error { return writeFile(name, c) }
