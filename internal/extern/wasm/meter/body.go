package meter

// The locals that a rewritten function has after its own.
const (
	localCounter = iota // the fuel counter; the global is current only across calls
	localDepth
	localZero // the base of each access to a constant address
	localAddress
	localValues // one for each type that can be stored, from I32 down to typeV128
)

var addedLocals = []byte{I64, I32, I32, I32, I32, I64, F32, F64, typeV128}

// A bodyRewriter rewrites one function. It writes each instruction anew from what it decoded, so that the runtime
// cannot read the result in another way.
type bodyRewriter struct {
	*rewriter
	reader
	body    *body
	out     code
	origins []origin

	blocks   []*block
	dispatch *dispatch // the one whose br_table comes next
	// The basic block under way: where its cost is to be written, or 0 if it has none yet.
	costAt, cost int
	mustCheck    bool // the next basic block starts a loop
	calls        bool // it calls a function of the module
	usesZero     bool
	writes       writeTracker
}

func (w *rewriter) rewriteBody(b *body, signature Signature) (code, []origin, error) {
	f := &bodyRewriter{rewriter: w, reader: reader{data: b.code}, body: b, blocks: []*block{{op: opBlock}}}
	for len(f.blocks) > 0 && f.err == nil {
		f.noteOrigin(b.start + uint32(f.at))
		f.instruction(f.byte())
	}
	if f.more() {
		f.fail("it has code after the end of a function")
	}
	if f.err != nil {
		return nil, nil, f.err
	}
	out := f.prologue(signature)
	for i := 1; i < len(f.origins); i++ { // the prologue goes with the first instruction
		f.origins[i].rewritten += uint32(len(out))
	}
	return append(out, f.out...).get(f.local(localCounter)).setGlobal(f.fuel).op(opEnd), f.origins, nil
}

func (f *bodyRewriter) noteOrigin(offset uint32) {
	if f.hasLines {
		f.origins = append(f.origins, origin{uint32(len(f.out)), offset})
	}
}

func (f *bodyRewriter) local(which int) uint32 { return uint32(f.body.localCount + which) }

// prologue ends by opening a block, which catches the branches that left the original function.
func (f *bodyRewriter) prologue(signature Signature) code {
	out := append(code{}.count(f.body.groups+len(addedLocals)), f.body.locals...)
	for _, t := range addedLocals {
		out = out.op(1, t)
	}
	out = out.getGlobal(f.fuel).set(f.local(localCounter))
	if f.calls {
		frame := 8 + f.body.localCount + len(f.body.code)/64
		out = out.getGlobal(f.depth).i32(uint32(frame)).op(opI32Add).tee(f.local(localDepth))
		// One branch stands for both tests in the usual case.
		out = out.i32(maxDepth).op(opI32GtU).get(f.local(localCounter)).i64(0).op(opI64LtS, opI32Or, opIf, typeEmpty)
		out = out.get(f.local(localDepth)).i32(maxDepth).op(opI32GtU, opIf, typeEmpty).call(f.imported(importOverflow)).op(opEnd)
		out = f.check(out).op(opEnd)
	}
	if f.usesZero {
		out = f.probe(out)
	}
	switch len(signature.Results) {
	case 0:
		return out.op(opBlock, typeEmpty)
	case 1:
		return out.op(opBlock, signature.Results[0])
	}
	return out.op(opBlock).signed(int64(f.addType(nil, signature.Results)))
}

func (f *bodyRewriter) check(out code) code {
	counter := f.local(localCounter)
	return out.get(counter).i64(0).op(opI64LtS, opIf, typeEmpty).get(counter).call(f.imported(importRefuel)).set(counter).op(opEnd)
}

const costSize = 5 // bytes, whatever the cost

// charge counts one instruction towards the basic block under way, or starts one.
func (f *bodyRewriter) charge() {
	if f.costAt == 0 {
		f.out = f.out.get(f.local(localCounter)).op(opI64Const)
		f.costAt, f.cost = len(f.out), 0
		f.out = append(f.out, make([]byte, costSize)...).op(opI64Sub).set(f.local(localCounter))
		if f.mustCheck || f.CheckEveryBlock {
			f.out, f.mustCheck = f.check(f.out), false
		}
	}
	f.cost++
}

func (f *bodyRewriter) endBasicBlock() {
	if f.costAt == 0 {
		return
	}
	for i := range costSize {
		f.out[f.costAt+i] = byte(f.cost>>(7*i)) | 0x80
	}
	f.out[f.costAt+costSize-1] &^= 0x80
	f.costAt = 0
}

