package wumpus

import (
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// On a processor without AVX2 or BMI2, the paths that it lacks are the portable ones again.
func TestVectorPortableAndWideDealsAreTheSame(t *testing.T) {
	for rooms := 5; rooms <= wordRooms; rooms++ {
		s := Standard(AU, min(max(3, rooms/2), MaxPlayers))
		s.Rooms, s.Bats, s.Pits = rooms, (rooms-5)/5, (rooms-5)/4
		r := newRules(s)
		vector, portable, wide := newEngine(r), newEngine(r), newEngine(r)
		wide.dug = make(wideCave, rooms)
		portable.dealer = newDealer(r)
		portable.dealer.vector = nil
		for game := range uint64(200) {
			vector.Reset(9, game)
			portable.Reset(9, game)
			wide.impostors = 0
			wide.dealWide(rng.KeyOf(9, game).Deal())
			want := dealOf(wide)
			if got, plain := dealOf(vector), dealOf(portable); got != want || plain != want {
				t.Fatalf("%d rooms, game %d:\nvector   %s\nportable %s\nwide     %s", rooms, game, got, plain, want)
			}
		}
	}
}

func dealOf(e *engine) string {
	var hash uint64
	for _, exits := range e.wholeCave() {
		hash = rng.Fold(hash, uint64(exits.Word()))
	}
	for _, p := range e.players {
		hash = rng.Fold(hash, uint64(p.room))
	}
	return fmt.Sprint(hash, e.bats, e.pits, e.wumpus, e.impostors)
}

func TestAssemblyPlaysAsThePortableLoopDoes(t *testing.T) {
	calm := Standard(SP, 1)
	calm.Pits, calm.Rooms = 0, wordRooms
	for _, settings := range []Settings{Standard(SP, 1), calm} {
		s := &fastGame{dealer: *newDealer(newRules(settings)), active: 1}
		out := sim.NewOutcomes(20_000, 1)
		s.playSoloGames(4, 0, out)
		for game, got := range out {
			rounds, end := s.playSolo(s.deal(4, uint64(game)))
			if got.Length != rounds || got.Ending != int(end) {
				t.Fatalf("game %d: %+v, but the portable loop gives ending %d in round %d", game, got, end, rounds)
			}
		}
	}
}

func TestEveryRingAndStartIsEquallyLikely(t *testing.T) {
	s := Standard(SP, 1)
	s.Rooms, s.Bats, s.Pits = 5, 1, 1
	e := newEngine(newRules(s))
	e.dug = make(wideCave, s.Rooms)
	const games = 48_000
	rings, starts := map[string]int{}, map[string]int{}
	for game := range uint64(games) {
		e.dealWide(rng.KeyOf(1, game).Deal())
		starts[fmt.Sprint(e.bats, e.pits, e.wumpus, e.players[0].room)]++
		e.dug.dig(e.faces[:5], nil)
		rings[dealOf(&engine{dug: e.dug})]++
	}
	for kinds, counts := range map[int]map[string]int{12: rings, 120: starts} {
		mean := float64(games / kinds)
		for _, count := range counts {
			if len(counts) != kinds || math.Abs(float64(count)-mean) > 4.5*math.Sqrt(mean) {
				t.Fatalf("%d kinds should come about %v times each: %v", kinds, mean, counts)
			}
		}
	}
}

func TestAnEngineTakesMemoryInStepWithItsRooms(t *testing.T) {
	s := Standard(SP, 1)
	s.Rooms = MaxRooms
	r := newRules(s)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	newEngine(r).Reset(1, 0)
	runtime.ReadMemStats(&after)
	if perRoom := (after.TotalAlloc - before.TotalAlloc) / MaxRooms; perRoom > 64 {
		t.Errorf("a room takes %d bytes", perRoom)
	}
}
