package checkpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/playout/playout/internal/job"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/testkit/builtin"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// works opens a job of each kind, as testdata/format1.json has them for 64 games.
func works(games uint64) (list []*job.Work) {
	for _, kind := range []job.Kind{job.Run, job.Compare, job.Tournament} {
		settings := `{"mode":"PVE","rooms":50,"bats":5,"pits":5,"arrows":5,"round_cap":100}`
		spec := registry.Spec{Game: "wumpus", Settings: []byte(settings), Seats: 2, Bots: []string{"random", "cautious"}, Seed: 4}
		list = append(list, must(job.Job{Kind: kind, Spec: spec, Games: games}.Open(context.Background(), builtin.Games())))
	}
	return list
}

// finish carries the jobs out in a folder, and returns their tallies.
func finish(dir string, games uint64, log bool) (string, error) {
	logName := ""
	if log {
		logName = filepath.Join(dir, "log.csv")
	}
	s, err := Open(works(games), filepath.Join(dir, "state"), logName, io.Discard)
	if err != nil {
		return "", err
	}
	var tallies []*job.Tally
	for i := 0; i < len(s.works) && err == nil; i++ {
		_, err = s.Execute(context.Background(), i, job.Local{Workers: 2})
		tallies = append(tallies, s.state.Jobs[i].Tally)
	}
	return string(must(json.Marshal(tallies))), errors.Join(err, s.Close())
}

func read(dir, name string) []byte { return must(os.ReadFile(filepath.Join(dir, name))) }

func write(t *testing.T, dir, name string, content []byte) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
		t.Fatal(err)
	}
}

const (
	victimVariable = "PLAYOUT_TEST_VICTIM"
	victimGames    = 60_000
)

// TestMain makes the test binary a process to be killed, which saves as often as it can.
func TestMain(m *testing.M) {
	if dir := os.Getenv(victimVariable); dir != "" {
		saveEvery = 0
		must(finish(dir, victimGames, true))
		return
	}
	m.Run()
}

func TestKilledAtAnyMomentItEndsAsAnUnbrokenRun(t *testing.T) {
	unbroken, broken, random := t.TempDir(), t.TempDir(), rng.New(1)
	want := must(finish(unbroken, victimGames, true))
	var seen []byte
	for kills, ended := 0, false; kills < 15 && !ended; kills++ {
		victim := exec.Command(os.Args[0])
		victim.Env, victim.Stderr = append(os.Environ(), victimVariable+"="+broken), os.Stderr
		exited := must(make(chan error, 1), victim.Start())
		go func() { exited <- victim.Wait() }()
		// Waiting for a new save puts the kill among the work, however slowly the process starts.
		for now := seen; bytes.Equal(now, seen) && len(exited) == 0; time.Sleep(time.Millisecond) {
			now, _ = os.ReadFile(filepath.Join(broken, "state"))
		}
		time.Sleep(time.Duration(random.Below(15_000)) * time.Microsecond)
		_ = victim.Process.Kill() // it may have ended
		if ended = <-exited == nil; ended && kills == 0 {
			t.Fatal("the run ended before its first kill")
		}
		seen = read(broken, "state")
		must(parse(seen, works(victimGames)))
	}
	if got := must(finish(broken, victimGames, true)); got != want || !bytes.Equal(read(broken, "log.csv"), read(unbroken, "log.csv")) {
		t.Errorf("the log or the tallies differ: got\n%s\nwant\n%s", got, want)
	}
}

