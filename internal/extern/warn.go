package extern

import (
	"fmt"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// warnOfKey names a key that is ignored. Bots may add keys of their own, but this one may be misspelt or misplaced.
func (b *bot) warnOfKey(unknown error) {
	if _, warned := b.warnedKeys.LoadOrStore(unknown.Error(), true); !warned && b.Notes != nil {
		fmt.Fprint(b.Notes, textio.Printable(fmt.Sprintf("warning: bot %s answers with the %v, which is ignored\n", b.name, unknown)))
	}
}

// warn reports a fault that no game was charged with. Many turns together may outrun the limits on time, memory and output
// that each keeps alone, so those are no news.
func (b *bot) warn(fault sim.Fault) {
	if b.Notes == nil || fault.Kind == sim.FaultTimeout || fault.Kind == sim.FaultFlood || fault.Kind == sim.FaultMemory {
		return
	}
	b.warnOnce.Do(func() {
		fmt.Fprint(b.Notes, textio.Printable(fmt.Sprintf("warning: bot %s faulted (%s) with several games in flight. "+
			"Each was played again alone without that fault, so none is forfeited: %s\n", b.name, fault.Kind, fault.Detail)))
	})
}

// warnOfOutcome reports a failure that comes too late to forfeit its game.
func (b *bot) warnOfOutcome(detail string) {
	b.outcomeOnce.Do(func() {
		if b.Notes != nil {
			fmt.Fprint(b.Notes, textio.Printable(fmt.Sprintf("warning: bot %s failed as it was told an outcome, which stands: %s\n", b.name, detail)))
		}
	})
}
