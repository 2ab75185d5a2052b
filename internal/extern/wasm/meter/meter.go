// Package meter rewrites a WebAssembly module so that it counts the instructions that it runs, bounds its call depth,
// and notes which parts of its memory it writes.
//
// # Fuel
//
// Each basic block subtracts its instructions from a counter. Loop heads and the entries of functions that call others
// test it, and call the host's Refuel once it is negative. The host hands fuel out in slices, and so regains control
// often: machine code that wazero made cannot be preempted, and would hold up Go's garbage collector.
//
// # Written memory
//
// Each store marks a byte in a card table, as a generational garbage collector's write barrier does. The table lies at
// the start of the memory, and the module's own addresses are moved up by Base. That costs nothing, since Base joins
// the constant offset of each access, and since WebAssembly addresses do not wrap, the module cannot reach the table.
package meter

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

const (
	// PageSize is the unit in which memory grows.
	PageSize = 1 << 16
	// MaxMemory is the highest cap on memory. It keeps the top bit of each good address clear.
	MaxMemory = 2<<30 - PageSize

	// CardSize is how many bytes one byte of the card table stands for.
	CardSize = 1 << cardBits
	cardBits = 9
	// CardOverhang is how far past the end of a marked card memory may have been written. Stores whose offsets from
	// one address fall in the same window share a mark, and the widest store has 16 bytes.
	CardOverhang = storeWindow + 16
	storeWindow  = 128

	// BytesPerFuel is how many bytes one unit of fuel copies or fills.
	BytesPerFuel = 8
	// maxDepth bounds the sum of the frames on the call stack. The runtime's own bound differs between processors.
	maxDepth = 2 << 20
)

// What a rewritten module imports from HostModule, and exports besides its entries.
const (
	HostModule = "playout:meter"
	Refuel     = "refuel"   // (counter i64) -> (counter i64)
	Grow       = "grow"     // (pages i32) -> (former pages i32), in place of memory.grow
	Overflow   = "overflow" // () -> (), which must not return
	FuelGlobal = "fuel"     // holds the counter during any other call to the host
	Start      = "start"    // the entry for the module's start function, if it has one
)

// Options say how to rewrite a module.
type Options struct {
	// Entries are exported functions with no parameters or results. The rewritten module exports each that exists as
	// (counter i64) -> (counter i64).
	Entries []string
	// MaxMemory is the most bytes that the card table must cover.
	MaxMemory uint32
	// CheckEveryBlock tests the counter in each basic block, so that calls of Refuel sample where fuel goes.
	CheckEveryBlock bool
}

// A Metered is a rewritten module. It has no data segments: the host fills its memory.
type Metered struct {
	Binary  []byte
	Base    uint32   // where the original's address 0 lies
	Globals []string // the export names of the original's mutable globals

	origins            []origin
	firstBody, endBody uint32 // the range of the original's own functions
}

// An origin says which instruction the rewritten code from an offset on was made for. Both count from the start of a
// code section's content.
type origin struct{ rewritten, original uint32 }

// A Place is in a function, at an offset into the code section. Without DWARF the offset is 0.
type Place struct{ Function, Offset uint32 }

// Origin returns the original's place for one in the rewritten module, unless that is in a function that was added.
func (m *Metered) Origin(p Place) (original Place, ok bool) {
	if p.Function -= addedImports; p.Function < m.firstBody || p.Function >= m.endBody {
		return Place{}, false
	}
	after := sort.Search(len(m.origins), func(i int) bool { return m.origins[i].rewritten > p.Offset })
	if after > 0 {
		original.Offset = m.origins[after-1].original
	}
	original.Function = p.Function
	return original, true
}

// The functions that a rewritten module imports after the original's, and those that it defines after the original's.
const (
	importRefuel = iota
	importGrow
	importOverflow
	addedImports
)

const (
	helperCopy = iota
	helperFill
)

// A rewriter holds what the functions of one module share.
type rewriter struct {
	*Module
	Options
	Metered
	newTypes    []Signature
	hasLines    bool
	fuel, depth uint32 // globals
}

// Rewrite validates a module and meters it. An error completes the sentence "The module cannot be used:".
func Rewrite(ctx context.Context, m *Module, options Options) (*Metered, error) {
	if options.MaxMemory > MaxMemory || uint64(m.Pages)*PageSize > uint64(options.MaxMemory) {
		return nil, fmt.Errorf("it starts with %d KiB of memory, and the limit is %d KiB", uint64(m.Pages)*PageSize>>10, options.MaxMemory>>10)
	}
	if err := validate(ctx, m.binary); err != nil {
		return nil, fmt.Errorf("it is not valid WebAssembly 2.0: %w", err)
	}
	w := &rewriter{Module: m, Options: options, newTypes: slices.Clone(m.types)}
	w.fuel, w.depth = uint32(len(m.globals)), uint32(len(m.globals))+1
	w.firstBody, w.endBody, w.hasLines = uint32(len(m.Imports)), uint32(len(m.functions)), m.Custom[".debug_line"] != nil
	w.Base = (options.MaxMemory/CardSize/PageSize + 1) * PageSize
	if err := w.write(); err != nil {
		return nil, err
	}
	return &w.Metered, nil
}

