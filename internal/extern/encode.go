package extern

import "strconv"

// AppendNumbers, which serves the Encode functions of adapters, puts a comma after each.
func AppendNumbers(b []byte, numbers ...int) []byte {
	for _, n := range numbers {
		b = append(strconv.AppendInt(b, int64(n), 10), ',')
	}
	return b
}

// CloseArray ends an array that may end in a comma.
func CloseArray(b []byte) []byte {
	if b[len(b)-1] == ',' {
		b = b[:len(b)-1]
	}
	return append(b, ']')
}
