package catalog

import (
	"context"
	"errors"
	"testing"
)

func TestMakingAPoolCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, pool := range []int{0, 1000} {
		settings := WarriorSettings{Tower: "intermediate", Level: 9, Abilities: "normal", Pool: pool}
		if _, err := buildWarrior(ctx, &settings, 1); !errors.Is(err, context.Canceled) {
			t.Errorf("a pool of %d: got %v", pool, err)
		}
	}
}
