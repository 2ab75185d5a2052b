package sim

import (
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"slices"
)

// A FieldType is the type of a field's elements, under numpy's name for it. All are little-endian.
type FieldType string

// The field types.
const (
	Bool    FieldType = "bool" // one byte, 0 or 1
	Uint8   FieldType = "uint8"
	Int16   FieldType = "int16"
	Int32   FieldType = "int32"
	Float32 FieldType = "float32"
	Float64 FieldType = "float64"
)

// Size returns the bytes in one element, or 0 for an unknown type.
func (t FieldType) Size() int {
	switch t {
	case Bool, Uint8:
		return 1
	case Int16:
		return 2
	case Int32, Float32:
		return 4
	case Float64:
		return 8
	}
	return 0
}

func (t FieldType) limits() (least, most float64) {
	switch t {
	case Bool:
		return 0, 1
	case Uint8:
		return 0, math.MaxUint8
	case Int16:
		return math.MinInt16, math.MaxInt16
	case Int32:
		return math.MinInt32, math.MaxInt32
	case Float32:
		return -math.MaxFloat32, math.MaxFloat32
	default:
		return -math.MaxFloat64, math.MaxFloat64
	}
}

// A Field is a number, or an array of numbers in row-major order, at a fixed place in a record.
type Field struct {
	Name   string    `json:"name"` // in lower case, as in "legal_moves"
	Type   FieldType `json:"type"`
	Shape  []int     `json:"shape,omitempty"` // none for a single number
	Offset int       `json:"offset"`          // set by Layout.Add
	Doc    string    `json:"doc"`             // one line

	// Count makes the field a list: it names an earlier field, which holds how many of the Shape[0] rows are in use.
	Count string `json:"count,omitempty"`
	// Min and Max bound the elements in use. Where both are 0, Layout.Add takes them from Values or else from the type.
	Min float64 `json:"min"`
	Max float64 `json:"max"`

	Values []string `json:"values,omitempty"` // names for the values 0, 1, ..., if they have any
	Rows   []string `json:"rows,omitempty"`   // names for the Shape[0] rows, if they have any
}

// Len returns the number of elements.
func (f *Field) Len() int {
	elements := 1
	for _, side := range f.Shape {
		elements *= side
	}
	return elements
}

// Get reads element i of the field, counted in row-major order.
func (f *Field) Get(record []byte, i int) float64 {
	switch record = record[f.Offset:]; f.Type {
	case Int16:
		return float64(int16(binary.LittleEndian.Uint16(record[2*i:])))
	case Int32:
		return float64(int32(binary.LittleEndian.Uint32(record[4*i:])))
	case Float32:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(record[4*i:])))
	case Float64:
		return math.Float64frombits(binary.LittleEndian.Uint64(record[8*i:]))
	default:
		return float64(record[i])
	}
}

// Set writes element i of the field. Writing at Offset with encoding/binary is a few nanoseconds faster.
func (f *Field) Set(record []byte, i int, value float64) {
	switch record = record[f.Offset:]; f.Type {
	case Int16:
		binary.LittleEndian.PutUint16(record[2*i:], uint16(int16(value)))
	case Int32:
		binary.LittleEndian.PutUint32(record[4*i:], uint32(int32(value)))
	case Float32:
		binary.LittleEndian.PutUint32(record[4*i:], math.Float32bits(float32(value)))
	case Float64:
		binary.LittleEndian.PutUint64(record[8*i:], math.Float64bits(value))
	default:
		record[i] = uint8(value)
	}
}

// A Layout lists the fields of a record. They lie as those of a C struct do: in order, each aligned to its type.
type Layout struct {
	Fields []Field `json:"fields"`
	Size   int     `json:"size"` // in bytes; a multiple of the widest type's
}

var fieldName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// Add appends a field, and returns it with its offset and bounds. It panics on a field that is wrongly declared.
func (l *Layout) Add(f Field) Field {
	if problem := l.problemWith(&f); problem != "" {
		panic(fmt.Sprintf("sim: field %q %s", f.Name, problem))
	}
	if f.Min == 0 && f.Max == 0 {
		if f.Min, f.Max = f.Type.limits(); len(f.Values) > 0 {
			f.Min, f.Max = 0, float64(len(f.Values)-1)
		}
	}
	end, widest := 0, f.Type.Size()
	for _, earlier := range l.Fields {
		end, widest = earlier.Offset+earlier.Len()*earlier.Type.Size(), max(widest, earlier.Type.Size())
	}
	f.Offset = roundUp(end, f.Type.Size())
	l.Fields, l.Size = append(l.Fields, f), roundUp(f.Offset+f.Len()*f.Type.Size(), widest)
	return f
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

func (l *Layout) problemWith(f *Field) string {
	least, most := f.Type.limits()
	count := l.Field(f.Count)
	switch {
	case !fieldName.MatchString(f.Name) || l.Field(f.Name) != nil:
		return "needs a name of its own, in lower-case letters, digits and underscores"
	case f.Type.Size() == 0:
		return "needs one of the types of package sim, such as Int32"
	case slices.ContainsFunc(f.Shape, func(side int) bool { return side < 1 }):
		return "needs a shape whose sides are at least 1"
	case !(least <= f.Min && f.Min <= f.Max && f.Max <= most) || float64(len(f.Values)-1) > most:
		return "has bounds or values that its type cannot hold"
	case f.Count != "" && (len(f.Shape) == 0 || count == nil || len(count.Shape) > 0):
		return "is a list, so it needs a shape, and its Count must name an earlier field of one number"
	case f.Rows != nil && (len(f.Shape) == 0 || len(f.Rows) != f.Shape[0]):
		return "needs one name in Rows for each row of its shape"
	}
	return ""
}

// Field returns the field with a name, or nil.
func (l *Layout) Field(name string) *Field {
	for i := range l.Fields {
		if l.Fields[i].Name == name {
			return &l.Fields[i]
		}
	}
	return nil
}

// Check names the first element in use that is out of its bounds, or the first list that is longer than its field.
func (l *Layout) Check(record []byte) error {
	for i := range l.Fields {
		f := &l.Fields[i]
		used := f.Len()
		if f.Count != "" {
			rows := l.Field(f.Count).Get(record, 0)
			if rows < 0 || rows > float64(f.Shape[0]) {
				return fmt.Errorf("%s is %.0f: it must be from 0 to %d", f.Count, rows, f.Shape[0])
			}
			used = used / f.Shape[0] * int(rows)
		}
		for at := range used {
			if value := f.Get(record, at); !(f.Min <= value && value <= f.Max) {
				name := f.Name
				if len(f.Shape) > 0 {
					name = fmt.Sprintf("element %d of %s", at, name)
				}
				return fmt.Errorf("%s is %.10g: it must be from %.10g to %.10g", name, value, f.Min, f.Max)
			}
		}
	}
	return nil
}
