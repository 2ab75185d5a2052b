package enginefuzz

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func sample(tb testing.TB) []byte {
	data, err := os.ReadFile("testdata/failure-1.json")
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestAFailureOfFormat1Opens(t *testing.T) {
	f, err := ParseFailure(sample(t))
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := json.Marshal(f); string(again) != strings.TrimSpace(string(sample(t))) {
		t.Errorf("it is written back as %s", again)
	}
	if _, err := ParseFailure([]byte(`{"format":2,"engine":"a.py"}`)); err == nil || !strings.Contains(err.Error(), "use a newer one") {
		t.Errorf("a later format gives %v", err)
	}
}

func FuzzParseFailure(f *testing.F) {
	f.Add(sample(f))
	f.Add([]byte(`{"format":1,"engine":"a.py","block":{"first":3,"end":2}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if failure, err := ParseFailure(data); err == nil && (failure.Engine == "" || failure.Block != nil && failure.Block.End <= failure.Block.First) {
			t.Errorf("it takes %+v", failure)
		}
	})
}
