package meter

// An operand is a value number: two that are equal have the same low 32 bits at run time.
type operand struct {
	constant bool
	id       uint32 // for a constant, its low 32 bits
}

// A mark stands for the card that holds the address base + offset.
type mark struct {
	base   operand
	offset uint32
}

// A writeTracker numbers values along straight-line code, to find the stores whose card an earlier store has marked.
// It knows the top of the operand stack, and whatever lies below is a new value.
type writeTracker struct {
	stack  []operand
	locals map[uint32]operand
	marked map[mark]bool
	lastID uint32
}

func (t *writeTracker) unknown() operand {
	t.lastID++
	return operand{id: t.lastID}
}

func (t *writeTracker) push(value operand) { t.stack = append(t.stack, value) }

func (t *writeTracker) pop() operand {
	if len(t.stack) == 0 {
		return t.unknown()
	}
	top := t.stack[len(t.stack)-1]
	t.stack = t.stack[:len(t.stack)-1]
	return top
}

// compute follows an instruction that makes one new value out of some others.
func (t *writeTracker) compute(operands int) {
	t.stack = append(t.stack[:max(len(t.stack)-operands, 0)], t.unknown())
}

func (t *writeTracker) forgetOperands() { t.stack = t.stack[:0] }

// join follows a place that can be reached in more than one way.
func (t *writeTracker) join() { t.locals, t.marked = nil, nil }

func (t *writeTracker) getLocal(index uint32) {
	if _, known := t.locals[index]; !known {
		t.push(t.unknown())
		t.setLocal(index)
	}
	t.push(t.locals[index])
}

func (t *writeTracker) setLocal(index uint32) {
	if t.locals == nil {
		t.locals = map[uint32]operand{}
	}
	t.locals[index] = t.pop()
}

// needs reports whether a mark has yet to be made, and takes it as made.
func (t *writeTracker) needs(m mark) (needed bool) {
	if t.marked == nil {
		t.marked = map[mark]bool{}
	}
	needed, t.marked[m] = !t.marked[m], true
	return needed
}
