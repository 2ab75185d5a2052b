// Cluster measures playout-cluster against playout on this machine's cores, and the cost of a trivial shard. It writes
// results/cluster.md. It reads /proc, so it needs Linux.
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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	f, err := measure(ctx, programs, length)
	if err != nil {
		return err
	}
	return textio.WriteBytes("results/cluster.md", []byte(f.report()))
}
