// Package shipline holds the arithmetic on one row or column of a Battleships board, as a bit for each cell.
// The density shooter and the solver share it.
package shipline

// Span returns the bits from first on, of which there are count. A first below 0 loses its lowest bits.
func Span(first, count int) uint32 {
	return uint32((uint64(1)<<(count&63) - 1) << ((first + 31) & 63) >> 31)
}

// StartsIn returns where in a line a ship can start.
func StartsIn(line uint32, size int) uint32 {
	starts := line
	for range size - 1 {
		line >>= 1
		starts &= line
	}
	return starts
}

// StartsOver returns the starts from which a ship covers an offset.
func StartsOver(offset, size int) uint32 { return Span(offset-size+1, size) }