func validate(ctx context.Context, binary []byte) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%v", value)
		}
	}()
	runtime := wazero.NewRuntimeWithConfig(ctx,
		wazero.NewRuntimeConfigInterpreter().WithCoreFeatures(api.CoreFeaturesV2).WithDebugInfoEnabled(false))
	_, err = runtime.CompileModule(ctx, binary)
	return errors.Join(err, runtime.Close(ctx))
}

func (w *rewriter) renumber(function uint32) uint32 {
	if function < uint32(len(w.Imports)) {
		return function
	}
	return function + addedImports
}

func (w *rewriter) imported(which int) uint32 { return uint32(len(w.Imports) + which) }

func (w *rewriter) helper(which int) uint32 { return uint32(len(w.functions) + addedImports + which) }

func (w *rewriter) addType(params, results []byte) uint32 {
	w.newTypes = append(w.newTypes, Signature{params, results})
	return uint32(len(w.newTypes) - 1)
}

// A list is the content of a section, or of a part of one, that starts with a count.
type list struct {
	count int
	items code
}

func (l *list) add(item code) { l.count, l.items = l.count+1, append(l.items, item...) }

func (l *list) encode() code { return append(code{}.count(l.count), l.items...) }

func (w *rewriter) write() error {
	var functions, bodies, exports list
	for i := range w.bodies {
		function := uint32(len(w.Imports) + i)
		body, origins, err := w.rewriteBody(&w.bodies[i], w.signature(function))
		if err != nil {
			return err
		}
		functions.add(code{}.u32(w.functions[function]))
		bodies.add(code{}.sized(body))
		for _, o := range origins {
			w.origins = append(w.origins, origin{uint32(len(bodies.items)-len(body)) + o.rewritten, o.original})
		}
	}

	bulk, counted := w.addType([]byte{I32, I32, I32}, nil), w.addType([]byte{I64}, []byte{I64})
	define := func(signature uint32, body code) {
		functions.add(code{}.u32(signature))
		bodies.add(code{}.sized(body))
	}
	define(bulk, w.bulkHelper(helperCopy))
	define(bulk, w.bulkHelper(helperFill))
	for _, name := range append([]string{Start}, w.Entries...) {
		function, found := w.exports[name]
		if name == Start {
			if found = w.start != nil; found {
				function = *w.start
			}
		}
		if !found {
			continue
		}
		if s := w.signature(function); len(s.Params)+len(s.Results) > 0 {
			return fmt.Errorf("its function %s must have no parameters and no result", name)
		}
		exports.add(code{}.name(name).op(kindFunction).u32(w.helper(functions.count - len(w.bodies))))
		define(counted, w.entry(function))
	}
	for i := range w.origins {
		w.origins[i].rewritten += uint32(len(code{}.count(bodies.count)))
	}

	imports, globals := w.importSection(counted), w.globalSection(&exports)
	out := code(header).section(sectionType, w.typeSection()).section(sectionImport, imports).section(sectionFunction, functions.encode())
	if w.tables != nil {
		out = out.section(sectionTable, w.tables)
	}
	out = out.section(sectionMemory, code{1, 0}.u32(w.Base/PageSize+w.Pages))
	out = out.section(sectionGlobal, globals).section(sectionExport, exports.encode())
	out = out.section(sectionElement, w.elementSection()).section(sectionCode, bodies.encode())
	// Without lines offsets are of no use, and wazero would take long to read them back from its cache.
	if w.Binary = out; w.hasLines {
		w.Binary = appendOffsetMarker(out)
	}
	return nil
}

func (w *rewriter) typeSection() code {
	var types list
	for _, t := range w.newTypes {
		types.add(code{typeFunction}.sized(t.Params).sized(t.Results))
	}
	return types.encode()
}

func (w *rewriter) importSection(counted uint32) code {
	var imports list
	add := func(module, name string, signature uint32) {
		imports.add(code{}.name(module).name(name).op(kindFunction).u32(signature))
	}
	for i, wanted := range w.Imports {
		add(wanted.Module, wanted.Name, w.functions[i])
	}
	add(HostModule, Refuel, counted)
	add(HostModule, Grow, w.addType([]byte{I32}, []byte{I32}))
	add(HostModule, Overflow, w.addType(nil, nil))
	return imports.encode()
}

