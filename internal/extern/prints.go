package extern

import (
	"bytes"
	"os"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	maxPrinted  = 1 << 20 // what a bot may print during one message
	keptPrinted = 32 << 10
)

// marker is written behind what a bot has printed. Once it comes out of the pipe, so has all of that.
const marker = "\x00playout:caught-up\x00"

// A printLog drains a process's standard error, and keeps the end of it.
type printLog struct {
	reader, writer *os.File
	caughtUp, done chan struct{}
	count          atomic.Int64 // bytes since the last take

	mutex sync.Mutex
	tail  []byte
}

func newPrintLog(reader, writer *os.File) *printLog {
	return &printLog{reader: reader, writer: writer, caughtUp: make(chan struct{}, 1), done: make(chan struct{})}
}

// drain runs until close, and calls flooded while there is too much.
func (l *printLog) drain(flooded func()) {
	defer close(l.done)
	chunk := make([]byte, 64<<10)
	for {
		n, err := l.reader.Read(chunk)
		if err != nil {
			return
		}
		marked := l.add(chunk[:n])
		if l.count.Load() > maxPrinted {
			flooded()
		}
		if marked {
			select {
			case l.caughtUp <- struct{}{}:
			default:
			}
		}
	}
}

func (l *printLog) add(chunk []byte) (marked bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	before, from := len(l.tail), max(len(l.tail)-len(marker), 0)
	l.tail = append(l.tail, chunk...)
	if at := bytes.Index(l.tail[from:], []byte(marker)); at >= 0 {
		l.tail, marked = append(l.tail[:from+at], l.tail[from+at+len(marker):]...), true
	}
	l.count.Add(int64(len(l.tail) - before))
	if len(l.tail) > 2*keptPrinted {
		l.tail = append(l.tail[:0], l.tail[len(l.tail)-keptPrinted:]...)
	}
	return marked
}

// take returns the end of what was printed since it was last called.
func (l *printLog) take() string {
	if _, err := l.writer.WriteString(marker); err == nil {
		select {
		case <-l.caughtUp:
		case <-l.done:
		}
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	text := string(l.tail[max(len(l.tail)-keptPrinted, 0):])
	if l.count.Swap(0) > int64(len(text)) {
		text = "..." + text
	}
	l.tail = l.tail[:0]
	return strings.ToValidUTF8(text, "\uFFFD")
}

func (l *printLog) close() {
	_, _ = l.writer.Close(), l.reader.Close()
	<-l.done
}

// lastLines shortens what a bot printed for a message.
func lastLines(text string) string {
	const maxLines, maxBytes = 20, 2000
	text = strings.TrimRight(text, "\r\n")
	lines := strings.Split(text[max(len(text)-maxBytes, 0):], "\n")
	kept := strings.Join(lines[max(len(lines)-maxLines, 0):], "\n")
	if len(kept) < len(text) {
		return "..." + strings.ToValidUTF8(kept, "")
	}
	return kept
}
