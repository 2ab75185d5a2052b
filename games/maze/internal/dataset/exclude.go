package dataset

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/playout/playout/sim/maze"
)

// ReadParquet calls visit with the maze in each row of a Parquet file: one of ours, or SynLogic's.
func ReadParquet(ctx context.Context, name string, visit func(maze.Grid)) (err error) {
	defer func() {
		if fault := recover(); fault != nil { // the library trusts sizes and offsets in the file
			err = fmt.Errorf("it is damaged: %v", fault)
		}
	}()
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := checkFooter(file, info.Size()); err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	table, err := parquet.OpenFile(file, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return err
	}
	column := -1
	for _, key := range []string{"game_data_str", "ground_truth"} {
		if column < 0 {
			column = slices.IndexFunc(table.Schema().Columns(), func(path []string) bool { return path[len(path)-1] == key })
		}
	}
	if column < 0 {
		return errors.New("it has no column ground_truth or game_data_str")
	}
	rows := 0
	for _, group := range table.RowGroups() {
		err := readValues(group.ColumnChunks()[column], func(text []byte) error {
			g, err := maze.Parse(text)
			if rows++; err != nil {
				return fmt.Errorf("row %d: %w", rows, err)
			}
			visit(g)
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// checkFooter walks the footer and keeps nothing. The library makes room for whatever lengths it states, and running out
// of memory cannot be recovered from.
func checkFooter(file io.ReaderAt, size int64) error {
	var end [8]byte
	if n, _ := file.ReadAt(end[:], size-8); n < len(end) || string(end[4:]) != "PAR1" {
		return nil // the library says what it is not
	}
	length := int64(binary.LittleEndian.Uint32(end[:]))
	if length > size-8 {
		return errors.New("its footer is longer than the file")
	}
	footer := make([]byte, length)
	if _, err := file.ReadAt(footer, size-8-length); err != nil {
		return err
	}
	return thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(bytes.NewReader(footer))).Decode(&struct{}{})
}

func readValues(chunk parquet.ColumnChunk, visit func([]byte) error) error {
	reader := parquet.NewColumnChunkValueReader(chunk)
	defer reader.Close()
	for values := make([]parquet.Value, 64); ; {
		n, err := reader.ReadValues(values)
		for _, value := range values[:n] {
			if err := visit(value.Bytes()); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
