package shipodds

// A runTable says how a set of ships can lie along one run of free cells, for each length of run. Its vectors have one
// element for each subset of the ships, indexed by bit mask.
type runTable struct {
	subsets int
	// cumulants[length] is the logarithm of the ways to lay each subset, under the product "split the subset between
	// two runs". Unlike the ways themselves, it adds up across runs.
	cumulants [][]int64
	// shares[length] holds a vector for each offset. The fleets that cover the cell there number the sum, over subsets,
	// of this element times the ways to lay all the other ships on the whole board.
	shares [][]int64
	packed [maxLines]packedCumulants // the cumulants of two or three ships
}

func newRunTable(sizes []int, longest int) *runTable {
	t := &runTable{subsets: 1 << len(sizes)}
	ways := make([][]int64, longest+1)
	for length := range ways {
		ways[length] = make([]int64, t.subsets)
		ways[length][0] = 1
		for set := 1; set < t.subsets && length > 0; set++ {
			ways[length][set] = ways[length-1][set]
			for ship, size := range sizes {
				if set>>ship&1 != 0 && size <= length {
					ways[length][set] += ways[length-size][set&^(1<<ship)]
				}
			}
		}
		t.cumulants = append(t.cumulants, cumulantsOf(ways[length]))
		var shares []int64
		for offset := range length {
			shares = append(shares, sharesOf(ways[length], ways[offset], ways[length-1-offset])...)
		}
		t.shares = append(t.shares, shares)
		if len(sizes) <= 3 {
			t.packed[length] = packCumulants(t.cumulants[length])
		}
	}
	return t
}

// cumulantsOf is the inverse of waysOf.
func cumulantsOf(ways []int64) []int64 {
	k := make([]int64, len(ways))
	for set := 1; set < len(ways); set++ {
		k[set] = ways[set]
		others := set & (set - 1)
		for apart := others; apart != 0; apart = (apart - 1) & others {
			k[set] -= k[set^apart] * ways[apart]
		}
	}
	return k
}

// waysOf turns cumulants into the ways to lay each subset, by choosing which ships cluster with the subset's first.
func waysOf(ways, cumulants []int64) {
	ways[0] = 1
	for set := 1; set < len(ways); set++ {
		n, others := cumulants[set], set&(set-1)
		for apart := others; apart != 0; apart = (apart - 1) & others {
			n += cumulants[set^apart] * ways[apart]
		}
		ways[set] = n
	}
}

// sharesOf divides the ways that cover one cell of a run, which has these runs before and after it, by all the ways.
func sharesOf(whole, before, after []int64) []int64 {
	shares := make([]int64, len(whole))
	for set := 1; set < len(whole); set++ {
		n := whole[set] - after[set]
		for part := set; part != 0; part = (part - 1) & set {
			n -= before[part]*after[set^part] + shares[set^part]*whole[part]
		}
		shares[set] = n
	}
	return shares
}

// A packedCumulants is the cumulants of ships a, b and c, or their weights, packed so that three additions add them all. Two ships
// need only one word. Sums of them may borrow across lanes, but the sums that are unpacked have no negative lane.
//
//	           three ships                                    two ships
//	cumulants  x = (a, b, c)  y = -(bc, ac, ab)  z = abc       x = (a, b, -ab)
//	weights    x = (a, b, c)  y = (bc, ac)  z = (ab, leaves)   x = (a, b, leaves)
type packedCumulants struct{ x, y, z int64 }

func (t packedCumulants) plus(u packedCumulants) packedCumulants {
	return packedCumulants{t.x + u.x, t.y + u.y, t.z + u.z}
}
func (t packedCumulants) minus(u packedCumulants) packedCumulants {
	return packedCumulants{t.x - u.x, t.y - u.y, t.z - u.z}
}

func (t *packedCumulants) add(u packedCumulants) {
	t.x += u.x
	t.y += u.y
	t.z += u.z
}

func (t *packedCumulants) subtract(u packedCumulants) {
	t.x -= u.x
	t.y -= u.y
	t.z -= u.z
}

func packCumulants(k []int64) packedCumulants {
	if len(k) == 4 {
		return packedCumulants{x: k[1] + k[2]<<laneBits - k[3]<<(2*laneBits)}
	}
	return packedCumulants{k[1] + k[2]<<laneBits + k[4]<<(2*laneBits), -(k[6] + k[5]<<laneBits + k[3]<<(2*laneBits)), k[7]}
}

// unpackWeights gives each subset the ways to lay the other ships, summed over leaves.
func (t *packedCumulants) unpackWeights(weights []int64) {
	const half = 1<<32 - 1
	a, b, c := t.x&laneMask, t.x>>laneBits&laneMask, t.x>>(2*laneBits)
	if len(weights) == 4 {
		weights[1], weights[2], weights[3] = b, a, c
		return
	}
	*(*[8]int64)(weights) = [8]int64{1: t.y & half, 2: t.y >> 32, 4: t.z & half, 6: a, 5: b, 3: c, 7: t.z >> 32}
}
