package warriorgame

import (
	"context"
	"errors"
	"testing"
)

func TestMakingAPoolCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, pool := range []int{0, 1000} {
		settings := towerSettings{Tower: "intermediate", Level: 9, Abilities: "normal", Pool: pool}
		if _, err := build(ctx, &settings, 1); !errors.Is(err, context.Canceled) {
			t.Errorf("a pool of %d: got %v", pool, err)
		}
	}
}
