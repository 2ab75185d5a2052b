package gym

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/playout/playout/internal/serve"
	"github.com/playout/playout/sim/doom"
)

// The protocol of doom serve, which docs/serve-protocol.md describes.
const (
	protocol     = 1
	maxStateSize = 1 << 20

	requestStep  = 'S' // a command byte for each environment
	requestSeed  = 'R' // an environment, a seed and a game number: the game that its next commandReset starts
	requestSave  = 'G' // an environment
	requestLoad  = 'P' // an environment, a length and that many bytes
	requestFrame = 'F' // an environment, a width and a height

	// A command below these two is a set of buttons.
	commandReset = 0x80 // start the next game
	commandStay  = 0x81 // only observe
)

type greeting struct {
	Protocol int           `json:"protocol"`
	Rules    int           `json:"rules"`
	Envs     int           `json:"envs"`
	Settings doom.Settings `json:"settings"`
	details
}

// A Server translates the requests of doom serve for a serve.Batch.
type Server struct {
	batch                             serve.Batch
	hello                             greeting
	commands, actions, buffer, packed []byte
	arrays                            [][]byte // those of the buffer, in the order of a reply
}

// NewServer prepares some environments. Until it is seeded, environment i plays the games of seed i.
func NewServer(ctx context.Context, settings doom.Settings, envs int) (*Server, error) {
	game, err := NewGame(settings, Options{Gymnasium: true})
	if err != nil {
		return nil, err
	}
	batch, err := serve.New(ctx, game, nil, serve.Options{Envs: envs, Learners: 1, Fields: true})
	if err != nil {
		return nil, err
	}
	d := batch.Description()
	s := &Server{
		batch: batch, hello: greeting{protocol, doom.RulesVersion, envs, settings, d.Details.(details)},
		commands: make([]byte, envs), actions: make([]byte, envs*d.Action.Size), buffer: make([]byte, d.Size),
	}
	// The widest types come first, so that every array is aligned.
	s.hello.Fields = slices.Concat(infoFields[:2], s.hello.Fields, infoFields[2:])
	for _, f := range slices.Concat(d.Info[:2], d.Observation, d.Info[2:]) {
		s.arrays = append(s.arrays, s.buffer[f.Offset:][:envs*f.Len()*f.Type.Size()])
	}
	return s, nil
}

// Serve answers requests until the input ends.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	requests := bufio.NewReaderSize(in, serve.MaxEnvs+1)
	return serve.Converse(s.hello, requests, out, func(kind byte) ([]byte, error) { return s.answer(ctx, kind, requests) })
}

func (s *Server) answer(ctx context.Context, kind byte, in io.Reader) ([]byte, error) {
	switch kind {
	case requestStep:
		return s.step(ctx, in)
	case requestSeed, requestSave, requestLoad, requestFrame:
	default:
		return nil, serve.UnknownRequest(kind)
	}
	env, err := serve.ReadEnv(in, s.hello.Envs)
	if err != nil {
		return nil, err
	}
	switch kind {
	case requestSeed:
		var next [2]uint64
		err := binary.Read(in, order, &next)
		s.batch.Seed(env, next[0], next[1], 1)
		return nil, err
	case requestSave:
		return s.engine(env).MarshalBinary()
	case requestLoad:
		state, err := serve.ReadState(in, maxStateSize, "a saved Doom state")
		if err != nil {
			return nil, err
		}
		return []byte{}, s.batch.LoadEngine(env, state)
	}
	width, height, err := serve.ReadSize(in, doom.MaxFrameSide)
	if err != nil {
		return nil, err
	}
	return s.engine(env).Photograph(width, height)
}

func (s *Server) engine(env int) *engine { return s.batch.Engine(env).(*engine) }

func (s *Server) step(ctx context.Context, in io.Reader) ([]byte, error) {
	if _, err := io.ReadFull(in, s.commands); err != nil {
		return nil, err
	}
	buttons := s.hello.Settings.Buttons
	for env, command := range s.commands {
		switch {
		case command < commandReset:
			s.commands[env] = serve.Step
			for i, button := range buttons {
				s.actions[env*len(buttons)+i] = min(command&byte(button), 1)
			}
			if e := s.engine(env); e.Acting() == 0 {
				e.Step(0) // which the batch would not, and which takes the last reward away
			}
		case command == commandReset:
			s.commands[env] = serve.Reset
		case command == commandStay:
			s.commands[env] = serve.Stay
		default:
			return nil, fmt.Errorf("unknown command %#x for environment %d", command, env)
		}
	}
	_, err := s.batch.Step(ctx, s.commands, s.actions, s.buffer, nil)
	s.packed = s.packed[:0]
	for _, array := range s.arrays {
		s.packed = append(s.packed, array...)
	}
	return s.packed, err
}
