package catalog

import (
	"context"

	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/internal/serve"
)

func (d *Definition[S, O, A]) openBatch(ctx context.Context, spec registry.Spec, options serve.Options) (serve.Batch, error) {
	game, entrants, err := d.openTyped(ctx, spec)
	if err != nil {
		return nil, err
	}
	return serve.New(ctx, game, entrants, options)
}
