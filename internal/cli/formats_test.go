package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/playout/playout/sim"
)

// Each sample is named by the command that printed it. Keys may be added, but none may go or change its meaning.
func TestOutputOfFormat1IsKept(t *testing.T) {
	samples, err := txtar.ParseFile("testdata/output-1.txtar")
	if err != nil || len(samples.Files) == 0 {
		t.Fatal("no samples: ", err)
	}
	for _, sample := range samples.Files {
		printed, err := exec.Command("playout", strings.Fields(sample.Name+" --json")...).Output()
		var was, now any
		if err != nil || json.Unmarshal(sample.Data, &was) != nil || json.Unmarshal(printed, &now) != nil {
			t.Fatalf("%s: %v\n%s", sample.Name, err, printed)
		}
		for _, loss := range losses("", was, now) {
			t.Errorf("%s: %s", sample.Name, loss)
		}
		if strings.HasPrefix(sample.Name, "run ") {
			var stored sim.Result
			if err := json.Unmarshal(sample.Data, &stored); err != nil || stored.Digest.String() != was.(map[string]any)["digest"] {
				t.Errorf("%s: the library reads the digest %v: %v", sample.Name, stored.Digest, err)
			}
		}
	}
}

// losses lists what now lacks of was. Timings and wording may differ.
func losses(path string, was, now any) (lost []string) {
	same := reflect.TypeOf(was) == reflect.TypeOf(now)
	switch old := was.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for key, value := range old {
			lost = append(lost, losses(path+"."+key, value, fields[key])...)
		}
	case []any:
		items, _ := now.([]any)
		same = same && len(items) == len(old)
		for i := 0; same && i < len(old); i++ {
			lost = append(lost, losses(fmt.Sprintf("%s[%d]", path, i), old[i], items[i])...)
		}
	case float64:
		timing := strings.Contains(path, "second") || strings.HasSuffix(path, ".workers")
		same = same && (timing || math.Abs(old-now.(float64)) <= 1e-9*max(1, math.Abs(old)))
	case string:
		same = same && (old == now || strings.Contains(old, " "))
	default:
		same = was == now
	}
	if !same {
		lost = append(lost, fmt.Sprintf("%s was %v, and is now %v", path, was, now))
	}
	return lost
}
