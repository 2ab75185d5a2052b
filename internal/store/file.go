package store

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/playout/playout/internal/textio"
)

// A key is the start of a SHA-256.
type key [16]byte

// A file is a row of records. Each is a marker, the size and the CRC-32C of its body in 4 bytes each (low byte first),
// and the body. The marker lets a reader find the next record after a damaged one. A body is one of:
//
//	'g', the table's key, the first deal and the number of deals as varints, and their outcomes
//	'n', a key, and a note in JSON, such as a bot's costs; the last one for a key holds
const (
	marker     = "\xb7P"
	headerSize = len(marker) + 8
	gamesKind  = 'g'
	noteKind   = 'n'
	// A body ends with the game that takes it past fullBody, and one game takes less than the rest.
	fullBody, maxBody = 256 << 10, 4 << 20
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// An extent is where the outcomes of a table's deals from first up to end lie in the file.
type extent struct {
	first, end uint64
	offset     int64
	size       int
}

type gameFile struct {
	file   *os.File
	tables map[key][]extent // each ascending in first and in end; not changed once the file is open
	notes  map[key]json.RawMessage

	writing sync.Mutex
	size    int64
	failure error
}

func openGameFile(name string, notes io.Writer) (*gameFile, error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, fmt.Errorf("cannot open the store: %w", err)
	}
	f := &gameFile{file: file}
	damaged, err := f.index(file)
	if err == nil {
		err = file.Truncate(f.size) // what follows the last whole record is a write that was cut short
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot read the store: %w", err), file.Close())
	}
	if damaged > 0 {
		fmt.Fprintf(notes, "warning: %s has %s of damage. Any games that were there are played again.\n",
			textio.Printable(name), textio.Counted(damaged, "byte"))
	}
	return f, nil
}

// index reads every record, and returns how many bytes between them belong to none.
func (f *gameFile) index(r io.Reader) (damaged int64, err error) {
	f.tables, f.notes = map[key][]extent{}, map[key]json.RawMessage{}
	reader := bufio.NewReaderSize(r, headerSize+maxBody)
	for at := int64(0); ; {
		body, err := peekRecord(reader)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, err
		}
		size := 1
		if body != nil && f.take(body, at+int64(headerSize)) {
			size = headerSize + len(body)
			damaged, f.size = damaged+at-f.size, at+int64(size)
		}
		_, _ = reader.Discard(size) // they have been peeked at
		at += int64(size)
	}
	for table, extents := range f.tables {
		f.tables[table] = withoutNested(extents)
	}
	return damaged, nil
}

// peekRecord returns the body of the record that comes next, or nil if what comes next is not a whole record.
func peekRecord(reader *bufio.Reader) ([]byte, error) {
	header, err := reader.Peek(headerSize)
	if err != nil || string(header[:len(marker)]) != marker {
		return nil, err
	}
	size, sum := binary.LittleEndian.Uint32(header[len(marker):]), binary.LittleEndian.Uint32(header[len(marker)+4:])
	if size > maxBody {
		return nil, nil
	}
	record, err := reader.Peek(headerSize + int(size))
	if errors.Is(err, io.EOF) || err == nil && crc32.Checksum(record[headerSize:], castagnoli) != sum {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return record[headerSize:], nil
}

func (f *gameFile) take(body []byte, offset int64) (ok bool) {
	if len(body) <= 1+len(key{}) {
		return false
	}
	of, rest := key(body[1:]), cursor{rest: body[1+len(key{}):]}
	if body[0] == noteKind {
		f.notes[of] = slices.Clone(rest.rest)
		return true
	}
	first, count := rest.uint(), rest.uint()
	if rest.bad || body[0] != gamesKind || first+count <= first {
		return false
	}
	f.tables[of] = append(f.tables[of], extent{first, first + count, offset + int64(len(body)-len(rest.rest)), len(rest.rest)})
	return true
}

// withoutNested sorts extents, and drops those that add no deal. A bot that is entered twice stores its tables twice.
func withoutNested(extents []extent) []extent {
	slices.SortStableFunc(extents, func(a, b extent) int { return cmp.Compare(a.first, b.first) })
	kept := extents[:1]
	for _, e := range extents[1:] {
		if e.end > kept[len(kept)-1].end {
			kept = append(kept, e)
		}
	}
	return kept
}

// newRecord starts a record in a buffer.
func newRecord(buffer []byte, kind byte, of key) []byte {
	return append(append(append(buffer[:0], marker+"sizecrc "...), kind), of[:]...)
}

// add writes a record at once, so that it outlives the process. After a failure it writes no more.
func (f *gameFile) add(record []byte) error {
	binary.LittleEndian.PutUint32(record[len(marker):], uint32(len(record)-headerSize))
	binary.LittleEndian.PutUint32(record[len(marker)+4:], crc32.Checksum(record[headerSize:], castagnoli))
	f.writing.Lock()
	defer f.writing.Unlock()
	if f.failure != nil {
		return f.failure
	}
	if _, err := f.file.WriteAt(record, f.size); err != nil {
		f.failure = fmt.Errorf("cannot add to the store: %w\nWhat it holds is whole, and the same command goes on from there", err)
	}
	f.size += int64(len(record))
	return f.failure
}
