package shipodds

import (
	"math/bits"
	"reflect"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
)

func TestChoicesDoNotDependOnTheTreeOrTheWorkers(t *testing.T) {
	rules := rulesOf(7, 6, "4,3,3,2")
	nameless, named := rules, rules
	nameless.Announce, named.NameHits = battleship.AnnounceSunk, true
	for _, rules := range []battleship.Rules{rules, nameless, named} {
		checkTrees(t, rules)
	}
}

func checkTrees(t *testing.T, rules battleship.Rules) {
	game := must(battleship.New(battleship.Settings{Rules: rules}))
	for name, chooser := range map[string]func(*evidence) chooser{
		"exact":  func(c *evidence) chooser { return newGreedy(c).choose },
		"master": func(c *evidence) chooser { return newMaster(c, learned()).choose },
	} {
		digests := map[sim.Digest]bool{}
		for workers, nodes := range map[int]int{1: treeRoot + 1, 2: 100, 7: 1 << 16} {
			arena := must(sim.NewArena(game, battleship.NewEntrant(name, sharingTree(rules, nodes, chooser), nil)))
			digests[must(sim.Run(t.Context(), sim.Job{Arena: arena, Seed: 1, Games: 200}, workers)).Digest] = true
		}
		if len(digests) != 1 {
			t.Errorf("%s in %s gave the digests %v", name, game.Variant, digests)
		}
	}
}

// Master is worth half a shot, which takes more games to show than a test can play. So this holds both to their play.
func TestExactAndMasterKeepTheirPlay(t *testing.T) {
	rules := battleship.Standard()
	game := must(battleship.New(battleship.Settings{Rules: rules}))
	for name, c := range map[string]struct {
		maker  func(battleship.Rules) func() battleship.Shooter
		digest string
	}{"exact": {Exact, "9a4d49227585c465"}, "master": {Master, "527146f3cdc927e6"}} {
		arena := must(sim.NewArena(game, battleship.NewEntrant(name, c.maker(rules), nil)))
		if got := must(sim.Run(t.Context(), sim.Job{Arena: arena, Seed: 1, Games: 20}, 1)).Digest.String(); got != c.digest {
			t.Errorf("%s has the digest %s, want %s", name, got, c.digest)
		}
	}
}

func TestAFullTreeHasTheStatedSize(t *testing.T) {
	if size := treeNodes * reflect.TypeFor[node]().Size(); size > 96<<20 {
		t.Errorf("a full tree takes %d bytes, and the manual says 96 MiB", size)
	}
}

func TestAShooterLeavesTheTreeAfterAShotThatItDidNotChoose(t *testing.T) {
	rules := battleship.Standard()
	shooter := Exact(rules)()
	for _, opening := range []battleship.Cell{battleship.At(4, 4), battleship.At(0, 0)} {
		shooter.Reset(nil)
		shooter.Aim()
		shots := []battleship.Shot{{Cell: opening, Result: battleship.Hit}}
		shooter.Learn(shots[0])
		if got, want := shooter.Aim(), solve(t, rules, shots).Best()[0]; got != want {
			t.Errorf("after a hit at %v it aims at %v, want %v", opening, got, want)
		}
	}
}

func TestCoverAgreesWithTryingEverySet(t *testing.T) {
	rules, random := rulesOf(4, 3, "2"), rng.New(1)
	c := newEvidence(&rules)
	var v cover
	for range 200 {
		c.reset()
		for range random.Below(6) {
			c.notMissed.remove(rules.CellAt(random.Below(rules.Cells())))
		}
		v.update(c)
		pack := func(rows *[maxLines]uint32) uint32 { return rows[0] | rows[1]<<5 | rows[2]<<10 } // with a gap between rows
		notMissed, least, some, every := pack(&c.notMissed[inRow]), maxLines, uint32(0), uint32(0)
		for left, more := notMissed, true; more; left, more = (left-1)&notMissed, left != 0 {
			if shots := notMissed &^ left; left&(left>>1|left>>5) == 0 && bits.OnesCount32(shots) <= least {
				if bits.OnesCount32(shots) < least {
					least, some, every = bits.OnesCount32(shots), 0, notMissed
				}
				some, every = some|shots, every&shots
			}
		}
		if notMissed&^pack(&v.never) != some || pack(&v.always) != every {
			t.Fatalf("water %b: never %b and always %b, want some %b and every %b", notMissed, pack(&v.never), pack(&v.always), some, every)
		}
	}
}
