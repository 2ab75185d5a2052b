package serve

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/playout/playout/sim"
)

var le = binary.LittleEndian

const (
	maskName   = "action_mask"
	cacheLine  = 64
	shortField = 16
)

// A Description is what a client must know of a batch. A buffer holds one array for each field of Status, Info and
// Observation, at the field's offset. Each array has a row for each of the learner's seats in each environment.
type Description struct {
	Game     string   `json:"game"`
	Rules    int      `json:"rules"`
	Envs     int      `json:"tables"`
	Learners []int    `json:"learners"`
	Rows     int      `json:"rows"`
	Pool     uint64   `json:"pool"`
	Endings  []string `json:"endings"`
	Draws    bool     `json:"draws"`
	Details  any      `json:"details,omitempty"`

	Numbered    bool        `json:"numbered"` // an action is one number
	Action      sim.Layout  `json:"action"`
	Size        int         `json:"size"` // of a buffer
	Status      []sim.Field `json:"status"`
	Info        []sim.Field `json:"info"`
	Observation []sim.Field `json:"observation"`
}

// A column is one array of a buffer.
type column struct {
	offset, size int // size is that of a row
	from         int // where the field lies in a worker's record
}

func (c column) rows(buffer []byte, first, count int) []byte {
	return buffer[c.offset+first*c.size:][: count*c.size : count*c.size]
}

func (c column) setBool(buffer []byte, row int, value bool) {
	if value {
		buffer[c.offset+row] = 1
	}
}

func (c column) setInt(buffer []byte, row, value int) {
	le.PutUint32(buffer[c.offset+4*row:], uint32(value))
}

func (c column) setFloat(buffer []byte, row int, value float64) {
	le.PutUint64(buffer[c.offset+8*row:], math.Float64bits(value))
}

// gather fills some rows from records that lie a stride apart, with shortField bytes after the last.
func (c column) gather(buffer []byte, first, count int, records []byte, stride int) {
	to, from := c.rows(buffer, first, count), c.from
	switch size := c.size; {
	case size == 1:
		for i := range to {
			to[i], from = records[from], from+stride
		}
	case size == 2:
		for ; len(to) >= 2; to, from = to[2:], from+stride {
			*(*[2]byte)(to) = [2]byte(records[from : from+2])
		}
	case size == 4:
		for ; len(to) >= 4; to, from = to[4:], from+stride {
			*(*[4]byte)(to) = [4]byte(records[from : from+4])
		}
	case size <= shortField && len(to) >= size+shortField:
		// One move of a fixed size is quicker than a call. What it writes past its row, the next row overwrites.
		for ; len(to) >= shortField; to, from = to[size:], from+stride {
			*(*[shortField]byte)(to) = [shortField]byte(records[from : from+shortField])
		}
		fallthrough
	default:
		for ; len(to) > 0; to, from = to[size:], from+stride {
			copy(to, records[from:from+size])
		}
	}
}

// A layout says where all lies in a buffer, and in a worker's record: the view's, then the mask, then whether the seat acts.
type layout struct {
	Description
	reward, terminated, truncated, over column
	score, won, length, ending, fault   column
	status, observed                    []column // observed holds those of Info and Observation
	maskAt, actingAt, recordSize        int
}

func (l *layout) add(list *[]sim.Field, f sim.Field) column {
	c := column{offset: l.Size, size: f.Len() * f.Type.Size(), from: f.Offset}
	f.Offset, l.Size = l.Size, l.Size+(l.Rows*c.size+cacheLine-1)/cacheLine*cacheLine
	if *list = append(*list, f); list == &l.Status {
		l.status = append(l.status, c)
	} else {
		l.observed = append(l.observed, c)
	}
	return c
}

// declared returns a field with its bounds, as it would lie at an offset.
func declared(f sim.Field, offset int) sim.Field {
	f = new(sim.Layout).Add(f)
	f.Offset = offset
	return f
}

func (l *layout) addStatus() {
	add := func(name string, kind sim.FieldType, doc string) column {
		return l.add(&l.Status, declared(sim.Field{Name: name, Type: kind, Doc: doc}, 0))
	}
	l.reward = add("reward", sim.Float64, "of this step")
	l.terminated = add("terminated", sim.Bool, "the game has been played out")
	l.truncated = add("truncated", sim.Bool, "a limit on its length has ended the episode")
	l.over = add("over", sim.Bool, "the game is over; if not, the fields that follow are 0")
	l.score = add("score", sim.Float64, "the seat's score")
	l.won = add("won", sim.Bool, "the seat has won")
	l.length = add("length", sim.Int32, "the game's length")
	l.ending = add("ending", sim.Int32, "an index into endings")
	l.fault = add("fault", sim.Bool, "a bot forfeited")
}

func (b *batch[O, A]) describe() error {
	engine, discrete := b.game.NewEngine(), b.view.Discrete
	_, paints := engine.(sim.Painter)
	b.layout.Description = Description{
		Game: b.game.Name, Rules: b.game.Rules, Envs: b.options.Envs, Learners: b.seats, Rows: b.options.Envs * len(b.seats),
		Pool: b.game.Pool, Endings: b.game.Endings, Draws: paints, Numbered: discrete != nil && !b.options.Fields, Action: b.view.Action,
	}
	b.maskAt, b.actingAt = b.view.Observation.Size, b.view.Observation.Size
	if b.Numbered {
		b.Action = sim.Layout{}
		b.Action.Add(sim.Field{Name: "number", Type: sim.Int32, Max: float64(discrete.Count - 1), Doc: discrete.Doc})
		b.Action.Fields[0].Min, b.Action.Fields[0].Max = 0, float64(discrete.Count-1) // even if that is 0
		if discrete.Mask != nil {
			b.actingAt += discrete.Count
		}
	}
	b.recordSize = (b.actingAt + 8) &^ 7
	b.addStatus()
	info := []sim.Field{declared(sim.Field{Name: "acting", Type: sim.Bool, Doc: "the seat's next action counts"}, b.actingAt)}
	if native, ok := engine.(Native); ok {
		info, b.Details = native.Describe()
	}
	for _, field := range info {
		b.add(&b.Info, field)
	}
	if b.actingAt > b.maskAt {
		if b.view.Observation.Field(maskName) != nil {
			return fmt.Errorf("the flat view of %s has a field %s, which is the name of the learner's mask: rename it", b.game.Name, maskName)
		}
		mask := sim.Field{Name: maskName, Type: sim.Bool, Shape: []int{discrete.Count}, Doc: "which actions are legal"}
		b.add(&b.Observation, declared(mask, b.maskAt))
	}
	for _, field := range b.view.Observation.Fields {
		b.add(&b.Observation, field)
	}
	return nil
}
