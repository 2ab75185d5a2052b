package maze

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
)

// MaxRecordBytes is the most text that one record, or one line, may take.
const MaxRecordBytes = 16 << 20

var errLongRecord = fmt.Errorf("the record is larger than the limit of %d MB", MaxRecordBytes>>20)

// A RecordError is a fault in one record. The Reader can go on to the next.
type RecordError struct {
	Line int
	Err  error
}

func (e *RecordError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// Unwrap returns the cause.
func (e *RecordError) Unwrap() error { return e.Err }

// A Reader streams mazes from UTF-8 text: JSON lines, JSON, Python literals, plain text or CSV. It returns a record
// on one line without waiting for the next line, so it suits a pipe.
type Reader struct {
	in       *bufio.Reader
	line     int  // of the next byte
	lineMode bool // the file is JSON lines, so that a broken record ends with its line
	inList   bool // between the brackets of a list of records
	text     []byte
	tabs     []byte // the tabs before a record, with their line ends: in a table they are empty cells
	parser   recordParser
	plain    plainText
	// skip passes over more of a record that is too long. It waits for the next call, since the record may have no end.
	skip func() error
}

// NewReader returns a Reader of r.
func NewReader(r io.Reader) *Reader {
	size := 64 << 10
	if whole, ok := r.(*bytes.Reader); ok {
		size = min(size, whole.Len())
	}
	return &Reader{in: bufio.NewReaderSize(&lineFeeds{source: r}, size), line: 1}
}

// Parse reads text that holds one maze, in any notation that a Reader takes.
func Parse(text []byte) (Grid, error) {
	reader := NewReader(bytes.NewReader(text))
	record, err := reader.Next()
	if bad, ok := errors.AsType[*RecordError](err); ok {
		return Grid{}, bad.Err
	} else if errors.Is(err, io.EOF) {
		return Grid{}, errors.New("the text holds no maze")
	} else if err != nil {
		return Grid{}, err
	}
	g := record.Maze.Clone()
	if _, err := reader.Next(); !errors.Is(err, io.EOF) {
		return Grid{}, fmt.Errorf("more text follows the maze, at line %d", reader.parser.Line)
	}
	return g, nil
}

// Next returns the next record. Its error is io.EOF at the end, a *RecordError for a bad record, or that of the input.
func (r *Reader) Next() (*Record, error) {
	for skip := r.skip; skip != nil; skip = r.skip {
		r.skip = nil
		if failure, ok := errors.AsType[inputError](skip()); ok {
			return nil, failure.error
		}
	}
	for {
		first, err := byte(0), error(nil)
		if len(r.plain.ahead) == 0 {
			first, err = r.skipSpace()
		}
		if errors.Is(err, io.EOF) && r.inList {
			r.inList = false
			return nil, &RecordError{r.line, errors.New("the list of records is cut off")}
		} else if err != nil {
			return nil, err
		}
		r.parser.Line, r.text = r.line, r.text[:0]
		found := true
		switch {
		case len(r.plain.ahead) > 0:
			found, err = r.readPlain()
		case r.inList && (first == ',' || first == ']'):
			_, _ = r.in.Discard(1)
			r.inList, found = first == ',', false
		case r.inList && (first == '{' || first == '['):
			err = r.readLiteral()
		case r.inList:
			err = cmp.Or(r.readLine(), errors.New("the list holds something that is neither a record nor a maze"))
		case isOpener(first) && !r.lineMode:
			if found = !r.enterList(); found {
				err = r.readLiteral()
			}
		default:
			found, err = r.readFromLine()
		}
		if failure, ok := errors.AsType[inputError](err); ok {
			return nil, failure.error
		} else if err != nil {
			return nil, &RecordError{r.parser.Line, err}
		} else if found {
			return &r.parser.Record, nil
		}
	}
}

// An inputError marks a failure of the input itself, after which nothing more can be read.
type inputError struct{ error }

// skipSpace returns the next byte that is not white space, and leaves it unread.
func (r *Reader) skipSpace() (byte, error) {
	for r.tabs = r.tabs[:0]; ; {
		b, err := r.in.ReadByte()
		if (b == '\t' || b == '\n' && len(r.tabs) > 0) && len(r.tabs) < 2*MaxSide*MaxSide {
			r.tabs = append(r.tabs, b)
		}
		switch {
		case err != nil:
			return 0, err
		case b == '\n':
			r.line++
		case b != ' ' && b != '\t':
			return b, r.in.UnreadByte()
		}
	}
}

// enterList tells a list of records or grids from a grid, by the brackets that it opens with.
func (r *Reader) enterList() bool {
	opened := 0
	for n := 1; ; n++ {
		head, err := r.in.Peek(n)
		if err != nil {
			return false
		}
		switch b := head[n-1]; {
		case b == '{' && opened == 1, b == '[' && opened == 2:
			_, _ = r.in.Discard(1)
			r.inList = true
			return true
		case b == '[':
			opened++
		case b != ' ' && b != '\t' && b != '\n':
			return false
		}
	}
}

// readLine appends the rest of the line to r.text.
func (r *Reader) readLine() error {
	for {
		part, err := r.in.ReadSlice('\n')
		tooLong := len(r.text)+len(part) > MaxRecordBytes
		if !tooLong {
			r.text = append(r.text, part...)
		}
		if goesOn := errors.Is(err, bufio.ErrBufferFull); goesOn && tooLong {
			r.text, r.skip = r.text[:0], r.readLine
			return errLongRecord
		} else if goesOn {
			continue
		}
		r.line++
		if err != nil && !errors.Is(err, io.EOF) {
			return inputError{err}
		} else if tooLong {
			return errLongRecord
		}
		return nil
	}
}

var assignment = regexp.MustCompile(`^[\pL_][\w\pL :\[\]]{0,80}=\s*`)

// readFromLine reads what starts on the next line. It finds nothing in a comment or a code fence.
func (r *Reader) readFromLine() (found bool, err error) {
	if err := r.readLine(); err != nil {
		return false, err
	}
	if r.parser.Line == 1 {
		if err := checkIsText(r.text); err != nil {
			return false, inputError{err}
		}
	}
	line := bytes.TrimSpace(bytes.TrimPrefix(r.text, []byte("\ufeff"))) // joined files keep their marks
	if len(line) == 0 || isRemark(line) {
		return false, nil
	}
	if line[0] != '{' && line[0] != '[' {
		name := assignment.Find(line)
		if r.lineMode || len(name) == 0 || len(name) == len(line) {
			return r.startPlain()
		}
		line = line[len(name):]
	}
	err = r.parser.parse(line)
	if last := line[len(line)-1]; err == nil || r.lineMode || last != ',' && last != '[' && last != '{' && line[0] == '{' {
		r.lineMode = r.lineMode || line[0] == '{' && err == nil
		return true, err
	}
	r.text = append(append(r.text[:0], line...), '\n')
	return true, r.readLiteral()
}

// checkIsText names the binary formats in which records are often kept, by their first bytes.
func checkIsText(head []byte) error {
	for _, format := range [...]struct{ start, advice string }{
		{"\x1f\x8b", "compressed with gzip: unpack it with gunzip, or pipe it in from zcat"},
		{"PAR1\x15", "Parquet, not text: export it as JSON lines"},
		{"PK\x03\x04", "a zip archive or a workbook, not text: unpack it, or save it as CSV"},
	} {
		if bytes.HasPrefix(head, []byte(format.start)) {
			return errors.New("it is " + format.advice)
		}
	}
	return nil
}

func isRemark(line []byte) bool {
	return line[0] == '#' || bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("```")) ||
		bytes.HasPrefix(line, []byte("sep=")) || isRule(line)
}

