package wasm

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/playout/playout/internal/extern/wasm/meter"
	"github.com/playout/playout/internal/extern/wasm/symbols"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
)

// A generator writes a random function that ends, twice: plain, and with a count of each instruction in global 1.
type generator struct {
	choices        []byte
	plain, counted string
	calls          bool
}

func (g *generator) choose(n int) int {
	if len(g.choices) == 0 {
		return 0
	}
	choice := int(g.choices[0]) % n
	g.choices = g.choices[1:]
	return choice
}

func (g *generator) free(code string) { g.plain, g.counted = g.plain+code, g.counted+code }

func (g *generator) charge(fuel int) { g.counted += "\x23\x01" + i64(int64(fuel)) + "\x7c\x24\x01" }

func (g *generator) emit(instructions ...string) {
	for _, instruction := range instructions {
		g.charge(1)
		g.free(instruction)
	}
}

// address is seldom out of bounds, and often close to the end of a card.
func (g *generator) address() {
	switch local := leb(g.choose(2)); g.choose(8) {
	case 0, 1:
		g.emit(i32(g.choose(200)*meter.CardSize + 512 - g.choose(20)))
	case 2:
		g.emit("\x20"+local, i32(g.choose(256)*7), "\x6a")
	case 3:
		g.emit("\x20"+local, "\xad", "\xa7")
	case 4:
		g.emit(i32(g.choose(256)*383), "\x22"+local)
	case 5:
		g.emit("\x20\x00", "\x20\x01", "\x23\x00", i32(1), "\x71", "\x1b")
	default:
		g.emit("\x20" + local)
	}
}

func (g *generator) offset() string {
	return "\x00" + leb([]int{0, g.choose(256), 112 + g.choose(32), g.choose(256) * 40}[g.choose(4)])
}

func (g *generator) condition() { g.emit("\x23\x00", i32(1<<g.choose(4)), "\x71") }

// statements may branch to the given number of enclosing blocks, none of which is a loop.
func (g *generator) statements(nesting, labels int, inLoop bool) {
	for n := 1 + g.choose(6); n > 0; n-- {
		switch kind := g.choose(20); {
		case kind < 7:
			g.store()
		case kind == 7:
			g.address()
			g.emit("\x21" + leb(g.choose(2)))
		case kind == 8:
			g.address()
			g.emit("\x28"+g.offset(), "\x23\x00", "\x6a", "\x3f\x00", "\x6a", "\x24\x00")
		case kind == 9:
			g.bulk()
		case kind == 10 && labels > 0:
			g.condition()
			g.emit([]string{"\x0d" + leb(g.choose(labels)), "\x0e\x01" + leb(g.choose(labels)) + leb(g.choose(labels))}[g.choose(2)])
		case kind == 11 && g.calls:
			if g.choose(2) == 0 {
				g.emit(call(fnHelper))
			} else {
				g.emit(i32(0), "\x11\x00\x00")
			}
		case kind == 12:
			g.rare()
		case nesting < 3:
			g.block(kind, nesting+1, labels, inLoop)
		}
	}
}

func (g *generator) store() {
	g.address()
	const ones = "\xff\xff\xff\xff"
	switch g.choose(7) {
	case 0:
		g.emit(i32(-1), "\x3a"+g.offset())
	case 1:
		g.emit(i64(-2), "\x37"+g.offset())
	case 2:
		g.emit("\x44"+ones+"\x01\x02\x03\x04", "\x39"+g.offset())
	case 3:
		g.emit("\xfd\x0c"+strings.Repeat(ones, 4), []string{"\xfd\x0b" + g.offset(), "\xfd\x5b" + g.offset() + "\x01"}[g.choose(2)])
	case 4:
		g.emit("\x43\x01\x02\x03\x04", "\x8c", "\x38"+g.offset())
	default:
		g.address()
		g.emit("\x36" + g.offset())
	}
}

func (g *generator) bulk() {
	size := g.choose(256) << g.choose(4)
	g.address()
	if g.charge(size / meter.BytesPerFuel); g.choose(2) == 0 {
		g.emit(i32(0xab), i32(size), fill)
	} else {
		g.emit(i32(layoutsAt), i32(size), copying)
	}
}

func (g *generator) rare() {
	switch g.choose(12) {
	case 0:
		g.emit("\x0f")
	case 1: // an address that would wrap into the card table
		g.emit(i32(-g.choose(256)<<8), i32(1), []string{store, "\x36\x00" + leb(1<<32-1-g.choose(256)<<8)}[g.choose(2)])
	case 2:
		if wrapping := i32(-1 - g.choose(256)<<8); g.choose(2) == 0 {
			g.emit(wrapping, i32(1), i32(4), fill)
		} else {
			g.emit(i32(0), wrapping, i32(4), copying)
		}
	case 3, 4, 5:
		g.charge(importFuel + meter.PageSize/meter.BytesPerFuel)
		g.emit(i32(1), grow, i32(16), "\x74", i32(g.choose(256)*256), "\x6a", i32(-1), store)
	case 6: // a loop with a result, that branches out with another
		g.free("\x02\x7f\x03\x7f")
		g.emit(i32(5))
		g.condition()
		g.emit("\x0d\x01", i32(3), "\x6a")
		g.free("\x0b\x0b")
		g.emit("\x24\x00")
	default:
		g.free("\x01")
	}
}

