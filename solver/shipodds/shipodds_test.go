package shipodds

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func rulesOf(width, height int, fleet string) battleship.Rules {
	return battleship.Rules{Width: width, Height: height, Fleet: must(battleship.ParseFleet(fleet))}
}

func TestPublishedTotals(t *testing.T) {
	for side, want := range map[int]uint64{
		5: 80_848, 6: 6_687_136, 7: 124_757_096, 8: 1_142_253_520, 9: 6_788_392_256, 10: 30_093_975_536, 11: 108_166_477_824,
	} {
		if odds := solve(t, rulesOf(side, side, "5,4,3,3,2"), nil); !odds.Exact || odds.Total != want {
			t.Errorf("side %d: %d fleets, want %d", side, odds.Total, want)
		}
	}
}

// Each closed form must agree with placing one more ship by hand, up to the boards on which its packed lanes are fullest.
func TestClosedFormsAgreeWithOneByOne(t *testing.T) {
	random := rng.New(1)
	cases := []battleship.Rules{rulesOf(26, 26, "2,2,2"), rulesOf(26, 26, "13,13,13"), rulesOf(26, 25, "13,3,2,2"), rulesOf(26, 26, "26,25,2,1")}
	if !testing.Short() {
		cases = append(cases, rulesOf(26, 26, "26,13,2,2,2"), rulesOf(26, 26, "2,2,2,2"))
	}
	edgeCases := len(cases)
	for range 40 {
		fleet := fmt.Sprint(random.Between(2, 5))
		for range random.Between(2, 4) {
			fleet += fmt.Sprint(",", random.Between(2, 5))
		}
		cases = append(cases, rulesOf(random.Between(5, 9), random.Between(2, 9), fleet))
	}
	for i, rules := range cases {
		c := newCounter(newEvidence(&rules))
		for misses := random.Below(8); misses > 0 && i >= edgeCases; misses-- {
			c.notMissed.remove(rules.CellAt(random.Below(rules.Cells())))
		}
		c.budget = math.MaxInt64
		closed, credit := c.countDisjoint(&c.notMissed, c.afloat, 1), c.credit
		c.credit = [2][maxLines][maxLines]int64{}
		if byHand := c.countOneByOne(&c.notMissed, c.afloat, 1); closed != byHand || credit != c.credit {
			t.Errorf("%+v: %d fleets, but %d by hand; cells agree: %v", rules, closed, byHand, credit == c.credit)
		}
	}
}

func TestContradictionNamesTheFirstImpossibleShot(t *testing.T) {
	large := rulesOf(26, 26, "5,5,4,4,3,3,3,3,2,2,2,2")
	for _, c := range []struct {
		rules battleship.Rules
		shots string
		want  int
	}{
		{battleship.Standard(), "j9 hit, j10 sunk patrolboat, c3 hit, c4 sunk patrolboat, a1 miss", 3},
		{battleship.Standard(), "a1 hit, a2 hit, a3 sunk destroyer, c1 hit, c2 hit, c3 sunk submarine, a3 sunk submarine", 6},
		{battleship.Standard(), "c3 miss, c3 miss, c3 hit", 2},
		{battleship.Standard(), "c3 sunk carrier, c4 hit", 0},
		{rulesOf(3, 3, "3,3,3,3"), "a1 miss", -1},
		{rulesOf(26, 26, "5,5,4,4,3,3,2,2"), "c3 hit, h8 hit, m13 hit, r18 hit, w23 hit, c23 hit, w3 hit, m3 hit, m23 hit", 8},
		{large, "m5 hit, f9 hit, t7 hit, z26 hit, z25 miss, y26 miss, c3 hit", 5},
	} {
		odds := solve(t, c.rules, must(c.rules.ParseShots(c.shots)), func(s *Solver) { s.Budget, s.Samples = 1e8, 100 })
		if !odds.Exact || odds.Total != 0 || slices.Max(odds.Cells) != 0 || odds.Contradiction == nil || odds.Contradiction.Shot != c.want {
			t.Errorf("%s: exact %v, total %d, %+v; want shot %d", c.shots, odds.Exact, odds.Total, odds.Contradiction, c.want)
		}
	}
}

func TestOverflowIsNotPassedOffAsExact(t *testing.T) {
	// With every cell hit and no sink announced, n ships of size 1 lie in n! ways.
	for ships, fits := range map[int]bool{18: true, 21: false} {
		rules := battleship.Rules{Width: ships, Height: 1, Silent: true}
		var shots []battleship.Shot
		for i := range ships {
			rules.Fleet = append(rules.Fleet, battleship.Ship{Name: fmt.Sprint(i), Size: 1})
			shots = append(shots, battleship.Shot{Cell: battleship.At(i, 0), Result: battleship.Hit})
		}
		odds := solve(t, rules, shots, func(s *Solver) { s.Samples = 10 })
		total := float64(odds.Total)
		if !odds.Exact {
			total = odds.Estimate.Total
		}
		if odds.Exact != fits || math.Abs(total/math.Gamma(float64(ships+1))-1) > 1e-9 {
			t.Errorf("%d ships: exact %v, total %v", ships, odds.Exact, total)
		}
	}
}

