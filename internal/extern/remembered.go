package extern

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/playout/playout/internal/botref"
)

// A Memory keeps values from one command to the next, each under a description of all that it depends on.
type Memory interface {
	Recall(about, value any) (found bool)
	Remember(about, value any)
}

type memoryKey struct{}

// WithMemory returns a context under which Open does not start a bot whose welcome it remembers. If all of that bot's
// games are stored too, it is never started.
func WithMemory(ctx context.Context, memory Memory) context.Context {
	return context.WithValue(ctx, memoryKey{}, memory)
}

// probeUnlessRemembered remembers only the welcome of a file that needs no other, since its hash then covers all.
func (b *bot) probeUnlessRemembered(ctx context.Context) error {
	memory, _ := ctx.Value(memoryKey{}).(Memory)
	if memory == nil || b.launcher.isCommand() {
		return b.probe(ctx)
	}
	l := b.launcher
	about := []any{b.greeting, l.hash, l.path, l.preamble, mentionedNeighbours(l.ref)}
	if known := (welcome{}); memory.Recall(about, &known) {
		b.welcome = known
		return nil
	}
	err := b.probe(ctx)
	if err == nil && len(b.welcome.DataFiles) == 0 {
		memory.Remember(about, b.welcome)
	}
	return err
}

// mentionedNeighbours returns the files beside a bot whose names are in its text. It may import one that was not there before.
func mentionedNeighbours(ref botref.Ref) (names []string) {
	source, _ := os.ReadFile(ref.Name)                     // it has been hashed
	text := strings.ReplaceAll(string(source), "\x00", "") // or UTF-16 would hide every name
	items, _ := os.ReadDir(filepath.Dir(ref.Name))
	for _, item := range items {
		if stem, _, _ := strings.Cut(item.Name(), "."); stem != "" && strings.Contains(text, stem) {
			names = append(names, item.Name())
		}
	}
	return names
}
