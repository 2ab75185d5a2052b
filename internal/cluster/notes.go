package cluster

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/playout/playout/internal/textio"
)

// Notes prints lines for the user from any goroutine, leaving out one that it has just printed. A nil Notes is silent.
type Notes struct {
	mutex  sync.Mutex
	out    io.Writer
	prefix string
	last   string
	at     time.Time
}

// NewNotes returns notes for a stream. On a terminal each takes the place of the progress bar, which is then redrawn.
func NewNotes(out io.Writer, terminal bool) *Notes {
	if terminal {
		return &Notes{out: out, prefix: "\r\x1b[K"}
	}
	return &Notes{out: out}
}

// Printf prints one note.
func (n *Notes) Printf(format string, args ...any) {
	if n == nil {
		return
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if line := textio.Printable(fmt.Sprintf(format, args...)); line != n.last || time.Since(n.at) > time.Minute {
		n.last, n.at = line, time.Now()
		fmt.Fprintln(n.out, n.prefix+line)
	}
}

// An sdkLogger passes on the SDK's reports of workflow tasks that went wrong, which would otherwise only show as a job
// that stands still, and of calls that were denied. The rest, such as lost connections and failed shards, have notes
// of our own.
type sdkLogger struct {
	client *Client
	notes  *Notes
}

func (sdkLogger) Debug(string, ...any) {}
func (sdkLogger) Info(string, ...any)  {}

func (l sdkLogger) Warn(message string, pairs ...any) { l.Error(message, pairs...) }

func (l sdkLogger) Error(message string, pairs ...any) {
	for _, value := range pairs {
		if err, ok := value.(error); ok && denied(err) {
			l.notes.Printf("%s", l.client.connectionNote(err))
			return
		}
	}
	if lower := strings.ToLower(message); !strings.Contains(lower, "workflow") && !strings.Contains(lower, "panic") {
		return
	}
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i] == "WorkflowID" || pairs[i] == "Error" {
			message += fmt.Sprintf(" %v=%v", pairs[i], pairs[i+1])
		}
	}
	l.notes.Printf("temporal: %s", message)
}
