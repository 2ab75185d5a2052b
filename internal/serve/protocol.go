package serve

import (
	"bufio"
	"context"
	"encoding"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Protocol is the version of the messages.
const Protocol = 1

const (
	maxBuffers   = 8
	maxStateSize = 1 << 30
	maxSide      = 4096 // of a picture
)

// A request starts with one of these bytes.
const (
	requestMemory     = 'M'
	requestStep       = 'S'
	requestBuffer     = 'B'
	requestSeed       = 'R'
	requestSave       = 'G'
	requestLoad       = 'P'
	requestSaveEngine = 'E'
	requestLoadEngine = 'L'
	requestPicture    = 'F'
)

// A Greeting is the first line that a server writes. Serve completes it.
type Greeting struct {
	Protocol int `json:"protocol"`
	*Description
	Settings json.RawMessage `json:"settings"`
	Bots     []string        `json:"bots"` // by seat
	Seed     uint64          `json:"seed"` // that the game was built with
}

type server struct {
	Batch
	*Description
	memory  *Memory
	buffers [][]byte
	request []byte // of a step
}

// Serve greets, and answers requests until the input ends. Without a memory, its buffers are its own.
func Serve(ctx context.Context, batch Batch, hello Greeting, memory *Memory, in *bufio.Reader, out io.Writer) error {
	d := batch.Description()
	hello.Protocol, hello.Description = Protocol, d
	s := &server{Batch: batch, Description: d, memory: memory, request: make([]byte, 2+d.Envs+d.Rows*d.Action.Size)}
	return Converse(hello, in, out, func(kind byte) ([]byte, error) { return s.answer(ctx, kind, in) })
}

// Converse writes a greeting, and then the reply to each request: a status, a length, and the body that answer returns
// or the text of its Refusal. A nil body gets no reply, and any other error ends the conversation.
func Converse(greeting any, in *bufio.Reader, out io.Writer, answer func(kind byte) ([]byte, error)) error {
	if err := json.NewEncoder(out).Encode(greeting); err != nil {
		return err
	}
	replies := bufio.NewWriterSize(out, 64<<10)
	for {
		kind, err := in.ReadByte()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var status uint32
		body, err := answer(kind)
		switch _, refused := errors.AsType[Refusal](err); {
		case refused:
			status, body = 1, []byte(err.Error())
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return fmt.Errorf("the input ends within a request of kind %q", kind)
		case err != nil:
			return err
		case body == nil:
			continue
		}
		_, _ = replies.Write(le.AppendUint32(le.AppendUint32(replies.AvailableBuffer(), status), uint32(len(body))))
		_, _ = replies.Write(body) // Flush has the error
		if err := replies.Flush(); err != nil {
			return err
		}
	}
}

// ReadEnv reads the number of one of so many environments.
func ReadEnv(in io.Reader, envs int) (int, error) {
	var env uint32
	if err := binary.Read(in, le, &env); err != nil {
		return 0, err
	}
	if env >= uint32(envs) {
		return 0, fmt.Errorf("there is no environment %d: they are numbered from 0 to %d", env, envs-1)
	}
	return int(env), nil
}

// ReadState reads a length and that many bytes. It skips more than a limit, and refuses them as too large for what they are.
func ReadState(in io.Reader, limit uint32, what string) ([]byte, error) {
	var length uint32
	if err := binary.Read(in, le, &length); err != nil {
		return nil, err
	}
	if length > limit {
		if _, err := io.CopyN(io.Discard, in, int64(length)); err != nil {
			return nil, err
		}
		return nil, refuse("this is too large to be %s", what)
	}
	data, err := io.ReadAll(io.LimitReader(in, int64(length)))
	if err == nil && len(data) < int(length) {
		err = io.ErrUnexpectedEOF
	}
	return data, err
}

// ReadSize reads the width and the height of a picture.
func ReadSize(in io.Reader, limit uint32) (width, height int, err error) {
	var size [2]uint32
	if err := binary.Read(in, le, &size); err != nil {
		return 0, 0, err
	}
	if min(size[0], size[1]) < 1 || max(size[0], size[1]) > limit {
		return 0, 0, refuse("the sides of a frame must be from 1 to %d", limit)
	}
	return int(size[0]), int(size[1]), nil
}

// UnknownRequest is the error for a byte that starts no request.
func UnknownRequest(kind byte) error {
	return fmt.Errorf("unknown request %q: this command is for the Python package, and speaks binary", kind)
}

var empty = []byte{}

func (s *server) answer(ctx context.Context, kind byte, in *bufio.Reader) ([]byte, error) {
	switch kind {
	case requestStep:
		return s.step(ctx, in)
	case requestMemory, requestBuffer:
		number, err := in.ReadByte()
		if err != nil {
			return nil, err
		} else if kind == requestMemory {
			return empty, s.makeBuffers(int(number))
		}
		return s.buffer(number)
	case requestSave:
		return s.Save()
	case requestLoad:
		state, err := ReadState(in, maxStateSize, "a saved batch")
		if err != nil {
			return nil, err
		}
		return empty, s.Load(ctx, state)
	case requestSeed, requestSaveEngine, requestLoadEngine, requestPicture:
		env, err := ReadEnv(in, s.Envs)
		if err != nil {
			return nil, err
		}
		return s.answerAbout(env, kind, in)
	}
	return nil, UnknownRequest(kind)
}

func (s *server) answerAbout(env int, kind byte, in io.Reader) ([]byte, error) {
	switch kind {
	case requestSeed:
		var next [3]uint64
		err := binary.Read(in, le, &next)
		s.Seed(env, next[0], next[1], next[2])
		return nil, err
	case requestSaveEngine:
		if saver, ok := s.Engine(env).(encoding.BinaryMarshaler); ok {
			return saver.MarshalBinary()
		}
		return nil, refuse("the engine of %s has no MarshalBinary", s.Game)
	case requestLoadEngine:
		state, err := ReadState(in, 1<<20, "a saved state")
		if err != nil {
			return nil, err
		}
		return empty, s.LoadEngine(env, state)
	}
	width, height, err := ReadSize(in, maxSide)
	if err != nil {
		return nil, err
	}
	return picture(s.Engine(env), width, height)
}

func (s *server) makeBuffers(count int) (err error) {
	if count < 1 || count > maxBuffers || s.buffers != nil {
		return refuse("ask once for 1 to %d buffers", maxBuffers)
	}
	var all []byte
	if s.memory == nil {
		all = make([]byte, count*s.Size)
	} else if all, err = s.memory.attach(count * s.Size); err != nil {
		return fmt.Errorf("cannot map the shared memory: %w", err)
	}
	s.buffers = slices.Collect(slices.Chunk(all, s.Size))
	return nil
}

func (s *server) buffer(number byte) ([]byte, error) {
	if int(number) >= len(s.buffers) {
		return nil, refuse("there is no buffer %d: the request M has made %d", number, len(s.buffers))
	}
	return s.buffers[number], nil
}

func (s *server) step(ctx context.Context, in io.Reader) ([]byte, error) {
	if _, err := io.ReadFull(in, s.request); err != nil {
		return nil, err
	}
	if _, err := s.buffer(max(s.request[0], s.request[1])); err != nil {
		return nil, err
	}
	notes, err := s.Step(ctx, s.request[2:2+s.Envs], s.request[2+s.Envs:], s.buffers[s.request[0]], s.buffers[s.request[1]])
	if err != nil || notes == nil {
		return empty, err
	}
	return json.Marshal(notes)
}

// Until runs a conversation, and leaves it behind if the context ends first: a read of standard input cannot be cancelled.
func Until(ctx context.Context, converse func() error) error {
	done := make(chan error, 1)
	go func() { done <- converse() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
