package checkpoint

import (
	"bytes"
	"encoding/json"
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
