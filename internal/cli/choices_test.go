package cli_test

import (
	"errors"
	"io"
	"testing"

	"github.com/spf13/pflag"

	"github.com/playout/playout/internal/testkit/builtin"
)

func TestEveryCompletedValueIsAccepted(t *testing.T) {
	// These flags mean nothing without another.
	needs := map[string][2]string{
		"config-defaults": {"config", "../../examples/doom/walking_defence.cfg"},
		"planes":          {"observe", "frame"},
		"channels":        {"observe", "frame"},
	}
	for _, game := range builtin.Games().Playable() {
		if len(game.Choices) == 0 {
			t.Errorf("%s completes no flag", game.Name)
		}
		for flag, values := range game.Choices {
			for _, value := range values {
				flags := pflag.NewFlagSet(game.Name, pflag.ContinueOnError)
				read := game.Flags(flags)
				err := flags.Set(flag, value)
				if other, ok := needs[flag]; ok {
					err = errors.Join(err, flags.Set(other[0], other[1]))
				}
				if err == nil {
					_, err = read(t.Context(), io.Discard)
				}
				if err != nil {
					t.Errorf("%s --%s %s: %v", game.Name, flag, value, err)
				}
			}
		}
	}
}