func TestSamplerIsUnbiasedAndItsErrorsAreHonest(t *testing.T) {
	noTouch, silent := rulesOf(8, 7, "4,3,3,1"), battleship.Standard()
	noTouch.NoTouch, silent.Silent = true, true
	var squares, cells float64
	for _, c := range []struct {
		rules battleship.Rules
		shots string
	}{
		{battleship.Standard(), ""},
		{battleship.Standard(), "c3 hit, c5 hit, c4 sunk patrolboat, g7 hit, h7 hit, e5 miss"},
		{noTouch, "b2 hit, e5 hit, e4 miss"},
		{silent, "b2 hit, c2 hit, d2 hit, f6 hit, f7 hit, a2 miss"},
	} {
		shots := must(c.rules.ParseShots(c.shots))
		exact := solve(t, c.rules, shots)
		rough := solve(t, c.rules, shots, func(s *Solver) { s.Budget, s.Samples = 0, 30_000 })
		e := rough.Estimate
		if rough.Exact || math.Abs(e.Total-float64(exact.Total)) > 4*e.TotalError || e.TotalError > e.Total/30 {
			t.Fatalf("%q: estimate %+v of %d", c.shots, e, exact.Total)
		}
		for i, chance := range exact.Chance {
			if chance > 0.01 && chance < 0.99 {
				off := (rough.Chance[i] - chance) / e.ChanceError[i]
				squares, cells = squares+off*off, cells+1
			}
		}
	}
	if spread := math.Sqrt(squares / cells); spread < 0.75 || spread > 1.25 {
		t.Errorf("the chances are off by %.2f standard errors on average, want about 1", spread)
	}
}

func TestDealtFleetsAreUniform(t *testing.T) {
	noTouch := rulesOf(7, 6, "4,3,2,1")
	noTouch.NoTouch = true
	for _, rules := range []battleship.Rules{battleship.Standard(), rulesOf(6, 5, "5,4,3,2"), noTouch} {
		const deals = 200_000
		deal, random := must(battleship.Uniform(rules)), rng.New(1)
		fleet, seen := make([]battleship.Placement, len(rules.Fleet)), make([]float64, rules.Cells())
		for range deals {
			deal(&random, fleet)
			for _, p := range fleet {
				for i := range int(p.Size) {
					seen[rules.Index(p.Cell(i))]++
				}
			}
		}
		for i, p := range solve(t, rules, nil).Chance {
			if math.Abs(seen[i]/deals-p) > 4.5*math.Sqrt(p*(1-p)/deals) {
				t.Errorf("%dx%d: %v is covered in %.4f of the deals, want %.4f", rules.Width, rules.Height, rules.CellAt(i), seen[i]/deals, p)
			}
		}
	}
}

func TestPositionsAsOtherProgramsWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		`{"width": 4.0, "height": "3", "fleet": [{"name": "a", "size": 2.0}], "shots": []}`: "{4 3 [{a 2}] false false ",

		`{"note": 1, "_size": 8, "rows": null, "total": 5, "phase": "shoot", "fleet": null, "shots": []}`: "{10 10 ",

		`{"size": 8, "shots": []}`:                                       `no key "size"`,
		`{"shots": [], "Rows": 8}`:                                       `no key "rows"`,
		`{"width": 8, "Width": 9, "shots": []}`:                          `"width" twice`,
		`{"fleet": [{"name": "a", "size": 2, "count": 2}], "shots": []}`: `a ship has no key "count"`,
		`{"shots": [{"cell": "a1", "result": "hit", "sunk": true}]}`:     `a shot has no key "sunk"`,

		`{"width": 4.5, "shots": []}`:     `width cannot be a JSON value of "4.5"`,
		`{"no_touch": true, "shots": []}`: `write "touching": false`,
		`{"shots": ["e5 miss"]}`:          "shots must be a list like",
		`{"fleet": [3, 2], "shots": []}`:  "fleet must be a list like",
		`{"format": 2, "shots": []}`:      "this version reads format 1",
	} {
		p, err := ParsePosition([]byte(text), battleship.Standard())
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(p.Rules)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", text, got, want)
		}
	}
}

func FuzzParsePosition(f *testing.F) {
	f.Add([]byte(`{"format":1,"id":7,"width":4,"height":3,"fleet":[{"name":"a","size":2},{"name":"b","size":1}],` +
		`"touching":false,"announce":"name","shots":[{"cell":"a1","result":"hit"},{"cell":"a2","result":"sunk:a"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := ParsePosition(data, battleship.Standard())
		if err != nil {
			return
		}
		odds := solve(t, p.Rules, p.Shots, func(s *Solver) { s.Budget, s.Samples = 1e6, 10 })
		var covered, area uint64
		for _, n := range odds.Cells {
			covered += n
		}
		for _, ship := range p.Rules.Fleet {
			area += uint64(ship.Size)
		}
		if covered != area*odds.Total {
			t.Fatalf("%d fleets of %d cells cover %d", odds.Total, area, covered)
		}
	})
}

func Example() {
	rules := battleship.Standard()
	shots, _ := rules.ParseShots("e5 miss, f6 hit")
	solver, _ := NewSolver(rules)
	odds, _ := solver.Solve(shots)
	best := odds.Best()[0]
	fmt.Printf("%d fleets; %v is a hit in %.1f%%\n", odds.Total, best, 100*odds.Chance[rules.Index(best)])
	// Output: 5449597552 fleets; g6 is a hit in 44.2%
}
