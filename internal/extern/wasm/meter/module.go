package meter

import (
	"bytes"
	"errors"
	"fmt"
)

// The limits of a module.
const (
	MaxModuleSize = 256 << 20
	maxLocals     = 50_000 // of one function
	maxAllLocals  = 20_000_000
	maxValues     = 1000 // parameters or results of one function
	maxTables     = 16
	maxTableSize  = 1 << 20
	maxGlobals    = 10_000
)

const header = "\x00asm\x01\x00\x00\x00"

// A Signature lists the value types of a function's parameters and results.
type Signature struct{ Params, Results []byte }

// An Import is a function that a module asks its host for.
type Import struct {
	Module, Name string
	Signature
}

// A Segment is what a part of memory holds at first.
type Segment struct {
	Address uint32
	Data    []byte
}

// A Module is a parsed WebAssembly binary, which has not been validated.
type Module struct {
	Imports  []Import
	Pages    uint32 // the size of its memory at first
	MaxPages uint32
	Data     []Segment
	Custom   map[string][]byte // the custom sections, by name

	binary    []byte
	types     []Signature
	functions []uint32 // the type of each, imports first
	tables    []byte   // the section
	hasMemory bool
	globals   []global
	exports   map[string]uint32 // of functions
	start     *uint32
	elements  []byte // the section
	bodies    []body
}

type global struct {
	mutable bool
	encoded []byte
}

type body struct {
	locals     []byte // their groups, without the count
	groups     int
	localCount int    // with the parameters
	start      uint32 // of its code, within the code section
	code       []byte
}

// Parse reads a module's sections. An error completes the sentence "The module cannot be used:".
func Parse(binary []byte) (*Module, error) {
	switch {
	case len(binary) > MaxModuleSize:
		return nil, fmt.Errorf("it is larger than %d MiB", MaxModuleSize>>20)
	case !bytes.HasPrefix(binary, []byte(header[:4])):
		return nil, errors.New("it is not a WebAssembly binary")
	case !bytes.HasPrefix(binary, []byte(header)):
		return nil, errors.New("it is a component or of a later version: build a core module of version 1")
	}
	m := &Module{binary: binary, Custom: map[string][]byte{}, exports: map[string]uint32{}}
	r := &reader{data: binary, at: len(header)}
	for r.more() {
		id, section := r.byte(), &reader{data: r.sized()}
		if r.err != nil {
			return nil, r.err
		}
		if m.readSection(id, section); section.more() {
			section.fail("its section %d is longer than its content", id)
		}
		if section.err != nil {
			return nil, section.err
		}
	}
	switch {
	case len(m.Imports)+len(m.bodies) != len(m.functions):
		return nil, errors.New("it declares functions that have no code")
	case !m.hasMemory:
		return nil, errors.New("it has no memory")
	}
	return m, nil
}

func (m *Module) readSection(id byte, r *reader) {
	switch id {
	case sectionCustom:
		name := string(r.sized())
		m.Custom[name], r.at = r.data[r.at:], len(r.data)
	case sectionType:
		m.each(r, m.readType)
	case sectionImport:
		m.each(r, m.readImport)
	case sectionFunction:
		m.each(r, func(r *reader) { m.functions = append(m.functions, r.index(len(m.types), "type")) })
	case sectionTable:
		m.readTables(r)
	case sectionMemory:
		m.each(r, m.readMemory)
	case sectionGlobal:
		m.each(r, m.readGlobal)
	case sectionExport:
		m.each(r, m.readExport)
	case sectionStart:
		m.start = new(r.index(len(m.functions), "function"))
	case sectionElement:
		m.elements = r.data
		m.copyElements(r, func(function uint32) uint32 { return function })
	case sectionCode:
		m.readBodies(r)
	case sectionData:
		m.each(r, m.readSegment)
	case sectionDataCount:
		r.u32()
	default:
		r.fail("it has a section of kind %d, which is not supported: build it without exceptions", id)
	}
}

func (m *Module) each(r *reader, read func(*reader)) {
	for n := r.count(); n > 0 && r.err == nil; n-- {
		read(r)
	}
}

func (m *Module) readType(r *reader) {
	if r.byte() != typeFunction {
		r.fail("it uses garbage-collected types, which are not supported")
	}
	list := func() (types []byte) {
		m.each(r, func(r *reader) { types = append(types, r.valueType()) })
		if len(types) > maxValues {
			r.fail("it has a function with more than %d parameters or results", maxValues)
		}
		return types
	}
	m.types = append(m.types, Signature{list(), list()})
}

func (m *Module) readImport(r *reader) {
	module, name := string(r.sized()), string(r.sized())
	if r.byte() != kindFunction || len(m.functions) != len(m.Imports) {
		r.fail("it imports %q from %q, and only functions can be imported", name, module)
	}
	if t := r.index(len(m.types), "type"); r.err == nil {
		m.Imports, m.functions = append(m.Imports, Import{module, name, m.types[t]}), append(m.functions, t)
	}
}

func readLimits(r *reader, unlimited uint32) (least, most uint32) {
	switch r.byte() {
	case 0:
		return r.u32(), unlimited
	case 1:
		return r.u32(), r.u32()
	}
	r.fail("its memory is shared or has 64-bit addresses: build it for wasm32, without threads")
	return 0, 0
}

