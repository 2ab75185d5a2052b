package wasm

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/playout/playout/internal/extern/wasm/meter"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// A record is where a module keeps its observation or action, and how it lays that out.
type record struct {
	*sim.Layout
	address int
}

// Describe writes a layout as a module declares it, such as "room:int16 exits:int16[19]".
func Describe(layout *sim.Layout) string {
	fields := make([]string, len(layout.Fields))
	for i := range layout.Fields {
		fields[i] = describeField(&layout.Fields[i])
	}
	return strings.Join(fields, " ")
}

func describeField(f *sim.Field) string {
	text := f.Name + ":" + string(f.Type)
	for _, side := range f.Shape {
		text += fmt.Sprintf("[%d]", side)
	}
	return text
}

var fieldSyntax = regexp.MustCompile(`^([a-z][a-z0-9_]*):([a-z0-9]+)((?:\[[1-9][0-9]{0,8}\])*)$`)

func parseLayout(description string) (*sim.Layout, error) {
	if len(description) > maxDescription {
		return nil, fmt.Errorf("the description is longer than %d bytes", maxDescription)
	}
	layout := &sim.Layout{}
	for text := range strings.FieldsSeq(description) {
		match := fieldSyntax.FindStringSubmatch(text)
		if match == nil || sim.FieldType(match[2]).Size() == 0 || layout.Field(match[1]) != nil {
			return nil, fmt.Errorf("%s is not a new field, written as room:int16 or board:uint8[10][10]", textio.Quote(text))
		}
		f := sim.Field{Name: match[1], Type: sim.FieldType(match[2])}
		size := int64(f.Type.Size())
		for digits := range strings.FieldsFuncSeq(match[3], func(r rune) bool { return r == '[' || r == ']' }) {
			side, _ := strconv.Atoi(digits)
			if f.Shape, size = append(f.Shape, side), size*int64(side); size+int64(layout.Size) > meter.MaxMemory {
				return nil, fmt.Errorf("%s is larger than any memory", f.Name)
			}
		}
		layout.Add(f)
	}
	return layout, nil
}

// A conversion copies fields by name between records of two layouts. It leaves the rest as it is.
type conversion []run

type run struct{ from, to, size int }

func (c conversion) add(next run) conversion {
	if len(c) > 0 {
		if last := &c[len(c)-1]; last.from+last.size == next.from && last.to+last.size == next.to {
			last.size += next.size
			return c
		}
	}
	return append(c, next)
}

func (c conversion) apply(to, from []byte) {
	for _, part := range c {
		copy(to[part.to:part.to+part.size], from[part.from:])
	}
}

// convert fits a module's layout to a game's, for records that go to the module or else come from it. The result is
// nil if the two are alike. A module may leave out fields, and a list may have more room where it arrives.
func convert(own, game *sim.Layout, toModule bool) (conversion, error) {
	if Describe(own) == Describe(game) {
		return nil, nil
	}
	c := conversion{}
	for i := range own.Fields {
		mine := &own.Fields[i]
		theirs := game.Field(mine.Name)
		if theirs == nil {
			return nil, fmt.Errorf("it has the field %s, which this game lacks", describeField(mine))
		}
		from, to := mine, theirs
		if toModule {
			from, to = theirs, mine
		}
		fits := slices.Equal(from.Shape, to.Shape)
		if theirs.Count != "" && len(mine.Shape) > 0 {
			fits = from.Shape[0] <= to.Shape[0] && slices.Equal(from.Shape[1:], to.Shape[1:])
		}
		if !fits || mine.Type != theirs.Type {
			return nil, fmt.Errorf("it has the field %s, and this game has %s", describeField(mine), describeField(theirs))
		}
		c = c.add(run{from.Offset, to.Offset, from.Len() * from.Type.Size()})
	}
	return c, nil
}
