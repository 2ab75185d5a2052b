// Package checkpoint keeps the state of a command's jobs in a file, so that the same command can resume them.
package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
)

const (
	format = 1
	// maxBytes leaves room for the largest tournament, in each of a game's modes.
	maxBytes = 256 << 20
)

// The envelope's checksum is that of its content without white space.
type envelope struct {
	Format  int             `json:"playout_checkpoint"`
	SHA256  string          `json:"sha256"`
	Content json.RawMessage `json:"content"`
}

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
}

// Load reads the checkpoint of these jobs, or makes an empty one if the file is absent or empty. It refuses a file that
// is damaged or belongs to other jobs, and never writes.
func Load(name string, works []*job.Work) (*Checkpoint, error) {
	info, err := os.Stat(name)
	switch {
	case name == "-" || err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file, which a checkpoint must be", name)
	case errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0:
		return fresh(works), nil
	}
	text, err := textio.ReadFile(name, maxBytes)
	if err != nil {
		return nil, err
	}
	c, err := parse(text, works)
	if err != nil {
		return nil, fmt.Errorf("%s %w\nThe file is left as it is. To start afresh, name another or remove it", name, err)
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
	damaged := func(cause any) error { return fmt.Errorf("is damaged, or is not a checkpoint: %v", cause) }
	var outer envelope
	var content bytes.Buffer
	switch err := json.Unmarshal(text, &outer); {
	case err != nil:
		return nil, damaged(err)
	case outer.Format < 1:
		return nil, damaged(`it has no "playout_checkpoint" key`)
	case outer.Format != format:
		return nil, fmt.Errorf("is a checkpoint of format %d, but this %s reads format %d", outer.Format, program.Name, format)
	case json.Compact(&content, outer.Content) != nil || checksum(content.Bytes()) != outer.SHA256:
		return nil, damaged("its content does not match its checksum")
	}
	c := &Checkpoint{}
	if err := textio.DecodeJSON(content.Bytes(), c); errors.Is(err, textio.ErrUnknownKey) {
		return nil, fmt.Errorf("has the %w: resume it with the release of %s that wrote it", err, program.Name)
	} else if err != nil {
		return nil, damaged(err)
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
		return []string{fmt.Sprintf("the number of tournaments was %d, and is now %d", len(c.Jobs), len(works))}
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
func (c *Checkpoint) Save(name string) error {
	text, err := c.encode()
	if err != nil {
		return err
	}
	return textio.WriteBytes(name, text)
}

func (c *Checkpoint) encode() ([]byte, error) {
	content, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(envelope{format, checksum(content), content})
	return append(text, '\n'), err
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
