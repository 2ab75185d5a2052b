package wasm

import (
	"strings"
	"testing"

	"github.com/playout/playout/internal/extern/wasm/meter"
)

func FuzzParseLayout(f *testing.F) {
	f.Add("room:int16 board:uint8[10][10]")
	f.Add("a:int32[99999][99999][99999]")
	f.Fuzz(func(t *testing.T, description string) {
		layout, err := parseLayout(description)
		if err == nil && (layout.Size < 0 || layout.Size > meter.MaxMemory+8 || len(layout.Fields) != len(strings.Fields(description))) {
			t.Errorf("%q gives %+v", description, layout)
		}
	})
}
