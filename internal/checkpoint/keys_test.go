package checkpoint

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

func TestASettingOfALaterReleaseIsNotDropped(t *testing.T) {
	content := bytes.Replace(must(json.Marshal(fresh(works(64)))), []byte(`"job":{`), []byte(`"job":{"handicap":2,`), 1)
	_, err := parse(must(json.Marshal(envelope{format, checksum(content), content})), works(64))
	if err == nil || !strings.Contains(err.Error(), `unknown key "handicap"`) {
		t.Errorf("got %v", err)
	}
}

func TestALaterFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "state", []byte(`{"playout_checkpoint":2,"content":[]}`))
	_, ofJobs := Load(filepath.Join(dir, "state"), works(1000))
	_, ofSearch := search(filepath.Join(dir, "state"), "spsa", 900, 0)
	for _, err := range []error{ofJobs, ofSearch} {
		if err == nil || !strings.Contains(err.Error(), "is a checkpoint of format 2") {
			t.Errorf("got %v", err)
		}
	}
}
