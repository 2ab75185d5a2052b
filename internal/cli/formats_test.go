package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"reflect"
	"regexp"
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
		args := strings.Fields(sample.Name)
		if !strings.HasPrefix(sample.Name, "doom config") { // which prints nothing else
			args = append(args, "--json")
		}
		printed, err := exec.Command("playout", args...).Output()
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

// The intervals of bounded means and of rates covered too little when the samples were made, and have been corrected.
var correctedInterval = regexp.MustCompile(`^\.(seats|bots|standings|head_to_head)\[.*ci95$`)

// isNear tells whether each end of an interval has moved by less than a quarter of its width.
func isNear(was, now []any) bool {
	end := func(interval []any, i int) float64 {
		if value, ok := interval[i].(float64); ok {
			return value
		}
		return math.NaN()
	}
	moved := max(math.Abs(end(was, 0)-end(now, 0)), math.Abs(end(was, 1)-end(now, 1)))
	return moved < (end(was, 1)-end(was, 0))/4
}

func TestAChangedNameOrIntervalIsALoss(t *testing.T) {
	const sample = `{"endings":[{"name":"fleet sunk"}],"events":[{"text":"It sinks."}],"seats":[{"ci95":[0.2,0.4]}],"ci95":[0.6,0.8]}`
	for change, lost := range map[[2]string]bool{
		{"fleet sunk", "fleet lost"}: true, {"It sinks.", "It goes down."}: false,
		{"0.4", "0.41"}: false, {"0.4", "0.5"}: true, {"0.4", "null"}: true, {"0.8", "0.81"}: true,
	} {
		var was, now any
		err := errors.Join(json.Unmarshal([]byte(sample), &was), json.Unmarshal([]byte(strings.Replace(sample, change[0], change[1], 1)), &now))
		if got := losses("", was, now); err != nil || (got != nil) != lost {
			t.Errorf("%q gives %v (%v)", change, got, err)
		}
	}
}

// losses lists what now lacks of was. Timings and the sentences of a replay may differ.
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
		if same && correctedInterval.MatchString(path) && isNear(old, items) {
			break
		}
		for i := 0; same && i < len(old); i++ {
			lost = append(lost, losses(fmt.Sprintf("%s[%d]", path, i), old[i], items[i])...)
		}
	case float64:
		timing := strings.Contains(path, "second") || strings.HasSuffix(path, ".workers")
		same = same && (timing || math.Abs(old-now.(float64)) <= 1e-9*max(1, math.Abs(old)))
	case string:
		same = same && (old == now || strings.HasSuffix(path, ".text"))
	default:
		same = was == now
	}
	if !same {
		lost = append(lost, fmt.Sprintf("%s was %v, and is now %v", path, was, now))
	}
	return lost
}