func (f *bodyRewriter) instruction(op byte) {
	if op != opNop && op != opBlock && op != opLoop && op != opElse && op != opEnd {
		f.charge()
	}
	switch {
	case op <= opElse || op >= opEnd && op <= opCallIndirect:
		f.control(op)
	case op >= opLocalGet && op <= opGlobalSet:
		f.variable(op)
	case op >= opFirstLoad && op <= opLastLoad:
		f.load(code{op})
		f.writes.compute(0)
	case op >= opFirstStore && op <= opLastStore:
		types := [...]byte{I32, I64, F32, F64, I32, I32, I64, I64, I64}
		f.store(code{op}, types[op-opFirstStore], false)
	case op == opI32Const || op == opI64Const:
		value := f.signed()
		f.out = f.out.op(op).signed(value)
		f.writes.push(operand{constant: true, id: uint32(value)})
	case op == opI32WrapI64: // an operand is known by its low half alone
		f.out = f.out.op(op)
	case op >= opFirstNumeric && op <= opLastNumeric:
		f.out = f.out.op(op)
		f.writes.compute(operands(op))
	default:
		f.rare(op)
		f.writes.forgetOperands()
	}
}

func (f *bodyRewriter) variable(op byte) {
	count := f.body.localCount
	if op >= opGlobalGet {
		count = len(f.globals)
	}
	index := f.index(count, "variable")
	f.out = f.out.op(op).u32(index)
	switch op {
	case opLocalGet:
		f.writes.getLocal(index)
	case opLocalSet:
		f.writes.setLocal(index)
	case opLocalTee:
		f.writes.setLocal(index)
		f.writes.getLocal(index)
	case opGlobalGet:
		f.writes.compute(0)
	case opGlobalSet:
		f.writes.pop()
	}
}

func (f *bodyRewriter) rare(op byte) {
	switch op {
	case opDrop, opSelect, opRefIsNull:
		f.out = f.out.op(op)
	case opTypedSelect:
		if f.u32() != 1 {
			f.fail("it selects among several values at once")
		}
		f.out = f.out.op(op, 1, f.valueType())
	case opTableGet:
		f.out = f.out.op(op).u32(f.u32())
	case opTableSet:
		f.refuseStateful()
	case opMemorySize:
		f.index(1, "memory")
		f.out = f.out.op(op, 0).i32(f.Base / PageSize).op(opI32Sub)
	case opMemoryGrow:
		f.index(1, "memory")
		f.call(code{}.call(f.imported(importGrow)))
	case opF32Const:
		f.out = f.out.op(op).op(f.bytes(4)...)
	case opF64Const:
		f.out = f.out.op(op).op(f.bytes(8)...)
	case opRefNull:
		f.out = f.out.op(op, f.valueType())
	case opRefFunc:
		f.out = f.out.op(op).u32(f.renumber(f.index(len(f.functions), "function")))
	case opMisc:
		f.misc(f.u32())
	case opVector:
		f.vector(f.u32())
	default:
		f.fail("it uses the instruction 0x%02x, which is not supported", op)
	}
}

func (f *bodyRewriter) refuseStateful() {
	f.fail("it changes a table or uses a passive segment, which could not be undone between games: build it without threads")
}

func (f *bodyRewriter) misc(op uint32) {
	switch {
	case op <= miscLastTruncation:
		f.out = f.out.op(opMisc).u32(op)
	case op == miscMemoryCopy:
		f.index(1, "memory")
		f.index(1, "memory")
		f.call(code{}.call(f.helper(helperCopy)))
	case op == miscMemoryFill:
		f.index(1, "memory")
		f.call(code{}.call(f.helper(helperFill)))
	case op == miscTableSize:
		f.out = f.out.op(opMisc).u32(op).u32(f.u32())
	case op <= miscTableFill:
		f.refuseStateful()
	default:
		f.fail("it uses the instruction 0xfc %d, which is not supported", op)
	}
}

// The vector instructions that have immediates.
const (
	vectorStore          = 11 // loads come before it
	vectorConst          = 12
	vectorShuffle        = 13
	vectorFirstLane      = 21
	vectorLastLane       = 34
	vectorFirstLoadLane  = 84
	vectorFirstStoreLane = 88
	vectorFirstLoadZero  = 92
	vectorLastLoadZero   = 93
	vectorLast           = 255
)

func (f *bodyRewriter) vector(op uint32) {
	encoded := code{opVector}.u32(op)
	if op == vectorStore || op >= vectorFirstStoreLane && op < vectorFirstLoadZero {
		f.store(encoded, typeV128, op != vectorStore)
		return
	}
	if op < vectorStore || op >= vectorFirstLoadZero && op <= vectorLastLoadZero {
		f.load(encoded)
		return
	}
	switch f.out = append(f.out, encoded...); {
	case op == vectorConst || op == vectorShuffle:
		f.out = f.out.op(f.bytes(16)...)
	case op >= vectorFirstLane && op <= vectorLastLane:
		f.out = f.out.op(f.byte())
	case op >= vectorFirstLoadLane && op < vectorFirstStoreLane:
		f.out = f.moved(f.out, f.readAccess()).op(f.byte())
	case op > vectorLast:
		f.fail("it uses the instruction 0xfd %d, which is not supported", op)
	}
}
