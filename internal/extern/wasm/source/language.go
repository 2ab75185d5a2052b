// Package source turns a bot in C, Rust or Go into a WebAssembly module with the user's own compiler. It also writes
// the header through which the bot sees a game's flat view, and a bot to start from.
package source

import (
	"fmt"
	"go/format"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playout/playout/sim"
)

// A Language is one in which a bot's source can be given.
type Language struct {
	Name       string
	Extension  string
	HeaderName string

	types        map[sim.FieldType]string
	indexType    string
	keywords     []string // and other names that a header cannot give to a field or a constant
	array        func(element string, shape []int) (before, after string)
	memberName   func(field string) string
	constantName func(field, word string) string
	format       func(code []byte) []byte
	// compile writes the module to b.output, and returns the files that went into it.
	compile func(b *build) (inputs []string, err error)
}

// Languages lists them all.
var Languages = []*Language{
	{
		Name: "c", Extension: ".c", HeaderName: "playout.h", compile: compileC,
		types: typeNames("bool uint8_t int16_t int32_t float double"),
		keywords: strings.Fields(`alignas alignof asm auto bool break case char const constexpr continue default do double else enum
			errno extern false float for goto if inline int long nullptr register restrict return short signed sizeof static stderr
			stdin stdout struct switch true typedef typeof union unsigned void volatile while`),
		array:      func(element string, shape []int) (string, string) { return element, brackets(shape) },
		memberName: unchanged[string], constantName: upperSnakeCase, format: unchanged[[]byte],
	},
	{
		Name: "rust", Extension: ".rs", HeaderName: "playout.rs", compile: compileRust,
		types: typeNames("bool u8 i16 i32 f32 f64"), indexType: "usize",
		keywords: strings.Fields(`abstract as async await become box break const continue crate do dyn else enum extern false final fn
			for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try
			type typeof unsafe unsized use virtual where while yield`),
		array: func(element string, shape []int) (string, string) {
			for _, side := range slices.Backward(shape) {
				element = fmt.Sprintf("[%s; %d]", element, side)
			}
			return element, ""
		},
		memberName: unchanged[string], constantName: upperSnakeCase, format: unchanged[[]byte],
	},
	{
		Name: "go", Extension: ".go", HeaderName: "playout.go", compile: compileGo,
		types:      typeNames("bool uint8 int16 int32 float32 float64"),
		keywords:   strings.Fields("RandomBelow RandomFloat RandomSource RandomUint64 ParamBool ParamFloat ParamInt"),
		array:      func(element string, shape []int) (string, string) { return brackets(shape) + element, "" },
		memberName: camelCase, constantName: func(field, word string) string { return camelCase(field) + camelCase(word) },
		format: func(code []byte) []byte {
			if formatted, err := format.Source(code); err == nil {
				return formatted
			}
			return code // the compiler says what is wrong
		},
	},
}

// LanguageOf returns the language that a file's extension stands for, or nil.
func LanguageOf(file string) *Language {
	for _, l := range Languages {
		if strings.EqualFold(filepath.Ext(file), l.Extension) {
			return l
		}
	}
	return nil
}

func typeNames(names string) map[sim.FieldType]string {
	n := strings.Fields(names)
	return map[sim.FieldType]string{sim.Bool: n[0], sim.Uint8: n[1], sim.Int16: n[2], sim.Int32: n[3], sim.Float32: n[4], sim.Float64: n[5]}
}

func brackets(shape []int) (text string) {
	for _, side := range shape {
		text += fmt.Sprintf("[%d]", side)
	}
	return text
}

func unchanged[T any](value T) T { return value }
