package catalog

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/playout/playout/internal/botprofile"
	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern/confine"
	"github.com/playout/playout/internal/extern/wasm"
	"github.com/playout/playout/internal/extern/wasm/source"
	"github.com/playout/playout/internal/extern/wasm/symbols"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/sim"
)

// isWasm reports whether a file is a WebAssembly module, or the source of one.
func isWasm(file string) bool {
	return strings.EqualFold(filepath.Ext(file), ".wasm") || source.LanguageOf(file) != nil
}

func openWasm[O, A any](ctx context.Context, spec registry.Spec, game *sim.Game[O, A], ref botref.Ref) (entrant sim.Entrant[O, A], err error) {
	defer func() {
		if err != nil && ctx.Err() == nil {
			err = fmt.Errorf("bot %s cannot start: %w", ref.Text, err)
		}
	}()
	records, err := source.RecordsOf(game)
	if err != nil {
		return entrant, err
	}
	builder := source.Builder{CacheDir: source.DefaultCacheDir()}
	if spec.Confine {
		if err := confine.CheckLinks(ref); err != nil {
			return entrant, err
		}
		builder = builder.ConfinedTo(ctx, ref)
	}
	module, err := builder.Module(ctx, ref.Name, records)
	if err != nil {
		return entrant, err
	}
	options := wasm.Options{Fuel: spec.Fuel, MaxMemory: spec.MemoryLimit, Params: ref.Params, CacheDir: builder.CacheDir}
	if recording := botprofile.Active(); recording != nil {
		options.Sample = func(stack []symbols.Frame, fuel int64) {
			frames := make([]botprofile.Frame, len(stack))
			for i, frame := range stack {
				frames[i] = botprofile.Frame(frame)
			}
			recording.AddFuel(game.Name, ref.Text, frames, fuel)
		}
	}
	program, err := wasm.Load(ctx, module, options)
	if err != nil {
		return entrant, err
	}
	entrant, err = wasm.NewEntrant(ctx, program, game)
	// The module stands for the source, all that it includes, and the compiler, on which its use of fuel depends.
	entrant.Name, entrant.Hash = ref.Text, fmt.Sprintf("%x", sha256.Sum256(append(module, ref.ParamText()...)))
	return entrant, err
}

func (d *Definition[S, O, A]) records(ctx context.Context, spec registry.Spec) (source.RecordsFunc, error) {
	game, _, err := d.gameOf(ctx, spec)
	if err != nil {
		return nil, err
	}
	return source.RecordsOf(game)
}

func (d *Definition[S, O, A]) wasmStarter(ctx context.Context, language *source.Language) ([]byte, error) {
	spec, err := d.Entry().Spec(ctx, nil)
	if err != nil {
		return nil, err
	}
	records, err := d.records(ctx, spec)
	if err != nil {
		return nil, err
	}
	var own []byte
	if d.Starters != nil {
		own, _ = fs.ReadFile(d.Starters, "starter/bot"+language.Extension)
	}
	return language.Starter(own, records(false)), nil
}