func (w *rewriter) globalSection(exports *list) code {
	var globals list
	for i, g := range w.globals {
		if globals.add(g.encoded); g.mutable {
			name := fmt.Sprint("global ", i)
			exports.add(code{}.name(name).op(kindGlobal).count(i))
			w.Globals = append(w.Globals, name)
		}
	}
	globals.add(code{I64, 1}.i64(0).op(opEnd))
	globals.add(code{I32, 1}.i32(0).op(opEnd))
	exports.add(code{}.name(FuelGlobal).op(kindGlobal).u32(w.fuel))
	return globals.encode()
}

// elementSection also declares the functions that were exported, since ref.func may rely on that.
func (w *rewriter) elementSection() code {
	const declarative = 3
	var segments, exported list
	if w.elements != nil {
		r := &reader{data: w.copyElements(&reader{data: w.elements}, w.renumber)}
		segments.count = r.count()
		segments.items = r.data[r.at:]
	}
	var functions []uint32
	for _, function := range w.exports {
		functions = append(functions, function)
	}
	slices.Sort(functions)
	for _, function := range functions {
		exported.add(code{}.u32(w.renumber(function)))
	}
	segments.add(append(code{declarative, kindFunction}, exported.encode()...))
	return segments.encode()
}

func (w *rewriter) entry(function uint32) code {
	return code{0}.get(0).setGlobal(w.fuel).i32(0).setGlobal(w.depth).call(w.renumber(function)).getGlobal(w.fuel).op(opEnd)
}

// bulkHelper returns the function that stands for memory.copy or memory.fill.
func (w *rewriter) bulkHelper(which int) code {
	const to, from, size, counter = 0, 1, 2, 3 // from is the value of a fill
	c := code{1, 1, I64}
	c = c.getGlobal(w.fuel).get(size).i32(3).op(opI32ShrU, opI64ExtendU, opI64Sub).tee(counter).setGlobal(w.fuel)
	c = c.get(counter).i64(0).op(opI64LtS, opIf, typeEmpty).get(counter).call(w.imported(importRefuel)).setGlobal(w.fuel).op(opEnd)

	// An address that Base could wrap is out of bounds, as this store then is.
	if c = c.get(to); which == helperCopy {
		c = c.get(from).op(opI32Or)
	}
	c = c.i32(0).op(opI32LtS, opIf, typeEmpty).i32(1<<32-1).i32(0).op(opI32Store8, 0, 0, opEnd)

	if c = c.get(to).i32(w.Base).op(opI32Add).get(from); which == helperCopy {
		c = c.i32(w.Base).op(opI32Add).get(size).op(opMisc, miscMemoryCopy, 0, 0)
	} else {
		c = c.get(size).op(opMisc, miscMemoryFill, 0)
	}

	// The first card, and then all the others unless its overhang covers them.
	c = c.get(to).i32(cardBits).op(opI32ShrU).tee(from).i32(1).op(opI32Store8, 0, 0)
	c = c.get(size).i32(CardOverhang).op(opI32GtU, opIf, typeEmpty)
	c = c.get(from).i32(1).op(opI32Add).i32(1).get(to).get(size).op(opI32Add).i32(cardBits).op(opI32ShrU).get(from).op(opI32Sub)
	return c.op(opMisc, miscMemoryFill, 0, opEnd, opEnd)
}

// appendOffsetMarker adds DWARF that puts all code on one line. wazero keeps the offsets of instructions, and shows
// them in stack traces, only for code that has a line.
func appendOffsetMarker(out code) code {
	const last = "\xf0\xff\xff\x7f" // an address beyond all code
	for _, section := range [][2]string{
		// A compilation unit with a line program, a low address and a high address.
		{".debug_abbrev", "\x01\x11\x00" + "\x10\x17\x11\x01\x12\x01\x00\x00" + "\x00"},
		{".debug_info", "\x14\x00\x00\x00\x04\x00\x00\x00\x00\x00\x04" + "\x01" + "\x00\x00\x00\x00" + "\x01\x00\x00\x00" + last},
		// A header with no standard opcodes but "copy" and one file, then a row at each of the two addresses.
		{".debug_line", "\x26\x00\x00\x00\x04\x00\x0e\x00\x00\x00" + "\x01\x01\x01\x00\x01\x02\x00" + "\x00" + "-\x00\x00\x00\x00\x00" +
			"\x00\x05\x02\x01\x00\x00\x00\x01" + "\x00\x05\x02" + last + "\x00\x01\x01"},
	} {
		out = out.section(sectionCustom, append(code{}.name(section[0]), section[1]...))
	}
	return out
}
