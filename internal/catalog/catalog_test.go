package catalog

import (
	"io"
	"testing"

	"github.com/spf13/pflag"
)

func TestEveryCompletedValueIsAccepted(t *testing.T) {
	for _, game := range Games() {
		about := game.About()
		if len(about.Choices) == 0 {
			t.Errorf("%s completes no flag", about.Name)
		}
		for flag, values := range about.Choices {
			for _, value := range values {
				flags := pflag.NewFlagSet(about.Name, pflag.ContinueOnError)
				read := game.Flags(flags)
				err := flags.Set(flag, value)
				if err == nil {
					_, err = read(io.Discard)
				}
				if err != nil {
					t.Errorf("%s --%s %s: %v", about.Name, flag, value, err)
				}
			}
		}
	}
}
