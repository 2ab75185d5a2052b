package meter

import "math"

// An access holds the immediates of a load or store.
type access struct{ alignment, offset uint32 }

func (f *bodyRewriter) readAccess() access { return access{f.index(5, "alignment"), f.u32()} }

// moved appends an access, moved up past the card table. One that this would wrap stays out of bounds.
func (f *bodyRewriter) moved(out code, a access) code {
	return out.u32(a.alignment).u32(uint32(min(uint64(a.offset)+uint64(f.Base), math.MaxUint32)))
}

// fold replaces an address on top of the stack that is constant, and inside the first memory, by localZero.
func (f *bodyRewriter) fold(address operand, a access) (_ access, folded bool) {
	if !address.constant || uint64(address.id)+uint64(a.offset) >= uint64(f.Pages)*PageSize {
		return a, false
	}
	f.out, f.usesZero = f.out.op(opDrop).get(f.local(localZero)), true
	return access{a.alignment, a.offset + address.id}, true
}

// probe reads the last byte of the first memory. wazero checks no later access that lies below it from the same base.
func (f *bodyRewriter) probe(out code) code {
	return out.get(f.local(localZero)).op(opI32Load8U, 0).u32(f.Base + f.Pages*PageSize - 1).op(opDrop)
}

func (f *bodyRewriter) load(op code) {
	a, _ := f.fold(f.writes.pop(), f.readAccess())
	f.out = f.moved(append(f.out, op...), a)
}

// store marks the card afterwards, when the address has proved to be in bounds.
func (f *bodyRewriter) store(op code, valueType byte, hasLane bool) {
	address, value := f.local(localAddress), f.local(localValues+int(I32-valueType))
	f.writes.pop()
	f.out = f.out.set(value)
	base := f.writes.pop()
	a, folded := f.fold(base, f.readAccess())
	if f.out = f.moved(append(f.out.tee(address).get(value), op...), a); hasLane {
		f.out = f.out.op(f.byte())
	}
	m := mark{base, a.offset &^ (storeWindow - 1)}
	if folded {
		m = mark{operand{constant: true}, a.offset &^ (CardSize - 1)}
	}
	switch {
	case !f.writes.needs(m):
	case folded:
		f.out = f.out.get(address).i32(1).op(opI32Store8, 0).u32(m.offset >> cardBits)
	default:
		if f.out = f.out.get(address); m.offset != 0 {
			f.out = f.out.i32(m.offset).op(opI32Add)
		}
		f.out = f.out.i32(cardBits).op(opI32ShrU).i32(1).op(opI32Store8, 0, 0)
	}
}