// readLiteral reads on from r.text until every bracket is closed, and parses that.
func (r *Reader) readLiteral() error {
	var open brackets
	for _, b := range r.text {
		open.pass(b)
	}
	if err := r.readToClose(open); err != nil {
		return err
	}
	return r.parser.parse(r.text)
}

func (r *Reader) readToClose(open brackets) error {
	for open.depth > 0 || len(r.text) == 0 {
		if n := len(r.text); n >= MaxRecordBytes {
			rest := open // so that open itself stays off the heap
			r.text, r.skip = append(r.text[:1], r.text[n-1]), func() error { return r.readToClose(rest) }
			return errLongRecord
		}
		if len(r.text) > 0 && r.text[len(r.text)-1] == '\n' && !r.inList && r.startsRecord() {
			break
		}
		b, err := r.in.ReadByte()
		if errors.Is(err, io.EOF) {
			r.inList = false
			break
		} else if err != nil {
			return inputError{err}
		}
		if b == '\n' {
			r.line++
		}
		r.text = append(r.text, b)
		open.pass(b)
	}
	return nil
}

// startsRecord tells whether the line ahead starts a new record, so that a broken one does not swallow it.
func (r *Reader) startsRecord() bool {
	head, _ := r.in.Peek(2)
	return string(head) == `{"` || string(head) == "[[" && r.text[0] != '{'
}

// brackets follows the nesting of a literal one byte at a time.
type brackets struct {
	depth   int
	until   byte // the quote, or for a comment the line feed, that is awaited
	escaped bool
}

func (n *brackets) pass(b byte) {
	switch {
	case b == '\n':
		n.until, n.escaped = 0, false
	case n.escaped:
		n.escaped = false
	case n.until != 0:
		if n.escaped = b == '\\'; b == n.until {
			n.until = 0
		}
	case isQuote(b):
		n.until = b
	case b == '#' || b == '/':
		n.until = '\n'
	case isOpener(b) || b == '{':
		n.depth++
	case isCloser(b) || b == '}':
		n.depth--
	}
}

// lineFeeds turns the line endings CRLF and CR into LF.
type lineFeeds struct {
	source  io.Reader
	afterCR bool
}

func (l *lineFeeds) Read(p []byte) (int, error) {
	n, err := l.source.Read(p)
	if !l.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	out := p[:0]
	for _, b := range p[:n] {
		if b == '\r' {
			out = append(out, '\n')
		} else if b != '\n' || !l.afterCR {
			out = append(out, b)
		}
		l.afterCR = b == '\r'
	}
	return len(out), err
}
