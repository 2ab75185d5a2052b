package extern

import (
	"errors"
	"io"
	"os"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// widen lets a pipe hold a whole batch, which saves switching between the two processes within a message.
func widen(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 256<<10) })
	}
}

// pipeForAnswers is os.Pipe, but outside Go's poller. Waiting there wakes several threads for each answer, which costs
// more than a quick bot's turn.
func pipeForAnswers() (reader, writer *os.File, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, os.NewSyscallError("pipe2", err)
	}
	return os.NewFile(uintptr(ends[0]), "|0"), os.NewFile(uintptr(ends[1]), "|1"), nil
}

// An answerPipe reads a bot's output, and knows when it has used all that came and waits for more.
type answerPipe struct {
	file    *os.File
	raw     syscall.RawConn
	waiting atomic.Bool
	yielded time.Time

	try    func(fd uintptr) // made once, so that a read allocates nothing
	buffer []byte
	size   int
	err    error
}

func newAnswerPipe(file *os.File) *answerPipe {
	const patience = 50 // milliseconds until it looks whether the file has been closed
	p := &answerPipe{file: file}
	p.raw, _ = file.SyscallConn()
	p.try = func(fd uintptr) {
		p.waiting.Store(true)
		if p.size, p.err = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, patience); p.size == 0 {
			p.err = unix.EINTR
		} else if p.err == nil {
			p.waiting.Store(false)
			p.size, p.err = unix.Read(int(fd), p.buffer)
		}
	}
	return p
}

func (p *answerPipe) Read(buffer []byte) (int, error) {
	// Go's monitor takes the processor from a goroutine that has held it for 10 ms, and then wakes itself every 20 µs.
	if time.Since(p.yielded) > 4*time.Millisecond {
		p.yielded = time.Now()
		runtime.Gosched()
	}
	for p.buffer, p.err = buffer, unix.EINTR; errors.Is(p.err, unix.EINTR); {
		if err := p.raw.Control(p.try); err != nil {
			return 0, err
		}
	}
	switch {
	case p.err != nil:
		return 0, p.err
	case p.size == 0:
		return 0, io.EOF
	}
	return p.size, nil
}

// isDry must look at the pipe first: what is no longer there was read after waiting was cleared.
func (p *answerPipe) isDry() bool { return unread(p.file) == 0 && p.waiting.Load() }
