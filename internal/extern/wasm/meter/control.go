package meter

type block struct {
	op       byte
	depth    int // in the rewritten code
	origin   uint32
	wrapped  bool // it is a loop that is left to refuel
	target   bool // a branch leads to it
	closed   bool
	dispatch *dispatch
}

func (f *bodyRewriter) control(op byte) {
	switch op {
	case opNop:
		return
	case opBlock, opLoop, opIf:
		f.open(op)
	case opElse:
		f.endBasicBlock()
		f.writes.join()
		f.out = f.out.op(op)
	case opEnd:
		f.end()
	case opBr:
		f.out = f.label(f.out.op(op), f.thread(f.readLabel()))
		f.endBasicBlock()
	case opBrIf:
		f.out = f.label(f.out.op(op), f.readLabel())
		f.endBasicBlock()
	case opBrTable:
		f.branchTable()
	case opReturn:
		f.out = f.out.get(f.local(localCounter)).setGlobal(f.fuel).op(op)
		f.endBasicBlock()
	case opUnreachable:
		f.out = f.out.op(op)
		f.endBasicBlock()
	case opCall:
		if function := f.index(len(f.functions), "function"); int(function) < len(f.Imports) {
			f.call(code{}.call(function))
		} else {
			f.callModule(code{}.call(f.renumber(function)))
		}
	case opCallIndirect:
		f.callModule(code{op}.u32(f.index(len(f.types), "type")).u32(f.u32()))
	}
	f.writes.forgetOperands()
}

func (f *bodyRewriter) open(op byte) {
	blockType := f.signed()
	if blockType >= int64(len(f.types)) || blockType < -0x40 {
		f.fail("it has a block of an unknown type")
	}
	if op != opBlock {
		f.endBasicBlock()
	}
	opened := &block{op: op, depth: f.innermost().depth + 1, origin: f.body.start + uint32(f.at)}
	if f.blocks = append(f.blocks, opened); op != opLoop {
		f.out = f.out.op(op).signed(blockType)
		return
	}
	f.writes.join()
	if blockType == typeEmpty-0x80 {
		opened.dispatch = f.findDispatch()
		f.dispatch = opened.dispatch
	}
	if opened.wrapped = blockType < 0; !opened.wrapped {
		// It may have parameters. Every way back to here passes a branch, and so the next basic block's check.
		f.out, f.mustCheck = f.out.op(op).signed(blockType), true
		return
	}
	// A call inside the loop would cost it its registers, so it leaves to refuel and is entered again:
	//
	//	block loop block loop (br_if 1 if the counter is negative) BODY end (br 2) end (refuel) (br 0) end end
	opened.depth += 3
	f.out = f.out.op(opBlock).signed(blockType).op(opLoop).signed(blockType).op(opBlock, typeEmpty, opLoop).signed(blockType)
	f.out = f.out.get(f.local(localCounter)).i64(0).op(opI64LtS, opBrIf, 1)
}

func (f *bodyRewriter) end() {
	ended := f.innermost()
	ended.closed, f.blocks = true, f.blocks[:len(f.blocks)-1]
	if ended.op == opIf || ended.target && ended.op == opBlock || len(f.blocks) == 0 {
		f.endBasicBlock()
		f.writes.join()
	}
	if f.out = f.out.op(opEnd); ended.wrapped {
		f.noteOrigin(ended.origin)
		counter := f.local(localCounter)
		f.out = f.out.op(opBr, 2, opEnd).get(counter).call(f.imported(importRefuel)).set(counter).op(opBr, 0, opEnd, opEnd)
	}
}

func (f *bodyRewriter) innermost() *block { return f.blocks[len(f.blocks)-1] }

func (f *bodyRewriter) readLabel() *block {
	return f.blocks[len(f.blocks)-1-int(f.index(len(f.blocks), "block"))]
}

func (f *bodyRewriter) label(out code, target *block) code {
	target.target = true
	return out.count(f.innermost().depth - target.depth)
}

func (f *bodyRewriter) branchTable() {
	targets := make([]*block, f.count()+1)
	if f.dispatch != nil {
		f.dispatch.targets, f.dispatch = targets, nil
		f.out = f.probe(f.out) // wazero forgets the prologue's in a loop
	}
	f.out = f.out.op(opBrTable).count(len(targets) - 1)
	for i := range targets {
		targets[i] = f.readLabel()
		f.out = f.label(f.out, targets[i])
	}
	f.endBasicBlock()
}

// callModule tells the callee the depth each time, which spares undoing it on the way out.
func (f *bodyRewriter) callModule(call code) {
	f.out, f.calls = f.out.get(f.local(localDepth)).setGlobal(f.depth), true
	f.call(call)
}

func (f *bodyRewriter) call(call code) {
	counter := f.local(localCounter)
	f.out = append(f.out.get(counter).setGlobal(f.fuel), call...).getGlobal(f.fuel).set(counter)
}
