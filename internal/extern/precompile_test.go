package extern

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/testkit/testenv"
)

func TestLaterProcessesGetTheAdapterCompiled(t *testing.T) {
	testenv.Program(t, "python3")
	file := filepath.Join(t.TempDir(), "bot.py")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	adapter := Adapter{Extension: ".py", Sources: []string{"own.py"}, FS: fstest.MapFS{
		"own.py": {Data: []byte("print((lambda: 0).__code__.co_filename, flush=True); input() # " + t.TempDir())},
	}}
	l, err := newLauncher(t.Context(), "it", botref.Ref{Kind: botref.File, Name: file}, []Adapter{adapter})
	if err != nil {
		t.Fatal(err)
	}
	for range startsBeforeCompiling {
		if l.nextPreamble(t.Context()) != l.preamble {
			t.Fatal("it is compiled for a short command")
		}
	}
	compiled := l.nextPreamble(t.Context())
	p, err := startProcess(l)
	if err != nil {
		t.Fatal(err)
	}
	defer p.close(0)
	if line, _, fault := p.exchange(t.Context(), []byte(compiled), time.Minute, false); compiled == l.preamble || string(line[:min(len(line), 5)]) != "<own>" {
		t.Errorf("got %q, %v", line, fault)
	}
}
