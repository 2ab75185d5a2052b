// Package extern runs bots in other processes: exec:COMMAND, which speaks the JSON-lines protocol of docs/protocol.md,
// and bots' files, for which an embedded adapter speaks it.
//
// # Adding a game
//
// Every game has exec: bots with no code here. An observation is sent as its JSON, made by AppendJSON if it has that
// method. An action is read as its JSON, or as a string that the game's ParseAction reads. The greeting carries the
// game's settings: if they hold anything that a bot may not know, set the field public of the game's catalog entry.
//
// The rest is files that are named after the game, and found by those names:
//
//   - python/playout_GAME.py runs .py bots. It defines a subclass of playout_adapter.Driver, which turns observations
//     into calls of the user's class, and ends with serve(ThatClass). See python/playout_wumpus.py. The adapter sees to
//     the protocol, random, prints and tracebacks.
//   - starters/GAME.py, and starters/GAME.EXT for any other language, is what "playout bot new" writes. The tests
//     play each starter.
//   - GAME.go may call register, from init, with an adapter for another extension.
//
// An adapter's program is an ordinary speaker of the protocol, so it can ask for the full view and for batches in its
// answer to the greeting. Its source is best sent as the preamble, since command lines are short on Windows:
//
//	register(adapter{
//		game: "warrior", extension: ".rb", programs: []string{"ruby"},
//		args:     []string{"-e", "eval($stdin.read($stdin.gets.to_i), binding, 'adapter.rb')", "--"},
//		preamble: fmt.Sprintf("%d\n%s", len(source), source),
//	})
package extern