func (g *generator) block(kind, nesting, labels int, inLoop bool) {
	switch {
	case kind == 19 && !inLoop:
		g.dispatch(nesting)
	case kind%3 == 0 && !inLoop:
		g.emit(i32(1+g.choose(3)), "\x21\x02")
		g.free("\x03" + []string{"\x40", "\x00"}[g.choose(2)]) // its type may be an index
		g.statements(nesting, 0, true)
		g.emit("\x20\x02", i32(1), "\x6b", "\x22\x02", "\x0d\x00")
	case kind%3 == 1:
		g.condition()
		g.emit("\x04\x40")
		g.statements(nesting, labels+1, inLoop)
		if g.choose(2) == 0 {
			g.free("\x05")
			g.statements(nesting, labels+1, inLoop)
		}
	default:
		g.free("\x02\x40")
		g.statements(nesting, labels+1, inLoop)
	}
	g.free("\x0b")
}

// dispatch writes a loop as Go's compiler does. Its jumps lead forward, but for one that is taken once.
func (g *generator) dispatch(nesting int) {
	const parts = 4
	g.emit(i32(g.choose(2)), "\x21\x02")
	g.free("\x03\x40" + strings.Repeat("\x02\x40", parts))
	g.emit("\x20\x02", "\x0e\x03\x00\x01\x02\x03")
	for part := range parts {
		g.free("\x0b")
		g.statements(nesting, 0, true)
		to := part + 1 + g.choose(parts)
		if part < parts-1 {
			g.condition()
		} else {
			to = g.choose(parts)
			g.emit("\x23\x02", i32(0), "\x24\x02")
		}
		g.emit("\x04\x40", i32(to), "\x21\x02", "\x0c"+leb(parts-part))
		g.free("\x0b")
	}
}

// runPlain runs one turn of a module that is not metered, in wazero's interpreter.
func runPlain(t *testing.T, module []byte) (memory []byte, count int64, err error) {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(t.Context())
	host := runtime.NewHostModuleBuilder(importModule)
	for name, f := range playoutFunctions {
		idle := api.GoFunc(func(context.Context, []uint64) {})
		host.NewFunctionBuilder().WithGoFunction(idle, valueTypes(f.params), valueTypes(f.results)).Export(name)
	}
	if _, err := host.Instantiate(t.Context()); err != nil {
		t.Fatal(err)
	}
	plain, err := runtime.Instantiate(t.Context(), module)
	if err != nil {
		t.Fatal(err)
	}
	_, err = plain.ExportedFunction(exportAct).Call(t.Context())
	memory, _ = plain.Memory().Read(0, plain.Memory().Size())
	return memory, int64(plain.ExportedGlobal("count").Get()), err
}

func checkMetering(t *testing.T, choices []byte) {
	helper := &generator{choices: choices[:len(choices)/4]}
	helper.statements(1, 1, false)
	act := &generator{choices: choices[len(choices)/4:], calls: true}
	for len(act.choices) > 0 {
		act.statements(0, 0, false)
	}
	memory, count, trap := runPlain(t, testModule{act: act.counted, helper: helper.counted}.binary())

	options := Options{MaxMemory: 1 << 30}
	if len(choices)%2 == 0 {
		options.Sample = func([]symbols.Frame, int64) {}
	}
	in := start(t, testModule{act: act.plain, helper: helper.plain}.binary(), options)
	fault := in.turn()
	switch {
	case (fault != nil) != (trap != nil) || fault != nil && fault.Kind != sim.FaultTrap:
		t.Fatalf("metered, it gives the fault %v; plain, %v", fault, trap)
	case !bytes.Equal(in.memory.own(), memory):
		t.Fatal("metered, it leaves other memory")
	case fault == nil && in.used != count:
		t.Fatalf("it used %d fuel, and should use %d", in.used, count)
	}
	checkRestored(t, in)
	if fault != nil || count == 0 {
		return
	}
	in.slice = 5
	if fault := in.call(in.act, count); fault != nil || !bytes.Equal(in.memory.own(), memory) {
		t.Fatalf("on just enough fuel, in small slices, it gives %v or other memory", fault)
	}
	checkRestored(t, in)
	if fault := in.call(in.act, count-1); fault == nil || fault.Kind != sim.FaultFuel {
		t.Fatalf("on too little fuel it gives %v", fault)
	}
	checkRestored(t, in)
}

func randomChoices(seed uint64) []byte {
	random := rng.New(seed)
	choices := make([]byte, 20+random.Below(200))
	for i := range choices {
		choices[i] = byte(random.Uint64())
	}
	return choices
}

func TestMeteringKeepsResultsAndCountsExactly(t *testing.T) {
	for seed := range uint64(400) {
		if checkMetering(t, randomChoices(seed)); t.Failed() {
			t.Fatal("seed", seed)
		}
	}
}

func FuzzMetering(f *testing.F) {
	f.Add(randomChoices(1))
	f.Fuzz(func(t *testing.T, choices []byte) { checkMetering(t, choices[:min(len(choices), 400)]) })
}

// FuzzModule checks that any bytes are refused, or else give a bot that stops and leaves nothing behind.
func FuzzModule(f *testing.F) {
	defer func(fuel int64) { minSetupFuel = fuel }(minSetupFuel)
	minSetupFuel = 1e5
	for seed := range uint64(4) {
		g := &generator{choices: randomChoices(seed), calls: true}
		g.statements(0, 1, false)
		f.Add(testModule{act: g.plain, helper: endless, observation: "room:int16[2]"}.binary())
	}
	f.Fuzz(func(t *testing.T, module []byte) {
		p, err := Load(t.Context(), module, Options{Fuel: 1e5, MaxMemory: 1 << 20})
		if err != nil {
			return
		}
		defer p.runtime.Close(t.Context())
		in := instantiate(t, p)
		in.turn()
		checkRestored(t, in)
	})
}
