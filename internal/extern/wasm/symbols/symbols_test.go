package symbols

import (
	"testing"

	"github.com/playout/playout/internal/extern/wasm/meter"
)

// One unit with a function "act" from address 16 to 48, whose first line is bot.c:7, in DWARF 4.
const (
	abbreviations = "\x01\x11\x01\x10\x17\x00\x00" + "\x02\x2e\x00\x03\x08\x11\x01\x12\x06\x00\x00" + "\x00"
	entries       = "\x1a\x00\x00\x00\x04\x00\x00\x00\x00\x00\x04" + "\x01\x00\x00\x00\x00" + "\x02act\x00\x10\x00\x00\x00\x20\x00\x00\x00" + "\x00"
	lines         = "\x32\x00\x00\x00\x04\x00\x1d\x00\x00\x00" + "\x01\x01\x01\xfb\x0e\x0d\x00\x01\x01\x01\x01\x00\x00\x00\x01\x00\x00\x01" +
		"\x00bot.c\x00\x00\x00\x00\x00" + "\x00\x05\x02\x10\x00\x00\x00\x03\x06\x01\x02\x20\x00\x01\x01"
	names = "\x01\x0f\x01\x00\x0c_ZN3bot3actE"
	// The head of Go's table of functions, with none in it.
	goTable = "\xf1\xff\xff\xff\x00\x00\x01\x08"
)

func tableOf(abbreviations, entries, lines, names, data string) *Table {
	return New(&meter.Module{
		Custom: map[string][]byte{
			".debug_abbrev": []byte(abbreviations), ".debug_info": []byte(entries), ".debug_line": []byte(lines),
			"name": []byte(names), "go:buildid": {},
		},
		Data: []meter.Segment{{Address: 8, Data: []byte(data)}},
	})
}

func TestAPlaceIsNamedFromWhatTheModuleHas(t *testing.T) {
	for want, table := range map[string]*Table{
		"act (bot.c:7)": tableOf(abbreviations, entries, lines, names, ""),
		"bot::act":      tableOf("", "", "", names, ""),
		"function 0":    tableOf("", "", "", "", goTable),
	} {
		if got := table.Frames(meter.Place{Offset: 20}); len(got) != 1 || got[0].String() != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func FuzzFrames(f *testing.F) {
	f.Add(abbreviations, entries, lines, names, "", uint32(20))
	f.Add("", "", "", names, goTable+string(make([]byte, 96)), uint32(0))
	f.Add("", "", "", names, goTable+"\x00\x00\x00\xff"+string(make([]byte, 92)), uint32(0)) // four billion functions
	f.Add(abbreviations, entries[:len(entries)-1]+"\xbc", lines, names, "", uint32(20))      // an entry that is cut short
	f.Fuzz(func(t *testing.T, abbreviations, entries, lines, names, data string, offset uint32) {
		if len(tableOf(abbreviations, entries, lines, names, data).Frames(meter.Place{Offset: offset})) == 0 {
			t.Error("a place has no frame")
		}
	})
}
