package textio

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// ErrUnknownKey is the cause that DecodeJSON gives for a key that has no field.
var ErrUnknownKey = errors.New("unknown key")

// DecodeJSON is json.Unmarshal, but for a key that v has no field for, which is an error that names it. All of the
// other keys are decoded even then.
func DecodeJSON(data []byte, v any) error {
	if !json.Valid(data) {
		return json.Unmarshal(data, v) // for its message
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(v)
	if err == nil {
		return nil
	}
	key, unknown := strings.CutPrefix(err.Error(), "json: unknown field ")
	if !unknown {
		return err
	}
	// The decoder keeps only its first error, and a wrong type counts for more.
	return cmp.Or(json.Unmarshal(data, v), fmt.Errorf("%w %s", ErrUnknownKey, Quote(strings.Trim(key, `"`))))
}
