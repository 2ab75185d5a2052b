package wasm

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// The tests assemble modules by hand, so that they need no compiler.

func leb(n int) string { return string(binary.AppendUvarint(nil, uint64(n))) }

func sleb(n int64) (out string) {
	for ; n < -64 || n > 63; n >>= 7 {
		out += string([]byte{byte(n) | 0x80})
	}
	return out + string([]byte{byte(n) & 0x7f})
}

func i32(n int) string            { return "\x41" + sleb(int64(int32(n))) }
func i64(n int64) string          { return "\x42" + sleb(n) }
func call(function int) string    { return "\x10" + leb(function) }
func sized(content string) string { return leb(len(content)) + content }

func vector(items ...string) string {
	out := leb(len(items))
	for _, item := range items {
		out += item
	}
	return out
}

const (
	endless = "\x03\x40\x0c\x00\x0b"
	drop    = "\x1a"
	load    = "\x28\x00\x00"
	store   = "\x36\x00\x00"
	grow    = "\x40\x00"
	fill    = "\xfc\x0b\x00"
	copying = "\xfc\x0a\x00\x00"
)

// The functions of a testModule.
const (
	fnObservation = iota
	fnAction
	fnPrint
	fnRandom
	fnExtra
	fnSetup
	fnAct
	fnHelper
)

// Where a testModule keeps its records, and their descriptions.
const (
	observationAt = 0x100
	actionAt      = 0x200
	layoutsAt     = 0x300
)

// A testModule has two pages of memory, three globals, and a table that holds its helper. Each function has
// three i32 locals.
type testModule struct {
	setup, act, helper  string
	observation, action string // layouts
	extraImport         string // in place of seat
	startsWithHelper    bool
}

func (m testModule) binary() []byte {
	section := func(id byte, items ...string) string { return string([]byte{id}) + sized(vector(items...)) }
	imported := func(name string, signature int) string {
		return sized("playout_v1") + sized(name) + "\x00" + leb(signature)
	}
	body := func(code string) string { return sized("\x01\x03\x7f" + code + "\x0b") }
	if m.extraImport == "" {
		m.extraImport = imported("seat", 3)
	}
	out := "\x00asm\x01\x00\x00\x00" +
		section(1, "\x60\x00\x00", "\x60\x03\x7f\x7f\x7f\x00", "\x60\x02\x7f\x7f\x00", "\x60\x00\x01\x7f", "\x60\x03\x7f\x7f\x7f\x01\x7f") +
		section(2, imported("observation", 1), imported("action", 1), imported("print", 2), imported("random", 2), m.extraImport) +
		section(3, "\x00", "\x00", "\x00") + section(4, "\x70\x00\x01") + section(5, "\x00\x02") +
		section(6, "\x7f\x01"+i32(7)+"\x0b", "\x7e\x01"+i64(0)+"\x0b", "\x7f\x01"+i32(1)+"\x0b") +
		section(7, sized(exportSetup)+"\x00"+leb(fnSetup), sized(exportAct)+"\x00"+leb(fnAct), sized("count")+"\x03\x01")
	if m.startsWithHelper {
		out += "\x08" + sized(leb(fnHelper))
	}
	declare := i32(observationAt) + i32(layoutsAt) + i32(len(m.observation)) + call(fnObservation) +
		i32(actionAt) + i32(layoutsAt+len(m.observation)) + i32(len(m.action)) + call(fnAction)
	return []byte(out + section(9, "\x00"+i32(0)+"\x0b"+vector(leb(fnHelper))) +
		section(10, body(declare+m.setup), body(m.act), body(m.helper)) +
		section(11, "\x00"+i32(layoutsAt)+"\x0b"+sized(m.observation+m.action+"some more data")))
}

func start(t *testing.T, module []byte, options Options) *instance {
	t.Helper()
	p, err := Load(t.Context(), module, options)
	if err != nil {
		t.Fatal(err)
	}
	return instantiate(t, p)
}

func instantiate(t *testing.T, p *Program) *instance {
	t.Helper()
	in, err := p.newInstance(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(in.close)
	in.begin(0, rng.New(1))
	return in
}

func (in *instance) turn() *sim.Fault { return in.call(in.act, in.program.fuel) }

// checkRestored begins another game, which must find all as setup left it.
func checkRestored(t *testing.T, in *instance) {
	t.Helper()
	in.begin(0, rng.New(1))
	own, snapshot := in.memory.own(), in.program.snapshot
	if len(own) != len(snapshot) || int(in.memory.handle.Size()) != len(in.memory.all) {
		t.Fatalf("the next game has %d bytes of memory, and the first had %d", len(own), len(snapshot))
	}
	want := append(slices.Clone(snapshot), make([]byte, cap(own)-len(own))...)
	if own = own[:cap(own)]; string(own) != string(want) {
		for at := range own {
			if own[at] != want[at] {
				t.Fatalf("byte %d carries over to the next game", at)
			}
		}
	}
	for i, global := range in.globals {
		if global.Get() != in.program.globals[i] {
			t.Fatalf("global %d carries over to the next game", i)
		}
	}
}
