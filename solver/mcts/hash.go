package mcts

import (
	"hash/maphash"
	"math"
	"reflect"
	"unsafe"

	"github.com/playout/playout/rng"
)

// maxPointers is how many pointers, maps and slices deep an observation is read, since it may have a cycle.
const maxPointers = 6

// A hasher tells observations apart by their contents. The search asks only whether two hashes are equal, so its play does not
// depend on the seed, which differs from one process to the next.
type hasher struct {
	seed maphash.Seed
	flat map[reflect.Type]bool // for each type that can be told from O alone; not changed after hasherOf
}

func hasherOf[O any]() func(*O) uint64 {
	h := &hasher{seed: maphash.MakeSeed(), flat: map[reflect.Type]bool{}}
	h.learn(reflect.TypeFor[O]())
	return func(obs *O) uint64 { return h.value(reflect.ValueOf(obs).Elem(), maxPointers) }
}

// learn reports whether a type is flat: its bytes are its whole value, with no pointer or padding among them.
func (h *hasher) learn(t reflect.Type) (flat bool) {
	if flat, known := h.flat[t]; known {
		return flat
	}
	h.flat[t] = false
	switch kind := t.Kind(); kind {
	case reflect.Array:
		flat = h.learn(t.Elem())
	case reflect.Slice, reflect.Pointer:
		h.learn(t.Elem())
	case reflect.Struct:
		var flatBytes uintptr
		for field := range t.Fields() {
			if h.learn(field.Type) {
				flatBytes += field.Type.Size()
			}
		}
		flat = flatBytes == t.Size()
	default:
		flat = kind >= reflect.Bool && kind <= reflect.Complex128
	}
	h.flat[t] = flat
	return flat
}

func (h *hasher) bytes(start unsafe.Pointer, size uintptr) uint64 {
	return maphash.Bytes(h.seed, unsafe.Slice((*byte)(start), size))
}

func (h *hasher) value(v reflect.Value, pointers int) (hash uint64) {
	switch kind := v.Kind(); {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return math.Float64bits(v.Float())
	case kind == reflect.Bool && v.Bool():
		return 1
	case kind == reflect.String:
		return maphash.String(h.seed, v.String())
	case v.CanAddr() && h.flat[v.Type()]:
		return h.bytes(v.Addr().UnsafePointer(), v.Type().Size())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			hash = rng.Fold(hash, h.value(v.Field(i), pointers))
		}
	case kind == reflect.Array:
		return h.list(v, pointers)
	case pointers == 0:
	case kind == reflect.Slice:
		return h.list(v, pointers-1)
	case kind == reflect.Pointer || kind == reflect.Interface:
		if !v.IsNil() {
			return rng.Fold(0, h.value(v.Elem(), pointers-1))
		}
	case kind == reflect.Map:
		for entries := v.MapRange(); entries.Next(); { // a sum, since they come in any order
			hash += rng.Fold(rng.Mix(h.value(entries.Key(), pointers-1)), h.value(entries.Value(), pointers-1))
		}
	}
	return hash
}

func (h *hasher) list(v reflect.Value, pointers int) (hash uint64) {
	if element := v.Type().Elem(); v.Len() > 0 && v.Index(0).CanAddr() && h.flat[element] {
		return h.bytes(v.Index(0).Addr().UnsafePointer(), element.Size()*uintptr(v.Len()))
	}
	for i := range v.Len() {
		hash = rng.Fold(hash, h.value(v.Index(i), pointers))
	}
	return hash
}
