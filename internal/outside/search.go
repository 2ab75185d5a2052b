package outside

import "github.com/playout/playout/catalog"

var searchBot = bot{
	Name: "mcts", Summary: "Monte Carlo tree search, which knows only the rules; set its budget as in mcts@simulations=5000",
	Version: catalog.Stable,
	New: func(s settings, options *catalog.Options) (entrant, error) {
		return s.program.Search(catalog.MCTSParams(options))
	},
}