func TestTheSampleOfFormat1CanBeExtended(t *testing.T) {
	dir := t.TempDir()
	var indented bytes.Buffer
	err := json.Indent(&indented, read("testdata", "format1.json"), "", "  ")
	write(t, dir, "state", []byte("\ufeff"+strings.ReplaceAll(must(&indented, err).String(), "\n", "\r\n")))
	c := must(Load(filepath.Join(dir, "state"), works(1000)))
	if c.Jobs[0].Tally.Count() != 64 {
		t.Errorf("the sample holds %d games", c.Jobs[0].Tally.Count())
	}
	var fresh []*job.Tally
	must(0, json.Unmarshal([]byte(must(finish(t.TempDir(), 1000, false))), &fresh))
	tournament := fresh[2].Match // the sample lacks these details, and so does whatever extends it
	tournament.Groups, tournament.Bots[0].Endings, tournament.Bots[1].Endings = nil, nil, nil
	// Nor has it a comparison's widest deals, so those are from the deals that extend it.
	later := must(sim.NewRunner(works(1000)[1], 1).Range(t.Context(), c.Jobs[1].Tally.Count(), fresh[1].Count())).Match
	fresh[1].Match.Above, fresh[1].Match.Below = later.Above, later.Below
	if got, want := must(finish(dir, 1000, false)), string(must(json.Marshal(fresh))); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestADamagedCheckpointIsNeverOverwritten(t *testing.T) {
	dir, sample, random := t.TempDir(), bytes.TrimSpace(read("testdata", "format1.json")), rng.New(2)
	for trial := range 200 {
		damaged, at := bytes.Clone(sample), random.Between(1, len(sample)-1)
		if damaged[at] ^= 1 << random.Below(5); trial%2 == 0 {
			damaged = damaged[:at]
		}
		write(t, dir, "state", damaged)
		if _, err := finish(dir, 64, false); err == nil || !bytes.Equal(read(dir, "state"), damaged) {
			t.Fatalf("damage at byte %d gave %v", at, err)
		}
	}
}

func TestAResumeRefusesOtherFlags(t *testing.T) {
	for want, change := range map[string]func(*job.Job){
		"--alpha was not set, and is now 0.01":     func(j *job.Job) { j.Test.Alpha = 0.01 },
		"--beta was not set, and is now 0.2":       func(j *job.Job) { j.Test.Beta = 0.2 },
		"--margin was not set, and is now 0.03":    func(j *job.Job) { j.Test.Margin = 0.03 },
		"--normalized was false, and is now true":  func(j *job.Job) { j.Test.Normalized = true },
		"--precision was not set, and is now 0.04": func(j *job.Job) { j.Precision = 0.04 },
		"--move-timeout was 5s, and is now 1s":     func(j *job.Job) { j.Spec.MoveTimeout = time.Second },
		"the number of seats was 2, and is now 3":  func(j *job.Job) { j.Spec.Seats = 3 },
	} {
		jobs := works(1000)
		change(&jobs[1].Job)
		if _, err := Load(filepath.Join("testdata", "format1.json"), jobs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOnlyTheSavedLogIsContinued(t *testing.T) {
	dir := t.TempDir()
	must(finish(dir, 64, true))
	log := read(dir, "log.csv")
	if _, err := finish(dir, 128, false); err == nil || !strings.Contains(err.Error(), "give the same --log again") {
		t.Errorf("without the log: %v", err)
	}
	for _, other := range [][]byte{log[:len(log)-1], append([]byte("notes\n"), log...)} {
		write(t, dir, "log.csv", other)
		if _, err := finish(dir, 128, true); err == nil || !bytes.Equal(read(dir, "log.csv"), other) {
			t.Errorf("another log gave %v", err)
		}
	}
}

// FuzzParse also seals each input with a right checksum, to reach the checks that lie behind it.
func FuzzParse(f *testing.F) {
	var outer envelope
	sample, jobs := read("testdata", "format1.json"), works(1000)
	err := json.Unmarshal(sample, &outer)
	f.Add([]byte(must(outer, err).Content))
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text []byte) {
		sealed := `{"playout_checkpoint":1,"sha256":"` + checksum(text) + `","content":` + string(text) + "}"
		for _, text := range [][]byte{text, []byte(sealed)} {
			c, err := parse(text, jobs)
			if err != nil {
				continue
			}
			for i, entry := range c.Jobs {
				entry.Tally.Merge(jobs[i].NewTally())
				jobs[i].Result(entry.Tally, job.Circumstances{})
			}
			if _, err := parse(must(seal(c)), jobs); err != nil {
				t.Errorf("what was read cannot be saved and read again: %v", err)
			}
		}
	})
}
