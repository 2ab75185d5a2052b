package extern

import (
	"testing"
	"time"
)

func TestAnAlarmForgivesOneSuspension(t *testing.T) {
	for suspensions, want := range []bool{false, false, true} {
		a := newAlarm(func() {})
		a.set(time.Hour)
		for range suspensions {
			a.due = time.Now().Add(-time.Minute)
			a.check()
		}
		if rang := a.stop(); rang != want {
			t.Errorf("after %d suspensions, rang is %v", suspensions, rang)
		}
	}
}
