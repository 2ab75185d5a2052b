package job

import (
	"fmt"
	"slices"

	"github.com/playout/playout/sim"
)

// MayCount reports whether any bot of a job says that it counts things.
func (w *Work) MayCount() bool {
	return slices.ContainsFunc(w.Arena.Roster(), func(m sim.Member) bool { return m.Counts })
}

// appendCounts ends a row with each seat's counts, as a JSON object. In JSON lines a bot need not have said that it counts.
func (l *Log) appendCounts(row []byte, out *sim.Outcome) []byte {
	for seat := range l.seats {
		var counts *sim.Counts
		if seat < len(out.Seats) {
			counts = out.Seats[seat].Counts
		}
		if !l.Counts && (counts == nil || !l.isJSON) {
			continue
		}
		text, _ := counts.MarshalJSON()
		if l.isJSON {
			row = fmt.Appendf(row, `,"counts_%d":%s`, seat, text)
		} else {
			row = append(append(row, ','), l.cell(string(text))...)
		}
	}
	return row
}
