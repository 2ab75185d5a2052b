package extern

import (
	"sync"
	"time"
)

// activity is what the system tells of a process and its descendants at one moment.
type activity struct {
	cpu     time.Duration
	queued  time.Duration // spent waiting for a processor
	stalled bool          // all its threads sleep, and it is not this process that they wait for
}

// An alarm times a bot's answer, by a clock that runs while the bot computes or sleeps. The clock stands still while
// the bot waits for a processor, or while this process is held up, as by Ctrl-Z. It is read at intervals, so a quick
// answer costs no system call.
type alarm struct {
	timer   *time.Timer
	observe func() activity
	ring    func()

	mutex    sync.Mutex
	on, rang bool
	limit    time.Duration
	maxCPU   time.Duration // it also rings when the process has used this much in all, unless that is 0
	period   time.Duration
	charged  time.Duration
	passed   time.Duration
	last     activity
	lastAt   time.Time // zero before the first look
}

func newAlarm(observe func() activity, ring func()) *alarm {
	a := &alarm{observe: observe, ring: ring}
	a.timer = time.AfterFunc(time.Hour, a.check)
	a.timer.Stop()
	return a
}

func (a *alarm) set(limit, maxCPU time.Duration) {
	const looks, minPeriod, maxPeriod = 16, time.Millisecond, 50 * time.Millisecond
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.on, a.rang, a.limit, a.maxCPU, a.charged, a.passed, a.lastAt = true, false, limit, maxCPU, 0, 0, time.Time{}
	a.period = min(max(limit/looks, minPeriod), maxPeriod)
	a.timer.Reset(a.period)
}

func (a *alarm) stop() (rang bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.on = false
	a.timer.Stop()
	return a.rang
}

func (a *alarm) check() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if !a.on {
		return
	}
	if a.charge(a.observe(), time.Now()) {
		a.on, a.rang = false, true
		go a.ring()
	} else {
		a.timer.Reset(a.period)
	}
}

// charge books the time since the last look, and tells whether it has run out.
func (a *alarm) charge(now activity, at time.Time) (out bool) {
	// However busy the machine, a turn ends after this many times its limit, or after minPatience if that is longer.
	const patience, minPatience = 100, time.Minute
	if a.lastAt.IsZero() {
		a.last, a.lastAt = now, at.Add(-a.period)
	}
	wall := at.Sub(a.lastAt)
	watched := min(wall, 2*a.period+10*time.Millisecond)
	spent := min(max(now.cpu-a.last.cpu, 0), wall) // threads that run side by side count once
	if now.stalled {
		spent = max(spent, min(wall-max(now.queued-a.last.queued, 0), watched))
	}
	a.last, a.lastAt, a.charged, a.passed = now, at, a.charged+spent, a.passed+watched
	return a.charged >= a.limit || a.maxCPU > 0 && now.cpu > a.maxCPU || a.passed/patience > a.limit && a.passed > minPatience
}

// cpu returns the CPU time of the process at the last look.
func (a *alarm) cpu() time.Duration {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.last.cpu
}
