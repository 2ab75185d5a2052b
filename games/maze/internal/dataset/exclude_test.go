package dataset_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/playout/playout/games/maze/internal/dataset"
	"github.com/playout/playout/sim/maze"
)

func TestADamagedFooterTakesLittleMemory(t *testing.T) {
	sample, name := must(os.ReadFile("testdata/format-1.parquet")), filepath.Join(t.TempDir(), "a.parquet")
	end := len(sample) - 8
	footer := end - int(binary.LittleEndian.Uint32(sample[end:]))
	// Thrift's header of a list of 2^24 structures goes over the start, and then the footer's own length grows.
	damages := map[int]string{end: "\x00\x00\x00\x20"}
	for at := footer; at < footer+40; at++ {
		damages[at] = "\xfc\x80\x80\x80\x08"
	}
	for at, damage := range damages {
		damaged := bytes.Clone(sample)
		copy(damaged[at:], damage)
		if err := os.WriteFile(name, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := dataset.ReadParquet(t.Context(), name, func(maze.Grid) {})
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 50<<20 {
			t.Errorf("damage at byte %d of the footer takes %d MB: %v", at-footer, taken>>20, err)
		}
	}
}
