package extern

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// A countReader takes what a bot says that it has counted. Counts that make no sense forfeit nothing: they get a warning.
type countReader struct {
	declared bool
	warn     func(text string) // may be nil
}

func (b *bot) countReader() countReader {
	return countReader{b.welcome.Counts, func(text string) {
		if _, warned := b.warnedKeys.LoadOrStore(text, true); !warned && b.Notes != nil {
			fmt.Fprint(b.Notes, textio.Printable(fmt.Sprintf("warning: bot %s %s\n", b.name, text)))
		}
	}}
}

const (
	notCounts  = `answers with counts that are ignored: write them as "counts":{"missed shot":1}`
	notColumns = `has a note without an id whose counts are ignored: give each name an array, with a number for each turn`
	undeclared = `counts things, but a log in CSV will have no column for them unless it says so: ` +
		`a command adds "counts":true to its answer to the greeting, and Python imports playout at the top of its file`
)

func (r *countReader) tell(text string) {
	if r.warn != nil {
		r.warn(text)
	}
}

// decode reports whether the text fits the value.
func (r *countReader) decode(text []byte, value any, otherwise string) bool {
	fits := json.Unmarshal(text, value) == nil
	switch {
	case !fits:
		r.tell(otherwise)
	case !r.declared:
		r.tell(undeclared)
		r.declared = true
	}
	return fits
}

// read returns the counts of one turn, or nil.
func (r *countReader) read(text json.RawMessage) (counts *sim.Counts) {
	if text == nil || !r.decode(text, &counts, notCounts) {
		return nil
	}
	return counts
}

func addCounts(counter *sim.Counter, counts *sim.Counts) {
	for name, amount := range counts.All() {
		counter.CountBy(name, amount)
	}
}

// addColumns takes the counts of all the turns of a message.
func addColumns[O, A any](r *countReader, text json.RawMessage, questions []sim.Question[O, A]) {
	var columns map[string][]float64
	if !r.decode(text, &columns, notColumns) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		if len(columns[name]) != len(questions) {
			r.tell(notColumns)
			continue
		}
		for i, amount := range columns[name] {
			questions[i].Counter.CountBy(name, amount)
		}
	}
}
