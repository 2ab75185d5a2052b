package meter

// Go's compiler wraps a function in a loop that starts with a br_table on a local, and jumps by setting that local and
// continuing the loop. Each jump would then cost an indirect branch and a test of the counter, so the rewriter threads
// those that lead forward: it branches straight to where the table would send them, and charges the same fuel.

// A dispatch is a loop that starts with nothing but blocks, a local.get and a br_table.
type dispatch struct {
	local   uint32
	targets []*block // the default last
}

const dispatchCost = 2

// findDispatch looks ahead from the start of a loop's body.
func (f *bodyRewriter) findDispatch() *dispatch {
	r := f.reader
	op := r.byte()
	for op == opBlock && r.byte() == typeEmpty {
		if op = r.byte(); op == opLocalGet {
			if local := r.u32(); r.byte() == opBrTable {
				return &dispatch{local: local}
			}
		}
	}
	return nil
}

// thread returns the block that a branch to this one comes to, if that is known and still open, or else this one.
func (f *bodyRewriter) thread(to *block) *block {
	d := to.dispatch
	if d == nil || d.targets == nil {
		return to
	}
	index, known := f.writes.locals[d.local]
	if !known || !index.constant {
		return to
	}
	target := d.targets[min(uint64(index.id), uint64(len(d.targets)-1))]
	if target.closed {
		return to
	}
	f.cost += dispatchCost
	return target
}
