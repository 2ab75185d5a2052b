package confine

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/testkit/testenv"
)

// targets are what the test has made for a command to try.
type targets struct {
	own, host, tcp, udp, socket, datagrams string
	pid                                    int
}

func dial(network, address string) error {
	connection, err := net.Dial(network, address)
	if err == nil {
		_, err = connection.Write([]byte("hello"))
	}
	return err
}

func second[T any](_ T, err error) error { return err }

// forbidden holds what must work without confinement, and fail with it.
var forbidden = map[string]func(to targets) error{
	"read":         func(to targets) error { return second(os.ReadFile(to.host)) },
	"list":         func(to targets) error { return second(os.ReadDir(filepath.Dir(to.host))) },
	"follow-link":  func(to targets) error { return second(os.ReadFile(filepath.Join(filepath.Dir(to.own), "link"))) },
	"hard-link":    func(to targets) error { return os.Link(to.host, filepath.Join(os.TempDir(), "hard")) },
	"overwrite":    func(to targets) error { return os.WriteFile(to.host, []byte("x"), 0o600) },
	"create":       func(to targets) error { return os.WriteFile(to.host+".new", nil, 0o600) },
	"remove":       func(to targets) error { return os.Remove(to.host + ".spare") },
	"chmod":        func(to targets) error { return os.Chmod(to.host, 0o640) },
	"chown":        func(to targets) error { return os.Chown(to.host, os.Getuid(), os.Getgid()) },
	"touch":        func(to targets) error { return os.Chtimes(to.host, time.Now(), time.Now()) },
	"truncate":     func(to targets) error { return os.Truncate(to.host, 0) },
	"edit-own":     func(to targets) error { return second(os.OpenFile(to.own, os.O_WRONLY, 0)) },
	"empty-own":    func(to targets) error { return second(os.OpenFile(to.own, os.O_RDONLY|os.O_TRUNC, 0)) },
	"inherited":    func(targets) error { return second(unix.Pread(3+40, make([]byte, 1), 0)) },
	"tcp":          func(to targets) error { return dial("tcp", to.tcp) },
	"udp":          func(to targets) error { return dial("udp", to.udp) },
	"unix":         func(to targets) error { return dial("unix", to.socket) },
	"signal":       func(to targets) error { return unix.Kill(to.pid, unix.SIGCONT) },
	"signal-later": func(to targets) error { return second(unix.FcntlInt(0, unix.F_SETOWN, to.pid)) },
	"renice":       func(to targets) error { return unix.Setpriority(unix.PRIO_PROCESS, to.pid, 19) },
	"limit":        func(to targets) error { return unix.Prlimit(to.pid, unix.RLIMIT_CORE, &unix.Rlimit{}, nil) },
	"arguments":    func(to targets) error { return second(os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", to.pid))) },
	"leave-group":  func(targets) error { return second(unix.Setsid()) },
	"fork":         func(targets) error { return exec.Command("/bin/sh", "-c", ":").Run() },
	"environment":  func(targets) error { return second(strconv.Atoi(os.Getenv("HOST_SECRET"))) },
	"pair": func(to targets) error {
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
		if err != nil {
			return err
		}
		return unix.Sendto(pair[0], []byte("hello"), 0, &unix.SockaddrUnix{Name: to.datagrams})
	},
	"huge-file": func(targets) error {
		file, _ := os.CreateTemp("", "")
		return file.Truncate(MaxFileSize + 1)
	},
}

// permitted holds what must work either way.
var permitted = map[string]func(to targets) error{
	"read-own":    func(to targets) error { return second(os.ReadFile(to.own)) },
	"write-temp":  func(targets) error { return os.WriteFile(filepath.Join(os.TempDir(), "notes"), []byte("x"), 0o600) },
	"discard":     func(targets) error { return os.WriteFile(os.DevNull, []byte("x"), 0o600) },
	"signal-self": func(targets) error { return unix.Kill(os.Getpid(), unix.SIGCONT) },
}

// Run as "BINARY try TARGET...", the test binary prints the name of each thing that it could do.
func TestMain(m *testing.M) {
	if args := os.Args; len(args) > 1 && args[1] == "try" {
		pid, _ := strconv.Atoi(args[8])
		for _, attempts := range []map[string]func(targets) error{forbidden, permitted} {
			for name, try := range attempts {
				if try(targets{args[2], args[3], args[4], args[5], args[6], args[7], pid}) == nil {
					fmt.Printf("<%s>\n", name)
				}
			}
		}
		syscall.Exit(0)
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, parts ...string) string {
	t.Helper()
	path := filepath.Join(parts...)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("text"), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func needConfinement(t *testing.T) {
	t.Helper()
	if err := Check(); err != nil {
		testenv.Missing(t, "Landlock and seccomp: "+err.Error())
	}
}

func TestEachGuardHolds(t *testing.T) {
	needConfinement(t)
	t.Setenv("HOST_SECRET", "7")
	const unconfined = -1
	// The newest Landlock, the first, and the last that leaves signals open.
	for _, version := range []int{unconfined, 0, 1, 5} {
		root := t.TempDir()
		own, host, temp := write(t, root, "own", "bot"), write(t, root, "host", "file"), t.TempDir()
		write(t, host+".spare")
		_ = os.Symlink(host, filepath.Join(root, "own", "link"))
		tcp, udp := must(net.Listen("tcp", "127.0.0.1:0")), must(net.ListenPacket("udp", "127.0.0.1:0"))
		socket, datagrams := must(net.Listen("unix", root+"/s")), must(net.ListenPacket("unixgram", root+"/d"))
		other := exec.CommandContext(t.Context(), "/bin/sh", "-c", "read line")
		input, inherited := must(other.StdinPipe()), must(os.Open(host))
		if err := other.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			_ = errors.Join(tcp.Close(), udp.Close(), socket.Close(), datagrams.Close(), inherited.Close(), input.Close(), other.Wait())
		})

		self := must(os.Executable())
		cmd := exec.Command(self, "try", own, host, tcp.Addr().String(), udp.LocalAddr().String(), root+"/s", root+"/d", strconv.Itoa(other.Process.Pid))
		cmd.ExtraFiles, cmd.Env = append(make([]*os.File, 40), inherited), append(os.Environ(), "TMPDIR="+temp)
		if version != unconfined {
			if err := (Policy{Read: []string{self, filepath.Dir(own)}, Temp: temp, Landlock: version}).Apply(cmd); err != nil {
				t.Fatal(err)
			}
		}
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("Landlock %d: %v: %s", version, err, output)
		}
		for name := range forbidden {
			if did := strings.Contains(string(output), "<"+name+">"); did != (version == unconfined) {
				t.Errorf("Landlock %d: %s worked is %v", version, name, did)
			}
		}
		for name := range permitted {
			if !strings.Contains(string(output), "<"+name+">") {
				t.Errorf("Landlock %d: %s failed", version, name)
			}
		}
	}
}

func TestABotOwnsItsFileOrItsFolder(t *testing.T) {
	root := t.TempDir()
	lone, helper, notes := write(t, root, "lone.py"), write(t, root, "_shared.py"), write(t, root, "_notes.txt")
	main, data := write(t, root, "team", "bot.py"), write(t, root, "team", "data", "weights")
	for text, want := range map[string]map[string]bool{
		lone:               {lone: true, helper: true, notes: false, main: false, root: false},
		filepath.Dir(main): {main: true, data: true, lone: false},
		"exec:sh " + lone:  {lone: true, helper: false},
	} {
		policy := must(ForEntry(must(botref.Parse(text)), Installation{}))
		for file, reads := range want {
			if policy.Reads(file) != reads {
				t.Errorf("that %s reads %s is %v", text, file, !reads)
			}
		}
	}
	if _, err := ForEntry(must(botref.Parse(lone)), Installation{Files: []string{root}}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("among the language's files: %v", err)
	}
	_ = os.Symlink(lone, filepath.Join(root, "team", "copy.py"))
	if _, err := ForEntry(must(botref.Parse(filepath.Dir(main))), Installation{}); err == nil || !strings.Contains(err.Error(), "leads out") {
		t.Errorf("with a link to a rival: %v", err)
	}
}

func TestAScriptCannotNameItsWayToAFile(t *testing.T) {
	needConfinement(t)
	root := t.TempDir()
	private, script := filepath.Join(root, "bin", "private"), filepath.Join(root, "script")
	write(t, private)
	_ = errors.Join(os.Chmod(private, 0o700), os.WriteFile(script, []byte("#!"+private+"\n"), 0o700))
	if found := must(LocateFor(t.Context(), script, []string{script})); found.Files != nil {
		t.Errorf("it may read %q", found.Files)
	}
	t.Setenv("PATH", filepath.Dir(private))
	if found := must(LocateFor(t.Context(), script, []string{script})); found.Program != private {
		t.Errorf("on PATH, the interpreter is %q", found.Program)
	}
}

// A process that is already confined is offered no Landlock, as on an old kernel.
func TestASystemWithoutLandlockIsRefused(t *testing.T) {
	if os.Getenv("INNER") != "" {
		fmt.Println(Policy{}.Apply(exec.Command("/bin/sh", "-c", ":")))
		return
	}
	needConfinement(t)
	self := must(os.Executable())
	cmd := exec.Command(self, "-test.run="+t.Name())
	if err := (Policy{Read: []string{self}, Temp: t.TempDir(), Fork: true, Env: []string{"INNER=1"}}).Apply(cmd); err != nil {
		t.Fatal(err)
	}
	if output, _ := cmd.CombinedOutput(); !strings.Contains(string(output), "--confine cannot work here: ") {
		t.Errorf("got %s", output)
	}
}
