package extern

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// The sizes of the headers of the binary form, which docs/protocol.md lays out.
const (
	messageHeader = 16
	turnHeader    = 16
	replyHeader   = 8
)

// maxMessage bounds the games in flight where records are large, as a picture is.
const maxMessage = 4 << 20

var le = binary.LittleEndian

// layouts is what a bot is told of the records before its first turn.
type layouts struct {
	Observation sim.Layout `json:"observation"`
	Action      sim.Layout `json:"action"`
}

// A flatView is a game's view as one bot takes it.
type flatView[O, A any] struct {
	layouts
	encode func(obs *O, record []byte)
	decode func(obs *O, record []byte) (A, error)
	// If the last field is a list, its unused rows may be left out.
	list, count *sim.Field
}

func newFlatView[O, A any](game *sim.Game[O, A], w welcome) (*flatView[O, A], error) {
	if game.View == nil {
		return nil, fmt.Errorf("it needs the flat view, which %s does not declare", game.Name)
	}
	_, offersFull := game.NewEngine().(sim.FullViewer[O])
	view := game.View(w.FullView && offersFull) // NewArena refuses a bot that asks in vain
	v := &flatView[O, A]{
		layouts: layouts{view.Observation, view.Action}, encode: view.Encode,
		decode: func(_ *O, record []byte) (A, error) { return view.Decode(record) },
	}
	if w.Discrete {
		if view.Discrete == nil || view.Observation.Field(maskName) != nil {
			return nil, fmt.Errorf("it asks for discrete actions, which %s does not offer", game.Name)
		}
		v.numberActions(view)
	}
	if fields := v.Observation.Fields; w.Trim && len(fields) > 0 {
		v.list = &fields[len(fields)-1]
		v.count = v.Observation.Field(v.list.Count)
	}
	return v, nil
}

const maskName = "action_mask"

// numberActions puts the mask of the legal numbers before the observation's fields, and makes an action one number.
func (v *flatView[O, A]) numberActions(view *sim.View[O, A]) {
	discrete, shift := view.Discrete, roundUp(view.Discrete.Count)
	if v.layouts = (layouts{}); discrete.Mask == nil {
		shift = 0
	} else {
		v.Observation.Add(sim.Field{Name: maskName, Type: sim.Bool, Shape: []int{discrete.Count}, Doc: "which actions are legal"})
		v.encode = func(obs *O, record []byte) {
			discrete.Mask(obs, record[:discrete.Count])
			clear(record[discrete.Count:shift])
			view.Encode(obs, record[shift:])
		}
	}
	for _, field := range view.Observation.Fields {
		field.Offset += shift
		v.Observation.Fields = append(v.Observation.Fields, field)
	}
	v.Observation.Size = shift + view.Observation.Size
	v.Action.Add(sim.Field{Name: "number", Type: sim.Int32, Max: float64(discrete.Count - 1), Doc: discrete.Doc})
	v.decode = func(obs *O, record []byte) (action A, err error) {
		number := int(int32(le.Uint32(record)))
		if number < 0 || number >= discrete.Count {
			return action, fmt.Errorf("number is %d: it must be from 0 to %d", number, discrete.Count-1)
		}
		return discrete.Action(obs, number), nil
	}
}

// roundUp keeps every record aligned.
func roundUp(size int) int { return (size + 7) &^ 7 }

// A flatCodec writes one agent's questions as records, and reads the records that answer them.
type flatCodec[O, A any] struct {
	*flatView[O, A]
	games  []flatGame // by slot
	reply  []byte
	counts countReader
}

type flatGame struct {
	turn uint32
	seed uint64
}

func appendMessageHeader(message []byte, turns, stride, seat, requestSize int) []byte {
	for _, number := range [...]int{turns, stride, seat, requestSize} {
		message = le.AppendUint32(message, uint32(number))
	}
	return message
}

