package mazegame

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strings"
	"time"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/cmdkit"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/maze"
)

const (
	checkpointFormat  = 1
	maxCheckpointLine = 1 << 20 // the largest maze takes an eighth of this
)

// A checkpoint is a file of JSON lines: a header, and then each candidate of a job as it is made. It only grows, so a
// kill or a full disk can spoil nothing but its last line, which is then made again.
type checkpoint struct {
	name   string
	file   *os.File
	lines  *bufio.Reader
	length int64 // of the whole lines read
	synced time.Time
}

type checkpointHeader struct {
	Format  int         `json:"playout_maze_checkpoint"`
	Version int         `json:"version"` // of the generator
	Job     mazegen.Job `json:"job"`
}

type checkpointEntry struct {
	CRC       uint32          `json:"crc32"` // of the candidate's text
	Candidate json.RawMessage `json:"candidate"`
}

// openCheckpoint opens or starts a job's checkpoint. It refuses any other file, and leaves that as it is.
func openCheckpoint(name string, job mazegen.Job) (_ *checkpoint, err error) {
	if job.Difficulty == mazegen.Extreme {
		job.Effort = cmp.Or(job.Effort, mazegen.DefaultEffort)
	}
	header := checkpointHeader{checkpointFormat, mazegen.Version, job}
	switch info, err := os.Stat(name); {
	case name == "-" || err == nil && !info.Mode().IsRegular():
		return nil, cmdkit.Usagef("the checkpoint %s must be a plain file", textio.Quote(name))
	case err != nil || info.Size() == 0:
		if err := textio.WriteFile(name, func(w io.Writer) error { return json.NewEncoder(w).Encode(header) }); err != nil {
			return nil, cmdkit.Usage(err)
		}
	}
	c := &checkpoint{name: name}
	if c.file, err = os.OpenFile(name, os.O_RDWR|os.O_APPEND, 0); err != nil {
		return nil, cmdkit.Usage(err)
	}
	c.lines = bufio.NewReaderSize(c.file, maxCheckpointLine)
	var saved checkpointHeader
	line, err := c.readLine()
	if err == nil {
		err = json.Unmarshal(line, &saved)
	}
	if saved.Format > checkpointFormat {
		err = cmdkit.Usagef("cannot resume from %s: it has format %d, and this release reads format %d: use a newer one",
			textio.Printable(name), saved.Format, checkpointFormat)
		return nil, errors.Join(err, c.file.Close())
	} else if err != nil || saved.Format < 1 {
		err = c.refuse("it is not a checkpoint of maze gen")
		return nil, errors.Join(err, c.file.Close())
	}
	if differences := saved.differences(header); differences != "" {
		return nil, errors.Join(c.refuse(differences), c.file.Close())
	}
	return c, nil
}

func (c *checkpoint) refuse(why string) error {
	return cmdkit.Usagef("cannot resume from %s: %s; remove it to start again, or name another --checkpoint", textio.Printable(c.name), why)
}

// differences names what would give other candidates. The count, the attempts and the language do not.
func (h checkpointHeader) differences(now checkpointHeader) string {
	var found []string
	note := func(what string, was, is any) {
		if was != is {
			found = append(found, textio.Printable(fmt.Sprintf("%s was %v, and is now %v", what, was, is)))
		}
	}
	note("the generator version", h.Version, now.Version)
	note("--seed", h.Job.Seed, now.Job.Seed)
	note("--width", h.Job.Width, now.Job.Width)
	note("--height", h.Job.Height, now.Job.Height)
	note("--difficulty", h.Job.Difficulty, now.Job.Difficulty)
	note("--effort", h.Job.Effort, now.Job.Effort)
	note("--resist-matching", h.Job.ResistMatching, now.Job.ResistMatching)
	note("--arrow-fill-rate-min", h.Job.MinFill, now.Job.MinFill)
	note("--arrow-fill-rate-max", h.Job.MaxFill, now.Job.MaxFill)
	return strings.Join(found, "; ")
}

func (c *checkpoint) readLine() ([]byte, error) {
	line, err := c.lines.ReadSlice('\n')
	if err == nil {
		c.length += int64(len(line))
	}
	return line, err
}

// replay gives a writer the saved candidates, for as long as it wants more, and drops a last line that was cut short.
func (c *checkpoint) replay(writer *mazegen.Writer) error {
	for number, next := 2, uint64(0); !writer.Done(); number++ {
		line, err := c.readLine()
		if errors.Is(err, io.EOF) {
			return os.Truncate(c.name, c.length)
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		} else if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		candidate, ok := parseEntry(line)
		if !ok || candidate.Index > next {
			return c.refuse(fmt.Sprintf("line %d is damaged or out of order", number))
		}
		// Two runs at once save the same candidates twice.
		if candidate.Index == next {
			if err := writer.Add(candidate); err != nil {
				return err
			}
			next++
		}
	}
	return nil
}

func parseEntry(line []byte) (candidate mazegen.Candidate, ok bool) {
	var entry checkpointEntry
	ok = json.Unmarshal(line, &entry) == nil && entry.CRC == crc32.ChecksumIEEE(entry.Candidate) && json.Unmarshal(entry.Candidate, &candidate) == nil
	return candidate, ok && (!candidate.Found() || maze.Check(candidate.Maze, candidate.Solution).Correct())
}

// save appends a candidate. It reaches the system at once, and the disk unless another did within the last second.
func (c *checkpoint) save(candidate mazegen.Candidate) error {
	text, err := json.Marshal(candidate)
	if err == nil {
		err = json.NewEncoder(c.file).Encode(checkpointEntry{crc32.ChecksumIEEE(text), text})
	}
	if err == nil && time.Since(c.synced) > time.Second {
		c.synced, err = time.Now(), c.file.Sync()
	}
	return err
}
