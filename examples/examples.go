// Package examples embeds the example bots that the benchmarks play.
package examples

import "embed"

// Bots holds the cautious WumpusWars bot in each language, under bots/.
//
//go:embed bots/cautious*
var Bots embed.FS
