package job

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// maxHeldRows is about how many rows wait in memory to be put in order.
const maxHeldRows = 1 << 16

// A Log streams a row for each game, in order of deal and seating whatever the number of workers.
type Log struct {
	// Counts, if it is set before Start, ends each row with the seats' counts.
	Counts bool

	seats   int
	out     *bufio.Writer
	name    string
	isJSON  bool
	columns []string

	joining sync.Mutex
	players []*loggedPlayer
	order   []heldRow
}

var (
	gameColumns = []string{"variant", "game", "length", "ending"}
	seatColumns = []string{"bot", "score", "won", "role", "fate", "fault"}
)

// NewLog returns a log of CSV or of JSON lines, with columns for the given number of seats. Its name is for messages.
func NewLog(w io.Writer, name string, isJSON bool, seats int) *Log {
	l := &Log{out: bufio.NewWriterSize(w, 256<<10), name: name, isJSON: isJSON, seats: seats, columns: slices.Clone(gameColumns)}
	for seat := range seats {
		for _, column := range seatColumns {
			l.columns = append(l.columns, fmt.Sprint(column, "_", seat))
		}
	}
	return l
}

// Start writes what comes before the first row of a new file.
func (l *Log) Start() error {
	if !l.isJSON {
		header := strings.Join(l.columns, ",")
		for seat := 0; l.Counts && seat < l.seats; seat++ {
			header += fmt.Sprint(",counts_", seat)
		}
		_, _ = l.out.WriteString(header + "\n")
	}
	return l.flush()
}

// flush also reports the error of any earlier write, which the buffer remembers.
func (l *Log) flush() error {
	if err := l.out.Flush(); err != nil {
		return fmt.Errorf("cannot add to the log %s: %w", l.name, err)
	}
	return nil
}

// drain writes the rows that the players hold. The workers must be at rest.
func (l *Log) drain() error {
	l.order = l.order[:0]
	for _, player := range l.players {
		l.order = append(l.order, player.rows...)
	}
	// One worker plays all the games of a deal, in order of seating.
	slices.SortFunc(l.order, func(a, b heldRow) int { return cmp.Or(cmp.Compare(a.game, b.game), a.from-b.from) })
	for _, row := range l.order {
		_, _ = l.out.Write(row.player.text[row.from:row.to])
	}
	for _, player := range l.players {
		player.text, player.rows = player.text[:0], player.rows[:0]
	}
	return l.flush()
}

// watch returns the work's arena, with players that hold a row for each game that they play.
func (l *Log) watch(w *Work) sim.Arena {
	l.players = nil
	info := w.Arena.Info()
	variant := info.Variant
	if w.Job.Sweep != nil {
		variant += ", " + w.Job.Sweep.String()
	}
	f := &rowFormat{
		info: info, empty: l.cell(""), variant: l.cell(variant), log: l, end: "\n",
		endings: l.cells(info.Endings), roles: l.cells(info.Roles), fates: l.cells(info.Fates),
	}
	for _, member := range w.Arena.Roster() {
		f.bots = append(f.bots, l.cell(member.Name))
	}
	for i, column := range l.columns {
		switch {
		case l.isJSON && i == 0:
			f.leads, f.end = append(f.leads, `{"`+column+`":`), "}\n"
		case l.isJSON:
			f.leads = append(f.leads, `,"`+column+`":`)
		default:
			f.leads = append(f.leads, ","[:min(i, 1)])
		}
	}
	return loggedArena{w.Arena, l, f}
}

func (l *Log) cell(text string) string {
	switch {
	case !l.isJSON:
		return textio.CSVText(text)
	case text == "":
		return "null"
	}
	quoted, _ := json.Marshal(text) // a string always has JSON
	return string(quoted)
}

// cells has an empty cell for a game that names nothing.
func (l *Log) cells(names []string) []string {
	cells := []string{l.cell("")}
	for i, name := range names {
		cells = append(cells[:i], l.cell(name))
	}
	return cells
}

// A rowFormat holds the parts of a row, ready to be copied.
type rowFormat struct {
	info                        *sim.Info
	leads                       []string // what comes before each cell
	end, empty, variant         string
	endings, roles, fates, bots []string
	log                         *Log
}

func (f *rowFormat) append(row []byte, game uint64, seating []int, out *sim.Outcome) []byte {
	leads := f.leads
	next := func() []byte {
		row, leads = append(row, leads[0]...), leads[1:]
		return row
	}
	row = append(next(), f.variant...)
	row = strconv.AppendUint(next(), game, 10)
	row = strconv.AppendInt(next(), int64(out.Length), 10)
	row = append(next(), f.endings[out.Ending]...)
	for i, seat := range out.Seats {
		fault := f.empty
		if seat.Fault != nil {
			fault = f.log.cell(seat.Fault.Kind)
		}
		row = append(next(), f.bots[seating[i]]...)
		row = strconv.AppendFloat(next(), f.info.Points(seat.Score), 'f', -1, 64)
		if f.info.Unit > 1 && seat.Score%f.info.Unit == 0 {
			row = append(row, ".0"...) // or readers that guess a type from the first rows would round later ones
		}
		row = strconv.AppendBool(next(), seat.Won)
		row = append(next(), f.roles[seat.Role]...)
		row = append(next(), f.fates[seat.Fate]...)
		row = append(next(), fault...)
	}
	for len(leads) > 0 {
		row = append(next(), f.empty...)
	}
	return append(f.log.appendCounts(row, out), f.end...)
}

type loggedArena struct {
	sim.Arena
	log    *Log
	format *rowFormat
}

func (a loggedArena) NewPlayer() (sim.Player, error) {
	inner, err := a.Arena.NewPlayer()
	if err != nil {
		return nil, err
	}
	player := &loggedPlayer{Player: inner, format: a.format}
	a.log.joining.Lock()
	defer a.log.joining.Unlock()
	a.log.players = append(a.log.players, player)
	return player, nil
}

type loggedPlayer struct {
	sim.Player
	format *rowFormat
	text   []byte
	rows   []heldRow
}

type heldRow struct {
	player   *loggedPlayer
	game     uint64
	from, to int // in the player's text
}

func (p *loggedPlayer) Grain() uint64 { return sim.GrainOf(p.Player) }

func (p *loggedPlayer) Play(ctx context.Context, seed, first uint64, seating []int, out []sim.Outcome) error {
	if err := p.Player.Play(ctx, seed, first, seating, out); err != nil {
		return err
	}
	for i := range out {
		game, from := first+uint64(i), len(p.text)
		p.text = p.format.append(p.text, game, seating, &out[i])
		p.rows = append(p.rows, heldRow{p, game, from, len(p.text)})
	}
	return nil
}
