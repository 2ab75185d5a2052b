package stats

import (
	"encoding/json"
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

// The coverage is exact: the sum of the binomial chances of the counts whose intervals hold the rate.
func TestConservativeCoversEveryRate(t *testing.T) {
	for _, n := range []int{MinValues, 31, 34, 42, 51, 60, 75, 100, 200, 1000} {
		games, intervals, logWays := float64(n), make([]Interval, n+1), make([]float64, n+1)
		for wins := range intervals {
			rate := float64(wins) / games
			if intervals[wins] = Conservative(rate, rate*(1-rate), games, 0, 1); wins > 0 {
				logWays[wins] = logWays[wins-1] + math.Log(float64(n-wins+1)/float64(wins))
			}
			if wilson := Wilson(uint64(wins), uint64(n)); min(wins, n-wins) >= 30 && intervals[wins] != wilson {
				t.Errorf("%d of %d: got %v, want Wilson's %v", wins, n, intervals[wins], wilson)
			}
		}
		for rate := 0.0001; rate < 1; rate += min(rate, 1.01-rate) / 100 {
			var covered float64
			for wins, interval := range intervals {
				if interval.Contains(rate) {
					covered += math.Exp(logWays[wins] + float64(wins)*math.Log(rate) + float64(n-wins)*math.Log1p(-rate))
				}
			}
			if covered < 0.93 {
				t.Fatalf("a rate of %v in %d games is covered %.1f%% of the time", rate, n, 100*covered)
			}
		}
	}
}

func TestBoundedIsNeverFarInsideTheNormalInterval(t *testing.T) {
	const mean, n = 1.0 / 12, 300
	for _, sd := range []float64{0.001, 0.01, 0.03, 0.1} {
		if got := Bounded(mean, sd*sd, n, 0, 1); mean-got.Low < 0.95*Z95*sd/math.Sqrt(n) || got.High-mean < mean-got.Low {
			t.Errorf("an sd of %v gives %v", sd, got)
		}
	}
}

func TestStudentMatchesTheTables(t *testing.T) {
	for n, quantile := range map[float64]float64{2: 12.706205, 11: 2.228139, 31: 2.042272, 1001: 1.962339} {
		if got, p := Student(0, n, n).High, PValue(-quantile, n, n, 0); got != quantile || math.Abs(p-0.05) > 1e-6 {
			t.Errorf("%v values: the quantile is %v, and the p-value at %v is %v", n, got, quantile, p)
		}
	}
}

func TestCubesAreExactInAnyOrder(t *testing.T) {
	property := rapid.SliceOfN(rapid.Int64(), 1, 50)
	for seed := range 300 {
		values, parts, sum := property.Example(seed), [2]Cubes{NewCubes(), NewCubes()}, new(big.Int)
		for i, value := range values {
			parts[i%2].Add(value)
			sum.Add(sum, new(big.Int).Exp(big.NewInt(value), big.NewInt(3), nil))
		}
		parts[1].Merge(parts[0])
		data, _ := json.Marshal(parts[1])
		var read Cubes
		if err := json.Unmarshal(data, &read); err != nil || string(data) != `"`+sum.String()+`"` || read != parts[1] {
			t.Fatalf("%v: got %s, want %v (%v)", values, data, sum, err)
		}
	}
}

// One value in five at a distance has a skewness of (1-2p)/sqrt(p(1-p)) = 1.5.
func TestSkewness(t *testing.T) {
	var m Moments
	var h Histogram
	cubes := NewCubes()
	for _, value := range []int{3, 3, 3, 3, 10} {
		m.Add(1e17 - int64(value))
		cubes.Add(1e17 - int64(value))
		h.Add(value)
	}
	if math.Abs(cubes.Skewness(m)+1.5) > 1e-12 || math.Abs(h.Skewness()-1.5) > 1e-12 {
		t.Errorf("the cubes give %v, and the histogram %v", cubes.Skewness(m), h.Skewness())
	}
	if cubes.Merge(Cubes{}); cubes.Skewness(m) != 0 {
		t.Errorf("a sum that is not known gives %v", cubes.Skewness(m))
	}
}
