package cmdkit

import (
	"encoding/json"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// UseColour reports whether output to a stream may be coloured. If so, it readies a Windows console for that.
func UseColour(stream io.Writer) bool {
	return IsTerminal(stream) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableEscapes(stream.(*os.File))
}

// PrintJSON writes a value as one line of JSON.
func PrintJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// ShowProgress keeps a bar with the rate and the time left on w, if that is a terminal, until stop is called. It polls
// done, so the work itself pays nothing. A total of 0 means that the end is not known.
func ShowProgress(w io.Writer, unit string, total uint64, done func() uint64) (stop func()) {
	if !IsTerminal(w) {
		return func() {}
	}
	most := int64(total)
	if total == 0 {
		most = -1
	}
	bar := progressbar.NewOptions64(most,
		progressbar.OptionSetWriter(w), progressbar.OptionShowCount(), progressbar.OptionShowIts(),
		progressbar.OptionSetItsString(unit), progressbar.OptionSetWidth(15), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetSpinnerChangeInterval(0))
	quit, gone := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(gone)
		ticks := time.Tick(200 * time.Millisecond)
		for {
			select {
			case <-ticks:
				_ = bar.Set64(int64(done()))
			case <-quit:
				_ = bar.Clear()
				return
			}
		}
	}()
	return func() {
		close(quit)
		<-gone
	}
}
