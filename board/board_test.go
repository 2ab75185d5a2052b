package board

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/playout/playout/rng"
)

func TestNthFindsEveryMember(t *testing.T) {
	random := rng.New(1)
	words := []Word{1, 1 << 63, FirstN(64), 0xff << 56}
	for range 2000 {
		a, b, c := Word(random.Uint64()), Word(random.Uint64()), Word(random.Uint64())
		words = append(words, a, a&b&c, a|b|c)
	}
	for _, word := range words {
		for n, rest := 0, word; rest != 0; n, rest = n+1, rest.Rest() {
			if got := word.Nth(n); got != rest.First() {
				t.Fatalf("member %d of %#x is %d, not %d", n, uint64(word), rest.First(), got)
			}
		}
	}
}

func TestSetsAgreeWithMaps(t *testing.T) {
	random := rng.New(2)
	for _, size := range []int{1, 50, 64, 65, 128, 1024} {
		sets, models := []Set{NewSet(size), NewSet(size)}, []map[int]bool{{}, {}}
		for step := range 3000 {
			at, i := random.Below(2), random.Below(size)
			set, model, other := &sets[at], models[at], models[1-at]
			switch random.Below(40) {
			case 0:
				set.Clear()
				clear(model)
			case 1:
				set.Assign(sets[1-at])
				models[at] = maps.Clone(other)
			case 2:
				*set, models[at] = sets[1-at].Clone(), maps.Clone(other)
			case 3, 4:
				set.AddAll(sets[1-at])
				maps.Copy(model, other)
			case 5:
				set.RemoveAll(sets[1-at])
				maps.DeleteFunc(model, func(i int, _ bool) bool { return other[i] })
			case 6:
				set.Keep(sets[1-at])
				maps.DeleteFunc(model, func(i int, _ bool) bool { return !other[i] })
			case 7, 8, 9, 10, 11:
				set.Remove(i)
				delete(model, i)
			default:
				set.Add(i)
				model[i] = true
			}
			want := slices.Sorted(maps.Keys(models[at]))
			meets := slices.ContainsFunc(want, func(i int) bool { return other[i] })
			if !slices.Equal(set.AppendTo(nil), want) || set.Count() != len(want) || set.Has(i) != models[at][i] ||
				set.Meets(sets[1-at]) != meets || len(want) > 0 && set.Nth(i%len(want)) != want[i%len(want)] {
				t.Fatalf("size %d, step %d: the set is %v, want %v", size, step, set, want)
			}
		}
	}
}

func ExampleGraph_Distances() {
	g := NewGraph(4)
	g.Join(0, 1)
	g.Join(1, 2)
	fmt.Println(g[1], g.Distances(0))
	// Output: [0 2] [0 1 2 -1]
}
