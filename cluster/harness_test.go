package cluster

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/playout/playout"
	shards "github.com/playout/playout/internal/cluster"
	"github.com/playout/playout/internal/testkit/builtin"
	"github.com/playout/playout/internal/testkit/devserver"
	"github.com/playout/playout/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"playout":         func() { os.Exit(playout.App{Name: "playout", Games: builtin.Catalog()}.Main()) },
		"playout-cluster": func() { os.Exit(Main(playout.App{Name: "playout-cluster", Games: builtin.Catalog()})) },
	})
}

// patience is how long anything may take before a test takes it to hang.
const patience = 2 * time.Minute

// A lab is a folder in which commands run, with the one address that they connect to.
type lab struct {
	*testing.T
	folder string
	env    []string
}

func newLab(t *testing.T, address string) *lab {
	folder := t.TempDir()
	return &lab{t, folder, append(devserver.Environ(address), "GORACE=atexit_sleep_ms=0")}
}

// offlineLab has the address of a port that the test reserved and closed.
func offlineLab(t *testing.T) *lab {
	address, err := devserver.FreeAddress()
	if err != nil {
		t.Fatal(err)
	}
	return newLab(t, address)
}

func startServer(t *testing.T) *devserver.Server {
	if testing.Short() {
		t.Skip("starts a Temporal server")
	}
	server := &devserver.Server{Program: testenv.Program(t, "temporal"), Folder: t.TempDir()}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Kill)
	return server
}

// with returns the lab with more environment variables.
func (l lab) with(env ...string) *lab {
	l.env = append(l.env[:len(l.env):len(l.env)], env...)
	return &l
}

func (l *lab) write(name, text string) {
	l.Helper()
	path := filepath.Join(l.folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		l.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		l.Fatal(err)
	}
}

func (l *lab) until(what string, holds func() bool) {
	l.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			l.Fatalf("still waiting for %s", what)
		}
	}
}

type transcript struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (t *transcript) Write(text []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.Write(text)
}

func (t *transcript) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.String()
}

type process struct {
	*exec.Cmd
	lab            *lab
	stdout, stderr transcript
	exited         chan struct{}
}

// start splits a command at its spaces. The process is killed when the test ends.
func (l *lab) start(command string, more ...string) *process {
	l.Helper()
	words := append(strings.Fields(command), more...)
	p := &process{Cmd: exec.Command(words[0], words[1:]...), lab: l, exited: make(chan struct{})}
	p.Dir, p.Env, p.Stdout, p.Stderr = l.folder, l.env, &p.stdout, &p.stderr
	if err := p.Start(); err != nil {
		l.Fatal(err)
	}
	go func() {
		_ = p.Wait()
		close(p.exited)
	}()
	l.Cleanup(func() {
		if p.kill(); l.Failed() {
			l.Logf("%s:\n%s", command, &p.stderr)
		}
	})
	return p
}

func (p *process) kill() {
	_ = p.Process.Kill()
	<-p.exited
}

func (p *process) interrupt() *process {
	if err := p.Process.Signal(os.Interrupt); err != nil {
		p.lab.Fatal(err)
	}
	return p
}

// says waits for some words on standard error.
func (p *process) says(words string) *process {
	p.lab.Helper()
	p.lab.until(fmt.Sprintf("%q from %v", words, p.Args), func() bool { return strings.Contains(p.stderr.String(), words) })
	return p
}

// ends waits for an exit status and words on standard error, and returns standard output.
func (p *process) ends(status int, words ...string) string {
	p.lab.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
	}
	if p.kill(); p.ProcessState.ExitCode() != status {
		p.lab.Fatalf("%v: exit status %d, want %d", p.Args, p.ProcessState.ExitCode(), status)
	}
	for _, want := range words {
		if !strings.Contains(p.stderr.String(), want) {
			p.lab.Errorf("%v does not say %q", p.Args, want)
		}
	}
	return p.stdout.String()
}

func (l *lab) worker(flags string) *process {
	l.Helper()
	return l.start("playout-cluster worker --workers 1 " + flags).says("takes shards")
}

func (l *lab) status(id string) (s shards.Status) {
	l.Helper()
	if err := json.Unmarshal([]byte(l.start("playout-cluster status --json "+id).ends(0)), &s); err != nil {
		l.Fatal(err)
	}
	return s
}

var timing = regexp.MustCompile(`"(workers|seconds|games_per_second)":[^,}]*|,"costs":\[[^]]*]`)

// wantLocal compares output with that of playout, in all but the timing.
func (l *lab) wantLocal(got, command string) {
	l.Helper()
	want := l.start("playout " + command).ends(0)
	if got == "" || timing.ReplaceAllString(got, "") != timing.ReplaceAllString(want, "") {
		l.Errorf("%s: the cluster gives\n%.2000s\nand playout\n%.2000s", command, got, want)
	}
}

// slowBot makes a job last without using a core. With SLOW set each game takes 20 ms. With GATE set, the process's
// 70th game creates the file GATE.reached and waits for the file GATE.
const slowBot = `import os, random, time

games = 0

class Slow:
    def __init__(self, mode, room, env):
        global games
        self.env, games = env, games + 1
        time.sleep(0.02 if "SLOW" in os.environ else 0)
        if games == 70 and "GATE" in os.environ:
            open(os.environ["GATE"] + ".reached", "w").close()
            while not os.path.exists(os.environ["GATE"]):
                time.sleep(0.05)

    def participate(self):
        return True

    def action(self):
        return self.env.wumpus(self), random.choice(self.env.legal_moves(self))
`

const slowJob = "run wumpus --bot bots/slow.py --games 250 --round-cap 12 --move-timeout 10m --json"

func (l *lab) addSlowBot() {
	testenv.Program(l, "python3")
	l.write("bots/slow.py", slowBot)
}

// stuckWorker starts a worker, and returns when it stands in the middle of a shard of the slow job.
func (l *lab) stuckWorker() *process {
	l.Helper()
	worker := l.with("SLOW=1", "GATE=gate").worker("--bots bots")
	l.untilStuck()
	return worker
}

func (l *lab) untilStuck() {
	l.Helper()
	l.until("the gate", func() bool { return os.Remove(filepath.Join(l.folder, "bots", "gate.reached")) == nil })
}
