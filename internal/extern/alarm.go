package extern

import (
	"sync"
	"time"
)

// An alarm times a bot's answer. If it comes due long after it should have, this process was itself held up, as by
// Ctrl-Z, and the answer may be waiting: the bot then gets its time once more.
type alarm struct {
	timer *time.Timer
	ring  func()

	mutex sync.Mutex
	due   time.Time // zero while it is off
	spare time.Duration
	rang  bool
}

func newAlarm(ring func()) *alarm {
	a := &alarm{ring: ring}
	a.timer = time.AfterFunc(time.Hour, a.check)
	a.timer.Stop()
	return a
}

func (a *alarm) set(limit time.Duration) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.due, a.spare, a.rang = time.Now().Add(limit), limit, false
	a.timer.Reset(limit)
}

func (a *alarm) stop() (rang bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.due = time.Time{}
	a.timer.Stop()
	return a.rang
}

func (a *alarm) check() {
	const heldUp = 50 * time.Millisecond
	a.mutex.Lock()
	defer a.mutex.Unlock()
	switch late := time.Since(a.due); {
	case a.due.IsZero() || late < 0:
	case late > heldUp && a.spare > 0:
		a.due = time.Now().Add(a.spare)
		a.timer.Reset(a.spare)
		a.spare = 0
	default:
		a.rang = true
		go a.ring()
	}
}
