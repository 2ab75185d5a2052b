// Package gym serves a batch of Doom environments over a pair of pipes, for the Python package in python/.
//
// docs/doom-learning.md describes the protocol: one line of JSON, then a binary reply to each binary request.
package gym

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/doom"
)

// Protocol is the version of the messages.
const Protocol = 1

// The limits of a server.
const (
	MaxEnvs      = 65_536
	maxBatchSize = 1 << 30
	maxStateSize = 1 << 20
)

// A request starts with one of these bytes.
const (
	requestStep  = 'S' // a command byte for each environment
	requestSeed  = 'R' // an environment, a seed and a game number: the game that its next commandReset starts
	requestSave  = 'G' // an environment
	requestLoad  = 'P' // an environment, a length and that many bytes
	requestFrame = 'F' // an environment, a width and a height
)

// A command below these two is a set of buttons.
const (
	commandReset = 0x80 // start the next game
	commandStay  = 0x81 // only observe
)

const (
	headerSize    = 8 // a status and a length
	statusRefused = 1
)

var order = binary.LittleEndian

type greeting struct {
	Protocol int           `json:"protocol"`
	Rules    int           `json:"rules"`
	Envs     int           `json:"envs"`
	Settings doom.Settings `json:"settings"`
	Buttons  []int         `json:"button_bits"` // of the available buttons, in order
	Kinds    []string      `json:"kinds"`
	Endings  []string      `json:"endings"`
	Fields   []field       `json:"fields"`
}

type slot struct {
	env            *doom.Env
	seed, nextGame uint64
}

// A Server holds a batch of environments.
type Server struct {
	settings doom.Settings
	slots    []slot
	fields   []field
	rowSizes []int
	commands []byte
	batch    []byte // a whole reply, with its header
	obs      doom.Observation
	frame    doom.Frame
}

// NewServer prepares some environments. Until it is seeded, environment i plays the games of seed i.
func NewServer(settings doom.Settings, envs int) (*Server, error) {
	first, err := doom.New(settings)
	if err != nil {
		return nil, err
	}
	if envs < 1 || envs > MaxEnvs {
		return nil, fmt.Errorf("the number of environments is %d: it must be from 1 to %d", envs, MaxEnvs)
	}
	s := &Server{settings: settings, fields: fieldsOf(&settings), commands: make([]byte, envs)}
	size := 0
	for _, f := range s.fields {
		s.rowSizes = append(s.rowSizes, f.rowSize())
		size += envs * f.rowSize()
	}
	if size > maxBatchSize {
		return nil, fmt.Errorf("one step would send %s bytes, and the limit is %s: use fewer environments or smaller frames",
			textio.Grouped(uint64(size)), textio.Grouped(maxBatchSize))
	}
	s.batch = make([]byte, headerSize+size)
	order.PutUint32(s.batch[4:], uint32(size))
	for i := range envs {
		s.slots = append(s.slots, slot{env: first.Copy(), seed: uint64(i)})
	}
	return s, nil
}

// Serve answers requests until the input ends.
func (s *Server) Serve(in io.Reader, out io.Writer) error {
	hello := greeting{
		Protocol: Protocol, Rules: doom.RulesVersion, Envs: len(s.slots), Settings: s.settings,
		Kinds: doom.KindNames(), Fields: s.fields,
	}
	for _, button := range s.settings.Buttons {
		hello.Buttons = append(hello.Buttons, int(button))
	}
	for ending := range doom.Truncated + 1 {
		hello.Endings = append(hello.Endings, ending.String())
	}
	if err := json.NewEncoder(out).Encode(hello); err != nil {
		return err
	}
	requests := bufio.NewReaderSize(in, MaxEnvs+1)
	for {
		kind, err := requests.ReadByte()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		reply, err := s.answer(kind, requests)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return fmt.Errorf("the input ends within a request of kind %q", kind)
		} else if err != nil {
			return err
		}
		if len(reply) > 0 {
			if _, err := out.Write(reply); err != nil {
				return err
			}
		}
	}
}

// answer returns an error only for a request that breaks the protocol.
func (s *Server) answer(kind byte, in io.Reader) ([]byte, error) {
	switch kind {
	case requestStep:
		if _, err := io.ReadFull(in, s.commands); err != nil {
			return nil, err
		}
		return s.batch, s.step()
	case requestSeed, requestSave, requestLoad, requestFrame:
	default:
		return nil, fmt.Errorf("unknown request %q: this command is for the Python package, and speaks binary", kind)
	}
	var index uint32
	if err := binary.Read(in, order, &index); err != nil {
		return nil, err
	}
	if index >= uint32(len(s.slots)) {
		return nil, fmt.Errorf("there is no environment %d: they are numbered from 0 to %d", index, len(s.slots)-1)
	}
	slot := &s.slots[index]
	switch kind {
	case requestSeed:
		return nil, errors.Join(binary.Read(in, order, &slot.seed), binary.Read(in, order, &slot.nextGame))
	case requestSave:
		return reply(slot.env.MarshalBinary()), nil
	case requestLoad:
		return load(slot.env, in)
	}
	var size [2]uint32
	if err := binary.Read(in, order, &size); err != nil {
		return nil, err
	}
	if min(size[0], size[1]) < 1 || max(size[0], size[1]) > doom.MaxFrameSide {
		return reply(nil, fmt.Errorf("the sides of a frame must be from 1 to %d", doom.MaxFrameSide)), nil
	}
	slot.env.Render(&s.frame, int(size[0]), int(size[1]))
	return reply(s.frame.RGB, nil), nil
}

func load(env *doom.Env, in io.Reader) ([]byte, error) {
	var length uint32
	if err := binary.Read(in, order, &length); err != nil {
		return nil, err
	}
	if length > maxStateSize {
		_, err := io.CopyN(io.Discard, in, int64(length))
		return reply(nil, errors.New("this is too large to be a saved Doom state")), err
	}
	state := make([]byte, length)
	if _, err := io.ReadFull(in, state); err != nil {
		return nil, err
	}
	return reply(nil, env.UnmarshalBinary(state)), nil
}

// reply frames a body, or the reason for a refusal.
func reply(body []byte, refusal error) []byte {
	var status uint32
	if refusal != nil {
		status, body = statusRefused, []byte(refusal.Error())
	}
	return append(order.AppendUint32(order.AppendUint32(nil, status), uint32(len(body))), body...)
}

func (s *Server) step() error {
	for i, command := range s.commands {
		slot := &s.slots[i]
		switch {
		case command < commandReset:
			slot.env.Step(doom.Buttons(command))
		case command == commandReset:
			slot.env.Reset(slot.seed, slot.nextGame)
			slot.nextGame++
		case command != commandStay:
			return fmt.Errorf("unknown command %#x for environment %d", command, i)
		}
		slot.env.Observe(0, &s.obs)
		start := headerSize
		for f, size := range s.rowSizes {
			s.fields[f].put(s.batch[start+i*size:][:size], slot.env, &s.obs)
			start += size * len(s.slots)
		}
	}
	return nil
}
