package maze

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestALongRecordIsRefusedBeforeItsEndAndThenSkipped(t *testing.T) {
	long := strings.Repeat("1", 2*MaxRecordBytes+100)
	for name, record := range map[string][2]string{"line": {"", "\n"}, "literal": {`[["`, "\"]]\n"}} {
		endless := io.MultiReader(strings.NewReader(record[0]+long), iotest.ErrReader(errors.New("read too far")))
		if _, err := NewReader(endless).Next(); !errors.Is(err, errLongRecord) {
			t.Errorf("an endless %s gives %v", name, err)
		}
		reader := NewReader(strings.NewReader(record[0] + long + record[1] + `[["1","X"]]`))
		if _, err := reader.Next(); !errors.Is(err, errLongRecord) {
			t.Errorf("a long %s gives %v", name, err)
		}
		if next, err := reader.Next(); err != nil || next.Line != 2 {
			t.Errorf("after a long %s comes %+v, %v", name, next, err)
		}
	}
}
