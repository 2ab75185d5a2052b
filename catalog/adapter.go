package catalog

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/internal/extern/wasm/source"
	"github.com/playout/playout/internal/registry"
	"github.com/playout/playout/sim"
)

// An Adapter runs a game's bots in one language, by speaking the bot protocol for them.
type Adapter struct {
	Extension string // ".py" or ".rb"
	FS        fs.FS
	// Sources are the adapter's files in FS, which are run in order. Python may have none, and then gets the plain adapter.
	Sources []string
	Starter string // the file in FS that "bot new" writes
	// Encode, if set, appends an *O in a form of the adapter's own, in place of its JSON.
	Encode func(message []byte, observation any) []byte
}

func (d *Definition[S, O, A]) adapters() []Adapter {
	if slices.ContainsFunc(d.Adapters, func(a Adapter) bool { return a.Extension == ".py" }) {
		return d.Adapters
	}
	return append([]Adapter{{Extension: ".py"}}, d.Adapters...)
}

func (d *Definition[S, O, A]) external(ctx context.Context, spec registry.Spec, settings S, game *sim.Game[O, A], ref botref.Ref) (sim.Entrant[O, A], error) {
	options := extern.Options{Settings: settings, MoveTimeout: cmp.Or(spec.MoveTimeout, registry.DefaultMoveTimeout), Notes: os.Stderr}
	options.Limits = extern.Limits{SetupTimeout: spec.SetupTimeout, GameTime: spec.GameTime, Memory: spec.MemoryLimit, Confine: spec.Confine}
	if d.Public != nil {
		options.Settings = d.Public(settings)
	}
	for _, adapter := range d.adapters() {
		options.Adapters = append(options.Adapters, extern.Adapter(adapter))
	}
	return extern.Open(ctx, game, ref, options)
}

func (d *Definition[S, O, A]) starter(ctx context.Context, file string) ([]byte, error) {
	if language := source.LanguageOf(file); language != nil {
		return d.wasmStarter(ctx, language)
	}
	var extensions []string
	for _, adapter := range d.adapters() {
		switch {
		case adapter.Starter == "" && adapter.Sources != nil:
		case !strings.EqualFold(adapter.Extension, filepath.Ext(file)):
			extensions = append(extensions, adapter.Extension)
		case adapter.Starter != "":
			return fs.ReadFile(adapter.FS, adapter.Starter)
		default:
			return d.plainStarter(ctx)
		}
	}
	for _, language := range source.Languages {
		extensions = append(extensions, language.Extension)
	}
	return nil, fmt.Errorf("%s: the name of a %s bot must end in %s", file, d.Name, strings.Join(extensions, " or "))
}

func (d *Definition[S, O, A]) numpyStarter(ctx context.Context) ([]byte, error) {
	spec, err := d.Entry().Spec(ctx, nil)
	if err != nil {
		return nil, err
	}
	game, _, err := d.gameOf(ctx, spec)
	if err != nil {
		return nil, err
	}
	return extern.NumpyStarter(game)
}

// plainStarter learns what observations and actions look like from a game of the default bots.
func (d *Definition[S, O, A]) plainStarter(ctx context.Context) ([]byte, error) {
	spec, err := d.Entry().Spec(ctx, nil)
	if err != nil {
		return nil, err
	}
	if spec.Bots == nil {
		return nil, fmt.Errorf("%s has no bot from which to learn what its actions look like: add one to its definition", d.Name)
	}
	arena, err := d.open(ctx, spec)
	if err != nil {
		return nil, err
	}
	replay, err := arena.Replay(ctx, 1, 0, sim.InOrder(spec.Seats))
	if err != nil {
		return nil, err
	}
	return extern.PlainStarter(replay)
}
