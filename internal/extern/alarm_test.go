package extern

import (
	"testing"
	"time"
)

func TestTheClockRunsWhileABotComputesOrSleeps(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		wall  time.Duration // between looks
		each  activity      // what is added in that time
		looks int           // until a limit of 160ms runs out
	}{
		"computes":                     {10 * ms, activity{cpu: 10 * ms}, 17},
		"computes on four cores":       {10 * ms, activity{cpu: 40 * ms}, 17},
		"gets a tenth of a core":       {10 * ms, activity{cpu: ms, queued: 9 * ms}, 161},
		"sleeps":                       {10 * ms, activity{stalled: true}, 16},
		"sleeps and queues by turns":   {10 * ms, activity{queued: 5 * ms, stalled: true}, 31},
		"sleeps while we are held up":  {time.Hour, activity{stalled: true}, 6},
		"neither computes nor is late": {10 * ms, activity{}, 6001},
	} {
		a := alarm{limit: 160 * ms, period: 10 * ms}
		now, at, looks := activity{stalled: c.each.stalled}, time.Now(), 1
		for ; !a.charge(now, at); looks++ {
			now.cpu, now.queued, at = now.cpu+c.each.cpu, now.queued+c.each.queued, at.Add(c.wall)
		}
		if looks != c.looks {
			t.Errorf("a bot that %s ran out at look %d, not %d", name, looks, c.looks)
		}
	}
}