func (m *Module) readTables(r *reader) {
	m.tables = r.data
	count := 0
	m.each(r, func(r *reader) {
		r.valueType()
		count++
		if size, _ := readLimits(r, 0); size > maxTableSize || count > maxTables {
			r.fail("it has more than %d tables, or one of more than %d entries", maxTables, maxTableSize)
		}
	})
}

func (m *Module) readMemory(r *reader) {
	if m.hasMemory {
		r.fail("it has more than one memory")
	}
	m.Pages, m.MaxPages = readLimits(r, 1<<16)
	m.hasMemory = true
}

func (m *Module) readGlobal(r *reader) {
	from := r.at
	t, mutable := r.valueType(), r.byte() != 0
	if t < F64 && (mutable || t != typeV128) || len(m.globals) == maxGlobals {
		r.fail("it has more than %d globals, or one that is not a number", maxGlobals)
	}
	readConstant(r)
	m.globals = append(m.globals, global{mutable, r.data[from:r.at]})
}

// readConstant reads an expression that is one number, and returns it if it is an integer.
func readConstant(r *reader) (value int64) {
	switch op := r.byte(); {
	case op == opI32Const || op == opI64Const:
		value = r.signed()
	case op == opF32Const:
		r.bytes(4)
	case op == opF64Const:
		r.bytes(8)
	case op == opVector && r.byte() == vectorConst:
		r.bytes(16)
	default:
		r.fail("it has an initial value that is not a plain number")
	}
	if r.byte() != opEnd {
		r.fail("it has an initial value that is not a plain number")
	}
	return value
}

func (m *Module) readExport(r *reader) {
	if name := string(r.sized()); r.byte() == kindFunction {
		m.exports[name] = r.index(len(m.functions), "function")
	} else {
		r.u32()
	}
}

// copyElements returns the element section with its functions renumbered.
func (m *Module) copyElements(r *reader, renumber func(uint32) uint32) (out code) {
	const inactive, explicit, expressions = 1, 2, 4
	function := func() { out = out.u32(renumber(r.index(len(m.functions), "function"))) }
	expression := func() {
		op := r.byte()
		switch out = out.op(op); op {
		case opRefFunc:
			function()
		case opRefNull:
			out = out.op(r.valueType())
		}
		if out = out.op(opEnd); op != opRefFunc && op != opRefNull || r.byte() != opEnd {
			r.fail("it has a table entry that is not a function")
		}
	}
	segments := r.count()
	out = out.count(segments)
	for ; segments > 0 && r.err == nil; segments-- {
		flags := r.u32()
		if out = out.u32(flags); flags&(inactive|explicit) == explicit {
			out = out.u32(r.u32())
		}
		if flags&inactive == 0 {
			out = out.i32(uint32(readConstant(r))).op(opEnd)
		}
		if flags&(inactive|explicit) != 0 {
			out = out.op(r.byte())
		}
		entries := r.count()
		for out = out.count(entries); entries > 0 && r.err == nil; entries-- {
			if flags&expressions != 0 {
				expression()
			} else {
				function()
			}
		}
	}
	return out
}

func (m *Module) readBodies(section *reader) {
	allLocals := 0
	m.each(section, func(section *reader) {
		function, r := len(m.Imports)+len(m.bodies), &reader{data: section.sized()}
		if function >= len(m.functions) {
			section.fail("it has code for functions that it does not declare")
			return
		}
		b := body{groups: r.count(), localCount: len(m.signature(uint32(function)).Params)}
		from := r.at
		for range b.groups {
			b.localCount += int(min(r.u32(), maxLocals+1))
			if r.valueType(); b.localCount > maxLocals {
				r.fail("it has a function with more than %d local variables", maxLocals)
				break
			}
		}
		if allLocals += b.localCount; allLocals > maxAllLocals {
			r.fail("it has more than %d local variables", maxAllLocals)
		}
		if r.err != nil {
			section.fail("%w", r.err)
		}
		b.locals, b.start, b.code = r.data[from:r.at], uint32(section.at-len(r.data)+r.at), r.data[r.at:]
		m.bodies = append(m.bodies, b)
	})
}

func (m *Module) readSegment(r *reader) {
	const passive, explicit = 1, 2
	switch r.u32() {
	case passive: // only memory.init could use it
		r.sized()
		return
	case explicit:
		r.index(1, "memory")
	}
	segment := Segment{uint32(readConstant(r)), r.sized()}
	if uint64(segment.Address)+uint64(len(segment.Data)) > uint64(m.Pages)*PageSize {
		r.fail("it has data beyond the end of its memory")
	}
	m.Data = append(m.Data, segment)
}

func (m *Module) signature(function uint32) Signature { return m.types[m.functions[function]] }

// Exports reports whether the module exports a function of this name.
func (m *Module) Exports(name string) bool {
	_, found := m.exports[name]
	return found
}

// FunctionNames returns what the name section calls functions, as far as it can be read.
func (m *Module) FunctionNames() map[uint32]string {
	const functionNames = 1
	names := map[uint32]string{}
	for r := (&reader{data: m.Custom["name"]}); r.more(); {
		if id, part := r.byte(), (&reader{data: r.sized()}); id == functionNames {
			m.each(part, func(r *reader) {
				function := r.u32()
				names[function] = string(r.sized())
			})
		}
	}
	return names
}
