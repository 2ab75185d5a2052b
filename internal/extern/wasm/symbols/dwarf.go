package symbols

import (
	"cmp"
	"debug/dwarf"
	"slices"
	"sort"
	"strings"
)

// A dwarfTable holds the lines of a module's code, and the ranges of its functions and of the calls inlined in them.
type dwarfTable struct {
	rows   []row   // by address
	scopes []scope // outer ones before inner ones
}

// A row holds from its address up to the next row's.
type row struct {
	address uint64
	file    string // empty at the end of a sequence
	line    int    // 0 for code that belongs to no one line
}

type scope struct {
	ranges  [][2]uint64
	inlined bool
	call    Frame // the function's name and, if it was inlined, the place of the call
}

// tombstone is where the linker moves the addresses of code that it has dropped, unless that is 0.
const tombstone = 0xfffffff0

func readDWARF(sections map[string][]byte) *dwarfTable {
	data, err := dwarf.New(sections[".debug_abbrev"], nil, nil, sections[".debug_info"], sections[".debug_line"], nil,
		sections[".debug_ranges"], sections[".debug_str"])
	if err != nil {
		return nil
	}
	for _, name := range []string{".debug_addr", ".debug_line_str", ".debug_str_offsets", ".debug_rnglists"} {
		_ = data.AddSection(name, sections[name])
	}
	t := &dwarfTable{}
	var files []*dwarf.LineFile
	// An entry takes a byte at least. Where the last one is cut short, the reader gives empty ones for ever.
	entries := data.Reader()
	for range len(sections[".debug_info"]) {
		entry, err := entries.Next()
		if entry == nil || err != nil {
			break
		}
		switch entry.Tag {
		case dwarf.TagCompileUnit:
			files = t.readLines(data, entry)
		case dwarf.TagSubprogram, dwarf.TagInlinedSubroutine:
			t.readScope(data, entry, files)
		}
	}
	// A sequence may end where another starts.
	slices.SortStableFunc(t.rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(a.address, b.address), cmp.Compare(min(len(a.file), 1), min(len(b.file), 1)))
	})
	return t
}

func (t *dwarfTable) readLines(data *dwarf.Data, unit *dwarf.Entry) []*dwarf.LineFile {
	lines, _ := data.LineReader(unit)
	if lines == nil {
		return nil
	}
	starting, dropped := true, false
	for entry := (dwarf.LineEntry{}); lines.Next(&entry) == nil; starting = entry.EndSequence {
		if starting {
			dropped = entry.Address == 0 || entry.Address >= tombstone
		}
		switch {
		case dropped:
		case entry.EndSequence:
			t.rows = append(t.rows, row{address: entry.Address})
		case entry.File != nil:
			t.rows = append(t.rows, row{entry.Address, entry.File.Name, entry.Line})
		}
	}
	return lines.Files()
}

func (t *dwarfTable) readScope(data *dwarf.Data, entry *dwarf.Entry, files []*dwarf.LineFile) {
	ranges, _ := data.Ranges(entry)
	if len(ranges) == 0 || ranges[0][0] == 0 || ranges[0][0] >= tombstone {
		return
	}
	s := scope{ranges: ranges, inlined: entry.Tag == dwarf.TagInlinedSubroutine, call: Frame{Function: nameOf(data, entry)}}
	if file, ok := entry.Val(dwarf.AttrCallFile).(int64); ok && uint64(file) < uint64(len(files)) && files[file] != nil {
		line, _ := entry.Val(dwarf.AttrCallLine).(int64)
		s.call.File, s.call.Line = files[file].Name, int(line)
	}
	t.scopes = append(t.scopes, s)
}

// nameOf follows an entry to the declaration that names it.
func nameOf(data *dwarf.Data, entry *dwarf.Entry) string {
	for hops := 0; entry != nil && hops < 4; hops++ {
		linkage, _ := entry.Val(dwarf.AttrLinkageName).(string)
		if path := demangle(linkage); path != linkage {
			return path
		}
		if name, ok := entry.Val(dwarf.AttrName).(string); ok {
			return name
		}
		origin, ok := cmp.Or(entry.Val(dwarf.AttrAbstractOrigin), entry.Val(dwarf.AttrSpecification)).(dwarf.Offset)
		if !ok {
			break
		}
		entries := data.Reader()
		entries.Seek(origin)
		entry, _ = entries.Next()
	}
	return ""
}

// frames ends with the function that was not inlined, which has the given name unless DWARF knows it.
func (t *dwarfTable) frames(address uint64, name string) (frames []Frame) {
	var place Frame
	if after := sort.Search(len(t.rows), func(i int) bool { return t.rows[i].address > address }); after > 0 {
		// Code without a line goes with the next that has one.
		for ; after < len(t.rows) && t.rows[after-1].line == 0 && t.rows[after-1].file != "" && t.rows[after].file != ""; after++ {
			address = t.rows[after].address
		}
		if row := t.rows[after-1]; row.line != 0 {
			place.File, place.Line = row.file, row.line
		}
	}
	for _, s := range slices.Backward(t.scopes) {
		if !slices.ContainsFunc(s.ranges, func(r [2]uint64) bool { return r[0] <= address && address < r[1] }) {
			continue
		}
		if !s.inlined {
			name = cmp.Or(s.call.Function, name)
			break
		}
		// What Rust inlines from its own library, such as each step of an iterator, counts as its caller.
		if !strings.HasPrefix(place.File, "/rustc/") {
			frames = append(frames, Frame{cmp.Or(s.call.Function, "an inlined function"), place.File, place.Line})
		}
		place = s.call
	}
	return append(frames, Frame{name, place.File, place.Line})
}
