package cluster

import (
	"encoding/json"
	"testing"

	"github.com/playout/playout/internal/textio"
)

func TestStatusOfFormat1IsKept(t *testing.T) {
	const sample = `{"format":1,"id":"j","status":"running","task_queue":"playout","title":"run wumpus","unit":"games","done":5,` +
		`"total":9,"workers":1,"handed_back":"no python3","shards_running":1,"shards_queued":2,"note":"waiting"}`
	var status Status
	if err := textio.DecodeJSON([]byte(sample), &status); err != nil {
		t.Fatal(err)
	}
	if again, _ := json.Marshal(status); string(again) != sample || status.Phase != Running {
		t.Errorf("it is now %s", again)
	}
}
