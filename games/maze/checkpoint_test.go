package mazegame

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/internal/cmdkit"
)

// sampleJob is that of testdata/checkpoint-1.jsonl.
var sampleJob = mazegen.Job{Seed: 1, Count: 3, Width: 4, Height: 4, Difficulty: mazegen.Easy, Language: mazegen.Mixed}

func sampleCheckpoint(tb testing.TB) []byte {
	text, err := os.ReadFile("testdata/checkpoint-1.jsonl")
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

// resume finishes the sample job from a checkpoint, and returns its records and the checkpoint afterwards.
func resume(t *testing.T, text []byte) (records, after []byte, resumed uint64, err error) {
	name := filepath.Join(t.TempDir(), "saved")
	if err := os.WriteFile(name, text, 0o666); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	saved, err := openCheckpoint(name, sampleJob)
	if err == nil {
		defer saved.file.Close()
		writer := mazegen.NewWriter(sampleJob, &out)
		if err = saved.replay(writer); err == nil {
			resumed = writer.Written()
			err = writer.Finish(t.Context(), 1, saved.save, nil)
		}
	}
	after, _ = os.ReadFile(name)
	return out.Bytes(), after, resumed, err
}

func unbrokenRecords(t *testing.T) []byte {
	var out bytes.Buffer
	if _, err := mazegen.Run(t.Context(), sampleJob, 1, &out, nil); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestACheckpointCutAnywhereResumes(t *testing.T) {
	whole, want := sampleCheckpoint(t), unbrokenRecords(t)
	header := bytes.IndexByte(whole, '\n') + 1
	for length := len(whole); length >= header; length -= 1 + min(len(whole)-length, 40) {
		cut := whole[:length]
		got, after, resumed, err := resume(t, cut)
		kept := bytes.Count(cut[:bytes.LastIndexByte(cut, '\n')], []byte(`"solution"`))
		if err != nil || !bytes.Equal(got, want) || !bytes.Equal(after, whole) || resumed != uint64(kept) {
			t.Fatalf("cut at %d: resumed with %d of %d mazes, %v", length, resumed, kept, err)
		}
	}
}

func TestADamagedCheckpointIsRefusedAndKept(t *testing.T) {
	whole := sampleCheckpoint(t)
	lines := bytes.SplitAfter(whole, []byte("\n"))
	for name, text := range map[string][]byte{
		"a changed digit": bytes.Replace(whole, []byte(`"index":1`), []byte(`"index":0`), 1),
		"a lost line":     bytes.Replace(whole, lines[1], nil, 1),
		"a later format":  bytes.Replace(whole, []byte(`checkpoint":1`), []byte(`checkpoint":2`), 1),
		"records":         unbrokenRecords(t),
		"no line end":     []byte("notes"),
		"a long line":     append(bytes.Clone(lines[0]), make([]byte, 2*maxCheckpointLine)...),
	} {
		if _, after, _, err := resume(t, text); !cmdkit.IsUsage(err) || !bytes.Equal(after, text) {
			t.Errorf("%s: %v", name, err)
		}
	}
	twice := bytes.Replace(whole, lines[1], slices.Concat(lines[1], []byte(" \r\n"), lines[1]), 1)
	if got, _, resumed, err := resume(t, twice); err != nil || resumed != sampleJob.Count || !bytes.Equal(got, unbrokenRecords(t)) {
		t.Errorf("a candidate saved twice, with a blank line: %d mazes, %v", resumed, err)
	}
	if _, _, _, err := resume(t, []byte(`{"playout_maze_checkpoint":2,"job":[]}`+"\n")); err == nil || !strings.Contains(err.Error(), "use a newer one") {
		t.Errorf("a later format: %v", err)
	}
}

func FuzzCheckpoint(f *testing.F) {
	f.Add(sampleCheckpoint(f))
	f.Fuzz(func(t *testing.T, text []byte) {
		if got, _, _, err := resume(t, text); err == nil && !bytes.Equal(got, unbrokenRecords(t)) {
			t.Errorf("other records: %s", got)
		}
	})
}
