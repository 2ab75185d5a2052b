package meter

import (
	"encoding/binary"
	"fmt"
)

// A reader takes values off the front of a module's bytes. After its first error it is empty, and gives zeros.
type reader struct {
	data []byte
	at   int
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
	r.at = len(r.data)
}

func (r *reader) more() bool { return r.at < len(r.data) }

func (r *reader) bytes(n uint32) []byte {
	if uint64(n) > uint64(len(r.data)-r.at) {
		r.fail("it is cut short")
		return nil
	}
	r.at += int(n)
	return r.data[r.at-int(n) : r.at]
}

func (r *reader) byte() byte {
	if b := r.bytes(1); b != nil {
		return b[0]
	}
	return 0
}

func (r *reader) u32() uint32 {
	value, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 || size > 5 || value >= 1<<32 {
		r.fail("it holds a malformed number")
		return 0
	}
	r.at += size
	return uint32(value)
}

func (r *reader) signed() (value int64) {
	for shift := 0; shift < 70; shift += 7 {
		b := r.byte()
		value |= int64(b&0x7f) << shift
		if b < 0x80 {
			unused := max(64-shift-7, 0)
			return value << unused >> unused
		}
	}
	r.fail("it holds a malformed number")
	return 0
}

// index reads a number that must be below the count of the things named.
func (r *reader) index(count int, what string) uint32 {
	i := r.u32()
	if uint64(i) >= uint64(count) {
		r.fail("it refers to %s %d, which it does not have", what, i)
		return 0
	}
	return i
}

// count reads the length of a list, each item of which takes a byte or more.
func (r *reader) count() int {
	n := r.u32()
	if uint64(n) > uint64(len(r.data)-r.at) {
		r.fail("it is cut short")
		return 0
	}
	return int(n)
}

func (r *reader) sized() []byte { return r.bytes(r.u32()) }

func (r *reader) valueType() byte {
	t := r.byte()
	if (t < typeV128 || t > I32) && t != typeFuncRef && t != typeExternRef {
		r.fail("it uses the value type 0x%02x, which is not supported", t)
	}
	return t
}

// code is a part of a module being written.
type code []byte

func (c code) op(ops ...byte) code { return append(c, ops...) }

func (c code) u32(n uint32) code { return binary.AppendUvarint(c, uint64(n)) }

func (c code) count(n int) code { return c.u32(uint32(n)) }

func (c code) signed(n int64) code {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		c = append(c, byte(n)|0x80)
	}
	return append(c, byte(n)&0x7f)
}

func (c code) sized(data []byte) code { return append(c.count(len(data)), data...) }

func (c code) name(text string) code { return c.sized([]byte(text)) }

func (c code) section(id byte, data []byte) code { return c.op(id).sized(data) }

func (c code) get(local uint32) code        { return c.op(opLocalGet).u32(local) }
func (c code) set(local uint32) code        { return c.op(opLocalSet).u32(local) }
func (c code) tee(local uint32) code        { return c.op(opLocalTee).u32(local) }
func (c code) getGlobal(global uint32) code { return c.op(opGlobalGet).u32(global) }
func (c code) setGlobal(global uint32) code { return c.op(opGlobalSet).u32(global) }
func (c code) call(function uint32) code    { return c.op(opCall).u32(function) }
func (c code) i32(n uint32) code            { return c.op(opI32Const).signed(int64(int32(n))) }
func (c code) i64(n int64) code             { return c.op(opI64Const).signed(n) }

// The types of values.
const (
	I32           = 0x7f
	I64           = 0x7e
	F32           = 0x7d
	F64           = 0x7c
	typeV128      = 0x7b
	typeFuncRef   = 0x70
	typeExternRef = 0x6f
	typeFunction  = 0x60
	typeEmpty     = 0x40
)

const (
	sectionCustom = iota
	sectionType
	sectionImport
	sectionFunction
	sectionTable
	sectionMemory
	sectionGlobal
	sectionExport
	sectionStart
	sectionElement
	sectionCode
	sectionData
	sectionDataCount
)

const (
	kindFunction = 0
	kindGlobal   = 3
)

const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelect       = 0x1b
	opTypedSelect  = 0x1c
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opTableGet     = 0x25
	opTableSet     = 0x26
	opFirstLoad    = 0x28
	opI32Load8U    = 0x2d
	opLastLoad     = 0x35
	opFirstStore   = 0x36
	opI32Store8    = 0x3a
	opLastStore    = 0x3e
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opFirstNumeric = 0x45
	opI32LtS       = 0x48
	opI32GtU       = 0x4b
	opI64LtS       = 0x53
	opI32Add       = 0x6a
	opI32Sub       = 0x6b
	opI32Or        = 0x72
	opI32ShrU      = 0x76
	opI64Sub       = 0x7d
	opI32WrapI64   = 0xa7
	opI64ExtendU   = 0xad
	opLastNumeric  = 0xc4
	opRefNull      = 0xd0
	opRefIsNull    = 0xd1
	opRefFunc      = 0xd2
	opMisc         = 0xfc
	opVector       = 0xfd

	miscLastTruncation = 7
	miscMemoryCopy     = 10
	miscMemoryFill     = 11
	miscTableSize      = 16
	miscTableFill      = 17
)

// operands says how many values a numeric instruction takes. Each gives one.
func operands(op byte) int {
	switch {
	case op == 0x45, op == 0x50, // eqz
		op >= 0x67 && op <= 0x69, op >= 0x79 && op <= 0x7b, // clz, ctz, popcnt
		op >= 0x8b && op <= 0x91, op >= 0x99 && op <= 0x9f, // abs to sqrt
		op >= opI32WrapI64: // conversions
		return 1
	}
	return 2
}
