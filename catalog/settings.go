package catalog

import (
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"

	"github.com/spf13/pflag"
)

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// fieldFlags is the Flags function of a definition that has none.
func fieldFlags[S any](defaults S) func(*pflag.FlagSet) func(io.Writer) (S, error) {
	return func(flags *pflag.FlagSet) func(io.Writer) (S, error) {
		settings := defaults
		if value := reflect.ValueOf(&settings).Elem(); value.Kind() == reflect.Struct {
			for field, value := range value.Fields() {
				if field.IsExported() && field.Tag.Get("json") != "-" {
					addFlag(flags, strings.ToLower(wordStart.ReplaceAllString(field.Name, "$1-$2")), field.Tag.Get("help"), value)
				}
			}
		}
		return func(io.Writer) (S, error) { return settings, nil }
	}
}

func addFlag(flags *pflag.FlagSet, name, help string, field reflect.Value) {
	switch pointer := field.Addr().Interface().(type) {
	case *bool:
		flags.BoolVar(pointer, name, *pointer, help)
	default:
		if field.CanInt() || field.CanUint() || field.CanFloat() || field.Kind() == reflect.String {
			flags.Var(fieldFlag{field}, name, help)
		}
	}
}

// A fieldFlag sets a field that is a number or a string, of any named type.
type fieldFlag struct{ field reflect.Value }

func (f fieldFlag) Type() string { return f.field.Kind().String() }

func (f fieldFlag) String() string {
	if f.field.Kind() == reflect.String {
		return f.field.String()
	}
	text, _ := json.Marshal(f.field.Interface())
	return string(text)
}

func (f fieldFlag) Set(text string) error {
	if f.field.Kind() == reflect.String {
		f.field.SetString(text)
	} else if text == "null" || json.Unmarshal([]byte(text), f.field.Addr().Interface()) != nil {
		return fmt.Errorf("it must be a number that fits %s", f.Type())
	}
	return nil
}

// encodeSettings refuses a setting that JSON would drop, since Build would then get a zero in its place.
func encodeSettings(settings any) (json.RawMessage, error) {
	_, encodesItself := settings.(json.Marshaler)
	if value := reflect.ValueOf(settings); value.Kind() == reflect.Struct && !encodesItself {
		for field, value := range value.Fields() {
			if !field.IsExported() && !field.Anonymous && !value.IsZero() {
				return nil, fmt.Errorf("the field %s is lost on the way to Build, since settings travel as JSON: export it", field.Name)
			}
		}
	}
	return json.Marshal(settings)
}
