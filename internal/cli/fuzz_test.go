package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/playout/playout/fuzz"
	"github.com/playout/playout/rng"
)

func TestAFuzzFailureIsSavedAndReplays(t *testing.T) {
	suites := []fuzz.Suite{fuzz.Property("toy/small", func(random *rng.Stream, size int) error {
		if n := random.Below(size); n >= 5 {
			return fmt.Errorf("%d is not small", n)
		}
		return nil
	})}
	play := func(args ...string) (string, error) {
		var out strings.Builder
		cmd := fuzzCommand(suites)
		cmd.SetOut(&out)
		cmd.SetArgs(args)
		cmd.SilenceErrors, cmd.SilenceUsage = true, true
		err := cmd.Execute()
		return out.String(), err
	}
	t.Chdir(t.TempDir())
	found, err := play("toy", "--dir", "cases")
	parts := regexp.MustCompile(`^(FAIL  toy/small failed: [5-7] is not small\n)  Replay it with: playout fuzz --replay (\S+)\n$`).FindStringSubmatch(found)
	if err == nil || parts == nil {
		t.Fatalf("%q, %v", found, err)
	}
	if again, err := play("--replay", parts[2]); err == nil || again != parts[1] {
		t.Errorf("the replay says %q, %v", again, err)
	}
}
