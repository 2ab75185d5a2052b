// Package symbols names the places in a WebAssembly module's code, for traces and profiles.
package symbols

import (
	"bytes"
	"cmp"
	"debug/gosym"
	"encoding/binary"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/playout/playout/internal/extern/wasm/meter"
)

// A Frame is a place in a function. Its file and line may be unknown.
type Frame struct {
	Function, File string
	Line           int
}

func (f Frame) String() string {
	if f.File == "" {
		return f.Function
	}
	return fmt.Sprintf("%s (%s:%d)", f.Function, f.File, f.Line)
}

// A Table reads a module's debugging information when it is first needed. It is safe for concurrent use.
type Table struct {
	module *meter.Module

	mutex   sync.Mutex
	names   map[uint32]string
	dwarf   *dwarfTable
	goTable *gosym.Table
	found   map[meter.Place][]Frame
}

// New returns the table of a module.
func New(module *meter.Module) *Table { return &Table{module: module} }

// Frames returns the function at a place, after those that were inlined there, innermost first.
func (t *Table) Frames(place meter.Place) []Frame {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.found == nil {
		t.found, t.names = map[meter.Place][]Frame{}, t.module.FunctionNames()
		t.read()
	}
	if t.found[place] == nil {
		t.found[place] = t.find(place.Function, place.Offset)
	}
	return t.found[place]
}

// read does without what is malformed, on which the packages of debug may panic.
func (t *Table) read() {
	defer func() { _ = recover() }()
	t.dwarf = readDWARF(t.module.Custom)
	if t.module.Custom["go:buildid"] != nil || bytes.Contains(t.module.Custom["producers"], []byte("Go cmd/compile")) {
		t.goTable = readGoTable(t.module)
	}
}

func (t *Table) find(function, offset uint32) []Frame {
	name := cmp.Or(demangle(t.names[function]), fmt.Sprint("function ", function))
	if t.dwarf != nil {
		return t.dwarf.frames(uint64(offset), name)
	}
	if t.goTable != nil {
		// Go counts functions from 0x1000 in place of addresses. Its lines go by blocks of its own, not by offsets, so
		// the line is the function's first.
		if f := t.goTable.PCToFunc(uint64(function) - uint64(len(t.module.Imports)) + 0x1000); f != nil {
			file, line, _ := t.goTable.PCToLine(f.Entry)
			// The header's playoutAct is little but the bot's Act, inlined.
			return []Frame{{strings.Replace(f.Name, "main.playoutAct", "main.Act", 1), strings.TrimPrefix(file, "./"), line}}
		}
	}
	return []Frame{{Function: name}}
}

// readGoTable finds the table of functions that Go's runtime keeps in its data.
func readGoTable(module *meter.Module) *gosym.Table {
	const header = "\xf1\xff\xff\xff\x00\x00\x01\x08"
	var memory []byte
	for _, segment := range module.Data {
		memory = append(memory, make([]byte, max(int(segment.Address)+len(segment.Data)-len(memory), 0))...)
		copy(memory[segment.Address:], segment.Data)
	}
	at := bytes.Index(memory, []byte(header))
	if at < 0 {
		return nil
	}
	// The header goes on with the counts of functions and of files, for which gosym allocates without a check. Running
	// out of memory cannot be recovered from.
	counts := memory[at+len(header):]
	if len(counts) < 16 || max(binary.LittleEndian.Uint64(counts), binary.LittleEndian.Uint64(counts[8:])) > uint64(len(counts)/8) {
		return nil
	}
	table, _ := gosym.NewTable(nil, gosym.NewLineTable(memory[at:], 0))
	return table
}

var (
	rustPart    = regexp.MustCompile(`^[0-9]+`)
	rustHash    = regexp.MustCompile(`::h[0-9a-f]{16}$`)
	rustEscapes = strings.NewReplacer("_$LT$", "<", "$LT$", "<", "$GT$", ">", "$u20$", " ", "$RF$", "&", "$C$", ",", "..", "::",
		"_$u7b$", "{", "$u7b$", "{", "$u7d$", "}", "$u5b$", "[", "$u5d$", "]", "$LP$", "(", "$RP$", ")")
)

// demangle turns a Rust symbol of the form _ZN3foo3barE into its path, and leaves any other as it is.
func demangle(symbol string) string {
	rest, mangled := strings.CutPrefix(symbol, "_ZN")
	var parts []string
	for mangled && !strings.HasPrefix(rest, "E") {
		digits := rustPart.FindString(rest)
		size, err := strconv.Atoi(digits)
		if rest = rest[len(digits):]; err != nil || size > len(rest) {
			return symbol
		}
		parts, rest = append(parts, rustEscapes.Replace(rest[:size])), rest[size:]
	}
	if mangled {
		symbol = strings.Join(parts, "::")
	}
	return rustHash.ReplaceAllString(symbol, "")
}
