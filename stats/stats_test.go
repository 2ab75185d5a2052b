package stats

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/rng"
)

func TestWilsonMatchesTheReferenceValues(t *testing.T) {
	var vectors struct {
		Wilson95 []struct {
			Wins, Games uint64
			Low, High   float64
		}
	}
	if err := json.Unmarshal(testenv.ReadShared(t, "stats/vectors.json"), &vectors); err != nil || len(vectors.Wilson95) == 0 {
		t.Fatal("no vectors: ", err)
	}
	for _, v := range vectors.Wilson95 {
		if got := Wilson(v.Wins, v.Games); math.Abs(got.Low-v.Low) > 1e-11 || math.Abs(got.High-v.High) > 1e-11 {
			t.Errorf("%d of %d: got %v, want %v to %v", v.Wins, v.Games, got, v.Low, v.High)
		}
	}
}

func TestWilsonEndsSolveTheScoreTest(t *testing.T) {
	for _, c := range [][2]uint64{{0, 10}, {10, 10}, {3, 7}, {1, 1e6}, {4e11, 1e12}} {
		got, n := Wilson(c[0], c[1]), float64(c[1])
		rate := float64(c[0]) / n
		for _, end := range []float64{got.Low, got.High} {
			if z := math.Abs(rate-end) / math.Sqrt(end*(1-end)/n); end != rate && math.Abs(z-Z95) > 1e-6 {
				t.Errorf("%v: the end %v has z = %v", c, end, z)
			}
		}
		if got.Low < 0 || got.High > 1 || got.HalfWidth() <= 0 {
			t.Errorf("%v: %v", c, got)
		}
	}
}

func TestIntervalsCoverAKnownMean(t *testing.T) {
	const unit = 6
	for _, c := range []struct {
		name    string
		values  []int64 // equally likely
		n       int
		bounded bool
	}{
		{"wins", []int64{0, 0, 6}, 200, true},
		{"rare wins", append(make([]int64, 49), 6), 300, true},
		{"split points", []int64{0, 0, 0, 2, 3, 6}, 300, true},
		{"rewards", []int64{-600, -60, 0, 30, 570}, 100, false},
		{"few rewards", []int64{-9, -4, -2, -1, 0, 1, 2, 4, 9}, 12, false},
	} {
		var truth Moments
		for _, value := range c.values {
			truth.Add(value)
		}
		const runs = 4000
		random, covered := rng.New(1), 0
		for range runs {
			var m Moments
			for range c.n {
				m.Add(rng.Pick(&random, c.values))
			}
			n := float64(c.n)
			interval := Student(m.Mean(unit), m.Variance(unit), n)
			if c.bounded {
				interval = Bounded(m.Mean(unit), m.Variance(unit)*(n-1)/n, n, 0, 1)
			}
			if interval.Contains(truth.Mean(unit)) {
				covered++
			}
		}
		if share := float64(covered) / runs; share < 0.935 || share > 0.968 {
			t.Errorf("%s: covered %.1f%%", c.name, 100*share)
		}
	}
}

func TestMomentsAreExactInAnyOrder(t *testing.T) {
	property := rapid.SliceOfN(rapid.Int64(), 1, 50)
	for seed := range 300 {
		values := property.Example(seed)
		var whole Moments
		var parts [3]Moments
		sum, squares := new(big.Int), new(big.Int)
		for i, value := range values {
			whole.Add(value)
			parts[i%3].Add(value)
			sum.Add(sum, big.NewInt(value))
			squares.Add(squares, new(big.Int).Mul(big.NewInt(value), big.NewInt(value)))
		}
		parts[2].Merge(parts[0])
		parts[2].Merge(parts[1])
		data, _ := json.Marshal(whole)
		var read Moments
		want := fmt.Sprintf(`{"count":%d,"sum":"%v","squares":"%v"}`, len(values), sum, squares)
		if err := json.Unmarshal(data, &read); err != nil || string(data) != want || read != whole || parts[2] != whole {
			t.Fatalf("%v: got %s, want %s (%v)", values, data, want, err)
		}
	}
}

func TestMomentsHoldATrillionGames(t *testing.T) {
	const unit = 144403552893600 // one point at a table of 32
	var m Moments
	m.Add(unit)
	m.Add(0)
	for range 40 {
		m.Merge(m)
	}
	if m.Count() != 1<<41 || m.Mean(unit) != 0.5 || math.Abs(m.SD(unit)-0.5) > 1e-12 {
		t.Errorf("%d values, mean %v, sd %v", m.Count(), m.Mean(unit), m.SD(unit))
	}
}

func TestHistogramQuantiles(t *testing.T) {
	var h, odd Histogram
	for value := 1; value <= 100; value += 2 {
		odd.Add(value)
		h.Add(value + 1)
	}
	h.Merge(odd)
	if got := []int{h.Quantile(0), h.Quantile(0.5), h.Quantile(0.95), h.Quantile(1)}; !reflect.DeepEqual(got, []int{1, 50, 95, 100}) {
		t.Error(got)
	}
	for _, value := range []int{4095, 4096, 4097, 8191, 8192, 1_000_000, math.MaxInt} {
		var one Histogram
		one.Add(value)
		if got := one.Quantile(1); got > value || float64(value-got) > 0.0005*float64(value) || value < 4096 && got != value {
			t.Errorf("%d is kept as %d", value, got)
		}
	}
}

func TestRecurringDealsCountOnce(t *testing.T) {
	for _, c := range [][3]float64{{50, 0, 50}, {50, 100, 50}, {1e6, 100, 100}, {3, 2, 1.8}} {
		if got := Independent(uint64(c[0]), uint64(c[1])); math.Abs(got-c[2]) > 1e-9 {
			t.Errorf("%v games on %v deals are worth %v, want %v", c[0], c[1], got, c[2])
		}
	}
}

func FuzzTallyJSON(f *testing.F) {
	for _, seed := range []string{`{"count":2,"sum":"-3","squares":"5"}`, `{"count":1,"sum":"9","squares":"1"}`, `[[3,1],[5000,2]]`, `[null,1]`} {
		f.Add([]byte(seed))
	}
	f.Add([]byte(`"-27"`))
	f.Fuzz(func(t *testing.T, data []byte) {
		survives[Cubes](t, data)
		survives[Moments](t, data)
		survives[Histogram](t, data)
		survives[Interval](t, data)
	})
}

func survives[T any](t *testing.T, data []byte) {
	var first, second T
	if json.Unmarshal(data, &first) != nil {
		return
	}
	written, _ := json.Marshal(first)
	err := json.Unmarshal(written, &second)
	if again, _ := json.Marshal(second); err != nil || string(again) != string(written) {
		t.Fatalf("%s is read as %s, and that as %s (%v)", data, written, again, err)
	}
}

func ExampleWilson() {
	fmt.Printf("%.3f\n", Wilson(0, 10))
	// Output: {0.000 0.278}
}
