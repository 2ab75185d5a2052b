package bench

import (
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/playout/playout/internal/textio"
)

func TestAnInterruptedFunctionKeepsItsTime(t *testing.T) {
	made := &profile.Profile{SampleType: []*profile.ValueType{{Type: "cpu", Unit: "nanoseconds"}}}
	for i, name := range []string{"runtime.asyncPreempt", "mine.Think"} {
		function := &profile.Function{ID: uint64(i + 1), Name: name}
		made.Function = append(made.Function, function)
		made.Location = append(made.Location, &profile.Location{ID: function.ID, Line: []profile.Line{{Function: function}}})
	}
	made.Sample = []*profile.Sample{{Location: made.Location, Value: []int64{3e7}}, {Location: made.Location[1:], Value: []int64{1e7}}}
	path := t.TempDir() + "/cpu.pprof"
	if err := textio.WriteFile(path, made.Write); err != nil {
		t.Fatal(err)
	}
	if summary, err := hottest("cpu")(path); !strings.Contains(summary, "100.0%  mine.Think") {
		t.Errorf("%s%v", summary, err)
	}
}
