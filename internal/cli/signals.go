package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// repeatTime is how long further signals count as part of the first. GNU timeout sends each one twice: to the process
// and to its group.
const repeatTime = time.Second

// interruptible returns a context that ends at any signal after which no bot may be left running. A later signal ends
// the process at once. Nothing else in Playout handles signals.
func interruptible() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() { time.AfterFunc(repeatTime, stop) })
	return ctx
}
