package textio

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestDecodeJSONDropsNoKey(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":{"n":1}}`:             "<nil>",
		`{"b":2,"a":{"n":1}}`:       `unknown key "b"`,
		`{"a":{"m":2,"n":1}}`:       `unknown key "m"`,
		`{"b":2,"a":{"n":"1"}}`:     "cannot unmarshal string",
		`{"a":{"n":1}} {"a":{"n"}}`: "after top-level value",
	} {
		var v struct{ A struct{ N int } }
		err := DecodeJSON([]byte(text), &v)
		unknown := strings.HasPrefix(want, "unknown")
		if !strings.Contains(fmt.Sprint(err), want) || errors.Is(err, ErrUnknownKey) != unknown || unknown && v.A.N != 1 {
			t.Errorf("%s: got %+v, %v; want %s", text, v, err, want)
		}
	}
}
