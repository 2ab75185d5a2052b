// Cluster measures playout-cluster against playout on this machine's cores, and the cost of a trivial shard. It writes
// results/cluster.md, and the estimate in docs/cluster.md. It reads /proc, so it needs Linux.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/playout/playout/internal/textio"
)

func main() {
	programs := flag.String("programs", ".", "the folder of playout and playout-cluster")
	length := flag.Duration("time", 80*time.Second, "how long the job should last")
	flag.Parse()
	if err := run(*programs, *length); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(programs string, length time.Duration) error {
	const manual = "docs/cluster.md"
	text, err := os.ReadFile(manual)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	f, err := measure(ctx, programs, length)
	if err != nil {
		return err
	}
	if err := textio.WriteBytes("results/cluster.md", []byte(f.report())); err != nil {
		return err
	}
	revised, err := withEstimate(string(text), f.Shard.estimate())
	if err != nil {
		return fmt.Errorf("%s: %w", manual, err)
	}
	return textio.WriteBytes(manual, []byte(revised))
}
