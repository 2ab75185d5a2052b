package extern

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"time"

	"github.com/playout/playout/internal/extern/confine"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// DefaultSetupTimeout is how long a bot's constructor may take, unless the options say otherwise.
const DefaultSetupTimeout = 10 * time.Second

// ConfinedMemory is the limit on the memory of a confined bot, unless the options set one.
const ConfinedMemory = 1 << 30

// Limits on a confined bot, with all that it starts.
const (
	maxThreads   = 128
	maxTempFiles = 4096
)

// Limits are those on a bot besides its time for a move. Each may be left 0.
type Limits struct {
	SetupTimeout time.Duration
	GameTime     time.Duration // CPU time for one game
	Memory       uint64        // in bytes
	Confine      bool
}

func (l *Limits) complete() error {
	if l.SetupTimeout = cmp.Or(l.SetupTimeout, DefaultSetupTimeout); l.Confine {
		l.Memory = cmp.Or(l.Memory, ConfinedMemory)
		return confine.Check()
	}
	if !canMeasure && (l.Memory > 0 || l.GameTime > 0) {
		return fmt.Errorf("only Linux can hold a process to --memory-limit and --game-time (%w)", errors.ErrUnsupported)
	}
	return nil
}

// maxData is what the kernel lets a process reserve, which stops one that grows faster than it is watched. Stacks and
// numerical libraries reserve far more than they use.
func maxData(memory uint64) uint64 { return 2*memory + 1<<30 }

// An allowance is the time that a bot has for one message.
type allowance struct {
	answer time.Duration
	// setup, unless it is 0, comes first. It ends when the bot writes an empty line, as an adapter does once the
	// constructor has returned.
	setup  time.Duration
	maxCPU time.Duration // what its process may have used in all by the end; 0 for no limit
}

// observe counts a bot as stalled only if the next step is its own: to take its input, or to write what we wait for.
func (p *process) observe() activity {
	now := activityOf(p.cmd.Process.Pid)
	now.stalled = now.stalled && unread(p.prints.reader) == 0 && (unread(p.stdin) > 0 || p.answers.isDry())
	return now
}

// awaitSetup starts the time for the answer once the bot is set up, or has answered without saying so.
func (p *process) awaitSetup(limit allowance) (inTime bool) {
	start, err := p.lines.Peek(1)
	if p.alarm.stop() {
		return false
	}
	if err == nil && start[0] == '\n' {
		_, _ = p.lines.Discard(1)
	}
	p.alarm.set(limit.answer, limit.maxCPU)
	return true
}

// watch holds a process to the limits on its size until it ends, between its turns too.
func (p *process) watch() {
	period := 100 * time.Millisecond
	if p.launcher.isCommand() {
		period /= 4 // processes that start processes multiply quickly
	}
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-p.exited:
			return
		case <-ticker.C:
			p.checkSize()
		}
	}
}

func (p *process) checkSize() {
	switch memory, threads := sizeOf(p.cmd.Process.Pid); {
	case p.temp != "" && threads > maxThreads:
		p.recordFault(sim.FaultFlood, fmt.Sprintf("it had more than %d threads and processes", maxThreads))
	case memory > p.launcher.memory:
		p.fault.CompareAndSwap(nil, memoryFault(p.launcher.memory))
	case p.temp != "" && isOverfull(p.temp):
		p.recordFault(sim.FaultFlood, fmt.Sprintf("its temporary folder held more than %s or %d files, or a folder that cannot be read",
			textio.Size(confine.MaxFileSize), maxTempFiles))
	default:
		return
	}
	p.kill()
}

func isOverfull(folder string) bool {
	var size, files int64
	return filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		if files++; files > maxTempFiles || size > confine.MaxFileSize {
			return errors.New("it is full")
		}
		return nil
	}) != nil
}

func memoryFault(limit uint64) *sim.Fault {
	return &sim.Fault{Kind: sim.FaultMemory, Detail: "it took more than its " + textio.Size(limit) + " of memory"}
}

// refusedMemory matches how Python and Ruby report that the kernel held them to maxData.
var refusedMemory = regexp.MustCompile(`(?m)^[\w.]*MemoryError\b|\(NoMemoryError\)`)

// allowanceFor gives a lone first turn its time for the constructor apart. A message with several turns gets no more
// than any one of them would, since those of a message that is late are asked again alone.
func (a *agent[O, A]) allowanceFor(questions []sim.Question[O, A]) allowance {
	b, s := a.bot, a.session
	limit, mostUsed := allowance{answer: b.MoveTimeout}, time.Duration(0)
	if b.welcome.Setup && len(questions) == 1 && questions[0].First {
		limit.setup = b.SetupTimeout
	} else if b.welcome.Setup && b.SetupTimeout < b.MoveTimeout && startsAGame(questions) {
		limit.answer = b.SetupTimeout
	}
	if b.GameTime == 0 {
		return limit
	}
	if s.gameTimes == nil {
		s.gameTimes, s.booked = map[int]time.Duration{}, s.startup
	}
	for i := range questions {
		if questions[i].First {
			delete(s.gameTimes, questions[i].Slot)
		}
		mostUsed = max(mostUsed, s.gameTimes[questions[i].Slot])
	}
	limit.maxCPU = s.booked + b.GameTime - mostUsed
	return limit
}

func startsAGame[O, A any](questions []sim.Question[O, A]) bool {
	for i := range questions {
		if questions[i].First {
			return true
		}
	}
	return false
}

// bookTime charges each game of a message with all that the process has used since the last one, between turns too.
// That is exact for a game that is played alone, as any is before it is forfeited.
func (a *agent[O, A]) bookTime(questions []sim.Question[O, A], limit allowance) *sim.Fault {
	s := a.session
	used := max(s.cpuSoFar(), s.alarm.cpu(), s.booked)
	for i := range questions {
		s.gameTimes[questions[i].Slot] += used - s.booked
	}
	if s.booked = used; used <= limit.maxCPU {
		return nil
	}
	return &sim.Fault{Kind: sim.FaultTimeout, Detail: fmt.Sprintf("it used more than its %v of CPU time for one game", a.bot.GameTime)}
}

// ranOutOfMemory tells whether a turn raised for lack of memory, which any game in flight may have taken.
func ranOutOfMemory[O, A any](questions []sim.Question[O, A]) bool {
	for i := range questions {
		if fault := questions[i].Fault; fault != nil && fault.Kind == sim.FaultException && refusedMemory.MatchString(fault.Detail) {
			return true
		}
	}
	return false
}
