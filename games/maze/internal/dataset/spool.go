package dataset

import (
	"bufio"
	"encoding/binary"
	"math"
	"os"

	"github.com/playout/playout/gen/mazegen"
	"github.com/playout/playout/sim/maze"
	"github.com/playout/playout/solver/mazesolve"
)

// A spool keeps chosen mazes in a temporary file until they can be written in order, so that memory holds only an
// entry for each.
type spool struct {
	file   *os.File
	out    *bufio.Writer
	size   int64
	buffer []byte
}

// An entry says where a maze is in the spool, and where it goes.
type entry struct {
	order  uint64
	offset int64
	length uint32
	source uint16
	rating uint16
}

func newSpool(dir string) (*spool, error) {
	file, err := os.CreateTemp(dir, ".playout-*.tmp")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // where the system allows it, so that a killed run leaves nothing behind
	return &spool{file: file, out: bufio.NewWriterSize(file, 256<<10)}, nil
}

func (s *spool) close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}

func (s *spool) add(it *item, order uint64) (entry, error) {
	b := binary.AppendUvarint(binary.AppendUvarint(s.buffer[:0], it.Index), math.Float64bits(it.Fill))
	for i, cell := range it.Maze.Cells {
		b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(cell)), uint64(it.Solution.Cells[i]))
	}
	s.buffer = append(b, it.answer...)
	e := entry{order, s.size, uint32(len(s.buffer)), uint16(it.source), uint16(it.rating)}
	s.size += int64(e.length)
	_, err := s.out.Write(s.buffer)
	return e, err
}

func (s *spool) get(e entry, job mazegen.Job) (*item, error) {
	if err := s.out.Flush(); err != nil {
		return nil, err
	}
	b := make([]byte, e.length)
	if _, err := s.file.ReadAt(b, e.offset); err != nil {
		return nil, err
	}
	next := func() uint64 {
		value, size := binary.Uvarint(b)
		b = b[size:]
		return value
	}
	it := &item{source: int(e.source), rating: int(e.rating)}
	it.Index, it.Fill, it.Status = next(), math.Float64frombits(next()), mazesolve.Unique
	it.Maze, it.Solution = maze.NewGrid(job.Width, job.Height), maze.NewGrid(job.Width, job.Height)
	for i := range it.Maze.Cells {
		it.Maze.Cells[i], it.Solution.Cells[i] = maze.Cell(next()), maze.Cell(next())
	}
	it.answer = string(b)
	return it, nil
}
