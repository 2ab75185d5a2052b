package stats

import (
	"encoding/json"
	"fmt"
	"math"
	"math/bits"
)

// Values below 2^exactBits have a bucket each. Above, each doubling has 2^(exactBits-1) buckets.
const (
	exactBits   = 12
	perDoubling = 1 << (exactBits - 1)
)

// A Histogram counts values that are not negative: exactly up to 4,095, and to within 0.05% above, so that its size
// stays bounded. The zero value is empty.
type Histogram struct{ counts []uint64 }

// A Bucket is the number of values that were Value, or a little more where buckets are wider than 1.
type Bucket struct {
	Value int    `json:"value"`
	Count uint64 `json:"count"`
}

func bucketOf(value int) int {
	shift := max(bits.Len(uint(value))-exactBits, 0)
	return shift*perDoubling + value>>shift
}

func valueOf(bucket int) int {
	shift := max(bucket/perDoubling-1, 0)
	return (bucket - shift*perDoubling) << shift
}

// Add counts one value; a negative one counts as 0.
func (h *Histogram) Add(value int) {
	if uint(value) < uint(min(len(h.counts), 1<<exactBits)) {
		h.counts[value]++
		return
	}
	h.add(bucketOf(max(value, 0)), 1)
}

func (h *Histogram) add(bucket int, count uint64) {
	if bucket >= len(h.counts) {
		h.counts = append(h.counts, make([]uint64, bucket+1-len(h.counts))...)
	}
	h.counts[bucket] += count
}

// Merge adds all the values that other has counted.
func (h *Histogram) Merge(other Histogram) {
	for bucket := len(other.counts) - 1; bucket >= 0; bucket-- {
		h.add(bucket, other.counts[bucket])
	}
}

// Count returns the number of values.
func (h Histogram) Count() uint64 {
	var total uint64
	for _, count := range h.counts {
		total += count
	}
	return total
}

// Buckets returns the buckets that hold values, in ascending order.
func (h Histogram) Buckets() []Bucket {
	buckets := []Bucket{}
	for bucket, count := range h.counts {
		if count > 0 {
			buckets = append(buckets, Bucket{valueOf(bucket), count})
		}
	}
	return buckets
}

// Quantile returns the least value that at least the given share of the values do not exceed; 0 if there are none.
func (h Histogram) Quantile(share float64) int {
	total := h.Count()
	rank := min(max(uint64(math.Ceil(max(share, 0)*float64(total))), 1), total)
	var seen uint64
	for bucket, count := range h.counts {
		if seen += count; seen >= rank {
			return valueOf(bucket)
		}
	}
	return 0
}

// Skewness returns the skewness of the values, or 0 if they are all the same.
func (h Histogram) Skewness() float64 {
	var n, sum, second, third float64
	buckets := h.Buckets()
	if len(buckets) < 2 {
		return 0
	}
	// The conversions forbid fused multiply-add, as in Bounded.
	for _, b := range buckets {
		n, sum = n+float64(b.Count), sum+float64(float64(b.Count)*float64(b.Value))
	}
	for _, b := range buckets {
		d := float64(b.Value) - sum/n
		squares := float64(float64(b.Count) * d * d)
		second, third = second+squares, third+float64(squares*d)
	}
	return third / second / math.Sqrt(second/n)
}

// MarshalJSON writes [value, count] for each bucket that holds values.
func (h Histogram) MarshalJSON() ([]byte, error) {
	pairs := [][2]uint64{}
	for _, bucket := range h.Buckets() {
		pairs = append(pairs, [2]uint64{uint64(bucket.Value), bucket.Count})
	}
	return json.Marshal(pairs)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (h *Histogram) UnmarshalJSON(data []byte) error {
	var pairs [][2]uint64
	if err := json.Unmarshal(data, &pairs); err != nil {
		return err
	}
	var read Histogram
	for _, pair := range pairs {
		if pair[0] > math.MaxInt {
			return fmt.Errorf("a histogram's value %d is too large", pair[0])
		}
		if pair[1] > 0 {
			read.add(bucketOf(int(pair[0])), pair[1])
		}
	}
	*h = read
	return nil
}
