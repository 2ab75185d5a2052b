package extern

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/playout/playout/internal/extern/confine"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

const (
	maxLine = 4 << 20 // the longest line that a bot may answer with
	// grace is how long a process gets to exit by itself, and a pipe to yield what is left in it.
	grace = 500 * time.Millisecond
)

// A process is a running bot, with everything that it starts.
type process struct {
	launcher      *launcher
	cmd           *exec.Cmd
	group         *processGroup
	stdin, stdout *os.File
	answers       *answerPipe
	lines         *bufio.Reader
	temp          string // its own folder, if it is confined
	line          []byte
	prints        *printLog
	exited        chan struct{}
	alarm         *alarm
	killOnce      sync.Once
	fault         atomic.Pointer[sim.Fault] // why it was stopped, if it was
	used          time.Duration             // its CPU time, once it is closed
}

func startProcess(launcher *launcher) (*process, error) {
	cmd, err := launcher.cmd()
	if err != nil {
		return nil, err
	}
	temp, err := launcher.confine(cmd)
	if err != nil {
		return nil, err
	}
	inRead, inWrite, inErr := os.Pipe()
	outRead, outWrite, outErr := pipeForAnswers()
	errRead, errWrite, errErr := os.Pipe()
	defer closeAll(inRead, outWrite)
	p := &process{
		launcher: launcher, cmd: cmd, stdin: inWrite, stdout: outRead, answers: newAnswerPipe(outRead), temp: temp,
		prints: newPrintLog(errRead, errWrite), exited: make(chan struct{}),
	}
	p.lines = bufio.NewReaderSize(p.answers, 64<<10)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = inRead, outWrite, errWrite
	if err = errors.Join(inErr, outErr, errErr); err == nil {
		p.group, err = startGroup(cmd)
	}
	if err != nil {
		closeAll(inWrite, outRead, errRead, errWrite)
		confine.RemoveTemp(temp)
		return nil, err
	}
	p.alarm = newAlarm(p.observe, p.expire)
	if launcher.memory > 0 {
		if launcher.policy == nil {
			limitData(cmd.Process.Pid, maxData(launcher.memory))
		}
		go p.watch()
	}
	go p.prints.drain(func() {
		p.recordFault(sim.FaultFlood, fmt.Sprintf("it printed more than %d MiB in one turn", maxPrinted>>20))
		p.kill()
	})
	go func() {
		_ = cmd.Wait()
		close(p.exited)
		p.kill()
		// A descendant that has left the group may still hold the pipes open.
		time.AfterFunc(grace, func() { closeAll(p.stdin, p.stdout) })
	}()
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func (p *process) kill() {
	p.killOnce.Do(func() {
		p.group.kill()
		_ = p.cmd.Process.Kill()
	})
}

// recordFault records why the process must end. The first reason stands.
func (p *process) recordFault(kind, detail string) {
	p.fault.CompareAndSwap(nil, &sim.Fault{Kind: kind, Detail: detail})
}

// expire ends a process that is late, after finding out what it can of the cause. An adapter tells where the bot is
// stuck. Another program is left to exit, which writes out an answer that it had forgotten to flush.
func (p *process) expire() {
	p.recordFault(sim.FaultTimeout, "")
	if p.launcher.isCommand() {
		_ = p.stdin.Close()
		p.awaitExit(grace / 2)
	} else if askForTrace(p.cmd.Process) {
		p.awaitExit(grace / 10)
	}
	p.kill()
}

func (p *process) awaitExit(limit time.Duration) (exited bool) {
	select {
	case <-p.exited:
		return true
	case <-time.After(limit):
		return false
	}
}

// exchange sends a message and returns the line that answers it, which is valid until the next exchange. After a fault,
// the process is of no more use. With listen, or a fault, it also returns what the bot printed meanwhile.
func (p *process) exchange(ctx context.Context, message []byte, limit time.Duration, listen bool) (line []byte, printed string, fault *sim.Fault) {
	return p.exchangeBy(ctx, p.readLine, message, allowance{answer: limit}, listen)
}

// exchangeBy is exchange for an answer of any form, which read takes from p.lines.
func (p *process) exchangeBy(ctx context.Context, read func() ([]byte, error), message []byte, limit allowance, listen bool,
) (line []byte, printed string, fault *sim.Fault) {
	defer context.AfterFunc(ctx, p.kill)()
	start := time.Now()
	p.alarm.set(cmp.Or(limit.setup, limit.answer), limit.maxCPU)
	// If the write fails the read does too, unless the bot has left an answer that says why it is gone.
	_, _ = p.stdin.Write(message)
	isSetUp := limit.setup == 0 || p.awaitSetup(limit)
	line, err := read()
	if rang := p.alarm.stop(); rang {
		p.recordFault(sim.FaultTimeout, "")
	}
	// A quicker turn cannot have taken much, and what adds up is seen later.
	if p.launcher.memory > 0 && err == nil && time.Since(start) > 2*time.Millisecond {
		p.checkSize()
	}
	if err != nil {
		p.recordFault(sim.FaultCrash, p.howItEnded())
	} else if p.lines.Buffered() > 0 {
		p.recordFault(sim.FaultGarbage, fmt.Sprintf("it wrote more than one line for one message, starting with %s; %s",
			textio.Quote(string(line)), printHint))
	}
	if listen || p.fault.Load() != nil || p.prints.count.Load() > 0 {
		printed = p.prints.take()
	}
	if p.fault.Load() == nil {
		return line, printed, nil
	}
	fault = new(*p.fault.Load())
	if fault.Kind == sim.FaultTimeout {
		fault.Detail = fmt.Sprintf("it gave no answer within %v", limit.answer)
		if !isSetUp {
			fault.Detail = fmt.Sprintf("its constructor did not return within %v", limit.setup)
		}
		if p.launcher.isCommand() && len(line) > 0 {
			fault.Detail += ", but one came when its input was closed. Unless it was merely slow: " +
				"read one line at a time, end each answer with a newline, and flush standard output"
		}
	}
	if printed = adapterFrames.ReplaceAllString(printed, ""); printed != "" && fault.Kind != sim.FaultFlood && !listen {
		fault.Detail += "\n" + lastLines(printed)
	}
	return nil, printed, fault
}

// adapterFrames matches the lines of a Python stack dump that are not the bot's own.
var adapterFrames = regexp.MustCompile(`(?m)^  File "<(playout_\w+|string)>", line \d+ in .*\n`)

const printHint = "standard output is for answers alone, so print to standard error"

func (p *process) readLine() ([]byte, error) {
	for p.line = p.line[:0]; len(p.line) <= maxLine; {
		part, err := p.lines.ReadSlice('\n')
		if p.line = append(p.line, part...); err == nil {
			return p.line[:len(p.line)-1], nil
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return p.line, err
		}
	}
	p.recordFault(sim.FaultFlood, fmt.Sprintf("it wrote a line of more than %d MiB", maxLine>>20))
	p.kill()
	return nil, bufio.ErrBufferFull
}

func (p *process) howItEnded() string {
	if !p.awaitExit(grace) {
		return "it closed its standard output"
	}
	return fmt.Sprintf("its process ended without an answer (%v)", p.cmd.ProcessState)
}

// cpuSoFar returns the CPU time of a process that is running, with that of its descendants, or 0 if it is unknown.
func (p *process) cpuSoFar() time.Duration {
	select {
	case <-p.exited: // its number may be another's by now
		return 0
	default:
		return cpuSoFar(p.cmd.Process.Pid)
	}
}

// close ends the process and its descendants. With wait, the bot may first finish by itself.
func (p *process) close(wait time.Duration) {
	p.used = p.cpuSoFar()
	_ = p.stdin.Close()
	p.awaitExit(wait)
	p.kill()
	<-p.exited
	if state := p.cmd.ProcessState; p.used == 0 && state != nil {
		p.used = state.UserTime() + state.SystemTime()
	}
	p.group.release()
	_ = p.stdout.Close()
	p.prints.close()
	confine.RemoveTemp(p.temp)
}
