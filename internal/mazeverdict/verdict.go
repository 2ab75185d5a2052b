// Package mazeverdict writes and sums up verdicts on answers to mazes, for maze verify and its benchmark.
package mazeverdict

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/playout/playout/sim/maze"
)

// AppendVerdict appends a verdict in words.
func AppendVerdict(out []byte, v maze.Verdict) []byte {
	if v.Correct() {
		return append(out, "correct"...)
	}
	return fmt.Appendf(out, "wrong (%s): %s", v.Code, v.Reason)
}

// AppendVerdictJSON appends the line that maze verify --json prints.
func AppendVerdictJSON(out []byte, record *maze.Record, v maze.Verdict) []byte {
	out = strconv.AppendBool(append(out, `{"correct":`...), v.Correct())
	out = append(append(out, `,"reason_code":"`...), v.Code.String()...)
	out = appendString(append(out, `","reason":`...), v.Reason)
	if v.Row > 0 {
		out = strconv.AppendInt(append(out, `,"row":`...), int64(v.Row), 10)
		out = strconv.AppendInt(append(out, `,"column":`...), int64(v.Column), 10)
	}
	out = appendCredit(append(out, `,"credit":`...), v.Credit)
	out = strconv.AppendInt(append(out, `,"line":`...), int64(record.Line), 10)
	if len(record.ID) > 0 {
		out = appendString(append(out, `,"id":`...), string(record.ID))
	}
	return append(out, "}\n"...)
}

// appendCredit always writes a point, so that readers which infer a column's type see a float.
func appendCredit(out []byte, credit float64) []byte {
	if credit == 0 || credit == 1 {
		return append(out, '0'+byte(credit), '.', '0')
	}
	return strconv.AppendFloat(out, credit, 'f', -1, 64)
}

// appendString leaves to encoding/json only the strings that need escapes.
func appendString(out []byte, text string) []byte {
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			quoted, _ := json.Marshal(strings.Clone(text)) // the clone keeps text off the heap
			return append(out, quoted...)
		}
	}
	return append(append(append(out, '"'), text...), '"')
}
