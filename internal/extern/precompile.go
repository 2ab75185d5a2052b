package extern

import (
	"context"
	"os/exec"
	"strings"
	"sync"
)

// pythonCompiler turns a preamble of sources into one of bytecode, which pythonLoader takes too.
const pythonCompiler = `import json, marshal, sys
modules = json.loads(sys.stdin.buffer.readline())
sys.stdout.write(marshal.dumps([(name, compile(source, "<" + name + ">", "exec")) for name, source in modules]).hex())`

// startsBeforeCompiling keeps a short command from paying for a process that it would not gain by.
const startsBeforeCompiling = 4

// A sharedPreamble is that of all the bots with one interpreter and one adapter.
type sharedPreamble struct {
	mutex  sync.Mutex
	starts int
	text   string
}

var sharedPreambles sync.Map

// nextPreamble returns the preamble for a new process. Compiling the adapter is nearly half of Python's start, so
// where many processes start, one that runs no bot does it for all.
func (l *launcher) nextPreamble(ctx context.Context) string {
	if l.language != languages[".py"] {
		return l.preamble
	}
	stored, _ := sharedPreambles.LoadOrStore([2]string{l.path, l.preamble}, &sharedPreamble{text: l.preamble})
	shared := stored.(*sharedPreamble)
	shared.mutex.Lock()
	defer shared.mutex.Unlock()
	if shared.starts++; shared.starts == startsBeforeCompiling+1 {
		compiler := exec.CommandContext(ctx, l.path, "-I", "-S", "-c", pythonCompiler)
		compiler.Stdin = strings.NewReader(l.preamble)
		if bytecode, err := compiler.Output(); err == nil {
			shared.text = string(bytecode) + "\n"
		}
	}
	return shared.text
}
