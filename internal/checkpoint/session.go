package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/playout/playout/internal/job"
)

// saveEvery is the least time between two saves.
var saveEvery = 2 * time.Second

// A Session carries out a command's jobs, and keeps its checkpoint and its log in step: the log is on the disk before
// a checkpoint counts its rows, and resuming cuts off the rows that came later.
type Session struct {
	name  string // of the checkpoint, or empty
	works []*job.Work
	state *Checkpoint
	saved time.Time

	log     *job.Log
	logFile *logFile
}

// Open readies the files of a command. Either name may be empty. The log "-" goes to stdout.
func Open(works []*job.Work, checkpoint, log string, stdout io.Writer) (s *Session, err error) {
	s = &Session{name: checkpoint, works: slices.Clone(works), state: fresh(works)}
	if checkpoint != "" {
		if s.state, err = Load(checkpoint, works); err != nil {
			return nil, err
		}
	}
	if err = s.openLog(log, stdout); err == nil {
		err = s.save()
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Session) openLog(name string, stdout io.Writer) (err error) {
	resuming := s.state.started()
	switch {
	case name == "" && resuming && s.state.Log != nil:
		return fmt.Errorf("%s was saved with a log, which would miss games: give the same --log again", s.name)
	case name == "":
		s.state.Log = nil
		return nil
	case resuming && s.state.Log == nil:
		return fmt.Errorf("%s was saved without a log, so %s would lack its games: leave --log out", s.name, name)
	}
	isJSON := slices.Contains([]string{".jsonl", ".ndjson", ".json"}, strings.ToLower(filepath.Ext(name)))
	if info, err := os.Stat(name); s.name != "" && (name == "-" || err == nil && !info.Mode().IsRegular()) {
		return fmt.Errorf("with a checkpoint the log must be a plain file, which %s is not", name)
	}
	out := stdout
	if name != "-" {
		if resuming {
			s.logFile, err = reopenLog(name, *s.state.Log, isJSON)
		} else {
			s.logFile, err = createLog(name, isJSON)
		}
		if err != nil {
			return err
		}
		out, s.state.Log = s.logFile, &s.logFile.Log
	}
	seats := 0
	for _, w := range s.works {
		seats = max(seats, w.Job.Spec.Seats)
	}
	if s.log = job.NewLog(out, name, isJSON, seats); resuming {
		s.log.Counts = s.logFile.Counts
		return nil
	}
	if s.log.Counts = slices.ContainsFunc(s.works, (*job.Work).MayCount); s.logFile != nil {
		s.logFile.Counts = s.log.Counts
	}
	return s.log.Start()
}

// Done returns how many games of a job have been played.
func (s *Session) Done(i int) uint64 { return s.state.Jobs[i].Tally.Count() * s.works[i].GamesEach() }

// Execute carries out one of the jobs, as local says.
func (s *Session) Execute(ctx context.Context, i int, local job.Local) (*job.Result, error) {
	var saveErr error
	if s.logFile != nil && s.Done(i) == 0 && s.works[i].Job.Kind == job.Tournament {
		s.state.Jobs[i].LogStart = new(s.logFile.Log)
	}
	local.From, local.Log = &s.state.Jobs[i].State, s.log
	if s.name == "" {
		return local.Execute(ctx, s.works[i])
	}
	local.Trace = true
	local.Save = func(*job.State) error {
		if time.Since(s.saved) >= saveEvery {
			saveErr = s.save()
		}
		return saveErr
	}
	result, err := local.Execute(ctx, s.works[i])
	// After a failed write the log lacks games that the tally has, so the last save must stand.
	if saveErr == nil && (s.logFile == nil || !s.logFile.failed) {
		err = errors.Join(err, s.save())
	}
	return result, err
}

// Replace drops the games of the job that was carried out last, and puts another in its place.
func (s *Session) Replace(i int, w *job.Work) error {
	start := s.state.Jobs[i].LogStart
	s.works[i], s.state.Jobs[i] = w, freshEntry(w)
	if s.logFile == nil || start == nil || !s.logFile.isRegular() {
		return s.save()
	}
	s.logFile.Log = *start
	if err := s.save(); err != nil { // first, so that no checkpoint counts rows that are gone
		return err
	}
	_, err := s.logFile.file.Seek(start.Bytes, io.SeekStart)
	return errors.Join(err, s.logFile.file.Truncate(start.Bytes))
}

func (s *Session) save() (err error) {
	if s.name == "" {
		return nil
	}
	if s.logFile != nil {
		err = s.logFile.file.Sync()
	}
	if err == nil {
		err = s.state.Save(s.name)
	}
	if err != nil && !s.saved.IsZero() {
		return fmt.Errorf("%w\nThe last checkpoint is whole, and the same command resumes from it", err)
	}
	s.saved = time.Now()
	return err
}

// Close closes the log.
func (s *Session) Close() error {
	if s.logFile == nil {
		return nil
	}
	return s.logFile.file.Close()
}

// A logFile keeps the size and the checksum of what is in it.
type logFile struct {
	Log
	file   *os.File
	failed bool
}

func (f *logFile) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	f.Bytes, f.CRC32 = f.Bytes+int64(n), crc32.Update(f.CRC32, crc32.IEEETable, p[:n])
	f.failed = f.failed || err != nil
	return n, err
}

func (f *logFile) isRegular() bool {
	info, err := f.file.Stat()
	return err == nil && info.Mode().IsRegular()
}

func createLog(name string, isJSON bool) (*logFile, error) {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return nil, fmt.Errorf("cannot write the log: %w", err)
	}
	return &logFile{Log: Log{JSON: isJSON}, file: file}, nil
}

// reopenLog checks that a file starts with the rows that were saved, before it cuts anything off.
func reopenLog(name string, saved Log, isJSON bool) (*logFile, error) {
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot continue the log: %w", err)
	}
	hash := crc32.NewIEEE()
	if _, err = io.CopyN(hash, file, saved.Bytes); errors.Is(err, io.EOF) || err == nil && (hash.Sum32() != saved.CRC32 || isJSON != saved.JSON) {
		err = fmt.Errorf("%s is not the log that the checkpoint was saved with, or has been changed", name)
	}
	if err == nil {
		err = file.Truncate(saved.Bytes)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &logFile{Log: saved, file: file}, nil
}
