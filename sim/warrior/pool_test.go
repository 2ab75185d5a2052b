package warrior

import (
	"runtime"
	"testing"

	"github.com/playout/playout/sim"
)

func TestALargeTowerPlaysAsItsFloorsDoInLittleMemory(t *testing.T) {
	tower, small := &Tower{}, Intermediate().Levels
	for i := range 3000 {
		level := small[i%len(small)]
		level.Width, level.Height = MaxSide, MaxSide
		tower.Levels = append(tower.Levels, level)
	}
	floors := make([]*Floor, len(small))
	for i := range floors {
		floors[i], _ = tower.Floor(i+1, All)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	large, err := tower.Game(All)
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; err != nil || bytes > maxPreparedBytes/4 {
		t.Fatalf("%d bytes, %v", bytes, err)
	}
	plain, _ := NewGame(floors...)
	stepped := *large
	stepped.Loop = nil
	var want sim.Digest
	for _, game := range []*Game{plain, large, &stepped} {
		arena, _ := sim.NewArena(game, Random())
		result, err := sim.Run(t.Context(), sim.Job{Arena: arena, Seed: 1, Games: 60}, 1)
		if err != nil {
			t.Fatal(err)
		} else if game == plain {
			want = result.Digest
		} else if result.Digest != want {
			t.Errorf("the digest is %v, not %v", result.Digest, want)
		}
	}
}