// compose overwrites a message.
func (c *flatCodec[O, A]) compose(message []byte, questions []sim.Question[O, A]) []byte {
	size := c.Observation.Size
	whole := turnHeader + roundUp(size)
	message = slices.Grow(message[:0], messageHeader+len(questions)*whole)
	rows := message[messageHeader : messageHeader+len(questions)*whole]
	// Each row is written whole, over the unused end of the one before.
	stride, longest := whole, -1.0
	for i := range questions {
		question, row := &questions[i], rows[i*stride:][:whole]
		for question.Slot >= len(c.games) {
			c.games = append(c.games, flatGame{})
		}
		game := &c.games[question.Slot]
		if game.turn++; question.First {
			*game = flatGame{seed: publicSeed(question.Seed)}
		}
		le.PutUint64(row[whole-8:], 0) // for the padding
		le.PutUint64(row, uint64(question.Slot)|uint64(game.turn)<<32)
		le.PutUint64(row[8:], game.seed)
		c.encode(question.Observation, row[turnHeader:][:size])
		if c.count != nil && c.count.Get(row[turnHeader:], 0) > longest {
			longest = c.count.Get(row[turnHeader:], 0)
			stride = spread(rows, i, stride, min(turnHeader+c.trimmedSize(int(longest)), whole))
		}
	}
	return appendMessageHeader(message, len(questions), stride, questions[0].Seat, 0)[:messageHeader+len(questions)*stride]
}

// trimmedSize is that of a record which is cut off after some rows of its last list.
func (v *flatView[O, A]) trimmedSize(rows int) int {
	return roundUp(v.list.Offset + rows*v.list.Len()/v.list.Shape[0]*v.list.Type.Size())
}

// spread gives the rows up to the last, which alone is whole, a new stride, and returns that.
func spread(rows []byte, last, stride, wider int) int {
	for i, size := last, wider; i > 0 && wider > stride; i, size = i-1, stride {
		copy(rows[i*wider:], rows[i*stride:][:size])
		clear(rows[(i-1)*wider+stride : i*wider])
	}
	return wider
}

// receive takes the reply to so many turns from a process, without its header.
func (c *flatCodec[O, A]) receive(p *process, turns int) ([]byte, error) {
	header, err := p.lines.Peek(replyHeader)
	if err != nil {
		return nil, err
	}
	notes := le.Uint32(header[4:])
	if le.Uint32(header) != uint32(turns) || notes > maxLine {
		start, _ := p.lines.Peek(min(p.lines.Buffered(), 80))
		p.recordFault(sim.FaultGarbage, fmt.Sprintf("its answer to %s starts with %s, not with that count and the size of its notes; %s",
			textio.Counted(turns, "turn"), textio.Quote(string(start)), printHint))
		return nil, nil
	}
	_, _ = p.lines.Discard(replyHeader)
	size := turns*c.Action.Size + int(notes)
	c.reply = slices.Grow(c.reply[:0], size)[:size]
	_, err = io.ReadFull(p.lines, c.reply)
	return c.reply, err
}

// A note in a reply forfeits one game or, without an id, one that the bot cannot name. Or it holds counts.
type note struct {
	ID      *int            `json:"id"`
	Error   string          `json:"error"`
	Garbage string          `json:"garbage"`
	Counts  json.RawMessage `json:"counts"`
}

func (n note) fault() *sim.Fault {
	if n.Error != "" {
		return &sim.Fault{Kind: sim.FaultException, Detail: clip(n.Error)}
	}
	return garbage("%s", clip(n.Garbage))
}

// read sets the action or the fault of each question. After a fault that it returns, the bot may still be in step.
func (c *flatCodec[O, A]) read(reply []byte, questions []sim.Question[O, A]) (fault *sim.Fault, inStep bool) {
	size := c.Action.Size
	for i := range questions {
		question := &questions[i]
		var err error
		if question.Action, err = c.decode(question.Observation, reply[i*size:][:size]); err != nil {
			question.Fault = garbage("in its action, %v", err)
		}
	}
	text := reply[len(questions)*size:]
	if len(text) == 0 {
		return nil, true
	}
	var notes []note
	if json.Unmarshal(text, &notes) != nil {
		return garbage(`its notes are %s instead of [{"id":...,"error":...}]`, textio.Quote(string(text))), false
	}
	places := make(map[int]int, len(questions))
	for i := range questions {
		places[questions[i].Slot] = i
	}
	for _, n := range notes {
		forfeits := n.Counts == nil || n.Error != "" || n.Garbage != ""
		if n.ID == nil {
			if n.Counts != nil {
				addColumns(&c.counts, n.Counts, questions)
			}
			if forfeits {
				return n.fault(), true
			}
			continue
		}
		at, asked := places[*n.ID]
		if !asked {
			return garbage("it has a note for the id %d, which was not asked", *n.ID), false
		}
		if addCounts(questions[at].Counter, c.counts.read(n.Counts)); forfeits {
			questions[at].Fault = n.fault()
		}
	}
	return nil, true
}
